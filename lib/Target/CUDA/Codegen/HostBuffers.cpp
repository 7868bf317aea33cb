//===- HostBuffers.cpp - The buffer of each value of a function -----------===//

#include "HostBuffers.h"

#include "Inputs.h"
#include "Kernels.h"

#include "logos/Transforms/Recursion.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"

using namespace mlir;
using namespace logos;
using namespace logos::cuda;

int64_t HostBuffers::getNibbleRow(Type type) {
  auto shaped = dyn_cast<ShapedType>(type);
  if (!getElementTypeOrSelf(type).isInteger(4) ||
      (shaped && shaped.getNumElements() == 0))
    return 0;
  return shaped && shaped.getRank() > 0 ? shaped.getShape().back() : 1;
}

Value HostBuffers::get(Value value) {
  value = getRoot(value);
  if (Value known = buffers.lookup(value))
    return known;
  Value buffer = isa<BlockArgument>(value)
                     ? readArgument(cast<BlockArgument>(value))
                     : recurse([&] { return materialize(value); });
  return buffers[value] = buffer;
}

Value HostBuffers::readArgument(BlockArgument argument) {
  Value buffer = lowered.getArgument(argument.getArgNumber());
  int64_t row = getNibbleRow(argument.getType());
  if (row == 0)
    return buffer;
  return host.derive("split_nibbles", argument.getType(),
                     [&](ThreadBuilder &b, Value to) {
                       return emitSplitNibbles(b, to, b.take(buffer), row);
                     });
}

Value HostBuffers::allocate(Value value) {
  return host.allocate(
      RankedTensorType::get(*findCapacity(value), getElementTypeOrSelf(value)));
}

/// What the elements of `value` are made from: one for all, or one for each.
static Values listElements(Value value) {
  Operation *op = value.getDefiningOp();
  if (isa<tensor::SplatOp, tensor::FromElementsOp>(op))
    return op->getOperands();
  return isa<tensor::EmptyOp>(op) ? Values() : Values{value};
}

Value HostBuffers::materialize(Value value) {
  if (ElementsAttr elements; matchPattern(value, m_Constant(&elements)) &&
                             !isa<SplatElementsAttr>(elements))
    return host.embed(elements);
  Value buffer = allocate(value);
  fill(buffer, listElements(value));
  return buffer;
}

/// Each of `elements` is a scalar or a splat constant. None stands for zero.
void HostBuffers::fill(Value buffer, ValueRange elements) {
  Type type = getElementTypeOrSelf(buffer);
  host.launch("fill", [&](ThreadBuilder &b) {
    Value to = b.take(buffer, /*writes=*/true);
    Inputs inputs(b, *this);
    auto getElement = [&](Value element) -> Value {
      if (SplatElementsAttr splat; matchPattern(element, m_Constant(&splat)))
        return arith::ConstantOp::create(
            b, splat.bitcast(type).getSplatValue<TypedAttr>());
      return inputs.computeScalar(element);
    };
    Values scalars = llvm::map_to_vector(elements, getElement);
    return emitGenerate(b, to, [&](Offset index) {
      if (scalars.empty())
        return Value(arith::ConstantOp::create(b, b.getZeroAttr(type)));
      Value chosen = scalars.back();
      for (int64_t i = int64_t(scalars.size()) - 1; i > 0; --i)
        chosen = arith::SelectOp::create(b, b.isBelow(index, i), scalars[i - 1],
                                         chosen);
      return chosen;
    });
  });
}

void HostBuffers::copy(Value target, Value source, Value tensor) {
  host.launch("copy", [&](ThreadBuilder &b) {
    Value to = b.take(target, /*writes=*/true), from = b.take(source);
    int64_t room = *findCapacity(tensor);
    return b.spread(
        min(Inputs(b, *this).countElements(tensor), room), room,
        [&](Offset index) { b.store(b.load(from, index, 1), to, index); });
  });
}

Value HostBuffers::start(Value result, bool pads) {
  Operation *writer = result.getDefiningOp();
  Value old = getDestination(writer);
  Operation *maker = old ? getRoot(old).getDefiningOp() : nullptr;
  if (!old || isa_and_present<tensor::EmptyOp, tensor::SplatOp>(maker)) {
    Value buffer = allocate(result);
    if (pads || steps.needsZeros(writer) ||
        isa_and_present<tensor::SplatOp>(maker))
      fill(buffer, maker ? maker->getOperands() : ValueRange());
    return buffers[result] = buffer;
  }
  Value buffer = get(old);
  bool isOwn = isa<BlockArgument>(buffer)
                   ? steps.updatesState(writer)
                   : bool(buffer.getDefiningOp<memref::AllocOp>());
  if (!isOwn || !steps.isLastToNeed(writer)) {
    Value source = std::exchange(buffer, allocate(result));
    copy(buffer, source, old);
  }
  return buffers[result] = buffer;
}
