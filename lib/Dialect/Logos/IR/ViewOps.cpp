//===- ViewOps.cpp - Parts of a value in data memory ----------------------===//

#include "Rules.h"

#include "mlir/Dialect/Utils/StaticValueUtils.h"

using namespace mlir;
using namespace logos;
using namespace logos::rules;

/// All that a slice has of `value`.
static Mapping getContents(Value value) {
  const Frame &frame = frameOf(value);
  return Mapping::join({frame.time, frame.packet, frame.element});
}

/// The values of `op`, and `along`.
static llvm::Expected<View> readView(Operation *op) {
  View view{.whole = op->getResult(0), .part = op->getOperand(0)};
  if (isa<TileOp, DmaGatherOp>(op))
    std::swap(view.whole, view.part);
  if (isa<DmaGatherOp, DmaScatterOp>(op))
    view.index = op->getOperands().back();
  llvm::Expected<Mapping> along =
      Mapping::parse(cast<StringAttr>(*op->getInherentAttr("along")),
                     typeOf(view.whole).getAxes().getAxes());
  if (!along)
    return along.takeError();
  view.along = along->runs();
  return view;
}

/// What the part has of each digit of `along`, from its first coordinate on.
static SmallVector<Run> findRanges(const View &view) {
  DigitSet held = DigitSet::of(getContents(view.part));
  return llvm::map_to_vector(view.along, [&](const Run &digit) {
    Run range{digit.axis, digit.step, digit.step};
    for (const Run &run : held.runs())
      if (std::optional<Run> common = overlap(run, digit);
          common && common->step == digit.step)
        range = *common;
    return range;
  });
}

static DigitSet findRest(const View &view) {
  return DigitSet::of(getContents(view.whole)).subtract(DigitSet(view.along));
}

View View::of(Operation *op) {
  View view = llvm::cantFail(readView(op));
  if (view.index) {
    DigitSet rest = findRest(view);
    for (const Run &run : frameOf(view.index).element.rejoin().runs())
      llvm::append_range(view.listed, DigitSet(run).subtract(rest).runs());
    return view;
  }
  view.ranges = findRanges(view);
  auto starts = cast<DenseI64ArrayAttr>(*op->getInherentAttr("starts"));
  view.starts = getMixedValues(
      starts.asArrayRef(),
      op->getOperands().drop_front(isa<TileOp>(op) ? 1 : 2), op->getContext());
  return view;
}

/// The common constraints, and view_c1.
static FailureOr<View> verifyAlong(Operation *op) {
  if (failed(verifyCommon(op, std::nullopt)))
    return failure();
  Rule rule(op, "view_c1");
  View view;
  if (llvm::Error error = readView(op).moveInto(view))
    return rule.fail() << "invalid along: " << llvm::toString(std::move(error));
  if (view.along.empty() || findOverlap(view.along))
    return rule.fail() << "along needs one or more digits, each once";
  const Frame &whole = frameOf(view.whole);
  if (failed(rule.covers("the element", whole.element, "along",
                         Mapping::of(view.along))))
    return failure();
  for (Value value : {view.whole, view.part, view.index}) {
    if (!value)
      continue;
    SmallVector<Run> runs(
        DigitSet::of({whole.chip, whole.cluster, whole.slice}).runs());
    llvm::append_range(runs, DigitSet::of(getContents(value)).runs());
    if (value == view.whole)
      runs.append(view.along);
    else if (view.index)
      llvm::append_range(
          runs,
          llvm::concat<const Run>(findRest(view).runs(),
                                  frameOf(view.index).element.rejoin().runs()));
    if (failed(rule.cutsEvenly(runs)))
      return failure();
  }
  return view;
}

static LogicalResult verifyRanges(Operation *op, ArrayRef<int64_t> starts,
                                  size_t positions) {
  FailureOr<View> view = verifyAlong(op);
  if (failed(view))
    return failure();
  SmallVector<Run> ranges = findRanges(*view);
  DigitSet expected = findRest(*view).unite(DigitSet(ranges));
  if (failed(Rule(op, "view_c2")
                 .sameDigits("the part", getContents(view->part), "the view",
                             Mapping::of(expected.runs()))))
    return failure();

  Rule rule(op, "view_c3");
  if (starts.size() != ranges.size() ||
      size_t(llvm::count_if(starts, ShapedType::isDynamic)) != positions)
    return rule.fail() << "along has " << ranges.size()
                       << " digit(s), but at has " << starts.size()
                       << " start(s)";
  for (auto [digit, range, start] :
       llvm::zip_equal(view->along, ranges, starts))
    if (ShapedType::isStatic(start) &&
        (start < 0 || start > digit.count() - range.count()))
      return rule.fail() << range.count() << " coordinate(s) from " << start
                         << " do not fit in the " << digit.count() << " of \""
                         << digit.str() << "\"";
  return success();
}

LogicalResult TileOp::verify() {
  return verifyRanges(*this, getStarts(), getPositions().size());
}

LogicalResult CommitViewOp::verify() {
  return failure(
      failed(verifyRanges(*this, getStarts(), getPositions().size())) ||
      failed(
          Rule(*this, "commit_c1").flits("packet", getInput().getType(), 1)));
}

static LogicalResult verifyIndexed(Operation *op) {
  FailureOr<View> view = verifyAlong(op);
  if (failed(view))
    return failure();
  if (view->along.size() != 1)
    return Rule(op, "dma_c1").fail()
           << "along has " << view->along.size() << " digits, and not one";
  if (Type type = typeOf(view->index).getElementType();
      !type.isSignlessInteger(32))
    return Rule(op, "dma_c1").fail()
           << "the index holds " << type << ", and not i32";
  DigitSet expected =
      findRest(*view).unite(DigitSet::of(frameOf(view->index).element));
  return Rule(op, "dma_c2")
      .sameDigits("the part", getContents(view->part),
                  "the index and the rest of the whole",
                  Mapping::of(expected.runs()));
}

LogicalResult DmaGatherOp::verify() { return verifyIndexed(*this); }

LogicalResult DmaScatterOp::verify() {
  if (getType().getElementType().isInteger(4))
    return Rule(*this, "dma_scatter_c1").fail()
           << "cannot scatter i4; widen it to i8 first";
  return verifyIndexed(*this);
}
