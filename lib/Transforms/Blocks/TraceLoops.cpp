//===- TraceLoops.cpp - Rows through linalg ops and loops -----------------===//

#include "RowTracer.h"

#include "logos/Dialect/Logos/IR/LogosOps.h"

#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"

using namespace mlir;
using namespace logos::shapes;

/// In multiply-adds of a contraction, the time of any other op's element.
constexpr double kElementWork = 16;

LogicalResult RowTracer::visitSoftmax(linalg::SoftmaxOp softmax) {
  FailureOr<RowTensor> input = getTensor(softmax.getInput());
  if (failed(input))
    return failure();
  if (SymbolSet symbols =
          input->axes[softmax.getDimension()].radix.getSymbols())
    return refuse(symbols, kReduced);
  return visitElementwise(softmax);
}

LogicalResult RowTracer::visitLines(Operation *op) {
  unsigned along = getLineDimension(op);
  FailureOr<RowTensor> result = getTensor(op->getOperand(0));
  for (OpOperand &operand : op->getOpOperands()) {
    FailureOr<RowTensor> tensor = getTensor(operand.get());
    if (failed(tensor))
      return failure();
    if (SymbolSet symbols = tensor->axes[along].radix.getSymbols())
      return refuse(symbols, kMixed);
    bool holdsPositions = operand.getOperandNumber() == 1;
    for (auto [index, axis, extent] :
         llvm::enumerate(tensor->axes,
                         cast<ShapedType>(operand.get().getType()).getShape()))
      if (index != along && !(holdsPositions && extent == 1) &&
          failed(merge(result->axes[index], axis)))
        return failure();
  }
  for (RowAxis &axis : result->axes)
    axis.isUniform = false;
  auto type = cast<ShapedType>(op->getResult(0).getType());
  if (!type.isDynamicDim(along))
    result->axes[along] = {Radix(Monomial{type.getDimSize(along)})};
  return success(llvm::all_of(op->getResults(), [&](Value value) {
    return succeeded(define(value, *result));
  }));
}

FailureOr<SmallVector<RowAxis>> RowTracer::findLoops(linalg::LinalgOp op) {
  SmallVector<utils::IteratorType> iterators = op.getIteratorTypesArray();
  SmallVector<SmallVector<RowAxis>> met(op.getNumLoops());
  for (OpOperand &operand : op->getOpOperands()) {
    FailureOr<RowTensor> tensor =
        getTensor(operand.get(), /*mayHoldPositions=*/true);
    if (failed(tensor))
      return failure();
    for (auto [axis, expr] : llvm::zip(
             tensor->axes, op.getMatchingIndexingMap(&operand).getResults())) {
      auto loop = dyn_cast<AffineDimExpr>(expr);
      SymbolSet symbols = axis.radix.getSymbols();
      if (symbols && !loop)
        return refuse(symbols, kMixed);
      if (symbols &&
          iterators[loop.getPosition()] == utils::IteratorType::reduction)
        return refuse(symbols, kReduced);
      if (loop)
        met[loop.getPosition()].push_back(axis);
    }
  }

  SmallVector<RowAxis> nest;
  SymbolSet seen = 0;
  for (auto [index, axes] : llvm::enumerate(met)) {
    RowAxis &loop = nest.emplace_back(axes.empty() ? RowAxis() : axes.front());
    for (const RowAxis &axis : axes)
      if (failed(merge(loop, axis)))
        return failure();
    SymbolSet symbols = loop.radix.getSymbols();
    if (!symbols)
      continue;
    if (seen & symbols)
      return refuse(seen & symbols, kMixed);
    seen |= symbols;
    for (OpOperand &operand : op->getOpOperands()) {
      AffineMap map = op.getMatchingIndexingMap(&operand);
      for (AffineExpr expr : map.getResults())
        if (expr.isFunctionOfDim(index) && !isa<AffineDimExpr>(expr))
          return refuse(symbols, kObserved);
      if (op.isDpsInit(&operand) && !map.isFunctionOfDim(index))
        return refuse(symbols, kReduced);
    }
  }
  return nest;
}

/// Through a buffer, one row could reach another.
static bool mayWrite(Block &body) {
  auto visit = [](Operation *op) {
    bool writes =
        !isa<cf::AssertOp>(op) &&
        (hasUnknownEffects(op) || hasEffect<MemoryEffects::Write>(op));
    return writes ? WalkResult::interrupt() : WalkResult::advance();
  };
  return body.walk(visit).wasInterrupted();
}

LogicalResult RowTracer::visitLinalg(linalg::LinalgOp op) {
  FailureOr<SmallVector<RowAxis>> nest = findLoops(op);
  if (failed(nest))
    return failure();
  countWork(op, *nest);
  Block *body = op.getBlock();
  if (SymbolSet symbols = RowTensor{*nest}.getSymbols();
      symbols && mayWrite(*body))
    return refuse(symbols, kOpaque);
  for (OpOperand *operand : op.getOpOperandsMatchingBBargs())
    scalars[op.getMatchingBlockArgument(operand)] =
        getTensor(operand->get(), /*mayHoldPositions=*/true)->element;
  body->walk([&](linalg::IndexOp index) {
    if (index->getParentOfType<linalg::LinalgOp>() != op)
      return;
    RowAxis &loop = (*nest)[index.getDim()];
    loop.isUniform = false;
    if (loop.radix.getSymbols())
      scalars[index] = Symbolic::get(loop.radix);
  });
  if (failed(visitBlock(*body)))
    return failure();

  current = op;
  for (auto [result, init, yielded] :
       llvm::zip(op->getResults(), op.getDpsInitsMutable(),
                 body->getTerminator()->getOperands())) {
    RowTensor tensor = *getTensor(init.get(), /*mayHoldPositions=*/true);
    Symbolic element = getScalar(yielded);
    AffineMap map = op.getMatchingIndexingMap(&init);
    // Only a range is followed, since it may yet index the rows.
    bool isRange = element.kind == Symbolic::Kind::Position &&
                   map.isPermutation() &&
                   !op.payloadUsesValueFromOperand(&init);
    if (SymbolSet symbols = element.getSymbols() | tensor.element.getSymbols();
        symbols && !isRange)
      return refuse(symbols, kObserved);
    tensor.element = isRange ? element : Symbolic();
    for (auto [axis, expr] : llvm::zip_equal(tensor.axes, map.getResults())) {
      axis.isUniform = false;
      if (auto loop = dyn_cast<AffineDimExpr>(expr))
        axis = (*nest)[loop.getPosition()];
    }
    if (failed(define(result, tensor)))
      return failure();
  }
  return success();
}

void RowTracer::countWork(linalg::LinalgOp op, ArrayRef<RowAxis> nest) {
  double points = 1;
  for (const RowAxis &loop : nest)
    points *= double(loop.radix.getExtent().factor);
  bool contracts = op.getNumReductionLoops() > 0 && op.getNumDpsInputs() > 1;
  for (auto [index, loop] : llvm::enumerate(nest)) {
    for (int64_t digit : loop.radix.getDigits()) {
      if (digit >= 0)
        continue;
      loops[~digit].work += points * (contracts ? 1 : kElementWork);
      if (!contracts || points <= heaviest[~digit])
        continue;
      for (OpOperand *input : op.getDpsInputOperands()) {
        // The rows that share this input: those along which it stays the same.
        RowTensor tensor = *getTensor(input->get(), /*mayHoldPositions=*/true);
        SmallVector<RowAxis> sharing(nest);
        for (auto [axis, expr] : llvm::zip(
                 tensor.axes, op.getMatchingIndexingMap(input).getResults()))
          if (auto dim = dyn_cast<AffineDimExpr>(expr);
              dim && !(axis.isUniform && axis.radix.getSymbols()))
            sharing[dim.getPosition()] = {};
        if (!sharing[index].radix.getSymbols())
          continue;
        heaviest[~digit] = points;
        loops[~digit].reuse = RowTensor{sharing}.flatten().getExtent().factor;
        break;
      }
    }
  }
}

LogicalResult RowTracer::visitFor(scf::ForOp loop) {
  if (failed(requireFree(
          {loop.getLowerBound(), loop.getUpperBound(), loop.getStep()},
          kOpaque)))
    return failure();
  for (auto [init, carried, result] : llvm::zip_equal(
           loop.getInitArgs(), loop.getRegionIterArgs(), loop.getResults())) {
    FailureOr<RowTensor> tensor = getTensor(init);
    if (failed(tensor))
      return failure();
    for (RowAxis &axis : tensor->axes)
      axis.isUniform = false;
    if (failed(define(carried, *tensor)) || failed(define(result, *tensor)))
      return failure();
  }
  if (failed(visitBlock(*loop.getBody())))
    return failure();
  current = loop;
  for (auto [result, yielded] :
       llvm::zip_equal(loop.getResults(), loop.getYieldedValues())) {
    FailureOr<RowTensor> tensor = getTensor(result);
    if (failed(tensor) || failed(merge(*tensor, yielded)))
      return failure();
    if (tensor->flatten().getExtent() !=
        getTensor(yielded)->flatten().getExtent())
      return refuse(tensor->getSymbols(), kOpaque);
  }
  return success();
}
