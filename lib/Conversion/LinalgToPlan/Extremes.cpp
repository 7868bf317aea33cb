//===- Extremes.cpp - An argmax or an argmin, as reductions ---------------===//
//
// Front ends write one fold that carries the best element and its index, which
// no nest can. So one reduction finds the best, and another its first place.
// The op's own body then runs once, on that element and the accumulators.
//
//===----------------------------------------------------------------------===//

#include "Convert.h"

#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/IR/IRMapping.h"

using namespace mlir;
using namespace logos;
using arith::AtomicRMWKind;
using arith::CmpFPredicate;

namespace {
class ExtremeSplitter {
public:
  explicit ExtremeSplitter(linalg::GenericOp op) : op(op), b(op.getLoc(), op) {}

  void run() {
    if (!matchShapes() || !(matchBody(0) || matchBody(1)))
      return;
    Value first = findFirstPlace();
    replaceResult(placeResult, first);
    // Any other result is a plain reduction, once it is the only one in use.
    if (selectsBest)
      replaceResult(1 - placeResult, first);
  }

private:
  bool matchShapes() {
    if (op.getNumDpsInputs() != 1 || op.getNumResults() != 2 ||
        op.getNumReductionLoops() != 1 || !isMemoryEffectFree(op) ||
        !llvm::all_of(op->getOperandTypes(), isPlainTensor) ||
        !llvm::all_of(op->getOperandTypes(), from_linalg::isReadable))
      return false;
    SmallVector<unsigned> folded;
    op.getReductionDims(folded);
    along = folded.front();
    whole = b.getMultiDimIdentityMap(op.getNumLoops());
    kept = whole.dropResult(along);
    input = op.getInputs().front();
    return op.getIndexingMapsArray() == SmallVector{whole, kept, kept} &&
           getLength() <= INT32_MAX &&
           llvm::all_of(
               op.getBody()->getOps<linalg::IndexOp>(),
               [&](linalg::IndexOp index) { return index.getDim() == along; });
  }

  int64_t getLength() {
    return cast<ShapedType>(input.getType()).getDimSize(along);
  }

  /// Whether `test` says that `element` beats `best`, and no tie does.
  bool matchTest(Value test, Value element, Value best) {
    if (auto both = test.getDefiningOp<arith::AndIOp>()) {
      auto isNumber = both.getRhs().getDefiningOp<arith::CmpFOp>();
      nanWins = isNumber && isNumber.getPredicate() == CmpFPredicate::ORD &&
                isNumber.getLhs() == best && isNumber.getRhs() == best;
      test = nanWins ? both.getLhs() : test;
    }
    Operation *compare = test.getDefiningOp();
    if (!compare ||
        !llvm::equal(compare->getOperands(), ArrayRef{element, best}))
      return false;
    if (auto integers = dyn_cast<arith::CmpIOp>(compare)) {
      bool isMax = integers.getPredicate() == arith::CmpIPredicate::sgt;
      kind = isMax ? AtomicRMWKind::maxs : AtomicRMWKind::mins;
      return isMax || integers.getPredicate() == arith::CmpIPredicate::slt;
    }
    auto reals = dyn_cast<arith::CmpFOp>(compare);
    if (!reals)
      return false;
    using enum CmpFPredicate;
    using enum AtomicRMWKind;
    bool isMax = reals.getPredicate() == (nanWins ? UGT : OGT);
    kind =
        nanWins ? (isMax ? maximumf : minimumf) : (isMax ? maxnumf : minnumf);
    return isMax || reals.getPredicate() == (nanWins ? ULT : OLT);
  }

  bool matchBody(unsigned result) {
    placeResult = result;
    nanWins = false;
    Block *body = op.getBody();
    Value element = body->getArgument(0), best = body->getArgument(2 - result);
    OperandRange next = body->getTerminator()->getOperands();
    auto choice = next[result].getDefiningOp<arith::SelectOp>();
    auto index = choice
                     ? choice.getTrueValue().getDefiningOp<arith::IndexCastOp>()
                     : nullptr;
    if (!index || !index.getIn().getDefiningOp<linalg::IndexOp>() ||
        index.getIn().getParentBlock() != body ||
        op.getResult(result).use_empty() ||
        choice.getFalseValue() != body->getArgument(1 + result) ||
        !matchTest(choice.getCondition(), element, best))
      return false;
    Operation *fold = next[1 - result].getDefiningOp();
    if (!fold)
      return false;
    selectsBest =
        isa<arith::SelectOp>(fold) &&
        llvm::equal(fold->getOperands(),
                    ArrayRef<Value>{choice.getCondition(), element, best});
    nanEnds =
        (kind == AtomicRMWKind::maxnumf && isa<arith::MaximumFOp>(fold)) ||
        (kind == AtomicRMWKind::minnumf && isa<arith::MinimumFOp>(fold));
    bool foldsIntegers =
        (kind == AtomicRMWKind::maxs && isa<arith::MaxSIOp>(fold)) ||
        (kind == AtomicRMWKind::mins && isa<arith::MinSIOp>(fold));
    return selectsBest || ((nanEnds || foldsIntegers) &&
                           llvm::is_contained(fold->getOperands(), element) &&
                           llvm::is_contained(fold->getOperands(), best));
  }

  Value fill(TypedAttr value) {
    auto type = cast<TensorType>(op.getResult(0).getType());
    return arith::ConstantOp::create(
        b, DenseElementsAttr::get(type.clone(value.getType()), value));
  }

  /// Folds the terms that `getTerm` makes of each element, of its place, and of
  /// its line's element of `known`.
  Value reduce(AtomicRMWKind combiner, Value start, Value known,
               function_ref<Value(Value, Value, Value)> getTerm) {
    // The builder that the callback is given is `b`.
    auto build = [&](OpBuilder &, Location loc, ValueRange arguments) {
      Value place = arith::IndexCastOp::create(
          b, b.getI32Type(), linalg::IndexOp::create(b, along));
      Value term = getTerm(arguments[0], place, arguments[1]);
      linalg::YieldOp::create(
          b, arith::getReductionOp(combiner, b, loc, term, arguments[2]));
    };
    return linalg::GenericOp::create(
               b, start.getType(), ValueRange{input, known}, start,
               ArrayRef{whole, kept, kept}, op.getIteratorTypesArray(), build)
        .getResult(0);
  }

  /// A place whose element the body treats as it would the whole line.
  Value findFirstPlace() {
    auto isNan = [&](Value x) -> Value {
      return arith::CmpFOp::create(b, CmpFPredicate::UNO, x, x);
    };
    auto keepIf = [&](Value condition, Value term, AtomicRMWKind combiner) {
      Value nothing = arith::ConstantOp::create(
          b, getIdentity(b, combiner, term.getType()));
      return Value(arith::SelectOp::create(b, condition, term, nothing));
    };
    Value last = fill(b.getI32IntegerAttr(int32_t(getLength() - 1)));
    if (nanEnds)
      last = reduce(AtomicRMWKind::mins, last, last,
                    [&](Value x, Value place, Value) {
                      return keepIf(isNan(x), place, AtomicRMWKind::mins);
                    });
    Value best = reduce(
        kind, fill(getIdentity(b, kind, getElementTypeOrSelf(input))), last,
        [&](Value x, Value place, Value end) {
          return nanEnds ? keepIf(arith::CmpIOp::create(
                                      b, arith::CmpIPredicate::sle, place, end),
                                  x, kind)
                         : x;
        });
    return reduce(
        AtomicRMWKind::mins, last, best, [&](Value x, Value place, Value y) {
          Value holds =
              isa<FloatType>(x.getType())
                  ? Value(arith::CmpFOp::create(b, CmpFPredicate::OEQ, x, y))
                  : arith::CmpIOp::create(b, arith::CmpIPredicate::eq, x, y);
          if (nanWins)
            holds = arith::OrIOp::create(b, holds, isNan(x));
          return keepIf(holds, place, AtomicRMWKind::mins);
        });
  }

  void replaceResult(unsigned number, Value first) {
    auto type = cast<RankedTensorType>(op.getResult(number).getType());
    auto build = [&](OpBuilder &, Location, ValueRange arguments) {
      Value place =
          arith::IndexCastOp::create(b, b.getIndexType(), arguments[0]);
      SmallVector<Value> indices;
      for (int64_t axis : llvm::seq(type.getRank()))
        indices.push_back(linalg::IndexOp::create(b, axis));
      indices.insert(indices.begin() + along, place);
      Block *body = op.getBody();
      IRMapping values;
      values.map(body->getArguments(),
                 ValueRange{tensor::ExtractOp::create(b, input, indices),
                            arguments[1], arguments[2]});
      for (Operation &inner : body->without_terminator()) {
        if (isa<linalg::IndexOp>(inner))
          values.map(inner.getResult(0), place);
        else
          b.clone(inner, values);
      }
      linalg::YieldOp::create(
          b, values.lookup(body->getTerminator()->getOperand(number)));
    };
    Value empty = tensor::EmptyOp::create(b, type, ValueRange());
    auto map = linalg::GenericOp::create(
        b, type, ValueRange{first, op.getOutputs()[0], op.getOutputs()[1]},
        empty,
        SmallVector<AffineMap>(4, b.getMultiDimIdentityMap(type.getRank())),
        SmallVector<utils::IteratorType>(type.getRank(),
                                         utils::IteratorType::parallel),
        build);
    op.getResult(number).replaceAllUsesWith(map.getResult(0));
  }

  linalg::GenericOp op;
  ImplicitLocOpBuilder b;
  Value input;
  AffineMap whole, kept;
  unsigned along = 0, placeResult = 0;
  AtomicRMWKind kind = AtomicRMWKind::maxs;
  /// Whether the first NaN is the best, or nothing after it can be. Otherwise
  /// NaNs are passed over.
  bool nanWins = false, nanEnds = false;
  bool selectsBest = false;
};
} // namespace

void from_linalg::splitExtremes(Operation *root) {
  root->walk([](linalg::GenericOp op) { ExtremeSplitter(op).run(); });
}
