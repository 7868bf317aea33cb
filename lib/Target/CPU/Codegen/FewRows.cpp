//===- FewRows.cpp - The contractions of attention for one token ----------===//

#include "Attention.h"

#include "mlir/Dialect/Vector/IR/VectorOps.h"

using namespace mlir;
using namespace logos;
using namespace logos::cpu;

std::optional<FewRows> FewRows::find(const Strip &strip,
                                     const Attention &attention) {
  const Plan &scores = attention.scores, &output = attention.output;
  int64_t lanes = strip.tier.lanes, rows = 1;
  Dimension keys = getAcross(scores);
  SmallVector<Dimension> rowLoops = getRowLoops(scores);
  for (const Dimension &loop :
       ArrayRef(rowLoops).take_back(attention.groupLoops)) {
    // Where every token is a key of its own call, there is no cache.
    if (loop.limit && loop.limit == keys.limit)
      return std::nullopt;
    rows *= loop.limit ? 1 : loop.extent;
  }
  auto fillsVectors = [&](const Dimension &features, const Plan &plan) {
    return features.strideIn(plan.contraction->weights) == 1 &&
           !features.limit && features.extent % lanes == 0;
  };
  if (strip.width != lanes || 2 * rows > lanes ||
      keys.extent < kKeyVectors * lanes || keys.extent > kContractionSpan ||
      !fillsVectors(getFolded(scores), scores) ||
      !fillsVectors(getAcross(output), output))
    return std::nullopt;
  return FewRows{strip, attention, rows};
}

void FewRows::sumScores(Value queries, const Offset &firstKey,
                        Value scores) const {
  KernelBuilder &b = strip.b;
  const Plan &plan = attention.scores;
  int64_t lanes = strip.width;
  Point corner = strip.locate(plan, getRowLoops(plan), 0);
  Values sums = b.fold(
      0, getFolded(plan).extent / lanes,
      Values(kKeyVectors * rows, b.zeros(lanes, b.getF32Type())),
      [&](Offset part, Values carried) {
        for (int64_t vector = 0; vector < kKeyVectors; ++vector) {
          Values features =
              llvm::map_to_vector(llvm::seq(lanes), [&](int64_t key) {
                Point point =
                    corner.at(getAcross(plan), firstKey + vector * lanes + key)
                        .along(getFolded(plan), part * lanes, lanes);
                return b.read(plan.contraction->weights, point, b.getF32Type());
              });
          b.transpose(features);
          for (int64_t feature = 0; feature < lanes; ++feature) {
            for (int64_t row = 0; row < rows; ++row) {
              Value query =
                  b.load(queries, (part * lanes + feature) * lanes + row, lanes,
                         /*stride=*/0);
              Value &sum = carried[vector * rows + row];
              sum = vector::FMAOp::create(b, features[feature], query, sum);
            }
          }
        }
        return carried;
      });
  for (int64_t vector = 0; vector < kKeyVectors; ++vector)
    storeAsLanes(ArrayRef(sums).slice(vector * rows, rows), scores,
                 firstKey + vector * lanes);
}

void FewRows::storeAsLanes(ArrayRef<Value> vectors, Value buffer,
                           const Offset &first) const {
  Values square(vectors);
  square.resize(strip.width, vectors.back());
  strip.b.transpose(square);
  for (auto [index, vector] : llvm::enumerate(square))
    strip.b.store(vector, buffer, (first + int64_t(index)) * strip.width);
}

void FewRows::sumValues(Value weights, const Offset &firstKey,
                        const Offset &endKey, int64_t block,
                        Value results) const {
  KernelBuilder &b = strip.b;
  const Plan &plan = attention.output;
  const Plan::Operand &values = plan.contraction->weights;
  int64_t lanes = strip.width, extent = getAcross(plan).extent;
  Point corner = strip.locate(plan, getRowLoops(plan), 0);
  Value totals = b.allocateOnStack(rows * extent, b.getF32Type());
  b.forEach(0, rows * extent / lanes, [&](Offset at) {
    b.store(b.zeros(lanes, b.getF32Type()), totals, at * lanes);
  });
  // The sums of a tile, a weight of each row and a value fill the registers.
  const Dot &dot = strip.tier.floats;
  int64_t most = std::max<int64_t>(
      (dot.rows * dot.vectors + dot.vectors + 1) / rows - 1, 1);
  b.forEach(0, countParts(endKey - firstKey, block), [&](Offset index) {
    Offset begin = firstKey + index * block, end = min(begin + block, endKey);
    b.forChunks(
        extent, evenPart(extent / lanes, most) * lanes,
        [&](Offset first, int64_t count) {
          SmallVector<Offset> places;
          for (int64_t feature = 0; feature < count; feature += lanes)
            for (int64_t row = 0; row < rows; ++row)
              places.push_back(first + row * extent + feature);
          Values sums = b.fold(
              begin, end,
              llvm::map_to_vector(
                  places,
                  [&](const Offset &at) { return b.load(totals, at, lanes); }),
              [&](Offset key, Values carried) {
                b.prefetch(
                    b.buffers.at(values.value),
                    corner.at(getFolded(plan), min(key + block, endKey - 1))
                        .at(getAcross(plan), first)
                        .offsetIn(values),
                    count);
                for (auto [place, sum] : llvm::enumerate(carried)) {
                  Point point =
                      corner.at(getFolded(plan), key)
                          .along(getAcross(plan),
                                 first + int64_t(place) / rows * lanes, lanes);
                  sum = vector::FMAOp::create(
                      b, b.read(values, point, b.getF32Type()),
                      b.load(weights, key * lanes + int64_t(place) % rows,
                             lanes, /*stride=*/0),
                      sum);
                }
                return carried;
              });
          for (auto [at, sum] : llvm::zip_equal(places, sums))
            b.store(sum, totals, at);
        });
  });
  b.forChunks(extent, lanes, [&](Offset first, int64_t) {
    storeAsLanes(llvm::map_to_vector(llvm::seq(rows),
                                     [&](int64_t row) {
                                       return b.load(
                                           totals, first + row * extent, lanes);
                                     }),
                 results, first);
  });
}
