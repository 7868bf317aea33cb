//===- PhaseAnalysis.cpp - The earliest phase in which each op can run ----===//
//
// An op can run early if it has no effects, or if it is known which of its
// buffers it reads and which it writes. A buffer that any other op takes may
// change in ways that its uses do not show, and so belongs to the run.
//
//===----------------------------------------------------------------------===//

#include "PhaseAnalysis.h"

#include "logos/Transforms/ABI.h"
#include "logos/Transforms/Utils.h"

#include "mlir/Analysis/TopologicalSortUtils.h"
#include "mlir/Dialect/Bufferization/IR/Bufferization.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Transforms/RegionUtils.h"

using namespace mlir;
using namespace logos;
using namespace logos::host;

static bool isBuffer(Value value) {
  return isa<BaseMemRefType>(value.getType());
}

namespace {
/// What has happened so far to a buffer, through any of its views.
struct History {
  /// Those since its last writer.
  SmallVector<unsigned> readers;
  bool isPacked = false;
  /// Whether a tensor stands for it, whose users may read or write it.
  bool isTensor = false;
};

class PhaseSolver {
public:
  PhaseSolver(func::FuncOp function, SymbolTableCollection &symbols)
      : function(function), symbols(symbols) {}

  std::vector<Node> solve() {
    for (Value argument : function.getArguments())
      nodes.push_back({.phase = getPhase(argument)});
    addNodes(function.getBody());
    for (unsigned at = function.getNumArguments(); at < nodes.size(); ++at)
      visit(at);
    propagate();
    return std::move(nodes);
  }

private:
  void addNodes(Region &region) {
    if (region.empty())
      return;
    for (Block *block : getBlocksSortedByDominance(region)) {
      for (Operation &op : *block) {
        positions[&op] = nodes.size();
        nodes.push_back({.op = &op});
        if (op.getNumRegions() != 0 && !isMemoryEffectFree(&op))
          for (Region &inner : op.getRegions())
            addNodes(inner);
      }
    }
  }

  /// None for the argument of a loop, or of a later block.
  std::optional<unsigned> findNode(Value value) {
    if (Operation *op = value.getDefiningOp())
      return positions.at(op);
    if (value.getParentBlock() == &function.front())
      return cast<BlockArgument>(value).getArgNumber();
    return std::nullopt;
  }

  void leaveToRun(std::optional<unsigned> at) {
    if (at)
      nodes[*at].phase = Phase::Run;
  }

  void visit(unsigned at) {
    Operation *op = nodes[at].op;
    SetVector<Value> used(llvm::from_range, op->getOperands());
    bool isPure = isMemoryEffectFree(op);
    if (isPure)
      getUsedValuesDefinedAbove(op->getRegions(), used);
    for (Value value : used) {
      std::optional<unsigned> source = findNode(value);
      if (source)
        nodes[at].needs.push_back(*source);
      if (!source || *source >= at)
        leaveToRun(at);
    }

    FunctionOpInterface kernel = findKernel(op);
    if (kernel) {
      visitLaunch(at, kernel);
      if (kernel->hasAttr(kExchangesAttr))
        leaveToRun(at);
    } else if (!visitBufferOp(at) &&
               (!isPure || op->hasTrait<OpTrait::IsTerminator>() ||
                llvm::any_of(used, isBuffer) ||
                llvm::any_of(op->getResults(), isBuffer))) {
      leaveToRun(at);
      for (Value buffer : llvm::make_filter_range(used, isBuffer))
        leaveToRun(findNode(getWhole(buffer)));
    }
    // A call might not reach it, and then must not fail.
    bool alwaysRuns =
        function.isPublic() && op->getBlock() == &function.front();
    if (!alwaysRuns && nodes[at].phase != Phase::Run &&
        canFail(kernel ? kernel : op))
      leaveToRun(at);
  }

  /// The kernel that `op` runs on its buffers, if it does that.
  FunctionOpInterface findKernel(Operation *op) {
    if (op->getNumResults() != 0 || op->getNumRegions() != 0)
      return nullptr;
    for (NamedAttribute attribute : op->getAttrDictionary())
      if (auto name = dyn_cast<SymbolRefAttr>(attribute.getValue()))
        if (auto callee =
                symbols.lookupNearestSymbolFrom<FunctionOpInterface>(op, name);
            callee && (abi::isKernel(callee) || callee->hasAttr("gpu.kernel")))
          return callee;
    return nullptr;
  }

  void visitLaunch(unsigned at, FunctionOpInterface kernel) {
    auto buffers =
        llvm::filter_to_vector(nodes[at].op->getOperands(), isBuffer);
    SmallVector<bool> readOnly;
    for (auto [index, type] : llvm::enumerate(kernel.getArgumentTypes()))
      if (isa<BaseMemRefType>(type))
        readOnly.push_back(bool(kernel.getArgAttr(
            index, LLVM::LLVMDialect::getReadonlyAttrName())));
    readOnly.resize(buffers.size());

    if (kernel->hasAttr(kPacksAttr) && !buffers.empty()) {
      Value packed = nodes[at].packed = buffers.pop_back_val();
      for (Value source : buffers)
        read(at, source);
      write(at, packed);
      histories[getWhole(packed)].isPacked = true;
      return;
    }
    for (auto [buffer, isReadOnly] : llvm::zip_equal(buffers, readOnly)) {
      Value whole = getWhole(buffer);
      auto exposure = whole.getDefiningOp<bufferization::ToBufferOp>();
      if (isReadOnly || histories[whole].isPacked ||
          (exposure && exposure.getReadOnly()))
        read(at, buffer);
      else
        write(at, buffer);
    }
  }

  /// Whether the op makes a buffer, views one, or moves between a buffer and a
  /// tensor.
  bool visitBufferOp(unsigned at) {
    Operation *op = nodes[at].op;
    if (auto view = dyn_cast<ViewLikeOpInterface>(op);
        view && isBuffer(view.getViewSource()) && isMemoryEffectFree(op) &&
        op->getNumResults() == 1 && isBuffer(op->getResult(0))) {
      wholes[op->getResult(0)] = getWhole(view.getViewSource());
      return true;
    }
    if (auto source = dyn_cast<bufferization::ToTensorOp>(op)) {
      read(at, source.getBuffer());
      histories[getWhole(source.getBuffer())].isTensor = true;
      return true;
    }
    if (auto copy = dyn_cast<bufferization::MaterializeInDestinationOp>(op);
        copy && isBuffer(copy.getDest())) {
      write(at, copy.getDest());
      return true;
    }
    if (auto global = dyn_cast<memref::GetGlobalOp>(op))
      return bool(symbols
                      .lookupNearestSymbolFrom<memref::GlobalOp>(
                          op, global.getNameAttr())
                      .getConstantInitValue());
    return isa<memref::AllocOp, bufferization::ToBufferOp>(op);
  }

  Value getWhole(Value buffer) const {
    return wholes.lookup_or(buffer, buffer);
  }

  History &access(Value whole) {
    History &history = histories[whole];
    if (history.isTensor)
      leaveToRun(findNode(whole));
    return history;
  }

  void read(unsigned at, Value buffer) {
    access(getWhole(buffer)).readers.push_back(at);
  }

  void write(unsigned at, Value buffer) {
    Value whole = getWhole(buffer);
    History &history = access(whole);
    auto alloc = whole.getDefiningOp<memref::AllocOp>();
    if (!alloc)
      return leaveToRun(findNode(whole));
    Node &allocation = nodes[positions.at(alloc)];
    // In any other block it may run many times, or not at all.
    if (alloc->getBlock() != nodes[at].op->getBlock())
      allocation.phase = Phase::Run;
    for (unsigned reader : std::exchange(history.readers, {})) {
      nodes[reader].readsEarly = true;
      allocation.needs.push_back(reader);
    }
    allocation.needs.push_back(at);
  }

  bool canFail(Operation *root) {
    auto check = [](Operation *op) { return WalkResult(failure(mayFail(op))); };
    auto [known, isNew] = failing.try_emplace(root);
    if (isNew)
      known->second = root->walk(check).wasInterrupted();
    return known->second;
  }

  /// A phase rises at most twice, which bounds the visits to each node.
  void propagate() {
    std::vector<SmallVector<unsigned, 2>> users(nodes.size());
    for (auto [at, node] : llvm::enumerate(nodes))
      for (unsigned need : node.needs)
        users[need].push_back(at);
    auto pending = llvm::to_vector(llvm::seq<unsigned>(nodes.size()));
    while (!pending.empty()) {
      unsigned at = pending.pop_back_val();
      for (unsigned user : users[at]) {
        if (nodes[user].phase < nodes[at].phase) {
          nodes[user].phase = nodes[at].phase;
          pending.push_back(user);
        }
      }
    }
  }

  func::FuncOp function;
  SymbolTableCollection &symbols;
  std::vector<Node> nodes;
  DenseMap<Operation *, unsigned> positions;
  /// The buffer that each view is a part of.
  DenseMap<Value, Value> wholes;
  DenseMap<Value, History> histories;
  DenseMap<Operation *, bool> failing;
};
} // namespace

std::vector<Node> host::analyzePhases(func::FuncOp function,
                                      SymbolTableCollection &symbols) {
  return PhaseSolver(function, symbols).solve();
}
