//===- Inputs.cpp - The function's values, inside one kernel --------------===//

#include "Inputs.h"

#include "logos/Transforms/Recursion.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"

using namespace mlir;
using namespace logos;
using namespace logos::cuda;
using arith::CmpIPredicate;

//===----------------------------------------------------------------------===//
// Tensors
//===----------------------------------------------------------------------===//

/// The destination of a recomputed nest, if its elements matter.
static Value getBackground(const Plan &plan) {
  Value old = getDestination(plan.anchor);
  return old && !getRoot(old).getDefiningOp<tensor::EmptyOp>() ? old : nullptr;
}

void Inputs::bind(const Plan &plan, ArrayRef<const Plan::Operand *> operands) {
  b.bindLimits(plan, [&](Value limit) { return getScalar(limit); });
  for (Value shift : {plan.readShift, plan.writeShift})
    if (shift)
      b.buffers.try_emplace(shift, getScalar(shift));
  for (const Plan::Operand *operand : operands)
    if (Value tensor = operand->value;
        tensor && !isa<plan::KernelOp>(tensor.getParentBlock()->getParentOp()))
      bindTensor(tensor);
}

void Inputs::bindTensor(Value tensor) {
  const Plan *plan = buffers.steps.findRecomputed(tensor);
  if (!plan) {
    Value buffer = b.take(buffers.get(tensor));
    b.buffers[tensor] = buffer;
    return;
  }
  bind(*plan);
  if (Value old = getBackground(*plan))
    bindTensor(old);
  b.compute = [this](const Plan::Operand &operand, const Point &point) {
    return operand.value && buffers.steps.findRecomputed(operand.value)
               ? readElement(operand.value, point.offsetIn(operand))
               : nullptr;
  };
}

void Inputs::bindResult(Value result) {
  Value buffer = b.take(buffers.get(result), /*writes=*/true);
  b.buffers[result] = buffer;
}

Value Inputs::readElement(Value tensor, const Offset &position) {
  const Plan *plan = buffers.steps.findRecomputed(tensor);
  if (!plan)
    return b.load(b.buffers.at(tensor), position, 1);

  // Each stride of a result is greater than all that the smaller ones reach.
  SmallVector<Dimension> loops = Span::kept(*plan).loops;
  std::ranges::sort(loops, std::greater(), [&](const Dimension &loop) {
    return loop.strideIn(plan->result);
  });
  Point point(*plan);
  Offset rest = position - plan->result.offset;
  // A position before the offset wraps around to a large one.
  Value isWritten = b.isBelow(rest, plan->resultType.getNumElements());
  for (const Dimension &loop : loops) {
    int64_t stride = loop.strideIn(plan->result);
    Offset index = rest / stride;
    isWritten = b.both(isWritten, b.isBelow(index, b.count(loop)));
    point = point.at(loop, index);
    rest = rest % stride;
  }
  auto compute = [&] { return emitElement(b, *plan, point); };
  if (plan->writesAll())
    return compute();
  Value old = getBackground(*plan);
  return b.choose(b.both(isWritten, b.isBelow(rest, 1)), compute, [&] {
    return old ? readElement(old, position)
               : b.zeros(1, plan->resultType.getElementType());
  });
}

//===----------------------------------------------------------------------===//
// Scalars
//===----------------------------------------------------------------------===//

Value Inputs::getScalar(Value scalar) {
  if (!scalars.contains(scalar) &&
      (isa<BlockArgument>(scalar) || buffers.steps.isStored(scalar))) {
    Value buffer = b.take(buffers.get(scalar));
    scalars.map(scalar,
                memref::LoadOp::create(b, buffer, Offset(0).materialize(b)));
  }
  return computeScalar(scalar);
}

Value Inputs::computeScalar(Value scalar) {
  if (Value known = scalars.lookupOrNull(scalar))
    return known;
  Operation *op = scalar.getDefiningOp();
  if (!op)
    return getScalar(scalar);
  if (auto dim = dyn_cast<tensor::DimOp>(op)) {
    scalars.map(
        scalar,
        getExtent(dim.getSource(), *dim.getConstantIndex()).materialize(b));
  } else if (auto extract = dyn_cast<tensor::ExtractOp>(op)) {
    Value buffer = b.take(buffers.get(extract.getTensor()));
    scalars.map(scalar, memref::LoadOp::create(
                            b, buffer, locateElement(op).materialize(b)));
  } else {
    for (Value operand : op->getOperands())
      getScalar(operand);
    b.clone(*op, scalars);
  }
  return scalars.lookup(scalar);
}

Offset Inputs::getIndex(OpFoldResult index) {
  if (auto number = dyn_cast<Attribute>(index))
    return cast<IntegerAttr>(number).getInt();
  return {b, getScalar(cast<Value>(index))};
}

Offset Inputs::getExtent(Value tensor, int64_t axis) {
  auto type = cast<RankedTensorType>(tensor.getType());
  if (!type.isDynamicDim(axis))
    return type.getDimSize(axis);
  if (auto argument = dyn_cast<BlockArgument>(tensor)) {
    int64_t number = type.getDynamicDimIndex(axis);
    for (Value earlier : argument.getOwner()->getArguments().take_front(
             argument.getArgNumber()))
      if (auto shaped = dyn_cast<ShapedType>(earlier.getType()))
        number += int64_t(shaped.getNumDynamicDims());
    Value extents = b.take(buffers.getExtents());
    return {b, arith::IndexCastOp::create(
                   b, b.getIndexType(),
                   memref::LoadOp::create(b, extents,
                                          Offset(number).materialize(b)))};
  }

  Operation *op = tensor.getDefiningOp();
  if (auto slice = dyn_cast<tensor::ExtractSliceOp>(op))
    return getIndex(slice.getSizes()[type.getDynamicDimIndex(axis)]);
  if (auto expand = dyn_cast<tensor::ExpandShapeOp>(op))
    return getIndex(expand.getMixedOutputShape()[axis]);
  Value source = isStep(op) ? getDestination(op) : op->getOperand(0);
  auto collapse = dyn_cast<tensor::CollapseShapeOp>(op);
  Offset extent = 1;
  for (int64_t part : collapse ? collapse.getReassociationIndices()[axis]
                               : ReassociationIndices{axis})
    extent = extent * recurse([&] { return getExtent(source, part); });
  return extent;
}

SmallVector<Offset> Inputs::getExtents(Value tensor) {
  auto type = dyn_cast<RankedTensorType>(tensor.getType());
  return llvm::map_to_vector(
      llvm::seq<int64_t>(type ? type.getRank() : 0),
      [&](int64_t axis) { return getExtent(tensor, axis); });
}

Offset Inputs::countElements(Value value) {
  Offset count = 1;
  for (const Offset &extent : getExtents(value))
    count = count * extent;
  return count;
}

Offset Inputs::locateElement(Operation *op) {
  auto [tensor, indices] = findElement(op);
  Offset position = 0;
  for (auto [index, extent] : llvm::zip_equal(indices, getExtents(tensor)))
    position = position * extent + getIndex(index);
  // Weights are prepared before any call has checked the indices.
  return min(max(position, 0), *findCapacity(tensor) - 1);
}

Slice Inputs::getSlice(OffsetSizeAndStrideOpInterface op, Value whole) {
  auto getAll = [&](ArrayRef<OpFoldResult> indices) {
    return llvm::map_to_vector(
        indices, [&](OpFoldResult index) { return getIndex(index); });
  };
  return {getExtents(whole), getAll(op.getMixedOffsets()),
          getAll(op.getMixedSizes()), getAll(op.getMixedStrides())};
}

//===----------------------------------------------------------------------===//
// Checks
//===----------------------------------------------------------------------===//

void Inputs::check(Operation *op) {
  b.setLoc(op->getLoc());
  auto require = [&](Value condition, StringRef message) {
    cf::AssertOp::create(b, condition, message);
  };
  auto equals = [&](const Offset &x, const Offset &y) -> Value {
    Value lhs = x.materialize(b);
    return arith::CmpIOp::create(b, CmpIPredicate::eq, lhs, y.materialize(b));
  };
  if (auto assertion = dyn_cast<cf::AssertOp>(op))
    return require(getScalar(assertion.getArg()), assertion.getMsg());
  if (auto [tensor, indices] = findElement(op); tensor) {
    for (auto [index, extent] : llvm::zip_equal(indices, getExtents(tensor)))
      require(b.isBelow(getIndex(index), extent), "out-of-bounds access");
    return;
  }
  if (sharesBuffer(op)) {
    Offset before = countElements(op->getOperand(0));
    Value agree = equals(before, countElements(op->getResult(0)));
    if (isa<tensor::CastOp>(op))
      for (auto [from, to] : llvm::zip_equal(getExtents(op->getOperand(0)),
                                             getExtents(op->getResult(0))))
        agree = b.both(agree, equals(from, to));
    return require(agree, "extents disagree");
  }

  Value old = getDestination(op);
  Slice slice = getSlice(cast<OffsetSizeAndStrideOpInterface>(op),
                         old ? old : op->getOperand(0));
  Offset count = 1;
  for (auto [extent, first, size, step] : llvm::zip_equal(
           slice.extents, slice.offsets, slice.sizes, slice.steps)) {
    count = count * size;
    // With these three, the last cannot have wrapped around.
    Value fits = b.isBelow(first, extent);
    fits = b.both(fits, b.isBelow(size, extent + 1));
    Offset reach = max(step, step * -1) * min(size - 1, 1);
    fits = b.both(fits, b.isBelow(reach, extent));
    fits = b.both(fits, b.isBelow(first + (size - 1) * step, extent));
    require(arith::OrIOp::create(b, fits, equals(size, 0)),
            "a slice runs out of bounds");
  }
  if (old)
    require(equals(count, countElements(op->getOperand(0))),
            "extents disagree");
}
