//===- Dependence.cpp - The digits that each value depends on -------------===//

#include "logos/Analysis/Dependence.h"

#include "mlir/IR/Iterators.h"

using namespace mlir;
using namespace logos;

using Runs = SmallVector<Run>;

static bool hasAxis(ArrayRef<Run> runs, const Axis &axis) {
  return llvm::any_of(runs, [&](const Run &run) { return run.axis == axis; });
}

static Run whole(const Axis &axis) { return {axis, 1, axis.size}; }

/// The live digits of `mappings`. Unlike a DigitSet they remember their cuts. A
/// group whose parts are all there gives way to its own digits, unless `closed`
/// has a part of it.
static Runs listDigits(ArrayRef<Mapping> mappings, ArrayRef<Run> closed = {}) {
  Runs runs;
  for (const Mapping &mapping : mappings)
    llvm::append_range(runs, mapping.digits());
  while (true) {
    DigitSet covered(runs);
    const Run *open = llvm::find_if(covered.runs(), [&](const Run &run) {
      return run.axis.group && run == whole(run.axis) &&
             !hasAxis(closed, run.axis);
    });
    if (open == covered.runs().end())
      break;
    llvm::erase_if(runs, [&](const Run &r) { return r.axis == open->axis; });
    llvm::append_range(runs, open->axis.group->digits());
  }
  llvm::erase_if(runs, [](const Run &run) { return run.count() == 1; });
  return runs;
}

/// `runs`, with the digits of a whole group in place of any parts of it.
static Runs flatten(ArrayRef<Run> runs) {
  Runs flat;
  for (auto [i, run] : llvm::enumerate(runs)) {
    if (!run.axis.group)
      flat.push_back(run);
    else if (!hasAxis(runs.take_front(i), run.axis))
      llvm::append_range(flat, flatten(listDigits(*run.axis.group)));
  }
  return flat;
}

/// `set` in the terms of `digits`. Depending on a part of a group that has
/// since been made whole is depending on the group's own digits.
static DigitSet restate(const DigitSet &set, ArrayRef<Run> digits) {
  Runs runs;
  for (const Run &run : set.runs()) {
    if (run.axis.group && !hasAxis(digits, run.axis))
      llvm::append_range(runs,
                         restate(DigitSet::of(*run.axis.group), digits).runs());
    else
      runs.push_back(run);
  }
  return DigitSet(runs);
}

/// Whether an index can be cut at both `cut` and `other` along `axis`.
static bool cutsAgree(const Axis &axis, int64_t cut, int64_t other,
                      ArrayRef<Run> digits) {
  if (cut % other == 0 || other % cut == 0)
    return true;
  // The cuts within a ragged block do not show outside it.
  return llvm::any_of(digits, [&](const Run &block) {
    return block.axis == axis && block.endsMidBlock() && other <= block.step &&
           cut % block.end == 0;
  });
}

/// Data that repeats with a period of 3 is no function of `A / 5` and `A % 5`
/// taken one at a time, so `op` cannot work on it digit by digit.
static LogicalResult checkCuts(Operation *op, ArrayRef<Run> needed,
                               ArrayRef<Run> digits) {
  DigitSet covered(digits);
  auto cutsWithin = [](const Run &span, const Run &run) {
    SmallVector<int64_t, 2> cuts;
    for (int64_t cut : {run.step, run.end})
      if (run.axis == span.axis && span.step < cut && cut < span.end)
        cuts.push_back(cut);
    return cuts;
  };
  for (const Run &span : covered.runs())
    for (const Run &run : needed)
      for (int64_t cut : cutsWithin(span, run))
        for (const Run &other : llvm::concat<const Run>(needed, digits))
          for (int64_t otherCut : cutsWithin(span, other))
            if (!cutsAgree(span.axis, cut, otherCut, digits) &&
                !cutsAgree(span.axis, otherCut, cut, digits))
              return op->emitOpError()
                     << "meets data that depends on \"" << run.str()
                     << "\" with the digit \"" << other.str()
                     << "\", and their cuts at " << cut << " and " << otherCut
                     << " do not divide one another";
  return success();
}

static LogicalResult checkDistinct(Location loc, const Twine &what,
                                   ArrayRef<Mapping> mappings) {
  if (std::optional<Run> repeated = findRepeatedDigit(mappings))
    return emitError(loc) << what << " holds \"" << repeated->str()
                          << "\" twice, so two positions have one index";
  if (std::optional<Run> repeated = findOverlap(flatten(listDigits(mappings))))
    return emitError(loc) << what << " holds \"" << repeated->str()
                          << "\" twice, once in a group that it has part of";
  return success();
}

static LogicalResult checkDistinct(Value value) {
  auto type = dyn_cast<MappedType>(value.getType());
  if (!type)
    return success();
  return checkDistinct(value.getLoc(),
                       isa<OpResult>(value) ? "the result" : "the argument",
                       type.getFrame().mappings());
}

bool logos::isFusedContract(Operation *op) {
  return isa<ContractOp>(op) && llvm::all_of(op->getUsers(), isChainOp);
}

DigitSet Dependences::of(Value value) const {
  auto found = sets.find(value);
  return found == sets.end() ? frameOf(value).digits() : found->second;
}

LogicalResult Dependences::visitFromDm(FromDmOp op) {
  Mapping layout = op.getLayoutMapping();
  if (failed(checkDistinct(op.getLoc(), "the layout", layout)))
    return failure();
  Runs digits = listDigits(layout.rejoin());
  DigitSet needed = restate(of(op.getInput()), digits);
  DigitSet dropped = needed.subtract(DigitSet(digits));
  if (!dropped.empty())
    return op.emitOpError()
           << "drops \"" << dropped.str()
           << "\", on which the value depends; reduce it first, or add it to "
              "the layout \""
           << layout.str() << "\"";
  return checkCuts(op, needed.runs(), digits);
}

LogicalResult Dependences::visitPointwise(Operation *op) {
  Runs digits = listDigits(frameOf(op->getResult(0)).mappings());
  Runs needed;
  for (Value operand : op->getOperands())
    llvm::append_range(needed, restate(of(operand), digits).runs());
  sets[op->getResult(0)] = DigitSet(needed);
  return checkCuts(op, needed, digits);
}

/// The result is taken to depend on all of its element, and on each digit of
/// its place along which an operand differs.
LogicalResult Dependences::visitView(Operation *op) {
  const Frame &frame = frameOf(op->getResult(0));
  DigitSet place = DigitSet::of({frame.chip, frame.cluster, frame.slice});
  DigitSet needed = DigitSet::of(frame.element);
  for (Value operand : op->getOperands()) {
    if (!isa<MappedType>(operand.getType()))
      continue;
    Runs digits = listDigits(frameOf(operand).mappings());
    DigitSet own = restate(of(operand), digits);
    if (failed(checkCuts(op, own.runs(), digits)))
      return failure();
    needed = needed.unite(own.intersect(place));
  }
  sets[op->getResult(0)] = needed;
  return success();
}

LogicalResult Dependences::visitChipScatter(ChipScatterOp op) {
  DigitSet leaving =
      DigitSet::of(frameOf(op.getInput()).chip).subtract(frameOf(op).digits());
  if (DigitSet dropped = of(op.getInput()).intersect(leaving); !dropped.empty())
    return op.emitOpError()
           << "drops \"" << dropped.str()
           << "\", on which the value depends; use chip_reduce or chip_gather";
  return visitPointwise(op);
}

/// Whether the number of live coordinates in some of `runs` depends on the
/// others.
static bool isUneven(ArrayRef<Run> runs, const Axis &axis) {
  return isRagged(runs, axis) || llvm::any_of(runs, [&](const Run &run) {
           return run.axis == axis && run.endsMidBlock();
         });
}

/// Whether padding lies between the live positions of the group `axis`, in a
/// frame of `digits`.
static bool hasHoles(const Axis &axis, ArrayRef<Run> digits) {
  return llvm::any_of(axis.group->digits(), [&](const Digit &digit) {
    return digit.extent != digit.count() ||
           (digit.axis.group ? hasHoles(digit.axis, digits)
                             : isUneven(flatten(digits), digit.axis));
  });
}

/// An op whose result lacks digits of `source`. It keeps their first
/// coordinates (Trim), picks one (Select), or takes in every one, even a copy
/// (Count).
LogicalResult Dependences::visitLoss(Operation *op, Value source, Loss loss) {
  Value result = op->getResult(0);
  DigitSet after = frameOf(result).digits();
  Runs digits = listDigits(frameOf(source).mappings(), after.runs());
  DigitSet before(digits), kept = before.intersect(after);
  DigitSet needed = restate(of(source), digits);

  // Where the op parts a group, the result is indexed by the part that stays.
  for (const Run &run : before.runs())
    if (run.axis.group && run == whole(run.axis) &&
        (loss == Loss::Count ||
         !needed.intersect(DigitSet::of(*run.axis.group)).empty()))
      needed = needed.unite(DigitSet(run));

  DigitSet remaining = needed.intersect(kept);
  if (loss == Loss::Trim) {
    sets[result] = before == kept ? of(source) : remaining;
    return before == kept ? success() : checkCuts(op, needed.runs(), digits);
  }

  Runs lost;
  for (const Run &digit : digits)
    llvm::append_range(lost, DigitSet(digit).subtract(kept).runs());
  DigitSet visited(lost);
  if (loss == Loss::Select)
    visited = visited.intersect(needed);

  // How many terms are live can depend on digits that the terms do not.
  auto all =
      llvm::to_vector(llvm::concat<const Run>(kept.runs(), visited.runs()));
  Runs folds = flatten(visited.runs());
  for (const Run &run : kept.runs()) {
    bool holed = run.axis.group && hasHoles(run.axis, digits);
    bool split = hasAxis(visited.runs(), run.axis);
    if (holed && split && !isFusedContract(op))
      return op->emitOpError()
             << "folds a part of " << run.axis.name << " and keeps \""
             << run.str()
             << "\", which would put results at the group's padding";
    if (holed || (split && isUneven(all, run.axis)) ||
        (hasAxis(folds, run.axis) && isUneven(flatten(all), run.axis)))
      remaining = remaining.unite(DigitSet(run));
  }

  sets[result] = remaining;
  folded[op] = visited;
  llvm::append_range(digits, kept.runs());
  return checkCuts(op, needed.runs(), digits);
}

LogicalResult Dependences::visit(Operation *op) {
  for (Value operand : op->getOperands())
    if (isa<MappedType>(operand.getType()) &&
        isChainOp(operand.getDefiningOp()) && !sets.contains(operand))
      return op->emitOpError("uses a value before its definition");

  if (auto fromDm = dyn_cast<FromDmOp>(op))
    return visitFromDm(fromDm);
  Value input = op->getOperand(0), result = op->getResult(0);
  if (failed(checkDistinct(result)))
    return failure();

  if (auto toDm = dyn_cast<ToDmOp>(op)) {
    Mapping layout = toDm.getLayoutMapping();
    sets[result] = DigitSet::of(layout);
    return checkDistinct(op->getLoc(), "the layout", layout);
  }
  if (isa<AlignOp, VectorMapOp>(op))
    return visitPointwise(op);
  if (isa<CommitOp, SwitchOp>(op))
    return visitLoss(op, input, Loss::Trim);
  if (isViewOp(op))
    return visitView(op);
  if (auto scatter = dyn_cast<ChipScatterOp>(op))
    return visitChipScatter(scatter);
  if (isa<VectorReduceOp, ChipReduceOp>(op)) {
    ReduceKind kind =
        cast<ReduceKindAttr>(*op->getInherentAttr("kind")).getValue();
    bool selects = kind == ReduceKind::Max || kind == ReduceKind::Min;
    return visitLoss(op, input, selects ? Loss::Select : Loss::Count);
  }
  if (isa<ContractOp, AccumulateOp>(op)) {
    // Together the two often fold the whole of what each alone would part.
    if (auto contract = input.getDefiningOp<ContractOp>())
      input = contract.getInput();
    return visitLoss(op, input, Loss::Count);
  }
  DigitSet moved = of(input);
  sets[result] = std::move(moved);
  return success();
}

FailureOr<Dependences> Dependences::compute(Operation *root) {
  Dependences analysis;
  // What follows from a value without meaning would only repeat its error.
  DenseSet<Value> broken;
  bool valid = true;
  auto fail = [&](ValueRange values) {
    valid = false;
    broken.insert(values.begin(), values.end());
  };
  auto checkForeign = [&](ValueRange values) {
    for (Value value : values)
      if (failed(checkDistinct(value)))
        fail(value);
  };
  root->walk<WalkOrder::PreOrder, ForwardDominanceIterator<>>(
      [&](Operation *op) {
        if (!isChainOp(op)) {
          checkForeign(op->getResults());
          for (Region &region : op->getRegions())
            for (Block &block : region)
              checkForeign(block.getArguments());
        } else if (llvm::any_of(op->getOperands(),
                                [&](Value v) { return broken.contains(v); }) ||
                   failed(analysis.visit(op))) {
          fail(op->getResults());
        }
      });
  if (!valid)
    return failure();
  return analysis;
}
