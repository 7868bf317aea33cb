//===- Chain.cpp - From digits to loops and strides -----------------------===//

#include "Chain.h"

using namespace mlir;
using namespace logos;

DigitSet logos::digitsOf(const Layout &layout) {
  return DigitSet(SmallVector<Run>(layout.begin(), layout.end()));
}

static int64_t strideOf(const Layout &layout, const Run &piece) {
  for (const StridedRun &run : layout)
    if (run.spans(piece))
      return run.stride * (piece.step / run.step);
  return 0;
}

/// Everything that the chain's loops have to be cut to fit.
static SmallVector<Run> collectRuns(const Chain &chain) {
  SmallVector<Run> runs;
  for (const Layout &layout : chain.layouts)
    llvm::append_range(runs, layout);
  llvm::append_range(runs, chain.folded.runs());
  return runs;
}

DigitSet Chain::dependences() const {
  // Cuts that do not fit are left whole, for `finish` to refuse.
  SmallVector<Run> runs = collectRuns(*this);
  SmallVector<Run> pieces = refine(runs).value_or(runs);
  llvm::erase_if(pieces, [&](const Run &run) { return folded.contains(run); });
  return DigitSet(pieces);
}

Layout Chain::denseLayout() const {
  // The weights' own digits end up fastest, where a register tile wants them.
  SmallVector<Run> runs(dependences().runs());
  llvm::sort(runs, [&](const Run &a, const Run &b) {
    auto firstStride = [&](const Run &run) {
      return strideOf(layouts.front(), {run.axis, run.step, run.step + 1});
    };
    return std::tuple(-firstStride(a), a.axis.name, -a.step) <
           std::tuple(-firstStride(b), b.axis.name, -b.step);
  });
  Layout layout;
  int64_t stride = 1;
  for (const Run &run : llvm::reverse(runs)) {
    layout.insert(layout.begin(), {run, stride});
    stride = int64_t(std::min(Count(stride) * run.count(), Count(INT64_MAX)));
  }
  return layout;
}

static llvm::Error checkRectangular(ArrayRef<Run> pieces, ArrayRef<Run> among) {
  for (const Run &run : among)
    if (isRagged(pieces, run.axis))
      return llvm::createStringError("axis " + run.axis.name +
                                     " is split into unequal parts");
  return llvm::Error::success();
}

llvm::Expected<Plan> Chain::finish(const Layout &result) const {
  SmallVector<Run> runs = collectRuns(*this);
  llvm::append_range(runs, result);
  std::optional<SmallVector<Run>> pieces = refine(runs);
  std::optional<SmallVector<Run>> frame = refine(llvm::to_vector(
      llvm::concat<const Run>(foldedFrame.runs(), folded.runs())));
  if (!pieces || !frame)
    return llvm::createStringError(
        "its operands cut an axis at sizes that do not divide one another");
  if (llvm::Error error = checkRectangular(*pieces, *pieces))
    return error;
  // How much is folded must not depend on a digit that is kept.
  if (llvm::Error error = checkRectangular(*frame, folded.runs()))
    return error;
  Count iterations(1);
  for (const Run &piece : *pieces)
    iterations *= piece.count();
  if (iterations > INT64_MAX)
    return llvm::createStringError("it takes " + toString(iterations) +
                                   " steps, too many to count");

  // Kept loops in the result's order, then folded ones in the input's.
  auto rank = [&](const Run &piece) {
    bool isFolded = folded.contains(piece);
    return std::tuple(isFolded,
                      -strideOf(isFolded ? layouts[0] : result, piece),
                      piece.axis.name, -piece.step);
  };
  llvm::sort(*pieces,
             [&](const Run &a, const Run &b) { return rank(a) < rank(b); });

  Plan finished = plan;
  for (const Run &piece : *pieces) {
    finished.loops.push_back(
        {piece.str(), piece.count(), folded.contains(piece)});
    for (auto [operand, layout] :
         llvm::zip_equal(finished.getOperands(), layouts))
      operand->strides.push_back(strideOf(layout, piece));
    finished.result.strides.push_back(strideOf(result, piece));
  }
  normalizeLoops(finished);
  return finished;
}
