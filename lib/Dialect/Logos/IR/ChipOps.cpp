//===- ChipOps.cpp - Moving and folding across chips ----------------------===//

#include "Rules.h"

using namespace mlir;
using namespace logos;
using namespace logos::rules;

/// Each is an operand of one nest.
static constexpr int64_t kMostFoldedChips = 1024;

/// The digits that leave the chip, slowest first.
static SmallVector<Run> listLeaving(Operation *op) {
  DigitSet staying = DigitSet::of(frameOf(op->getResult(0)).chip);
  SmallVector<Run> runs;
  for (const Run &run : frameOf(op->getOperand(0)).chip.runs())
    llvm::append_range(runs, DigitSet(run).subtract(staying).runs());
  return runs;
}

/// `joining` are the digits that the element gains.
static LogicalResult verifyChipOp(Operation *op, StringRef elementRule,
                                  ArrayRef<Run> joining = {}) {
  if (failed(verifyCommon(op, std::nullopt, {.chip = true})))
    return failure();
  const Frame &in = frameOf(op->getOperand(0)),
              &out = frameOf(op->getResult(0));
  Rule chips(op, "chip_c1");
  if (in.chip.size() != out.chip.size())
    return chips.fail() << "cannot turn " << toString(in.chip.size())
                        << " chips into " << toString(out.chip.size());
  DigitSet element = DigitSet::of(in.element),
           placed = DigitSet::of({in.cluster, in.slice});
  SmallVector<Run> runs = in.chip.runs();
  runs.append(out.chip.runs());
  llvm::append_range(runs,
                     llvm::concat<const Run>(element.runs(), placed.runs()));
  if (failed(chips.cutsEvenly(runs)) ||
      failed(chips.keepsPlaces(in.chip, out.chip)))
    return failure();

  Rule rule(op, elementRule);
  DigitSet entering = DigitSet::of(out.chip);
  if (DigitSet taken = entering.intersect(placed); !taken.empty())
    return rule.fail()
           << "\"" << taken.str()
           << "\" enters the chip, but stays in the cluster or the slice";
  DigitSet expected = element.subtract(entering).unite(DigitSet(joining));
  return rule.sameDigits("the result's element", out.element,
                         "what each chip is left with",
                         Mapping::of(expected.runs()));
}

SmallVector<Run> ChipReduceOp::getFolded() { return listLeaving(*this); }

LogicalResult ChipReduceOp::verify() {
  if (failed(verifyChipOp(*this, "chip_c2")))
    return failure();
  Rule rule(*this, "chip_reduce_c1");
  if (Type type = getType().getElementType(); type != getAccumulatorType(type))
    return rule.fail() << "folds i32 or f32, not " << type;
  if (Count count = Mapping::of(getFolded()).size();
      count == 1 || count > kMostFoldedChips)
    return rule.fail() << "folds from 2 to " << kMostFoldedChips
                       << " chips, not " << toString(count);
  return success();
}

LogicalResult ChipGatherOp::verify() {
  return verifyChipOp(*this, "chip_gather_c1", listLeaving(*this));
}

LogicalResult ChipScatterOp::verify() { return verifyChipOp(*this, "chip_c2"); }
