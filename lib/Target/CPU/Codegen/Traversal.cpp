//===- Traversal.cpp - Copies, maps, reductions and dots ------------------===//

#include "Kernels.h"
#include "Reduction.h"

#include "logos/Target/Common/Codegen/Fold.h"

using namespace mlir;
using namespace logos;
using namespace logos::cpu;

namespace {
class Traverser : Traversal {
public:
  Traverser(KernelBuilder &b, const Plan &plan, const Traversal &traversal)
      : Traversal(traversal), b(b), plan(plan), fold(b, plan) {}

  void emit() {
    Offset begin = b.share.first * split.size,
           end = b.share.second * split.size;
    if (sharesLanes || kept.empty())
      return b.forNest(kept, Point(plan), [&](const Point &outer) {
        sharesLanes ? emitLanes(outer, begin, end, b.share.second)
                    : emitLine(outer);
      });
    b.forEach(begin, min(end, b.count(kept.front())), [&](Offset index) {
      b.forNest(ArrayRef(kept).drop_front(),
                Point(plan).at(kept.front(), index),
                [&](const Point &outer) { emitLine(outer); });
    });
  }

private:
  void emitLine(const Point &outer) {
    if (lanes.loop && plan.loops[*lanes.loop].folded)
      fold.finish(reduceAcrossLanes(outer), outer);
    else if (lanes.limit)
      b.forChunks(b.count(lanes), width, [&](Offset first, int64_t count) {
        emitVector(outer, first, count);
      });
    else
      emitLanes(outer, 0, lanes.extent / width, split.chunks);
  }

  /// Some whole vectors, and the tail if `endChunk` is the end of the work.
  void emitLanes(const Point &outer, const Offset &begin, const Offset &end,
                 const Offset &endChunk) {
    b.forEach(begin, min(end, lanes.extent / width),
              [&](Offset index) { emitVector(outer, index * width, width); });
    if (int64_t tail = lanes.extent % width)
      b.ifEqual(endChunk, split.chunks,
                [&] { return emitVector(outer, lanes.extent - tail, tail); });
  }

  Values emitVector(const Point &outer, const Offset &first, int64_t count) {
    Point point = outer.along(lanes, first, count);
    fold.finish(fold.identity ? reduceInLanes(point) : fold.getTerms(point),
                point);
    return {};
  }

  /// Folds what `getPart` gives at each point of `dimensions`.
  Value foldParts(ArrayRef<Dimension> dimensions, const Point &point,
                  Value start, function_ref<Value(const Point &)> getPart,
                  function_ref<Value(Value, Value)> combine) {
    if (dimensions.empty())
      return getPart(point);
    return fold.foldTerms(
        dimensions.front(), start, [&](Offset index, Value sum) {
          return combine(sum, foldParts(dimensions.drop_front(),
                                        point.at(dimensions.front(), index),
                                        start, getPart, combine));
        });
  }

  /// Each lane is an output of its own.
  Value reduceInLanes(const Point &first) {
    auto combine = [&](Value x, Value y) { return fold.combine(x, y); };
    auto getTerms = [&](const Point &point) { return fold.getTerms(point); };
    Value start = b.splat(first.lanes, fold.identity);
    Value total = foldParts(folded, first, start, getTerms, combine);
    return folded.empty() ? combine(start, total) : total;
  }

  /// The lanes are parts of one output, folded at the end in a fixed order.
  Value reduceAcrossLanes(const Point &first) {
    Reduction reduction(b, fold.combiner, fold.identity, width);
    auto combine = [&](Value x, Value y) { return reduction.combine(x, y); };
    auto foldRow = [&](const Point &row) {
      return Reduction::foldRow(
          b, reduction, lanes, width,
          [&](Offset at, int64_t count, const Values &sum) -> Values {
            return {reduction.add(
                sum[0], fold.getTerms(row.along(lanes, at, count)), at)};
          })[0];
    };
    return reduction.finish(
        foldParts(folded, first, reduction.start(), foldRow, combine));
  }

  KernelBuilder &b;
  const Plan &plan;
  Fold fold;
};
} // namespace

void cpu::emitTraversal(KernelBuilder &b, const Plan &plan,
                        const Traversal &traversal) {
  Traverser(b, plan, traversal).emit();
}
