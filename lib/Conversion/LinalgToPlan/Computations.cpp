//===- Computations.cpp - A linalg op as a nest ---------------------------===//

#include "Convert.h"

#include "logos/Analysis/Loops.h"
#include "logos/Dialect/Plan/Transforms/NestBuilder.h"

#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/Dialect/Utils/IndexingUtils.h"
#include "mlir/IR/Matchers.h"

using namespace mlir;
using namespace logos;
using namespace logos::from_linalg;
using arith::AtomicRMWKind;
using Kind = Computation::Kind;

/// The constant that each element of `value` is, through any moves; or null.
/// Front ends make a zero accumulator by broadcasting one.
static TypedAttr findConstant(Value value) {
  constexpr int kMaxMoves = 16;
  for (int i = 0; i < kMaxMoves; ++i) {
    value = stripReshapes(value);
    auto nest = value.getDefiningOp<plan::NestOp>();
    if (!nest || nest.getSealed())
      break;
    Plan move = Plan::of(nest);
    if (!move.moves() || !move.writesAll() ||
        getElementTypeOrSelf(move.input.value) != getElementTypeOrSelf(value))
      break;
    value = move.input.value;
  }
  if (auto boxed = value.getDefiningOp<tensor::FromElementsOp>();
      boxed && boxed->getNumOperands() == 1)
    value = boxed->getOperand(0);
  return getUniformConstant(value);
}

namespace {
class ComputationConverter {
public:
  ComputationConverter(const Computation &c, const Layout &axes)
      : c(c), axes(axes), op(c.op), outside(op.getLoc(), op), b(op.getLoc()) {
    AffineMap output = op.getMatchingIndexingMap(c.init);
    for (auto [index, axis] : llvm::enumerate(axes)) {
      firstLoops.push_back(loops.size());
      for (auto [extent, limit] : axis)
        loops.push_back({.extent = extent,
                         .folded = !output.isFunctionOfDim(index),
                         .limit = limit});
    }
    // A Hamming distance over bytes has one more loop, for their bits.
    countsBits = c.product == Product::Xor &&
                 getElementTypeOrSelf(c.factors[0].input->get()).isInteger(8);
    if (countsBits)
      loops.push_back({.extent = 8, .folded = true});
  }

  plan::NestOp convert() {
    Type type = getElementTypeOrSelf(c.getResult());
    Value element;
    if (OpOperand *input = getMovedInput(c))
      element = b.narrow(
          b.read(toOperand(input, stripExtensions(c.term, type).storedType)),
          type);
    else if (c.kind == Kind::Map)
      element = evaluate(c.term, c.assertions).front();
    else
      element = b.narrow(c.kind == Kind::Contract ? emitContraction(type)
                                                  : emitReduction(type),
                         type);
    return finish(element, walk(c.init).strides,
                  cast<RankedTensorType>(c.getResult().getType()));
  }

private:
  /// Makes the digits of the op's `loop` go `stride` further for each of its
  /// own steps.
  void addStride(MutableArrayRef<int64_t> strides, unsigned loop,
                 int64_t stride) {
    stride *= getBound(axes[loop]);
    for (auto [index, digit] : llvm::enumerate(axes[loop]))
      strides[firstLoops[loop] + index] += stride /= digit.extent;
  }

  Plan::Operand walk(OpOperand *operand) {
    Plan::Operand access =
        Plan::Operand::of(operand->get(), SmallVector<int64_t>(loops.size()));
    for (auto [index, pitch] :
         llvm::zip_equal(op.getMatchingIndexingMap(operand).getResults(),
                         computeSuffixProduct(op.getShape(operand)))) {
      LinearIndex sum = *LinearIndex::of(index, axes.size());
      access.offset += sum.first * pitch;
      // A step that is never taken may be of any size.
      for (auto [loop, step] : llvm::enumerate(sum.steps))
        addStride(access.strides, loop,
                  (getBound(axes[loop]) == 1 ? step != 0 : step) * pitch);
    }
    return access;
  }

  /// A number from outside, in a tensor of its own.
  Plan::Operand box(Value scalar) {
    if (scalar.getType().isIndex())
      scalar = arith::IndexCastOp::create(outside, b.getI64Type(), scalar);
    return Plan::Operand::of(
        tensor::FromElementsOp::create(
            outside, RankedTensorType::get({}, scalar.getType()), scalar),
        SmallVector<int64_t>(loops.size()));
  }

  Plan::Operand toOperand(OpOperand *operand, Type storedType = {}) {
    Value source = lookThroughFill(operand->get());
    Plan::Operand read =
        isa<TensorType>(source.getType()) ? walk(operand) : box(source);
    if (storedType)
      read.storedType = storedType;
    return read;
  }

  /// The index of `loop`, or 0 for none.
  Value readIndex(std::optional<unsigned> loop) {
    Plan::Operand index{.storedType = b.getIndexType(),
                        .strides = SmallVector<int64_t>(loops.size())};
    if (loop)
      addStride(index.strides, *loop, 1);
    return b.read(index);
  }

  /// The element of `source` as `type`, by `getOperand` unless it is constant.
  Value read(Value source, Type type,
             function_ref<Plan::Operand()> getOperand) {
    if (TypedAttr constant = findConstant(source))
      return arith::ConstantOp::create(b, constant);
    Value element = b.read(getOperand());
    return type.isIndex() ? arith::IndexCastOp::create(b, type, element)
                          : b.restore(element, type);
  }

  Value read(OpOperand *operand) {
    return read(operand->get(), getElementTypeOrSelf(operand->get()),
                [&] { return toOperand(operand); });
  }

  Value readCaptured(Value source) {
    if (!isa<TensorType>(source.getType()))
      return read(source, source.getType(), [&] { return box(source); });
    Plan::Operand table =
        Plan::Operand::of(source, SmallVector<int64_t>(loops.size()));
    table.isTable = true;
    return b.read(table);
  }

  /// Reads the largest tensor first, as the nest's input.
  void start(const Slice &slice, IRMapping &known) {
    OpOperand *input = nullptr;
    int64_t most = 0;
    for (OpOperand *operand : slice.operands) {
      auto type = dyn_cast<TensorType>(operand->get().getType());
      if (type && type.getNumElements() > most) {
        input = operand;
        most = type.getNumElements();
      }
    }
    if (!input) {
      readIndex(std::nullopt);
      return;
    }
    Value argument = op.getMatchingBlockArgument(input);
    known.map(argument,
              b.restore(b.read(toOperand(input)), argument.getType()));
  }

  /// Starts the nest with a copy of what `values` are computed from.
  SmallVector<Value> evaluate(ValueRange values,
                              ArrayRef<Operation *> assertions) {
    Slice slice(op, values, assertions);
    IRMapping known;
    start(slice, known);
    for (OpOperand *operand : slice.operands)
      if (Value argument = op.getMatchingBlockArgument(operand);
          !known.contains(argument))
        known.map(argument, read(operand));
    for (Value source : slice.captures)
      known.map(source, readCaptured(source));
    for (Operation *inner : slice.ops) {
      if (auto index = dyn_cast<linalg::IndexOp>(inner))
        known.map(index.getResult(), readIndex(index.getDim()));
      else
        b.copy(*inner, known);
    }
    return llvm::map_to_vector(
        values, [&](Value value) { return known.lookup(value); });
  }

  plan::NestOp finish(Value element, ArrayRef<int64_t> strides,
                      RankedTensorType type) {
    return b.finish(element, loops, strides, type).build(outside, op.getLoc());
  }

  /// A side that widening cannot make gets a nest of its own. That is sealed,
  /// so that codes stay in reach of the contraction.
  Plan::Operand computeSide(const Factor &factor) {
    ComputationConverter side(c, axes);
    SmallVector<int64_t> strides = walk(factor.input).strides;
    for (auto [loop, stride] : llvm::zip_equal(side.loops, strides))
      loop = stride == 0
                 ? Plan::Loop()
                 : Plan::Loop{.extent = loop.extent, .limit = loop.limit};
    auto type = cast<RankedTensorType>(factor.input->get().getType())
                    .clone(factor.storedType);
    // Windows that overlap could not be written where they are read.
    if (Plan part{.loops = side.loops};
        !coversTensor(part, walk(factor.input))) {
      for (auto [stride, dense] :
           llvm::zip_equal(strides, getDenseStrides(side.loops)))
        stride = stride == 0 ? 0 : dense;
      type = type.clone(part.countWritten());
    }
    plan::NestOp nest =
        side.finish(side.evaluate(factor.computed, {}).front(), strides, type);
    nest.setSealed(true);
    return Plan::Operand::of(nest, strides);
  }

  Plan::Operand toSide(const Factor &factor) {
    if (factor.computed)
      return computeSide(factor);
    Plan::Operand side = toOperand(factor.input, factor.storedType);
    if (factor.zeroPoint != 0)
      side.widenings.push_back({b.getI32Type(), factor.zeroPoint});
    if (countsBits) {
      for (int64_t &stride : side.strides)
        stride *= 8;
      side.strides.back() = 1;
      side.offset *= 8;
    }
    return side;
  }

  /// Combines what was folded with the accumulator, unless that is an identity.
  Value addAccumulator(Value folded, Type type) {
    if (findConstant(c.init->get()) == getIdentity(b, c.combiner, type))
      return folded;
    return arith::getReductionOp(c.combiner, b, b.getLoc(),
                                 b.widen(read(c.init)), folded);
  }

  Value emitContraction(Type type) {
    Plan::Operand input = toSide(c.factors[0]), weights = toSide(c.factors[1]);
    return addAccumulator(
        b.contract(input, {weights, c.product, Knobs::fromAttributes(op)}),
        type);
  }

  Value emitTerm(Type type) {
    // A sum's products are not rounded to a narrow accumulator's type either.
    auto product = c.term.getDefiningOp<arith::MulFOp>();
    if (!product || product->getParentOp() != op ||
        c.combiner != AtomicRMWKind::addf || type == plan::getWorkingType(type))
      return b.widen(evaluate(c.term, c.assertions).front());
    SmallVector<Value> sides = evaluate(product.getOperands(), c.assertions);
    Value lhs = b.widen(sides[0]);
    return arith::MulFOp::create(b, lhs, b.widen(sides[1]));
  }

  Value emitReduction(Type type) {
    Value term = emitTerm(type);
    Knobs knobs = Knobs::fromAttributes(op);
    bool isMax = c.combiner == AtomicRMWKind::maxnumf;
    if (term.getType().isF32() &&
        (isMax || c.combiner == AtomicRMWKind::minnumf)) {
      // As integers of the same order, a NaN can be one that always loses. If
      // all are NaN that one is left, and it turns back into a NaN.
      Value key = b.reduce(
          buildOrderedKey(b, term, isMax ? INT32_MIN : INT32_MAX),
          Plan::Reduce::get(isMax ? AtomicRMWKind::maxs : AtomicRMWKind::mins,
                            b.getI32Type(), knobs));
      return addAccumulator(
          arith::BitcastOp::create(b, b.getF32Type(), flipNegatives(b, key)),
          type);
    }

    Plan::Reduce reduce = Plan::Reduce::get(c.combiner, term.getType(), knobs);
    // From +0.0, a sum of negative zeros would lose its sign.
    auto first = dyn_cast_if_present<FloatAttr>(findConstant(c.init->get()));
    if (c.combiner != AtomicRMWKind::addf || type != term.getType() || !first ||
        !first.getValue().isNegZero())
      return addAccumulator(b.reduce(term, reduce), type);
    reduce.identity = first;
    return b.reduce(term, reduce);
  }

  const Computation &c;
  const Layout &axes;
  linalg::LinalgOp op;
  ImplicitLocOpBuilder outside;
  plan::NestBuilder b;
  SmallVector<Plan::Loop> loops;
  /// For each of the op's loops, the first of `loops` that is a digit of it.
  SmallVector<size_t> firstLoops;
  bool countsBits = false;
};
} // namespace

plan::NestOp from_linalg::convertComputation(const Computation &computation,
                                             Layout axes) {
  if (axes.empty())
    axes =
        getStaticLayout(linalg::LinalgOp(computation.op).getStaticLoopRanges());
  return ComputationConverter(computation, axes).convert();
}
