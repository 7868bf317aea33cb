//===- LogosToGPU.cpp - A kernel and a launch for each Plan ---------------===//

#include "Fragments.h"
#include "Inputs.h"

#include "logos/Conversion/LogosToPlan.h"
#include "logos/Target/CUDA/Passes.h"
#include "logos/Transforms/ABI.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/LLVMIR/NVVMDialect.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "llvm/ADT/TypeSwitch.h"

namespace logos::cuda {
#define GEN_PASS_DEF_CONVERTLOGOSTOGPUPASS
#include "logos/Target/CUDA/Passes.h.inc"
} // namespace logos::cuda

using namespace mlir;
using namespace logos;
using namespace logos::cuda;

/// Declares the function on buffers that is to take the place of `function`.
static FailureOr<func::FuncOp> defineOnBuffers(Launcher &host,
                                               func::FuncOp function) {
  bool hasBounds = abi::hasBounds(function);
  Operation *exit = function.front().getTerminator();
  SmallVector<Type> types;
  SmallVector<DictionaryAttr> marks;
  auto add = [&](Type type, StringRef mark) {
    types.push_back(Launcher::getBufferType(type));
    marks.push_back(mark.empty() ? host.getDictionaryAttr({})
                                 : host.getDictionaryAttr(host.getNamedAttr(
                                       mark, host.getUnitAttr())));
  };
  auto addValue = [&](Value value, StringRef mark) -> LogicalResult {
    Type type = value.getType();
    if (isa<BaseMemRefType>(type))
      return emitError(function.getLoc())
             << "a function for a GPU takes tensors and scalars, not " << type;
    std::optional<int64_t> capacity = findCapacity(value);
    FailureOr<MemRefType> buffer =
        hasBounds && capacity
            ? abi::getDynamicBufferType(type, function.getLoc())
            : abi::getBufferType(type, function.getLoc());
    if (failed(buffer))
      return failure();
    add(buffer->hasStaticShape() ? *buffer : buffer->clone(*capacity), mark);
    return success();
  };

  DenseSet<unsigned> nextStates;
  int64_t extents = 0;
  for (auto [index, argument] : llvm::enumerate(function.getArguments())) {
    if (std::optional<unsigned> next = abi::findNextState(function, index))
      nextStates.insert(*next);
    if (auto shaped = dyn_cast<RankedTensorType>(argument.getType()))
      extents += int64_t(shaped.getNumDynamicDims());
    if (failed(addValue(argument, function.getArgAttr(index, kStationaryAttr)
                                      ? kStationaryAttr
                                      : "")))
      return failure();
  }
  for (auto [index, result] : llvm::enumerate(exit->getOperands()))
    if (!nextStates.contains(index) &&
        failed(addValue(result, abi::kResultAttr)))
      return failure();
  if (hasBounds)
    add(RankedTensorType::get(extents, host.getI64Type()), kExtentsAttr);

  host.setLoc(function.getLoc());
  host.setInsertionPoint(function);
  auto lowered = func::FuncOp::create(
      host, function.getName(), host.getFunctionType(types, {}),
      host.getNamedAttr(kGeneratedAttr, host.getUnitAttr()), marks);
  lowered.setVisibility(function.getVisibility());
  host.setInsertionPointToEnd(lowered.addEntryBlock());
  return lowered;
}

namespace {
/// Rewrites one function on tensors as launches on buffers.
class HostLowering {
public:
  HostLowering(Launcher &host, func::FuncOp function, func::FuncOp lowered)
      : host(host), function(function), lowered(lowered), steps(function),
        buffers(host, steps, lowered) {}

  void lower() {
    for (Operation &op : function.front())
      if (needsCheck(&op) && steps.isCheckedFirst(&op))
        checks.push_back(&op);
    for (Operation &op : function.front()) {
      if (needsCheck(&op) && !steps.isCheckedFirst(&op))
        checks.push_back(&op);
      if (!isStep(&op) ||
          (isa<plan::NestOp>(op) && steps.findRecomputed(op.getResult(0))))
        continue;
      launchChecks();
      host.setLoc(op.getLoc());
      TypeSwitch<Operation *>(&op)
          .Case<plan::NestOp, plan::KernelOp, plan::SortOp, plan::UpdateOp,
                tensor::ExtractSliceOp, tensor::InsertSliceOp,
                tensor::InsertOp>([&](auto step) { lower(step); });
    }
    launchChecks();
    writeResults();
    func::ReturnOp::create(host);
  }

private:
  void launch(StringRef kind,
              function_ref<Grid(ThreadBuilder &, Inputs &)> body) {
    host.launch(kind, [&](ThreadBuilder &b) {
      Inputs inputs(b, buffers);
      return body(b, inputs);
    });
  }

  void launchChecks() {
    // Each may bring an argument or two.
    constexpr size_t kMostChecks = 128;
    for (ArrayRef<Operation *> rest = checks; !rest.empty();) {
      ArrayRef<Operation *> some = rest.take_front(kMostChecks);
      rest = rest.drop_front(some.size());
      host.setLoc(some.front()->getLoc());
      launch("check", [&](ThreadBuilder &b, Inputs &inputs) {
        return b.spread(1, [&](Offset) {
          for (Operation *op : some)
            inputs.check(op);
        });
      });
    }
    checks.clear();
  }

  void startResult(const Plan &plan) {
    buffers.start(plan.result.value, plan.resultHasPadding());
  }

  void lower(plan::NestOp nest) {
    Plan plan = Plan::of(nest);
    KernelKind kind = getKernelKind(plan);
    startResult(plan);
    if (kind == KernelKind::Product)
      return launchProduct(plan);
    bool isMap = kind == KernelKind::Map;
    launch(isMap ? "map" : "reduction", [&](ThreadBuilder &b, Inputs &inputs) {
      inputs.bindResult(nest);
      inputs.bind(plan);
      return isMap ? emitMapKernel(b, plan,
                                   inputs.recomputes() ? 1 : kLoadBytes / 4)
                   : emitReductionKernel(b, plan);
    });
  }

  /// The buffers that `Fragments` reads a side from.
  Values pack(const Plan &plan, const Tiling &tiling, const Side &side) {
    if (!side.packedType)
      return {buffers.get(side.operand->value)};
    auto derive = [&](Type type, const Plan::Operand &source, auto... scale) {
      return host.derive("pack", type, [&](ThreadBuilder &b, Value to) {
        // A limit that the side does not depend on would keep it from being
        // packed ahead of the call.
        Plan own = plan;
        for (const Side *other : {&tiling.rows, &tiling.columns})
          for (const Dimension &loop : other->lines.loops)
            if (other != &side)
              own.loops[*loop.loop].limit = nullptr;
        Inputs(b, buffers).bind(own, &source);
        return Fragments(b, plan, tiling, side).emitPacking(to, *scale...);
      });
    };
    Values copies{
        derive(Fragments::getPackedType(tiling, side), side.getSource())};
    for (const Plan::Operand *scale : side.getScales())
      copies.push_back(derive(Fragments::getPackedType(tiling, side, *scale),
                              *scale, scale));
    return copies;
  }

  void launchProduct(const Plan &plan) {
    Tiling tiling(plan, getSharing(plan));
    Values rows = pack(plan, tiling, tiling.rows);
    Values columns = pack(plan, tiling, tiling.columns);
    launch("product", [&](ThreadBuilder &b, Inputs &inputs) {
      inputs.bindResult(plan.result.value);
      inputs.bind(plan, ArrayRef(plan.getOperands()).drop_front(2));
      for (Value &buffer : llvm::concat<Value>(rows, columns))
        buffer = b.take(buffer);
      return emitProductKernel(b, plan, tiling, rows, columns);
    });
  }

  void lower(plan::KernelOp kernel) {
    ValueRange results = kernel.getBody()->getTerminator()->getOperands();
    auto getPlan = [](Value result) {
      return Plan::of(result.getDefiningOp<plan::NestOp>());
    };
    for (auto [inner, outer] : llvm::zip_equal(results, kernel.getResults())) {
      startResult(getPlan(inner));
      buffers.set(outer, buffers.get(inner));
    }
    if (!kernel.getRows())
      return launchProduct(getPlan(results.front()));
    std::optional<Attention> attention = Attention::match(kernel);
    launch(attention ? "attention" : "rows",
           [&](ThreadBuilder &b, Inputs &inputs) {
             for (Value result : results)
               inputs.bindResult(result);
             for (auto nest : kernel.getOps<plan::NestOp>())
               inputs.bind(Plan::of(nest));
             return attention ? emitAttentionKernel(b, *attention)
                              : emitRowKernel(b, *RowKernel::match(kernel));
           });
  }

  void lower(plan::SortOp op) {
    for (Value result : op.getResults())
      buffers.start(result);
    launch("sort", [&](ThreadBuilder &b, Inputs &inputs) {
      Lines lines(op);
      for (Value result : op.getResults())
        inputs.bindResult(result);
      inputs.bind(lines.plan);
      return emitSortKernel(b, op, lines);
    });
  }

  void lower(plan::UpdateOp op) {
    buffers.start(op);
    launch(op.getDestination() ? "scatter" : "cumulate", [&](ThreadBuilder &b,
                                                             Inputs &inputs) {
      Lines lines(op);
      inputs.bindResult(op);
      inputs.bind(lines.plan, {&lines.plan.input, &lines.positions});
      if (op.getRoom())
        b.buffers.try_emplace(op.getRoom(), inputs.getScalar(op.getRoom()));
      return emitUpdateKernel(b, op, lines);
    });
  }

  void lower(tensor::InsertOp op) {
    buffers.start(op);
    launch("insert", [&](ThreadBuilder &b, Inputs &inputs) {
      inputs.bindResult(op);
      Value element = b.toLane(inputs.getScalar(op.getScalar()));
      Offset position = inputs.locateElement(op);
      return b.spread(std::min<int64_t>(*findCapacity(op), 1), [&](Offset) {
        b.store(element, b.buffers.at(op), position);
      });
    });
  }

  template <typename SliceOp>
  void lower(SliceOp op) {
    Value target = buffers.start(op), old = getDestination(op);
    launch("slice", [&](ThreadBuilder &b, Inputs &inputs) {
      Value to = b.take(target, /*writes=*/true);
      Value from = b.take(buffers.get(op.getSource()));
      Slice slice = inputs.getSlice(op, old ? old : op.getSource());
      return old ? emitSliceKernel(b, slice, to, from, /*inserts=*/true)
                 : emitSliceKernel(b, slice, from, to, /*inserts=*/false);
    });
  }

  /// State that was not updated in place is written last, when nothing can fail
  /// or needs its old value.
  void writeResults() {
    Operation *exit = function.front().getTerminator();
    host.setLoc(exit->getLoc());
    Values sources = llvm::map_to_vector(
        exit->getOperands(), [&](Value result) { return buffers.get(result); });
    Values states(sources.size());
    for (unsigned index : llvm::seq(function.getNumArguments()))
      if (std::optional<unsigned> next = abi::findNextState(function, index))
        states[*next] = lowered.getArgument(index);

    unsigned position = function.getNumArguments();
    for (auto [result, source, state] :
         llvm::zip_equal(exit->getOperands(), sources, states)) {
      if (!state) {
        writeResult(result, source, lowered.getArgument(position++));
      } else if (source != state && llvm::is_contained(states, source)) {
        Value aside = buffers.allocate(result);
        buffers.copy(aside, std::exchange(source, aside), result);
      }
    }
    for (auto [result, source, state] :
         llvm::zip_equal(exit->getOperands(), sources, states))
      if (state && source != state)
        buffers.copy(state, source, result);
    for (auto [allocation, target] : forwarded)
      IRRewriter(host).replaceOp(allocation, target);
  }

  void writeResult(Value result, Value source, Value target) {
    if (cast<MemRefType>(target.getType()).getNumElements() == 0)
      return;
    if (int64_t row = HostBuffers::getNibbleRow(result.getType()))
      return launch("join_nibbles", [&](ThreadBuilder &b, Inputs &) {
        Value to = b.take(target, /*writes=*/true);
        return emitJoinNibbles(b, to, b.take(source), row);
      });
    // Whatever wrote it writes the result instead.
    auto allocation = source.getDefiningOp<memref::AllocOp>();
    if (!allocation || source.getType() != target.getType() ||
        !forwarded.try_emplace(allocation, target).second)
      buffers.copy(target, source, result);
  }

  Launcher &host;
  func::FuncOp function, lowered;
  Steps steps;
  HostBuffers buffers;
  /// Those that have yet to be launched.
  SmallVector<Operation *> checks;
  /// The result that is to take the place of an allocation.
  DenseMap<Operation *, Value> forwarded;
};

struct ConvertLogosToGPU
    : cuda::impl::ConvertLogosToGPUPassBase<ConvertLogosToGPU> {
  /// What gives a function's results their extents runs on the host.
  bool isForDevice(func::FuncOp function) {
    StringRef name = function.getName();
    auto owner = name.consume_back(abi::kExtentsSuffix)
                     ? getOperation().lookupSymbol<func::FuncOp>(name)
                     : nullptr;
    return !function.isDeclaration() && !(owner && abi::hasBounds(owner)) &&
           function.getOps<gpu::LaunchFuncOp>().empty() &&
           !function->hasAttr(kGeneratedAttr);
  }

  void runOnOperation() override {
    ModuleOp module = getOperation();
    if (failed(convertChainsToNests(module)))
      return signalPassFailure();
    selectKernels(module);
    SmallVector<func::FuncOp> functions = llvm::filter_to_vector(
        module.getOps<func::FuncOp>(),
        [&](func::FuncOp function) { return isForDevice(function); });
    if (functions.empty())
      return;
    Launcher host(module);
    for (func::FuncOp function : functions) {
      eraseUnusedOps(function);
      if (failed(checkOps(function)))
        return signalPassFailure();
      FailureOr<func::FuncOp> lowered = defineOnBuffers(host, function);
      if (failed(lowered))
        return signalPassFailure();
      HostLowering(host, function, *lowered).lower();
      if (host.hasFailed())
        return signalPassFailure();
    }
    for (func::FuncOp function : functions)
      function.erase();
    host.tidyKernels();
  }
};
} // namespace
