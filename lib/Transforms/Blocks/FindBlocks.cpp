//===- FindBlocks.cpp - The loops of a function with `?` extents ----------===//
//
// A trace ends early when two symbols turn out to be equal. They are then
// merged, and it starts over.
//
//===----------------------------------------------------------------------===//

#include "RowTracer.h"

#include "logos/Transforms/ABI.h"
#include "logos/Transforms/Utils.h"

#include "mlir/Dialect/Bufferization/IR/Bufferization.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/IR/TypeUtilities.h"

using namespace mlir;
using namespace logos;
using namespace logos::shapes;

InFlightDiagnostic logos::refuseExtent(func::FuncOp function, unsigned argument,
                                       unsigned dimension) {
  return emitError(function.getArgument(argument).getLoc())
         << "dimension " << dimension << " of argument " << argument
         << " cannot be '?' in a library: ";
}

/// The first op, in `root` or in what it calls, whose effect outlasts the call.
static Operation *findSideEffect(func::FuncOp root) {
  SymbolTableCollection symbols;
  SetVector<func::FuncOp> functions;
  functions.insert(root);
  Operation *found = nullptr;
  auto changes = [](Operation *op, Value operand) {
    return writesBuffer(op, operand) &&
           !isa_and_present<memref::AllocOp, memref::AllocaOp,
                            bufferization::ToBufferOp>(
               findViewedBuffer(operand).getDefiningOp());
  };
  for (size_t i = 0; i < functions.size() && !found; ++i) {
    func::FuncOp(functions[i]).walk([&](Operation *op) {
      auto call = dyn_cast<func::CallOp>(op);
      auto callee = call ? symbols.lookupNearestSymbolFrom<func::FuncOp>(
                               op, call.getCalleeAttr())
                         : nullptr;
      if (callee && !callee.isDeclaration())
        functions.insert(callee);
      else if (!found && (isa<CallOpInterface>(op) ||
                          llvm::any_of(op->getOperands(), [&](Value operand) {
                            return changes(op, operand);
                          })))
        found = op;
    });
  }
  return found;
}

/// Counts the `?`, and refuses those that no analysis could allow.
static FailureOr<size_t> countSymbols(func::FuncOp function) {
  const Type *buffer =
      llvm::find_if(function.getArgumentTypes(), llvm::IsaPred<BaseMemRefType>);
  Operation *effect = findSideEffect(function);
  size_t count = 0;
  for (auto [index, type] : llvm::enumerate(function.getArgumentTypes())) {
    auto shaped = dyn_cast<ShapedType>(type);
    for (int64_t axis = 0; shaped && axis < shaped.getRank(); ++axis) {
      if (!shaped.isDynamicDim(axis))
        continue;
      if (function.getArgAttr(index, kStationaryAttr))
        return refuseExtent(function, index, axis)
               << "the argument is stationary, and its packed size is fixed";
      if (buffer != function.getArgumentTypes().end())
        return refuseExtent(function, index, axis)
               << "every block would write to the memref argument "
               << buffer - function.getArgumentTypes().begin();
      if (effect) {
        InFlightDiagnostic error = refuseExtent(function, index, axis)
                                   << "every block would repeat a side effect";
        error.attachNote(effect->getLoc())
            << "at this '" << effect->getName() << "'";
        return error;
      }
      if (++count > size_t(std::numeric_limits<SymbolSet>::digits))
        return refuseExtent(function, index, axis) << "there are too many";
    }
  }
  return count;
}

static FailureOr<BlockNest> buildNest(func::FuncOp function,
                                      const RowTracer &tracer,
                                      const llvm::IntEqClasses &equal) {
  BlockNest nest;
  for (auto [symbol, loop] : llvm::enumerate(tracer.loops)) {
    if (!tracer.boundary[loop.argument].getSymbols()) {
      nest.loopOfExtent.push_back(-1);
    } else if (unsigned leader = equal.findLeader(symbol); leader != symbol) {
      nest.loopOfExtent.push_back(int64_t(nest.loopOfExtent[leader]));
    } else {
      nest.loopOfExtent.push_back(int64_t(nest.loops.size()));
      nest.loops.push_back(loop);
    }
  }

  auto types = llvm::concat<const Type>(function.getArgumentTypes(),
                                        function.getResultTypes());
  for (auto [type, given] : llvm::zip_equal(types, tracer.boundary)) {
    RowTensor tensor = given;
    int64_t bits = getScalarWidth(getElementTypeOrSelf(type));
    if (bits == 4 && !tensor.axes.empty()) {
      Monomial last = tensor.axes.back().radix.getExtent();
      if (last.symbols) {
        const BlockLoop &loop = tracer.loops[llvm::countr_zero(last.symbols)];
        return refuseExtent(function, loop.argument, loop.dimension)
               << "it is the last axis of " << type
               << ", whose elements share bytes";
      }
      tensor.axes.back() = {Radix(Monomial{(last.factor + 1) / 2})};
    }
    Radix flat = tensor.flatten();
    flat.append(llvm::divideCeilSigned(bits, 8));
    SmallVector<int64_t> &layout = nest.layouts.emplace_back();
    for (int64_t digit : flat.getDigits())
      layout.push_back(digit < 0 ? ~nest.loopOfExtent[~digit] : digit);
    if (layout.empty() || layout.back() < 0)
      layout.push_back(1);
  }
  return nest;
}

FailureOr<BlockNest> logos::findBlockNest(func::FuncOp function) {
  FailureOr<size_t> count = countSymbols(function);
  if (failed(count))
    return failure();
  eraseUnusedOps(function);
  llvm::IntEqClasses equal(*count);
  while (true) {
    RowTracer tracer(function, equal, *count);
    if (succeeded(tracer.run()))
      return buildNest(function, tracer, equal);
    if (tracer.hasMerged)
      continue;
    const BlockLoop &loop =
        tracer.loops[tracer.refused ? llvm::countr_zero(tracer.refused) : 0];
    InFlightDiagnostic error =
        refuseExtent(function, loop.argument, loop.dimension) << tracer.reason;
    error.attachNote(tracer.current->getLoc())
        << "at this '" << tracer.current->getName() << "'";
    return error;
  }
}
