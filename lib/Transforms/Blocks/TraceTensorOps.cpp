//===- TraceTensorOps.cpp - Rows through reshapes, slices and pads --------===//

#include "RowTracer.h"

using namespace mlir;
using namespace logos::shapes;

LogicalResult RowTracer::visitDim(tensor::DimOp dim) {
  Symbolic axis = getScalar(dim.getIndex());
  auto type = dyn_cast<RankedTensorType>(dim.getSource().getType());
  if (!axis.isConstant() || !type || axis.size.factor < 0 ||
      axis.size.factor >= type.getRank())
    return visitOther(dim);
  if (!type.isDynamicDim(axis.size.factor))
    scalars[dim] = Symbolic::get(Monomial{type.getDimSize(axis.size.factor)});
  else if (auto known = tensors.find(dim.getSource()); known != tensors.end())
    scalars[dim] =
        Symbolic::get(known->second.axes[axis.size.factor].radix.getExtent());
  return success();
}

LogicalResult RowTracer::visitEmpty(Operation *op, ValueRange sizes) {
  RowTensor tensor;
  Builder b(op);
  for (OpFoldResult size : getMixedValues(
           cast<ShapedType>(op->getResultTypes()[0]).getShape(), sizes, b)) {
    FailureOr<Monomial> extent = getSize(size);
    if (failed(extent))
      return failure();
    tensor.axes.push_back({Radix(*extent), /*isUniform=*/true});
  }
  return define(op->getResult(0), tensor);
}

LogicalResult RowTracer::visitCast(tensor::CastOp cast) {
  FailureOr<RowTensor> tensor =
      getTensor(cast.getSource(), /*mayHoldPositions=*/true);
  return failed(tensor) ? failure() : define(cast, *tensor);
}

LogicalResult RowTracer::visitReshape(Operation *op,
                                      ArrayRef<OpFoldResult> sizes) {
  FailureOr<RowTensor> source =
      getTensor(op->getOperand(0), /*mayHoldPositions=*/true);
  if (failed(source))
    return failure();
  Radix flat = source->flatten();
  RowTensor result{.element = source->element};
  for (OpFoldResult size : sizes) {
    FailureOr<Monomial> extent = getSize(size);
    if (failed(extent))
      return failure();
    std::optional<Radix> radix = flat.takeFront(*extent);
    if (!radix)
      return refuse(source->getSymbols() | extent->symbols, kMixed);
    result.axes.push_back({*radix});
  }
  if (flat.getSymbols())
    return refuse(flat.getSymbols(), kFixed);
  return define(op->getResult(0), result);
}

LogicalResult RowTracer::visitReshape(tensor::ReshapeOp reshape) {
  auto list = reshape.getShape().getDefiningOp<tensor::FromElementsOp>();
  if (!list || (reshape.getType().hasStaticShape() && !getSymbols(list)))
    return visitOther(reshape);
  return visitReshape(reshape,
                      llvm::to_vector_of<OpFoldResult>(list.getElements()));
}

LogicalResult RowTracer::visitCollapse(tensor::CollapseShapeOp collapse) {
  FailureOr<RowTensor> source =
      getTensor(collapse.getSrc(), /*mayHoldPositions=*/true);
  if (failed(source))
    return failure();
  RowTensor result{.element = source->element};
  for (const ReassociationIndices &group : collapse.getReassociationIndices()) {
    RowAxis &axis = result.axes.emplace_back(RowAxis{.isUniform = true});
    for (int64_t index : group) {
      axis.radix.append(source->axes[index].radix);
      axis.isUniform &= source->axes[index].isUniform;
    }
  }
  return define(collapse, result);
}

/// A row may read itself, and anything that has no rows.
LogicalResult RowTracer::visitExtract(tensor::ExtractOp extract) {
  auto list = extract.getTensor().getDefiningOp<tensor::FromElementsOp>();
  if (list && extract.getIndices().size() == 1)
    if (Symbolic index = getScalar(extract.getIndices()[0]);
        index.isConstant() &&
        uint64_t(index.size.factor) < list.getElements().size()) {
      scalars[extract] = getScalar(list.getElements()[index.size.factor]);
      return success();
    }
  FailureOr<RowTensor> tensor =
      getTensor(extract.getTensor(), /*mayHoldPositions=*/true);
  if (failed(tensor))
    return failure();
  for (auto [axis, value] :
       llvm::zip_equal(tensor->axes, extract.getIndices())) {
    Symbolic index = getScalar(value);
    SymbolSet symbols = axis.radix.getSymbols();
    if (!symbols && index.getSymbols())
      return refuse(index.getSymbols(), kObserved);
    if (symbols && index.kind != Symbolic::Kind::Position)
      return refuse(symbols, kMixed);
    if (symbols && failed(merge(axis, {index.radix})))
      return failure();
  }
  scalars[extract] = tensor->element;
  return success();
}

/// A slice must take all the rows.
FailureOr<RowTensor> RowTracer::slice(OffsetSizeAndStrideOpInterface op,
                                      Value whole,
                                      const llvm::SmallBitVector &dropped) {
  FailureOr<RowTensor> source = getTensor(whole);
  if (failed(source))
    return failure();
  RowTensor part;
  for (auto [index, axis, offset, size, stride] :
       llvm::enumerate(source->axes, op.getMixedOffsets(), op.getMixedSizes(),
                       op.getMixedStrides())) {
    FailureOr<Monomial> extent = getSize(size);
    if (failed(extent))
      return failure();
    Symbolic first = getScalar(offset), step = getScalar(stride);
    if (SymbolSet symbols = axis.radix.getSymbols()) {
      if (!first.is(0) || !step.is(1) || !extent->symbols)
        return refuse(symbols, kMixed);
      if (failed(merge(axis, {Radix(*extent), /*isUniform=*/true})))
        return failure();
    } else if (SymbolSet used =
                   extent->symbols | first.getSymbols() | step.getSymbols()) {
      return refuse(used, kObserved);
    } else {
      axis = {Radix(*extent)};
    }
    if (!dropped[index])
      part.axes.push_back(axis);
  }
  return part;
}

LogicalResult RowTracer::visitInsertion(tensor::InsertSliceOp insertion) {
  llvm::SmallBitVector dropped = insertion.getDroppedDims();
  FailureOr<RowTensor> part = slice(insertion, insertion.getDest(), dropped);
  if (failed(part) || failed(merge(*part, insertion.getSource())))
    return failure();
  RowTensor result = *getTensor(insertion.getDest());
  ArrayRef<RowAxis> inserted = part->axes;
  for (auto [index, axis] : llvm::enumerate(result.axes)) {
    axis.isUniform = false;
    if (dropped[index])
      continue;
    if (const RowAxis &own = inserted.consume_front(); axis.radix.getSymbols())
      axis = own;
  }
  return define(insertion, result);
}

LogicalResult RowTracer::visitPad(tensor::PadOp pad) {
  FailureOr<RowTensor> tensor = getTensor(pad.getSource());
  if (failed(tensor))
    return failure();
  Block &body = pad.getRegion().front();
  for (auto [axis, low, high, index] :
       llvm::zip_equal(tensor->axes, pad.getMixedLowPad(),
                       pad.getMixedHighPad(), body.getArguments())) {
    FailureOr<Monomial> before = getSize(low), after = getSize(high);
    if (failed(before) || failed(after))
      return failure();
    Monomial extent = axis.radix.getExtent();
    scalars[index] = Symbolic::getOther(extent.symbols);
    axis.isUniform = false;
    if (before->factor == 0 && after->factor == 0)
      continue;
    if (SymbolSet symbols = extent.symbols | before->symbols | after->symbols)
      return refuse(symbols, kMixed);
    axis = {Radix(Monomial{before->factor + extent.factor + after->factor})};
  }
  if (failed(visitBlock(body)) ||
      failed(requireFree(body.getTerminator()->getOperands(), kObserved)))
    return failure();
  return define(pad, *tensor);
}

LogicalResult RowTracer::visitConcat(tensor::ConcatOp concat) {
  FailureOr<RowTensor> result = getTensor(concat.getInputs()[0]);
  int64_t length = 0;
  for (Value input : concat.getInputs()) {
    FailureOr<RowTensor> part = getTensor(input);
    if (failed(result) || failed(part))
      return failure();
    Monomial extent = part->axes[concat.getDim()].radix.getExtent();
    if (extent.symbols)
      return refuse(extent.symbols, kMixed);
    length += extent.factor;
    if (failed(merge(*result, input)))
      return failure();
  }
  result->axes[concat.getDim()] = {Radix(Monomial{length})};
  return define(concat, *result);
}

LogicalResult RowTracer::visitElementwise(Operation *op) {
  FailureOr<RowTensor> tensor = getTensor(op->getOperands().back());
  for (Value operand : op->getOperands())
    if (failed(tensor) || failed(merge(*tensor, operand)))
      return failure();
  return success(llvm::all_of(op->getResults(), [&](Value result) {
    return succeeded(define(result, *tensor));
  }));
}
