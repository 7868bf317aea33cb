//===- Reductions.cpp - Contractions, and other ops that fold digits ------===//

#include "Lowering.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"

using namespace mlir;
using namespace logos;
using namespace logos::meaning;

static arith::AtomicRMWKind getCombiner(ReduceKind kind, Type type) {
  using enum arith::AtomicRMWKind;
  bool isFloat = isa<FloatType>(type);
  if (kind == ReduceKind::Max)
    return isFloat ? maximumf : maxs;
  if (kind == ReduceKind::Min)
    return isFloat ? minimumf : mins;
  if (kind == ReduceKind::Mul)
    return isFloat ? mulf : muli;
  return isFloat ? addf : addi;
}

static Value combine(ImplicitLocOpBuilder &builder, ReduceKind kind, Value lhs,
                     Value rhs) {
  return arith::getReductionOp(getCombiner(kind, lhs.getType()), builder,
                               builder.getLoc(), lhs, rhs);
}

//===----------------------------------------------------------------------===//
// Aligned pairs
//===----------------------------------------------------------------------===//

namespace {
/// Where one side lies in the tensor of a pair.
struct Side {
  Side(Builder &builder, RankedTensorType pair, int64_t side)
      : type(pair.clone(pair.getShape().drop_front())),
        offsets(pair.getRank(), builder.getIndexAttr(0)),
        sizes(getAsIndexOpFoldResult(builder.getContext(), pair.getShape())),
        strides(pair.getRank(), builder.getIndexAttr(1)) {
    offsets.front() = builder.getIndexAttr(side);
    sizes.front() = builder.getIndexAttr(1);
  }

  RankedTensorType type;
  SmallVector<OpFoldResult> offsets, sizes, strides;
};
} // namespace

std::array<Lowering::Factor, 2> Lowering::lookupPair(Value pair) {
  std::array<Factor, 2> factors;
  if (auto align = pair.getDefiningOp<AlignOp>()) {
    for (auto [factor, operand] : llvm::zip(factors, align->getOperands()))
      factor = {lookup(operand), typeOf(operand).getElementType()};
    return factors;
  }
  DigitTensor both = lookup(pair);
  auto type = cast<RankedTensorType>(both.tensor.getType());
  for (auto [i, factor] : llvm::enumerate(factors)) {
    Side side(builder, type, i);
    Value tensor =
        tensor::ExtractSliceOp::create(builder, side.type, both.tensor,
                                       side.offsets, side.sizes, side.strides);
    factor = {{tensor, both.digits}, type.getElementType()};
  }
  return factors;
}

Value Lowering::packPair(Value pair) {
  RankedTensorType type = getBoundaryType(typeOf(pair));
  Type element = type.getElementType();
  Value both = tensor::EmptyOp::create(builder, type.getShape(), element);
  std::array<Factor, 2> factors = lookupPair(pair);
  for (auto [i, factor] : llvm::enumerate(factors)) {
    factor.tensor = mapElements(factor, element, [&](Value narrow) {
      return widen(builder, narrow, factor.type, element);
    });
    Side side(builder, type, i);
    both = tensor::InsertSliceOp::create(
        builder, reindex(factor, frameOf(pair).digits()), both, side.offsets,
        side.sizes, side.strides);
  }
  return both;
}

//===----------------------------------------------------------------------===//
// Folding
//===----------------------------------------------------------------------===//

Value Lowering::lowerContraction(ContractOp contract, Operation *last) {
  auto [lhs, rhs] = lookupPair(contract.getInput());
  Nest nest(builder, dependences.of(last->getResult(0)), {lhs, rhs},
            dependences.foldedBy(last));
  Type type = contract.getType().getElementType();
  return nest.emit(
      nest.getOperands(), builder.getZeroAttr(type), [&](ValueRange elements) {
        Value a = widen(builder, elements[0], lhs.type, type);
        Value b = widen(builder, elements[1], rhs.type, type);
        Value product = contract.getProduct() == Product::Xor
                            ? arith::XOrIOp::create(builder, a, b)
                            : combine(builder, ReduceKind::Mul, a, b);
        return combine(builder, ReduceKind::Add, elements[2], product);
      });
}

Value Lowering::lowerReduction(Operation *op, ReduceKind kind) {
  Value result = op->getResult(0);
  Nest nest(builder, dependences.of(result), lookup(op->getOperand(0)),
            dependences.foldedBy(op));
  Type type = typeOf(result).getElementType();
  TypedAttr identity = arith::getIdentityValueAttr(
      getCombiner(kind, type), type, builder, builder.getLoc());
  return nest.emit(nest.getOperands(), identity, [&](ValueRange elements) {
    return combine(builder, kind, elements[1], elements[0]);
  });
}
