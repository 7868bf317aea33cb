//===- Canonicalization.cpp - Removing ops that undo one another ----------===//
//
// Each rewrite replaces a value by an earlier one that holds the same bits in
// the same places. They are patterns and not folds because the earlier value is
// often a stream, whose old user must go in the same step.
//
//===----------------------------------------------------------------------===//

#include "logos/Dialect/Logos/IR/LogosOps.h"

#include "mlir/Dialect/Tensor/IR/Tensor.h"

using namespace mlir;
using namespace logos;

/// Stricter than equivalence, which forgets where a ragged cut was made.
static bool haveSameDigits(const Mapping &a, const Mapping &b) {
  return a.digits() == b.digits();
}

/// Whether every user of `value` would be as valid with `earlier`.
static bool canStandFor(Value earlier, Value value) {
  if (earlier.getType() == value.getType())
    return true;
  MappedType a = typeOf(earlier), b = typeOf(value);
  if (a.getTypeID() != b.getTypeID() || a.getAxes() != b.getAxes() ||
      a.getElementType() != b.getElementType() ||
      !llvm::equal(a.getFrame().mappings(), b.getFrame().mappings(),
                   haveSameDigits))
    return false;
  auto stream = dyn_cast<StreamType>(earlier.getType());
  return llvm::all_of(value.getUsers(), [&](Operation *user) {
    return stream ? llvm::is_contained(getAcceptedPositions(user),
                                       stream.getPosition())
                  : isChainOp(user);
  });
}

/// Removes `chain`, given last op first, in favour of the value that enters it.
static LogicalResult bypass(ArrayRef<Operation *> chain,
                            PatternRewriter &rewriter) {
  Operation *last = chain.front();
  Value earlier = chain.back()->getOperand(0);
  if (!canStandFor(earlier, last->getResult(0)))
    return rewriter.notifyMatchFailure(last, "a user needs the result's type");
  // A stream that is read outside a loop could not be read once a turn.
  for (Operation *op : chain.drop_front())
    if (!op->hasOneUse() || op->getBlock() != last->getBlock())
      return rewriter.notifyMatchFailure(last, "the chain is shared");
  rewriter.replaceOp(last, earlier);
  for (Operation *op : chain.drop_front())
    rewriter.eraseOp(op);
  return success();
}

static bool holdsDigitTwice(Value value) {
  return findRepeatedDigit(frameOf(value).mappings()).has_value();
}

//===----------------------------------------------------------------------===//
// Moves that cancel
//===----------------------------------------------------------------------===//

/// Whether `op` only rearranges: it neither widens, trims nor repeats.
static bool isPermutation(Operation *op) {
  if (!isa_and_present<FetchOp, SwitchOp, CollectOp, TransposeOp, CommitOp>(op))
    return false;
  Value input = op->getOperand(0), result = op->getResult(0);
  return typeOf(input).getElementType() == typeOf(result).getElementType() &&
         frameOf(input).digits() == frameOf(result).digits() &&
         !holdsDigitTwice(result);
}

/// What follows an accumulate in its own chain decides how a target may round.
static bool addsEpilogue(Value earlier, Operation *last) {
  auto stream = dyn_cast<StreamType>(earlier.getType());
  return stream && stream.getPosition() == Position::Accumulate &&
         !llvm::all_of(last->getUsers(), llvm::IsaPred<CommitOp>);
}

/// Looks back from `last`, through one trip to memory, for its own arrangement.
static LogicalResult undoMoves(Operation *last, PatternRewriter &rewriter) {
  SmallVector<Operation *> chain;
  int fetches = 0;
  for (Operation *op = last; isPermutation(op);
       op = op->getOperand(0).getDefiningOp()) {
    if (isa<FetchOp>(op) && ++fetches > 1)
      break;
    chain.push_back(op);
    if (fetches == 1 && !addsEpilogue(op->getOperand(0), last) &&
        succeeded(bypass(chain, rewriter)))
      return success();
  }
  return rewriter.notifyMatchFailure(last, "no earlier value is the same");
}

LogicalResult CollectOp::canonicalize(CollectOp op, PatternRewriter &rewriter) {
  return undoMoves(op, rewriter);
}

LogicalResult TransposeOp::canonicalize(TransposeOp op,
                                        PatternRewriter &rewriter) {
  return undoMoves(op, rewriter);
}

LogicalResult CommitOp::canonicalize(CommitOp op, PatternRewriter &rewriter) {
  return undoMoves(op, rewriter);
}

//===----------------------------------------------------------------------===//
// to_dm and from_dm
//===----------------------------------------------------------------------===//

/// Whether `op` keeps the row-major order between tensors that a layout can
/// map.
static bool isPlainReshape(Operation *op) {
  auto isPlain = [](Value value) {
    auto type = dyn_cast<RankedTensorType>(value.getType());
    return type && type.hasStaticShape() && !type.getEncoding();
  };
  return isa_and_present<tensor::CollapseShapeOp, tensor::ExpandShapeOp,
                         tensor::ReshapeOp>(op) &&
         isPlain(op->getOperand(0)) && isPlain(op->getResult(0));
}

static bool hasPadding(const Mapping &layout) {
  DigitSet digits = DigitSet::of(layout);
  Count live(1);
  for (const Run &run : digits.runs()) {
    if (run.axis.group || run.endsMidBlock() ||
        isRagged(digits.runs(), run.axis))
      return true;
    live *= run.count();
  }
  return live != layout.size();
}

/// Whether the two ops put each element in one and the same place.
static bool shareLayout(ToDmOp toDm, FromDmOp fromDm) {
  Mapping layout = toDm.getLayoutMapping();
  return haveSameDigits(layout, fromDm.getLayoutMapping()) &&
         !findRepeatedDigit(layout) && !holdsDigitTwice(toDm);
}

LogicalResult ToDmOp::canonicalize(ToDmOp op, PatternRewriter &rewriter) {
  Operation *source = op.getInput().getDefiningOp();
  if (isPlainReshape(source)) {
    rewriter.modifyOpInPlace(
        op, [&] { op.getInputMutable().assign(source->getOperand(0)); });
    return success();
  }
  // If the layout drops a digit, only logos-check-digits knows whether it may.
  auto fromDm = dyn_cast_if_present<FromDmOp>(source);
  if (!fromDm || !shareLayout(op, fromDm) ||
      DigitSet::of(op.getLayoutMapping()) != frameOf(op).digits() ||
      !canStandFor(fromDm.getInput(), op))
    return rewriter.notifyMatchFailure(op, "does not undo a from_dm");
  rewriter.replaceOp(op, fromDm.getInput());
  return success();
}

LogicalResult FromDmOp::canonicalize(FromDmOp op, PatternRewriter &rewriter) {
  auto toDm = op.getInput().getDefiningOp<ToDmOp>();
  if (toDm && toDm.getInput().getType() == op.getType() &&
      shareLayout(toDm, op) && !hasPadding(op.getLayoutMapping())) {
    rewriter.replaceOp(op, toDm.getInput());
    return success();
  }
  Operation *user = op->hasOneUse() ? *op->user_begin() : nullptr;
  if (!isPlainReshape(user) || user->getOperand(0) != op)
    return rewriter.notifyMatchFailure(op, "is not only reshaped");
  rewriter.modifyOpInPlace(
      op, [&] { op->getResult(0).setType(user->getResult(0).getType()); });
  rewriter.replaceOp(user, op);
  return success();
}

//===----------------------------------------------------------------------===//
// Ops that compute nothing
//===----------------------------------------------------------------------===//

LogicalResult CastOp::canonicalize(CastOp op, PatternRewriter &rewriter) {
  return bypass({op}, rewriter);
}

LogicalResult VectorFinalOp::canonicalize(VectorFinalOp op,
                                          PatternRewriter &rewriter) {
  auto init = op.getInput().getDefiningOp<VectorInitOp>();
  if (!init)
    return rewriter.notifyMatchFailure(op, "the pass is not empty");
  return bypass({op, init}, rewriter);
}

LogicalResult VectorMapOp::canonicalize(VectorMapOp op,
                                        PatternRewriter &rewriter) {
  Block &body = op.getRegion().front();
  if (body.getTerminator()->getOperand(0) == body.getArgument(0) &&
      succeeded(bypass({op}, rewriter)))
    return success();

  BitVector unused(body.getNumArguments());
  for (BlockArgument argument : body.getArguments().drop_front())
    unused[argument.getArgNumber()] = argument.use_empty();
  if (unused.none())
    return rewriter.notifyMatchFailure(op, "uses every register");
  rewriter.modifyOpInPlace(op, [&] {
    op->eraseOperands(unused);
    body.eraseArguments(unused);
  });
  return success();
}
