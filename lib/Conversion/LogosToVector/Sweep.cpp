//===- Sweep.cpp - Copies, maps, reductions and dots ----------------------===//

#include "Kernels.h"
#include "Reduction.h"

#include "logos/Conversion/Common/Fold.h"

using namespace mlir;
using namespace logos;
using namespace logos::cpu;

namespace {
class Sweep : Sweeping {
public:
  Sweep(KernelBuilder &b, const Plan &plan, const Sweeping &sweeping)
      : Sweeping(sweeping), b(b), plan(plan), fold(b, plan) {}

  void emit() {
    Offset begin = b.share.first * split.size,
           end = b.share.second * split.size;
    if (sharesLanes || kept.empty())
      return b.forNest(kept, Point(plan), [&](const Point &outer) {
        sharesLanes ? emitLanes(outer, begin, end, b.share.second)
                    : emitLine(outer);
      });
    b.forEach(begin, min(end, kept.front().extent), [&](Offset index) {
      b.forNest(ArrayRef(kept).drop_front(),
                Point(plan).at(kept.front(), index),
                [&](const Point &outer) { emitLine(outer); });
    });
  }

private:
  void emitLine(const Point &outer) {
    if (lanes.loop && plan.loops[*lanes.loop].folded)
      fold.finish(reduceAcrossLanes(outer), outer);
    else
      emitLanes(outer, 0, lanes.extent / width, split.chunks);
  }

  /// Some whole vectors, and the tail if `endChunk` is the end of the work.
  void emitLanes(const Point &outer, const Offset &begin, const Offset &end,
                 const Offset &endChunk) {
    auto emitVector = [&](const Offset &first, int64_t count) {
      Point point = outer.along(lanes, first, count);
      fold.finish(fold.identity ? reduceInLanes(point) : fold.getTerms(point),
                  point);
      return Values();
    };
    b.forEach(begin, min(end, lanes.extent / width),
              [&](Offset index) { emitVector(index * width, width); });
    if (int64_t tail = lanes.extent % width)
      b.ifEqual(endChunk, split.chunks,
                [&] { return emitVector(lanes.extent - tail, tail); });
  }

  /// Each lane is an output of its own.
  Value reduceInLanes(const Point &start) {
    return b.foldNest(folded, start, {b.splat(start.lanes, fold.identity)},
                      [&](const Point &point, const Values &sum) -> Values {
                        return {fold.combine(sum[0], fold.getTerms(point))};
                      })[0];
  }

  /// The lanes are parts of one output, folded at the end in a fixed order.
  Value reduceAcrossLanes(const Point &start) {
    Type type = fold.identity.getType();
    Reduction reduction(b, toArithKind(fold.kind, type), type, width);
    auto addRow = [&](const Point &row, const Values &initial) {
      return b.foldChunks(
          lanes.extent, width, initial,
          [&](Offset first, int64_t count, const Values &sum) -> Values {
            return {reduction.add(
                sum[0], fold.getTerms(row.along(lanes, first, count)))};
          });
    };
    return reduction.finish(
        b.foldNest(folded, start, {reduction.start()}, addRow)[0]);
  }

  KernelBuilder &b;
  const Plan &plan;
  Fold fold;
};
} // namespace

void cpu::emitSweep(KernelBuilder &b, const Plan &plan,
                    const Sweeping &sweeping) {
  Sweep(b, plan, sweeping).emit();
}

void cpu::emitClear(KernelBuilder &b, Value buffer, const TierInfo &tier) {
  auto type = cast<MemRefType>(buffer.getType());
  b.forChunks(type.getNumElements(), tier.lanes, [&](Offset at, int64_t count) {
    b.store(b.zeros(count, type.getElementType()), buffer, at);
  });
}
