//===- ChainAnalysis.cpp - Following values through the stream ops --------===//

#include "logos/Analysis/ChainAnalysis.h"

#include "Chain.h"

#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;
using namespace logos;

static DigitSet frameDigits(Value value) { return frameOf(value).digits(); }

static Type elementTypeOf(Value value) {
  return typeOf(value).getElementType();
}

/// A chain that reads `value`, a buffer laid out as `layout`.
static Chain readBuffer(Value value, Type type, Layout layout) {
  Chain chain;
  chain.plan.input = {.value = value, .storedType = type};
  chain.layouts.push_back(std::move(layout));
  return chain;
}

namespace {
/// Visits the ops in order, extending the chain of each one's first operand.
class Planner {
public:
  void visit(Operation *op) {
    if (!isChainOp(op))
      return;
    if (isViewOp(op) || isa<ChipReduceOp>(op))
      return refusals.push_back({op, "no nest moves these elements so"});
    Chain chain;
    if (!isa<ToDmOp>(op)) {
      if (!llvm::all_of(op->getOperands(),
                        [&](Value operand) { return isKnown(op, operand); }))
        return;
      chain = take(op->getOperand(0));
    }
    llvm::Error error =
        TypeSwitch<Operation *, llvm::Error>(op)
            .Case<ToDmOp, FromDmOp, FetchOp, SwitchOp, CommitOp, ToVrfOp,
                  AlignOp, ContractOp, AccumulateOp, VectorMapOp,
                  VectorReduceOp, CastOp>(
                [&](auto typed) { return extend(chain, typed); })
            .Default([](Operation *) { return llvm::Error::success(); });
    if (error)
      refusals.push_back({op, llvm::toString(std::move(error))});
    else if (!isa<FromDmOp>(op))
      chains[op->getResult(0)] = std::move(chain);
  }

  std::vector<ChainPlan> plans;
  std::vector<PlanAnalysis::Refusal> refusals;

private:
  /// Whether `operand` has a chain. One that lost it was refused already.
  bool isKnown(Operation *op, Value operand) {
    if (chains.contains(operand))
      return true;
    Operation *producer = operand.getDefiningOp();
    if (!producer || producer->getDialect() != op->getDialect())
      refusals.push_back({op, "its operand is not made by a logos op"});
    return false;
  }

  Chain take(Value value) {
    Chain &chain = chains.find(value)->second;
    return isa<StreamType>(value.getType()) ? std::move(chain) : chain;
  }

  /// Makes the next operand of `chain` read the register value `source`.
  Plan::Operand addOperand(Chain &chain, Value source) {
    Chain reader = take(source);
    chain.layouts.push_back(reader.layouts.front());
    return reader.plan.input;
  }

  static llvm::Expected<Layout> stridesOf(const Mapping &layout) {
    if (std::optional<SmallVector<StridedRun>> runs = layout.strides())
      return Layout(runs->begin(), runs->end());
    return llvm::createStringError("layout \"" + layout.str() +
                                   "\" is cut between digits");
  }

  static llvm::Error checkRegular(const DigitSet &digits) {
    for (const Run &run : digits.runs())
      if (run.axis.group || run.endsMidBlock())
        return llvm::createStringError("\"" + run.str() +
                                       "\" is cut between digits");
    return llvm::Error::success();
  }

  /// Narrows a chain that only reads to the digits that `result` still has.
  static llvm::Error trim(Chain &chain, Value result) {
    DigitSet frame = frameDigits(result);
    Layout trimmed;
    for (const StridedRun &run : chain.layouts.front()) {
      for (const Run &held : frame.runs()) {
        std::optional<Run> common = overlap(run, held);
        if (common && !run.spans(*common))
          return llvm::createStringError("\"" + run.str() +
                                         "\" is trimmed between its steps");
        if (common)
          trimmed.push_back({*common, run.stride * (common->step / run.step)});
      }
    }
    chain.layouts.front() = trimmed;
    return checkRegular(frame);
  }

  /// Folds the digits of `input` that `result` lacks.
  static llvm::Error fold(Chain &chain, const DigitSet &input, Value result) {
    chain.folds.push_back(result.getDefiningOp());
    DigitSet kept = frameDigits(result);
    std::optional<SmallVector<Run>> pieces = refine(
        llvm::to_vector(llvm::concat<const Run>(input.runs(), kept.runs())));
    if (!pieces)
      return llvm::createStringError("it folds a part of a digit");
    llvm::erase_if(*pieces, [&](const Run &run) { return kept.contains(run); });
    chain.folded = chain.folded.unite(DigitSet(*pieces));
    return checkRegular(input.unite(kept));
  }

  /// Gives `chain` a Plan that writes `value`, and makes it read that instead.
  llvm::Error store(Chain &chain, Operation *anchor, Value value,
                    const Layout &layout, RankedTensorType type) {
    llvm::Expected<Plan> plan = chain.finish(layout);
    if (!plan)
      return plan.takeError();
    Type element = elementTypeOf(anchor->getOperand(0));
    plan->anchor = anchor;
    plan->result.value = value;
    plan->result.storedType = element;
    plan->resultType = type;
    plans.push_back({std::move(*plan), chain.folds});
    if (const Mapping &chip = frameOf(anchor->getOperand(0)).chip;
        chip.size() > 1 && chain.computes())
      plans.back().chips = locateChips(chip, layout);
    chain = readBuffer(value, element, layout);
    return llvm::Error::success();
  }

  llvm::Error storeDensely(Chain &chain, Operation *anchor, Value value) {
    Layout layout = chain.denseLayout();
    SmallVector<int64_t> shape =
        llvm::map_to_vector(layout, [](const Run &run) { return run.count(); });
    return store(chain, anchor, value, layout,
                 RankedTensorType::get(shape, elementTypeOf(value)));
  }

  /// Ends a chain that computes, at a commit or a to_vrf.
  llvm::Error materialize(Chain &chain, Operation *end) {
    if (!chain.computes())
      return llvm::Error::success();
    Value result = end->getResult(0);
    DigitSet dependences = chain.dependences();
    for (Operation *user : result.getUsers()) {
      auto output = dyn_cast<FromDmOp>(user);
      if (!output || !frameDigits(result).contains(dependences))
        continue;
      std::optional<Layout> layout =
          llvm::expectedToOptional(stridesOf(output.getLayoutMapping()));
      if (layout && digitsOf(*layout) == dependences &&
          !llvm::errorToBool(
              store(chain, end, output, *layout, output.getType()))) {
        written.insert(output);
        return llvm::Error::success();
      }
    }
    return storeDensely(chain, end, result);
  }

  static llvm::Error extend(Chain &chain, ToDmOp op) {
    llvm::Expected<Layout> layout = stridesOf(op.getLayoutMapping());
    if (!layout)
      return layout.takeError();
    chain = readBuffer(op.getInput(), elementTypeOf(op), *layout);
    chain.plan.input.packedBits = op.readsBits();
    return llvm::Error::success();
  }

  llvm::Error extend(Chain &chain, FromDmOp op) {
    if (written.contains(op))
      return llvm::Error::success();
    llvm::Expected<Layout> layout = stridesOf(op.getLayoutMapping());
    if (!layout)
      return layout.takeError();
    if (!digitsOf(*layout).contains(chain.dependences()))
      return llvm::createStringError("it drops a digit that the value needs");
    return store(chain, op, op, *layout, op.getType());
  }

  static llvm::Error extend(Chain &chain, FetchOp op) {
    if (elementTypeOf(op) != elementTypeOf(op.getInput()))
      chain.plan.input.widenings.push_back(
          {elementTypeOf(op), int64_t(op.getZeroPoint().value_or(0))});
    return llvm::Error::success();
  }

  static llvm::Error extend(Chain &chain, SwitchOp op) {
    return trim(chain, op);
  }

  llvm::Error extend(Chain &chain, CommitOp op) {
    if (llvm::Error error = materialize(chain, op))
      return error;
    return trim(chain, op);
  }

  llvm::Error extend(Chain &chain, ToVrfOp op) {
    return materialize(chain, op);
  }

  llvm::Error extend(Chain &chain, AlignOp op) {
    chain.plan.contraction = {.weights = addOperand(chain, op.getWeights())};
    chain.foldedFrame = frameDigits(op);
    return llvm::Error::success();
  }

  static llvm::Error extend(Chain &chain, ContractOp op) {
    chain.plan.contraction->op = op;
    chain.plan.contraction->product = op.getProduct().value_or(Product::Mul);
    chain.plan.contraction->knobs.readFrom(op);
    return llvm::Error::success();
  }

  static llvm::Error extend(Chain &chain, AccumulateOp op) {
    chain.plan.contraction->knobs.readFrom(op);
    return fold(chain, chain.foldedFrame, op);
  }

  /// One loop cannot stand for a folded digit and for a later repeat over it.
  static bool reusesFoldedDigit(const Chain &chain, Value stream) {
    return !chain.folded.intersect(frameDigits(stream)).empty();
  }

  llvm::Error extend(Chain &chain, VectorMapOp op) {
    if (reusesFoldedDigit(chain, op.getInput()))
      if (llvm::Error error = storeDensely(chain, op, op.getInput()))
        return error;
    Plan::Map map{.body = &op.getRegion().front()};
    for (Value source : op.getRegisters())
      map.operands.push_back(addOperand(chain, source));
    chain.plan.stages.push_back(std::move(map));
    return llvm::Error::success();
  }

  llvm::Error extend(Chain &chain, VectorReduceOp op) {
    ReduceKind kind = op.getKind().value_or(ReduceKind::Add);
    DigitSet input = frameDigits(op.getInput());
    Plan::Reduce reduce = Plan::Reduce::get(
        toArithKind(kind, elementTypeOf(op)), elementTypeOf(op));
    reduce.knobs.readFrom(op);
    if (!reusesFoldedDigit(chain, op.getInput()) &&
        continueFold(chain.plan, reduce))
      return fold(chain, input, op);
    if (chain.plan.folds())
      if (llvm::Error error = storeDensely(chain, op, op.getInput()))
        return error;
    chain.foldedFrame = input;
    chain.plan.stages.push_back(reduce);
    return fold(chain, input, op);
  }

  static llvm::Error extend(Chain &chain, CastOp op) {
    if (elementTypeOf(op) != elementTypeOf(op.getInput()))
      chain.plan.stages.push_back(Plan::Cast{elementTypeOf(op)});
    return llvm::Error::success();
  }

  DenseMap<Value, Chain> chains;
  /// The from_dm ops whose tensor a chain writes directly.
  DenseSet<Operation *> written;
};
} // namespace

SmallVector<int64_t, 0> logos::locateChips(const Mapping &chip,
                                           ArrayRef<StridedRun> layout) {
  SmallVector<int64_t, 0> numbers{
      int64_t(std::min(chip.size(), Count(INT64_MAX)))};
  for (const StridedRun &digit :
       chip.strides().value_or(SmallVector<StridedRun>()))
    for (const StridedRun &run : layout)
      if (std::optional<Run> common = overlap(digit, run);
          common && digit.spans(*common) && run.spans(*common))
        numbers.append({run.stride * (common->step / run.step), common->count(),
                        digit.stride * (common->step / digit.step)});
  return numbers;
}

ChainAnalysis::ChainAnalysis(Operation *root) {
  Planner planner;
  root->walk<WalkOrder::PreOrder>([&](Operation *op) { planner.visit(op); });
  refusals = std::move(planner.refusals);

  // A Plan is of use if it makes a tensor, or feeds a Plan that is.
  DenseSet<Value> needed;
  for (ChainPlan &chain : llvm::reverse(planner.plans)) {
    const Plan &plan = chain.plan;
    Value result = plan.result.value;
    if (!isa<TensorType>(result.getType()) && !needed.contains(result))
      continue;
    for (const Plan::Operand *operand : plan.getOperands())
      needed.insert(operand->value);
    plans.push_back(std::move(chain));
  }
  std::ranges::reverse(plans);
}
