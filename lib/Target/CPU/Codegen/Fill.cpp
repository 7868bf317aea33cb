//===- Fill.cpp - The elements that a nest leaves as padding --------------===//

#include "Kernels.h"

using namespace mlir;
using namespace logos;
using namespace logos::cpu;

/// Gaps between shorter runs are not worth telling from the runs.
static constexpr int64_t kShortestFilledRun = 64;

namespace {
/// `count` copies of what the levels within write, which reaches over `span`.
struct Level {
  int64_t count = 1, stride = 1, span = 1;
};
} // namespace

/// The loops that leave gaps, slowest first, after one for the whole. Nothing
/// if the gaps are not known, or interleave.
static std::optional<SmallVector<Level>> findLevels(const Plan &writer) {
  if (writer.isLimited() || writer.isShifted())
    return std::nullopt;
  SmallVector<Level> loops, levels;
  for (auto [loop, stride] :
       llvm::zip_equal(writer.loops, writer.result.strides))
    if (!loop.folded)
      loops.push_back({loop.extent, stride});
  std::ranges::sort(loops, {}, &Level::stride);
  int64_t span = 1;
  for (auto [count, stride, unused] : loops) {
    if (stride < span || (stride > span && span < kShortestFilledRun))
      return std::nullopt;
    if (stride > span || !levels.empty())
      levels.push_back({count, stride, span});
    span += (count - 1) * stride;
  }
  levels.push_back({.span = span});
  std::ranges::reverse(levels);
  return levels;
}

void cpu::emitFill(KernelBuilder &b, Value buffer, TypedAttr value,
                   const std::optional<Plan> &writer, const TierInfo &tier) {
  auto fill = [&](const Offset &start, int64_t size) {
    b.forChunks(size, tier.lanes, [&](Offset at, int64_t count) {
      b.store(b.splat(count, value), buffer, start + at);
    });
  };
  int64_t size = cast<MemRefType>(buffer.getType()).getNumElements();
  std::optional<SmallVector<Level>> levels =
      writer ? findLevels(*writer) : std::nullopt;
  if (!levels)
    return fill(0, size);

  std::function<void(ArrayRef<Level>, const Offset &)> fillGaps =
      [&](ArrayRef<Level> rest, const Offset &start) {
        if (rest.empty())
          return;
        const Level &level = rest.front();
        b.forEach(0, level.count, [&](Offset index) {
          fillGaps(rest.drop_front(), start + index * level.stride);
        });
        b.forEach(0, level.count - 1, [&](Offset index) {
          fill(start + index * level.stride + level.span,
               level.stride - level.span);
        });
      };
  int64_t first = writer->result.offset, end = first + levels->front().span;
  fill(0, first);
  fillGaps(ArrayRef(*levels).drop_front(), first);
  fill(end, size - end);
}
