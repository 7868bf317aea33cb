//===- EmitChain.cpp - A group of linalg ops as one chain -----------------===//

#include "ChainBuilder.h"
#include "Fusion.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/IR/IRMapping.h"

using namespace mlir;
using namespace logos;
using namespace logos::from_linalg;
using Kind = Computation::Kind;

/// The same reduction, as upstream's helpers name it.
static arith::AtomicRMWKind getArithKind(const Computation &c, Type type) {
  if (!c.ignoresNan)
    return toArithKind(c.reduceKind, type);
  return c.reduceKind == ReduceKind::Max ? arith::AtomicRMWKind::maxnumf
                                         : arith::AtomicRMWKind::minnumf;
}

namespace {
class Emitter {
public:
  Emitter(ImplicitLocOpBuilder &b, Group &group,
          const DenseSet<Operation *> &taken, const Mapping &time)
      : b(b), group(group), taken(taken), chain(b, group.axes, time),
        scalars(chain.getScalarBuilder()) {}

  Value emitGroup() {
    for (const Step &step : group.steps) {
      Value element = step.computation
                          ? emitStep(step, *step.computation)
                          : elements.lookup(getReshapeSource(step.op));
      elements[step.result] = element;
    }
    const Step &last = group.steps.back();
    return chain.finish(elements.lookup(last.result), last.layout,
                        last.result.getType());
  }

private:
  View viewOf(const Step &step, OpOperand *operand, Type storedType = {}) {
    Mapping layout =
        layoutOf(cast<linalg::LinalgOp>(step.op), operand, step.loops);
    return traceView(
        {operand->get(), layout,
         storedType ? storedType : getElementTypeOrSelf(operand->get())},
        group.cuts, taken);
  }

  /// Copies what `value` is computed from into the chain's region.
  Value evaluate(const Step &step, Value value, IRMapping &known) {
    auto op = cast<linalg::LinalgOp>(step.op);
    Slice slice(op, value);
    if (!started) {
      // The largest operand is the stream; the rest come through the VRF.
      auto size = [&](OpOperand *operand) {
        return layoutOf(op, operand, step.loops).size() +
               isa<TensorType>(operand->get().getType());
      };
      OpOperand *main =
          *llvm::max_element(slice.operands, [&](OpOperand *x, OpOperand *y) {
            return size(x) < size(y);
          });
      Value argument = op.getMatchingBlockArgument(main);
      known.map(argument,
                chain.startReading(viewOf(step, main), argument.getType()));
      started = true;
    }
    for (OpOperand *operand : slice.operands) {
      Value argument = op.getMatchingBlockArgument(operand);
      if (known.contains(argument))
        continue;
      Value fused = elements.lookup(operand->get());
      known.map(argument,
                fused ? fused
                      : chain.read(viewOf(step, operand), argument.getType()));
    }
    for (Value scalar : slice.captures)
      if (!known.contains(scalar))
        known.map(scalar,
                  chain.read({scalar, {}, scalar.getType()}, scalar.getType()));
    for (Operation *inner : slice.ops) {
      Value result = inner->getResult(0);
      if (known.contains(result))
        continue;
      // Undoes the narrowing of what was fetched wide.
      if (isa<arith::ExtFOp>(inner) && result.getType().isF32())
        known.map(result, chain.widen(known.lookup(inner->getOperand(0))));
      else
        scalars.clone(*inner, known);
    }
    return known.lookup(value);
  }

  ChainBuilder::Side sideOf(const Step &step, const Factor &factor) {
    if (!factor.computed)
      return {viewOf(step, factor.input, factor.storedType), factor.zeroPoint};
    Mapping layout =
        layoutOf(cast<linalg::LinalgOp>(step.op), factor.input, step.loops);
    Emitter nested(b, group, taken, layout);
    IRMapping known;
    Value element = nested.evaluate(step, factor.computed, known);
    Type type = cast<TensorType>(factor.input->get().getType())
                    .clone(factor.storedType);
    return {{nested.chain.finish(element, layout, type), layout,
             factor.storedType}};
  }

  /// The bytes of a Hamming distance's side, with their bits as one more digit.
  ChainBuilder::Side bitsOf(const Step &step, const Factor &factor,
                            const Mapping &bit) {
    View view = viewOf(step, factor.input);
    if (view.storedType != getElementTypeOrSelf(factor.input->get()))
      view = {factor.input->get(), layoutOf(cast<linalg::LinalgOp>(step.op),
                                            factor.input, step.loops)};
    return {
        {view.source, Mapping::join({view.layout, bit}), factor.storedType}};
  }

  Value emitContraction(const Step &step, const Computation &c) {
    SmallVector<Mapping> summed;
    DigitSet kept = DigitSet::of(step.layout);
    for (const Axis &axis : group.axes.getAxes())
      if (!kept.contains(DigitSet::of(Mapping(axis))))
        summed.emplace_back(axis);
    bool countsBits = group.axes.getAxes().size() > step.loops.size();
    auto side = [&](const Factor &factor) {
      return countsBits ? bitsOf(step, factor, summed.back())
                        : sideOf(step, factor);
    };
    ChainBuilder::Side input = side(c.factors[0]), weights = side(c.factors[1]);
    started = true;
    return chain.startContracting(input, weights, summed, c.product,
                                  Knobs::fromAttributes(step.op));
  }

  Value emitReduction(const Step &step, const Computation &c) {
    IRMapping known;
    auto wide = [&](Value value) {
      return chain.widen(evaluate(step, value, known));
    };
    Value term = wide(c.term);
    // A sum's products are not rounded to a narrow accumulator's type either.
    auto product = c.term.getDefiningOp<arith::MulFOp>();
    if (product && product->getParentOp() == step.op &&
        c.reduceKind == ReduceKind::Add && !product.getType().isF32()) {
      Value lhs = wide(product.getLhs());
      term = arith::MulFOp::create(scalars, lhs, wide(product.getRhs()));
    }
    Knobs knobs = Knobs::fromAttributes(step.op);
    if (!c.ignoresNan)
      return chain.reduce(term, c.reduceKind, step.layout, knobs);

    // As integers of the same order, a NaN can be one that always loses. If all
    // are NaN that one is left, and it turns back into a NaN.
    int32_t loser = c.reduceKind == ReduceKind::Max ? INT32_MIN : INT32_MAX;
    Value key = chain.reduce(buildOrderedKey(scalars, term, loser),
                             c.reduceKind, step.layout, knobs);
    return arith::BitcastOp::create(scalars, scalars.getF32Type(),
                                    flipNegatives(scalars, key));
  }

  Value emitStep(const Step &step, const Computation &c) {
    if (c.kind == Kind::Map) {
      IRMapping known;
      return evaluate(step, c.term, known);
    }
    Value folded = c.kind == Kind::Contract ? emitContraction(step, c)
                                            : emitReduction(step, c);
    Type type = getElementTypeOrSelf(step.result);
    arith::AtomicRMWKind kind = getArithKind(c, type);
    View init = viewOf(step, c.init);
    if (getUniformConstant(init.source) != getIdentity(b, kind, type))
      folded =
          arith::getReductionOp(kind, scalars, b.getLoc(),
                                chain.widen(chain.read(init, type)), folded);
    return chain.narrow(folded, type);
  }

  ImplicitLocOpBuilder &b;
  Group &group;
  const DenseSet<Operation *> &taken;
  ChainBuilder chain;
  ImplicitLocOpBuilder &scalars;
  bool started = false;
  /// The scalar that stands for each of the group's tensors.
  DenseMap<Value, Value> elements;
};
} // namespace

Value from_linalg::emitChain(Group &group, const DenseSet<Operation *> &taken) {
  const Step &root = group.steps.front();
  ImplicitLocOpBuilder b(root.op->getLoc(), group.steps.back().op);
  bool contracts = root.computation && root.computation->kind == Kind::Contract;
  return Emitter(b, group, taken,
                 contracts ? root.layout : Mapping::join(root.loops))
      .emitGroup();
}
