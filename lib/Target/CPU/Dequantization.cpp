//===- Dequantization.cpp - Weights that stay as integer codes ------------===//

#include "logos/Target/CPU/Dequantization.h"

#include "logos/Analysis/Loops.h"
#include "logos/Target/CPU/Machine.h"
#include "logos/Transforms/Summation.h"

using namespace mlir;
using namespace logos;
using namespace logos::cpu;

/// With shorter runs the scales outweigh the codes, and K is blocked between
/// runs, so longer ones are cut.
static constexpr int64_t kShortestRun = 4, kLongestRun = 256;

static std::optional<Dequantization> tryRun(const Plan &source,
                                            const Factors &f, int64_t run) {
  if (f.k > kContractionSpan && kContractionSpan % run != 0)
    return std::nullopt;
  SmallVector<Dimension> lines(f.getColumnLoops());
  lines.push_back(f.n);
  std::optional<Plan> view = followInRuns(
      source, f.columns, lines, f.k, f.kLoops.back().strideIn(f.columns), run);
  if (!view)
    return std::nullopt;
  auto after = unsigned(lines.size());
  return Dequantization{*view, Dimension::of(*view, after - 1),
                        Dimension::of(*view, after),
                        Dimension::of(*view, after + 1)};
}

/// The nest that makes `tensor`, within a kernel or not; or null.
static plan::NestOp findNest(Value tensor) {
  return plan::lookIntoKernel(tensor).getDefiningOp<plan::NestOp>();
}

std::optional<Dequantization> Dequantization::match(const Factors &f) {
  plan::NestOp nest = findNest(f.columns.value);
  if (!nest || !f.walksKEvenly(f.columns))
    return std::nullopt;
  Plan source = Plan::of(nest);
  if (!source.dequantizes())
    return std::nullopt;
  // Any run that works will do, but one of even length keeps nibbles in pairs.
  for (int64_t parity : {0, 1})
    for (int64_t run = std::min(f.k, kLongestRun); run >= kShortestRun; --run)
      if (run % 2 == parity && f.k % run == 0)
        if (std::optional<Dequantization> d = tryRun(source, f, run))
          return d;
  return f.k < kShortestRun ? std::nullopt : tryRun(source, f, f.k);
}

const Plan::Operand &Dequantization::getCodes() const {
  return **llvm::find_if(plan.getOperands(), changesWithinRuns);
}

SmallVector<const Plan::Operand *> Dequantization::getSides() const {
  return llvm::filter_to_vector(plan.getOperands(),
                                std::not_fn(changesWithinRuns));
}

Type Dequantization::getPackedType(const Plan::Operand &operand) {
  return operand.storedType.getIntOrFloatBitWidth() < 8
             ? IntegerType::get(operand.storedType.getContext(), 8)
             : operand.storedType;
}

int64_t Dequantization::getCodesPerByte() const {
  return getCodes().storedType.isInteger(4) && run.extent % 2 == 0 ? 2 : 1;
}

int64_t Dequantization::getRunBytes() const {
  int64_t bytes = run.extent / getCodesPerByte();
  for (const Plan::Operand *side : getSides())
    bytes += bytesOf(side->storedType);
  return bytes;
}

int64_t Dequantization::countSteps() const {
  // Unpacking, converting, and one step with each side.
  return getCodesPerByte() + 1 + int64_t(getSides().size());
}
