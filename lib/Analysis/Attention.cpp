//===- Attention.cpp - Two contractions, with work on rows between them ---===//

#include "logos/Analysis/Attention.h"

#include "logos/Analysis/Loops.h"

#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"

using namespace mlir;
using namespace logos;

/// Whether it multiplies floats over one loop, and has a loop before that.
/// Weights that can be packed once do better in tiles.
static bool isMatrixProduct(const Plan &plan) {
  return plan.contraction && !plan.contraction->weights.changesRarely() &&
         !plan.input.changesRarely() && isa<FloatType>(plan.input.storedType) &&
         plan.loops.size() >= 2 &&
         llvm::count_if(plan.loops, std::mem_fn(&Plan::Loop::folded)) == 1;
}

/// Only the weights may walk the last loop that is not folded.
static bool hasOwnColumns(const Plan &plan) {
  return plan.input.strides.end()[-2] == 0;
}

/// The last row loops along which the weights stay the same, and their rows.
static std::pair<size_t, int64_t> findGroup(const Plan &plan) {
  size_t loops = 0;
  int64_t rows = 1;
  for (size_t loop : llvm::reverse(llvm::seq(plan.loops.size() - 2))) {
    if (plan.contraction->weights.strides[loop] != 0)
      break;
    rows *= plan.loops[loop].extent;
    ++loops;
  }
  return {loops, rows};
}

/// A back end may skip the keys that are masked, so nothing may fail on them.
static bool cannotFail(const Plan &plan) {
  return llvm::all_of(plan.getMapOps(), [](Operation *op) {
    return isPure(op) && !isa<tensor::ExtractOp>(op);
  });
}

/// Without this, the nests are more likely two layers with a norm between them.
static bool exponentiates(const Plan &plan) {
  return llvm::any_of(plan.getMapOps(),
                      llvm::IsaPred<math::ExpOp, math::Exp2Op>);
}

/// The stages of `scores`, as a map of its sums.
static Plan dropContraction(Plan scores) {
  scores.contraction.reset();
  scores.input = {scores.input.value,
                  Float32Type::get(scores.anchor->getContext()),
                  scores.result.strides};
  selectLoops(scores, llvm::to_vector(llvm::seq(scores.loops.size() - 1)));
  return scores;
}

/// Whether the input of `output` is the wide result of one member, row by row.
static bool readsOwnRows(const Plan &output, const RowKernel &middle) {
  size_t count = output.loops.size();
  Plan reader = output;
  reader.contraction.reset();
  reader.stages.clear();
  reader.destination = nullptr;
  reader.loops.back().folded = false;
  SmallVector<size_t> order = llvm::to_vector(llvm::seq(count - 2));
  order.push_back(count - 1);
  selectLoops(reader, order);
  reader.result.strides = getDenseStrides(reader.loops);
  reader.resultType = reader.resultType.clone(reader.countWritten());

  const RowPlan *weights = middle.findProducer(output.input.value);
  std::optional<RowPlan> fitted =
      RowPlan::fit(reader, middle.shape,
                   [&](Value tensor) { return middle.findProducer(tensor); });
  return weights && weights->hasWideResult() && fitted &&
         output.loops.back().extent == middle.shape.columns &&
         RowPlan{reader}.walksInOrder(reader.input);
}

/// Fails if `output` takes anything else from a member than its weights and
/// such values.
static LogicalResult findRowValues(Attention &attention) {
  Plan &output = attention.output;
  SmallVector<Plan::Loop> rows = output.loops;
  rows.end()[-2].folded = true;
  auto operands = output.getOperands();
  for (Plan::Operand *operand : llvm::drop_begin(operands)) {
    const RowPlan *member = attention.middle.findProducer(operand->value);
    if (!member)
      continue;
    if (member->hasWideResult() ||
        member->result.strides != getDenseStrides(member->loops) ||
        operand == &output.contraction->weights || operand->isTable ||
        !operand->storedType.isF32() || operand->offset != 0 ||
        operand->strides != getDenseStrides(rows))
      return failure();
    llvm::fill(operand->strides, 0);
    attention.rowValues.push_back(operand->value);
  }
  return success();
}

bool Attention::resembles(ArrayRef<Plan> plans) {
  return plans.size() >= 3 && isMatrixProduct(plans.front()) &&
         isMatrixProduct(plans.back()) &&
         llvm::any_of(plans.drop_back().drop_front(), exponentiates) &&
         llvm::all_of(plans.drop_back(), [](const Plan &plan) {
           return cannotFail(plan) && !plan.destination;
         });
}

std::optional<Attention> Attention::match(ArrayRef<Plan> plans, int64_t rows) {
  if (!resembles(plans))
    return std::nullopt;
  Attention attention{.scores = plans.front(), .output = plans.back()};
  Plan &scores = attention.scores, &output = attention.output;
  if (!hasOwnColumns(scores))
    std::swap(scores.input, scores.contraction->weights);
  if (!hasOwnColumns(scores) || scores.loops.back().limit)
    return std::nullopt;

  SmallVector<Plan, 0> between(plans.drop_back());
  between.front() = dropContraction(scores);
  std::optional<RowKernel> middle = RowKernel::match(between, rows);
  if (!middle || middle->shape.columns != scores.loops.end()[-2].extent)
    return std::nullopt;
  attention.middle = std::move(*middle);

  if (!attention.middle.findProducer(output.input.value))
    std::swap(output.input, output.contraction->weights);
  normalizeLoops(output, Plan::Operand(output.input));
  if (output.loops.size() < 2 || !hasOwnColumns(output) ||
      output.loops.end()[-2].limit || !readsOwnRows(output, attention.middle) ||
      failed(findRowValues(attention)))
    return std::nullopt;
  std::tie(attention.groupLoops, attention.groupRows) = findGroup(scores);
  if (findGroup(output).second != attention.groupRows)
    return std::nullopt;
  return attention;
}

std::optional<Attention> Attention::match(plan::KernelOp op) {
  auto nests = llvm::to_vector(op.getOps<plan::NestOp>());
  if (!op.getRows() || op.getNumResults() != 1 || !op.findResult(nests.back()))
    return std::nullopt;
  std::optional<Attention> attention =
      match(llvm::map_to_vector<0>(nests, Plan::of), int64_t(*op.getRows()));
  if (attention)
    attention->middle.op = op;
  return attention;
}
