//===- Dequantization.cpp - Weights that stay as integer codes ------------===//

#include "logos/Target/CPU/Dequantization.h"

#include "logos/Target/CPU/Machine.h"
#include "logos/Transforms/Summation.h"

using namespace mlir;
using namespace logos;
using namespace logos::cpu;

/// With shorter runs the scales outweigh the codes, and K is blocked between
/// runs, so longer ones are cut.
static constexpr int64_t shortestRun = 4, longestRun = 256;

namespace {
/// A loop over the source's result.
struct Span {
  int64_t stride = 1, extent = 1;
};
} // namespace

/// How `operand` of `source` moves along `span`, if it does so evenly.
static std::optional<int64_t>
getStrideAlong(const Plan &source, const Plan::Operand &operand, Span span) {
  if (span.extent == 1 || span.stride == 0)
    return 0;
  auto nest = [](int64_t a, int64_t b) { return a % b == 0 || b % a == 0; };
  int64_t end = span.stride * span.extent;
  std::optional<int64_t> stride;
  for (auto [loop, first, own] :
       llvm::zip_equal(source.loops, source.result.strides, operand.strides)) {
    int64_t last = first * loop.extent;
    if (first >= end || last <= span.stride)
      continue;
    if (!nest(first, span.stride) || !nest(first, end) ||
        !nest(last, span.stride) || !nest(last, end) ||
        (first > span.stride && own % (first / span.stride) != 0))
      return std::nullopt;
    int64_t along = first > span.stride ? own / (first / span.stride)
                                        : own * (span.stride / first);
    if (stride.value_or(along) != along)
      return std::nullopt;
    stride = along;
  }
  return stride;
}

static bool changesWithinRuns(const Plan::Operand *operand) {
  return operand->strides.back() != 0;
}

static bool holdsCodes(const Plan::Operand *operand) {
  return operand->storedType.isInteger(4) || operand->storedType.isInteger(8);
}

static std::optional<Dequantization> tryRun(const Plan &source,
                                            const Factors &f, int64_t run) {
  if (f.k > kContractionSpan && kContractionSpan % run != 0)
    return std::nullopt;
  SmallVector<Span> spans;
  for (const Dimension &matrix : f.getColumnLoops())
    spans.push_back({matrix.strideIn(f.columns), matrix.extent});
  int64_t kStride = f.kLoops.front().strideIn(f.columns);
  auto first = unsigned(spans.size());
  spans.append({{f.n.strideIn(f.columns), f.n.extent},
                {kStride * run, f.k / run},
                {kStride, run}});

  Dequantization d{
      source, {first, f.n.extent}, {first + 1, f.k / run}, {first + 2, run}};
  d.plan.loops = llvm::map_to_vector(
      spans, [](Span span) { return Plan::Loop{.extent = span.extent}; });
  for (auto [operand, original] :
       llvm::zip_equal(d.plan.getOperands(), source.getOperands())) {
    operand->strides.clear();
    for (Span span : spans) {
      std::optional<int64_t> stride = getStrideAlong(source, *original, span);
      if (!stride)
        return std::nullopt;
      operand->strides.push_back(*stride);
    }
  }
  if (llvm::count_if(d.plan.getOperands(), changesWithinRuns) != 1 ||
      !holdsCodes(&d.getCodes()))
    return std::nullopt;
  return d;
}

std::optional<Dequantization> Dequantization::match(const Plan &source,
                                                    const Factors &f) {
  if (source.contraction || source.getReduce() || source.resultHasPadding() ||
      llvm::none_of(source.getOperands(), holdsCodes) ||
      !isa<FloatType>(f.columns.storedType) || f.kLoops.size() != 1)
    return std::nullopt;
  // Any run that works will do, but one of even length keeps nibbles in pairs.
  for (int64_t parity : {0, 1})
    for (int64_t run = std::min(f.k, longestRun); run >= shortestRun; --run)
      if (run % 2 == parity && f.k % run == 0)
        if (std::optional<Dequantization> d = tryRun(source, f, run))
          return d;
  return f.k < shortestRun ? std::nullopt : tryRun(source, f, f.k);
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
