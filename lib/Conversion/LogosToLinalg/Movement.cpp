//===- Movement.cpp - Ops that rearrange elements -------------------------===//

#include "Lowering.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"

using namespace mlir;
using namespace logos;
using namespace logos::meaning;

/// The bits of `bytes`, in a row of eight for each, low bit first.
static Value unpackBits(ImplicitLocOpBuilder &builder, Value bytes) {
  int64_t count = cast<RankedTensorType>(bytes.getType()).getNumElements();
  DigitSet byte(Run{{"byte", count}, 1, count}), bit(Run{{"lane", 8}, 1, 8});
  Nest nest(builder, byte.unite(bit),
            DigitTensor{buildReshape(builder, bytes, getShape(byte)), byte});
  Type i1 = builder.getI1Type();
  return nest.emit(
      nest.getOperands(), builder.getZeroAttr(i1), [&](ValueRange elements) {
        Value place = arith::IndexCastOp::create(
            builder, builder.getI8Type(),
            linalg::IndexOp::create(builder, byte.runs().size()));
        return arith::TruncIOp::create(
            builder, i1, arith::ShRUIOp::create(builder, elements[0], place));
      });
}

Value Lowering::lowerToDm(ToDmOp op) {
  Value source = buildBitcast(builder, op.getInput(),
                              toSignless(getElementTypeOrSelf(op.getInput())));
  if (op.readsBits())
    source = unpackBits(builder, source);
  return place(source, op.getLayoutMapping().rejoin(), op);
}

Value Lowering::lowerFromDm(FromDmOp op) {
  return buildBitcast(builder,
                      layOut(op.getInput(), op.getLayoutMapping().rejoin(),
                             op.getType().getShape()),
                      op.getType().getElementType());
}

Value Lowering::layOut(Value value, const Mapping &layout,
                       ArrayRef<int64_t> shape) {
  Nest nest(builder, layout, lookup(value));
  return buildReshape(builder, nest.copy(nest.getOperands().front()), shape);
}

Value Lowering::place(Value tensor, const Mapping &layout, Value value) {
  SmallVector<int64_t> extents = llvm::map_to_vector(
      layout.digits(), [](const Digit &d) { return int64_t(d.extent); });
  Nest nest(builder, dependences.of(value), /*operands=*/{});
  return nest.copy(
      {buildReshape(builder, tensor, extents), nest.locate(layout)});
}

Value Lowering::reindex(const DigitTensor &source, const DigitSet &digits) {
  if (source.digits == digits)
    return source.tensor;
  Nest nest(builder, digits, source);
  return nest.copy(nest.getOperands().front());
}
