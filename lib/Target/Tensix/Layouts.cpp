//===- Layouts.cpp - Tiles that suit what is already on the device --------===//

#include "Layouts.h"

using namespace mlir;
using namespace logos;
using namespace logos::tensix;

/// Takes out of `parts` the iterations that walk `operand` as `piece` does in
/// up to `most` steps of `step` elements.
static std::optional<LoopPart> takePart(SmallVector<LoopPart> &parts,
                                        const Plan::Operand &operand,
                                        const Piece &piece, int64_t step,
                                        int64_t most) {
  if (most == 1)
    return LoopPart();
  const sim::Strided &view = piece.path.front();
  int64_t stride = view.locate(step) - view.offset, length = 2;
  while (length < most &&
         view.locate(length * step) == view.offset + length * stride)
    ++length;
  for (LoopPart &part : parts) {
    int64_t own = operand.strides[part.loop] * part.step;
    if (own == 0 || stride % own != 0 || part.extent % (stride / own) != 0)
      continue;
    int64_t faster = stride / own, left = part.extent / faster;
    LoopPart taken{part.loop, std::min(left, length), part.step * faster};
    if (left == 1 || left % taken.extent != 0)
      continue;
    LoopPart inner{part.loop, faster, part.step};
    part = {part.loop, left / taken.extent, taken.step * taken.extent};
    parts.insert(&part + 1, inner);
    return taken;
  }
  return std::nullopt;
}

std::optional<MatrixLoops> tensix::alignMap(const Plan &plan,
                                            const Plan::Operand &operand,
                                            const Piece &piece) {
  SmallVector<LoopPart> rest;
  for (auto [index, loop] : llvm::enumerate(plan.loops))
    rest.push_back({unsigned(index), loop.extent});
  sim::TensorType type = piece.type.getLayout();
  std::optional<LoopPart> columns =
      takePart(rest, operand, piece, 1, type.columns);
  std::optional<LoopPart> rows =
      takePart(rest, operand, piece, type.columns, type.rows);
  if (plan.loops.empty() || !rows || !columns)
    return std::nullopt;
  MatrixLoops loops{rest, {*rows}, {*columns}};
  for (SmallVector<LoopPart> &parts : loops)
    llvm::erase_if(parts, [](LoopPart part) { return part.extent == 1; });
  return loops;
}

std::optional<MatrixLoops> tensix::stackRows(const Plan &plan, size_t wideLoops,
                                             int64_t height) {
  MatrixLoops loops;
  for (size_t index = plan.loops.size(); index-- > 0;) {
    int64_t extent = plan.loops[index].extent;
    bool isWide = index + wideLoops >= plan.loops.size();
    int64_t taken = isWide ? extent : std::min(extent, height);
    if (extent % taken != 0 || (!isWide && height % taken != 0))
      return std::nullopt;
    height /= isWide ? 1 : taken;
    SmallVector<LoopPart> &parts = loops[isWide ? 2 : 1];
    if (taken > 1)
      parts.insert(parts.begin(), {unsigned(index), taken});
    if (extent > taken)
      loops[0].insert(loops[0].begin(),
                      {unsigned(index), extent / taken, taken});
  }
  return height == 1 ? std::optional(loops) : std::nullopt;
}
