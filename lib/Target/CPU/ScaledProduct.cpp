//===- ScaledProduct.cpp - Blocks of integers, each with its scales -------===//

#include "logos/Target/CPU/ScaledProduct.h"

#include "logos/Analysis/Loops.h"
#include "logos/Dialect/Plan/Transforms/Passes.h"
#include "logos/Target/CPU/Factors.h"
#include "logos/Target/CPU/Machine.h"
#include "logos/Transforms/Summation.h"

#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/IR/Matchers.h"

using namespace mlir;
using namespace logos;
using namespace logos::cpu;

/// Whether `map` makes a term of its arguments: the sum and the scale, and
/// perhaps the offset and the total.
static bool makesTerm(const Plan::Map &map) {
  Block &body = *map.body;
  auto argument = [&](unsigned i) {
    return matchers::m_Val(body.getArgument(i));
  };
  Operation *last = body.getTerminator()->getOperand(0).getDefiningOp();
  size_t count = map.operands.size();
  if (!last || (count != 1 && count != 3) ||
      body.getOperations().size() != (count == 1 ? 3 : 4))
    return false;
  auto scaled =
      m_Op<arith::MulFOp>(m_Op<arith::SIToFPOp>(argument(0)), argument(1));
  return count == 1 ? matchPattern(last, scaled)
                    : matchPattern(last, m_Op<math::FmaOp>(
                                             argument(3), argument(2), scaled));
}

/// The loops of the first nest after those that both keep: the groups, their
/// blocks and K. Adds any that are missing, with one iteration.
static bool completeLoops(Plan &terms, size_t kept,
                          const Plan::Operand &scales) {
  size_t count = terms.loops.size() - kept;
  if (terms.loops.size() <= kept || count > 3)
    return false;
  auto insert = [&](size_t loop) {
    terms.loops.insert(terms.loops.begin() + ptrdiff_t(loop), Plan::Loop());
    for (Plan::Operand *operand : terms.getAccesses())
      operand->strides.insert(operand->strides.begin() + ptrdiff_t(loop), 0);
  };
  if (count == 1 || (count == 2 && scales.strides[kept] == 0))
    insert(kept);
  if (terms.loops.size() != kept + 3)
    insert(kept + 1);
  return true;
}

/// Drops all but the loops that both nests keep and one for K, if `operand`
/// walks the last three by `strides`.
static bool flattenDepth(Plan::Operand &operand, const Plan &terms,
                         ArrayRef<int64_t> strides) {
  size_t kept = terms.loops.size() - 3;
  for (auto [i, stride] : llvm::enumerate(strides))
    if (terms.loops[kept + i].extent != 1 &&
        operand.strides[kept + i] != stride)
      return false;
  operand.strides.truncate(kept);
  operand.strides.push_back(1);
  operand.widenings.clear();
  return operand.value && operand.offset == 0;
}

std::optional<ScaledProduct> ScaledProduct::match(plan::KernelOp kernel) {
  auto nests = llvm::to_vector(kernel.getOps<plan::NestOp>());
  if (kernel.getRows() || nests.size() != 2 || !nests[0]->hasOneUse() ||
      nests[0].getProduct() != Product::Mul ||
      nests[1].getProduct() != Product::Mul)
    return std::nullopt;
  Plan terms = Plan::of(nests[0]), sums = Plan::of(nests[1]);
  auto rows = terms.input.value.getDefiningOp<plan::QuantizeOp>();
  auto *map = terms.stages.size() == 1
                  ? std::get_if<Plan::Map>(terms.stages.data())
                  : nullptr;
  if (!rows)
    return std::nullopt;
  // The second nest folds a convolution's taps too, which the first keeps.
  bool foldsBlocks = rows.getScales().getType().getShape().back() > 1;
  size_t kept = sums.loops.size() - (foldsBlocks && !sums.loops.empty());
  Plan::Operand &codes = terms.contraction->weights;
  if (!map || !makesTerm(*map) ||
      !completeLoops(terms, kept, map->operands.front()) ||
      hasZeroPoint(terms.input) || hasZeroPoint(codes) || !codes.holdsCodes() ||
      codes.storedType != getElementTypeOrSelf(codes.value) ||
      codes.storedType.isUnsignedInteger())
    return std::nullopt;

  int64_t groupBlocks = terms.loops[kept + 1].extent,
          group = groupBlocks * kBlock;
  int64_t blocks = terms.loops[kept].extent * groupBlocks;
  if (sums.loops.size() == kept) {
    sums.loops.push_back({"K", 1, /*folded=*/true});
    for (Plan::Operand *operand : sums.getAccesses())
      operand->strides.push_back(operand == &sums.input ||
                                 operand == &sums.contraction->weights);
  }
  auto describe = [](const Plan::Loop &loop) {
    return std::tuple(loop.extent, loop.folded, loop.limit);
  };
  SmallVector<Plan::Loop> expected = sums.loops;
  for (Plan::Loop &loop : expected)
    loop.folded = false;
  expected.back() = {.extent = blocks / groupBlocks};
  expected.append(
      {{.extent = groupBlocks}, {.extent = kBlock, .folded = true}});
  if (!std::ranges::equal(terms.loops, expected, {}, describe, describe) ||
      describe(sums.loops.back()) != std::tuple(blocks, true, Value()) ||
      sums.getShape().k > kContractionSpan ||
      rows.getValues().getType().getShape().back() != blocks * kBlock ||
      !flattenDepth(terms.input, terms, {group, kBlock, 1}) ||
      !flattenDepth(codes, terms, {group, kBlock, 1}) ||
      !flattenDepth(terms.result, terms, {groupBlocks, 1, 0}))
    return std::nullopt;

  // What goes with a block of the rows is found where that block is.
  SmallVector<int64_t> byBlock =
      llvm::map_to_vector(terms.input.strides, [](int64_t stride) {
        return divideUp(stride, kBlock);
      });
  auto walks = [](const Plan::Operand &operand, Value tensor,
                  ArrayRef<int64_t> strides) {
    return operand.value == tensor && operand.offset == 0 &&
           operand.strides == strides;
  };
  if (llvm::any_of(ArrayRef(terms.input.strides).drop_back(),
                   [](int64_t stride) { return stride % kBlock != 0; }) ||
      !walks(sums.input, terms.result.value, terms.result.strides) ||
      !walks(sums.contraction->weights, rows.getScales(), byBlock) ||
      (map->operands.size() == 3 &&
       (!flattenDepth(map->operands.back(), terms, {groupBlocks, 1, 0}) ||
        !walks(map->operands.back(), rows.getTotals(), byBlock))))
    return std::nullopt;

  ScaledProduct product{
      sums, rows, llvm::to_vector<2>(ArrayRef(map->operands).take_front(2)),
      group,
      nests[0]->hasAttr(plan::kShortSumsAttr) || codes.storedType.isInteger(4)};
  product.plan.loops.back().extent *= kBlock;
  product.plan.input = terms.input;
  product.plan.contraction->weights = codes;
  for (Plan::Operand &side : product.sides) {
    if (!flattenDepth(side, terms, {1, 0, 0}))
      return std::nullopt;
    for (auto [loop, own, walked] :
         llvm::zip_equal(sums.loops, side.strides, codes.strides))
      if (walked == 0 ? own != 0 : bool(loop.limit))
        return std::nullopt;
    for (size_t tap = llvm::count(nests[1].getFolded(), false); tap < kept;
         ++tap)
      if (side.strides[tap] * group != codes.strides[tap])
        return std::nullopt;
  }
  if (!Factors(product.plan).walksKEvenly(codes))
    return std::nullopt;
  // The epilogue cannot read the records.
  if (llvm::any_of(llvm::drop_begin(sums.getOperands(), 2),
                   [&](const Plan::Operand *operand) {
                     return llvm::is_contained(rows.getResults(),
                                               operand->value);
                   }))
    return std::nullopt;
  return product;
}

int64_t ScaledProduct::getRun() const {
  // K is blocked between runs, so a long group repeats its scale.
  int64_t blocks = 8;
  while (group / kBlock % blocks != 0)
    --blocks;
  return blocks * kBlock;
}

int64_t ScaledProduct::getSideBytes() const {
  int64_t bytes = 0;
  for (const Plan::Operand &side : sides)
    bytes += bytesOf(side.storedType);
  return bytes;
}

int64_t ScaledProduct::getTileRows(const Dot &dot) const {
  // Sums that are not short are widened at each step, by each row's
  // multipliers.
  return dot.instruction == DotInstruction::NarrowPairs && !hasShortSums
             ? dot.rows - 2
             : dot.rows;
}

RecordFormat::RecordFormat(const ScaledProduct &product,
                           const Multiplier &multiplier)
    : pairsRuns(multiplier.dot.instruction == DotInstruction::NarrowPairs),
      hasShortSums(product.hasShortSums),
      bias(product.plan.contraction->weights.storedType.isInteger(4) ? 8
           : multiplier.keptIsUnsigned                               ? 128
                                                                     : 0) {}
