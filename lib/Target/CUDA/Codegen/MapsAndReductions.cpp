//===- MapsAndReductions.cpp - Kernels of one nest with no tiles ----------===//

#include "Folds.h"
#include "Kernels.h"

#include "logos/Target/Common/Codegen/Fold.h"

using namespace mlir;
using namespace logos;
using namespace logos::cuda;

Value cuda::emitElement(ThreadBuilder &b, const Plan &plan,
                        const Point &point) {
  Fold fold(b, plan);
  if (!plan.folds())
    return fold.getTerms(point);
  Span span = Span::folded(plan);
  Value sum = foldAlone(b, plan, [&](const Offset &first, int64_t lanes) {
    return fold.getTerms(b.along(point, span, first, lanes));
  });
  return fold.getResult(b.toLane(sum), point);
}

/// Makes each shift the index of one more loop, which only its access walks.
static Point addShifts(ThreadBuilder &b, Plan &plan) {
  Point start(plan);
  for (auto [shift, access] : {std::pair(plan.readShift, &plan.input),
                               std::pair(plan.writeShift, &plan.result)}) {
    if (!shift)
      continue;
    start.indices.push_back(
        b.clampShift(b.buffers.at(shift), plan, *access, access->offset));
    for (Plan::Operand *other : plan.getAccesses())
      other->strides.push_back(other == access ? 1 : 0);
  }
  return start;
}

Grid cuda::emitMapKernel(ThreadBuilder &b, Plan plan, int64_t mostLanes) {
  Span kept = Span::kept(plan);
  Point start = addShifts(b, plan);
  // LLVM would take a vector of i4 apart in local memory.
  bool isAlone = plan.folds() || plan.result.storedType.isInteger(4);
  int64_t lanes = chooseLanes(kept, isAlone ? 1 : mostLanes);
  return b.spread(b.count(kept.loops) / lanes, kept.size / lanes,
                  [&](Offset index) {
                    Point point = b.along(start, kept, index * lanes, lanes);
                    b.write(emitElement(b, plan, point), plan.result, point);
                  });
}

Grid cuda::emitReductionKernel(ThreadBuilder &b, const Plan &plan) {
  Fold fold(b, plan);
  Span kept = Span::kept(plan), folded = Span::folded(plan);
  int64_t threads = getSharing(plan).writers * kWarpSize;
  Offset index = b.workgroup();
  b.ifBelow(index, b.count(kept.loops), kept.size, [&] {
    Point output = b.locate(Point(plan), kept.loops, index);
    Value sum = foldTogether(
        b, plan, kReductionRun, [&](const Offset &first, int64_t lanes) {
          return fold.getTerms(b.along(output, folded, first, lanes));
        });
    b.ifBelow(b.thread(), 1, threads,
              [&] { fold.finish(b.toLane(sum), output); });
  });
  return {kept.size, threads};
}
