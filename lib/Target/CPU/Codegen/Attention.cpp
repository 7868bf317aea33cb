//===- Attention.cpp - The two contractions of a strip --------------------===//

#include "Attention.h"

#include "mlir/Dialect/Vector/IR/VectorOps.h"

using namespace mlir;
using namespace logos;
using namespace logos::cpu;

namespace {
class StripEmitter {
public:
  StripEmitter(const Strip &strip, const ScoreGraph &graph,
               const Strips &strips, const Values &scratch)
      : strip(strip), b(strip.b), graph(graph), scores(graph.attention.scores),
        output(graph.attention.output), width(strip.width),
        height(std::min(strips.sums / width, kMostHeight)), queries(scratch[0]),
        results(scratch[1]), buffers(ArrayRef(scratch).drop_front(2)) {}

  void emit() {
    Softmax softmax(strip, graph, buffers);
    // Between two steps of decoding, the weights have pushed these out of the
    // caches.
    if (isLong && width == strip.tier.lanes) {
      Offset first = softmax.firstKey, end = softmax.endKey;
      prefetchKeys(scores, first, min(first + kKeysAhead, end));
      prefetchKeys(output, first, min(first + getValueBlock(), end));
    }
    strip.turnIn(scores, getRowLoops(scores), getFolded(scores), scores.input,
                 b.getF32Type(), queries);
    std::optional<FewRows> few = FewRows::find(strip, graph.attention);
    auto choose = [&](function_ref<void(const FewRows *)> emitFor) {
      auto branch = [&](const FewRows *chosen) {
        return [=] {
          emitFor(chosen);
          return Values();
        };
      };
      if (!few)
        return emitFor(nullptr);
      b.ifEqual(graph.attention.groupRows == few->rows ? few->rows
                                                       : strip.count,
                few->rows, branch(&*few), branch(nullptr));
    };
    choose([&](const FewRows *rows) {
      sumScores(softmax.firstKey, softmax.endKey, rows);
    });
    Value weights = softmax.run();
    choose([&](const FewRows *rows) {
      if (rows)
        rows->sumValues(weights, softmax.firstKey, softmax.endKey,
                        getValueBlock(), results);
      else
        sumValues(weights, softmax.firstKey, softmax.endKey, height,
                  /*skipsZeros=*/false);
    });
    // A value that is NaN or infinite must not get past a weight of zero.
    if (!graph.masks.empty())
      b.ifEqual(findsNan(), 1, [&] {
        sumValues(weights, softmax.firstKey, softmax.endKey, 1,
                  /*skipsZeros=*/true);
        return Values();
      });
    writeResults(softmax);
  }

private:
  /// More sums than these gain nothing, and each is an address to compute.
  static constexpr int64_t kMostHeight = 12;
  /// Keys are asked for this far ahead, if there may be more than L2 holds.
  static constexpr int64_t kKeysAhead = 24, kMostCachedKeys = 256;

  /// To each of `sums`, for successive steps across the weights of `plan` from
  /// `across` on, adds the products of `vectors` and those weights. Unless it
  /// is 0, each term asks for the weights of the key that is `ahead` of its
  /// own.
  Values sumTile(const Plan &plan, const Point &corner, const Offset &across,
                 Value vectors, const Offset &begin, const Offset &end,
                 const Values &initial, const Offset &ahead, bool skipsZeros) {
    // Its loops count elements, steps across and terms.
    Plan flat{.loops = {{}, {}, {}}, .input = plan.contraction->weights};
    Offset start =
        corner.at(getAcross(plan), across).offsetIn(flat.input).opaque();
    flat.input.strides = {1, getAcross(plan).strideIn(flat.input),
                          getFolded(plan).strideIn(flat.input)};
    flat.input.offset = 0;
    return b.fold(begin, end, initial, [&](Offset term, Values sums) {
      Value vector = b.load(vectors, term * width, width);
      Point point =
          Point(flat).at({.loop = 0}, start + term * flat.input.strides[2]);
      if (ahead.getConstant() != 0)
        b.prefetch(b.buffers.at(flat.input.value),
                   point.at({.loop = &plan == &scores ? 1U : 2U}, ahead)
                       .offsetIn(flat.input),
                   1);
      for (auto [step, sum] : llvm::enumerate(sums)) {
        Value factor = strip.broadcast(b.read(
            flat.input, point.at({.loop = 1}, int64_t(step)), b.getF32Type()));
        Value next = strip.tier.floats.instruction == DotInstruction::Fma
                         ? vector::FMAOp::create(b, factor, vector, sum)
                         : b.add(sum, arith::MulFOp::create(b, factor, vector));
        if (skipsZeros)
          next = arith::SelectOp::create(
              b,
              arith::CmpFOp::create(b, arith::CmpFPredicate::OEQ, vector,
                                    zeros()),
              sum, next);
        sum = next;
      }
      return sums;
    });
  }

  Value zeros() { return b.zeros(width, b.getF32Type()); }

  /// Asks for the keys or the values of some keys, if each one's are
  /// contiguous. Those past the end may be on pages that were never touched,
  /// which is slow.
  void prefetchKeys(const Plan &plan, const Offset &begin, const Offset &end) {
    const Plan::Operand &source = plan.contraction->weights;
    Dimension keys = getAcross(plan), features = getFolded(plan);
    if (&plan == &output)
      std::swap(keys, features);
    if (features.strideIn(source) != 1)
      return;
    Offset start =
        strip.locate(plan, getRowLoops(plan), 0).offsetIn(source).opaque();
    b.forEach(begin, end, [&](Offset key) {
      b.prefetch(b.buffers.at(source.value),
                 start + key * keys.strideIn(source), features.extent);
    });
  }

  /// Every tile reads all the values of a block, which must stay in L1. Those
  /// that lie far apart fall into few of its sets.
  int64_t getValueBlock() const {
    return getFolded(output).strideIn(output.contraction->weights) <= 128 ? 64
                                                                          : 32;
  }

  void sumScores(const Offset &firstKey, const Offset &endKey,
                 const FewRows *few) {
    Point corner = strip.locate(scores, getRowLoops(scores), 0);
    int64_t keys = few ? FewRows::kKeyVectors * width
                       : std::min(height, getAcross(scores).extent);
    bool isTransposed =
        getAcross(scores).strideIn(scores.contraction->weights) == 1;
    b.forEach(0, countParts(endKey - firstKey, keys), [&](Offset tile) {
      // The last tile repeats some keys, rather than have code of its own.
      Offset key = max(min(firstKey + tile * keys, endKey - keys), 0);
      if (isLong)
        prefetchKeys(scores, key + kKeysAhead,
                     min(key + kKeysAhead + keys, endKey));
      if (few)
        return few->sumScores(queries, key, buffers.front());
      Values sums = sumTile(scores, corner, key, queries, 0,
                            getFolded(scores).extent, Values(keys, zeros()),
                            isLong && isTransposed ? kKeysAhead : 0,
                            /*skipsZeros=*/false);
      for (auto [step, sum] : llvm::enumerate(sums))
        b.store(sum, buffers.front(), (key + int64_t(step)) * width);
    });
  }

  /// As any contraction does, it starts new sums for each span of keys.
  void sumValues(Value weights, const Offset &firstKey, const Offset &endKey,
                 int64_t columns, bool skipsZeros) {
    if (getFolded(output).extent <= kContractionSpan)
      return sumSpan(weights, firstKey, endKey, columns, skipsZeros);
    // The queries have been used.
    Value totals = queries;
    int64_t extent = getAcross(output).extent;
    b.forEach(0, extent, [&](Offset column) {
      for (Value buffer : {totals, results})
        b.store(zeros(), buffer, column * width);
    });
    b.forEach(firstKey / kContractionSpan, countParts(endKey, kContractionSpan),
              [&](Offset span) {
                sumSpan(weights, max(firstKey, span * kContractionSpan),
                        min(endKey, (span + 1) * kContractionSpan), columns,
                        skipsZeros);
                b.forEach(0, extent, [&](Offset column) {
                  Value sum = b.add(b.load(totals, column * width, width),
                                    b.load(results, column * width, width));
                  for (Value buffer : {totals, results})
                    b.store(sum, buffer, column * width);
                });
              });
  }

  void sumSpan(Value weights, const Offset &firstKey, const Offset &endKey,
               int64_t columns, bool skipsZeros) {
    Point corner = strip.locate(output, getRowLoops(output), 0);
    int64_t extent = getAcross(output).extent;
    b.forEach(0, extent, [&](Offset column) {
      b.store(zeros(), results, column * width);
    });
    int64_t block = getValueBlock();
    b.forEach(0, countParts(endKey - firstKey, block), [&](Offset index) {
      Offset begin = firstKey + index * block, end = min(begin + block, endKey);
      b.forChunks(
          extent, evenPart(extent, columns), [&](Offset first, int64_t count) {
            Values sums;
            for (int64_t i = 0; i < count; ++i)
              sums.push_back(b.load(results, (first + i) * width, width));
            sums = sumTile(output, corner, first, weights, begin, end, sums,
                           isLong ? min(endKey - end, block) : 0, skipsZeros);
            for (auto [step, sum] : llvm::enumerate(sums))
              b.store(sum, results, (first + int64_t(step)) * width);
          });
    });
  }

  /// The epilogue finds each row value in a buffer of one element.
  void writeResults(Softmax &softmax) {
    ArrayRef<Value> rowValues = graph.attention.rowValues;
    Values lanes;
    for (Value tensor : rowValues) {
      b.buffers[tensor] = b.allocateOnStack(1, b.getF32Type());
      lanes.push_back(b.allocateOnStack(width, b.getF32Type()));
      b.store(softmax.getRowValue(tensor), lanes.back(), 0);
    }
    strip.turnOut(results, output, getRowLoops(output), getAcross(output),
                  [&](const Offset &lane, const Point &point, Value sums) {
                    for (auto [tensor, own] : llvm::zip_equal(rowValues, lanes))
                      b.store(b.load(own, lane, 1), b.buffers.at(tensor), 0);
                    b.write(emitStages(b, output.stages, sums, point),
                            output.result, point);
                  });
  }

  /// 1 if any result is NaN, and otherwise 0.
  Offset findsNan() {
    Value found = b.fold(
        0, getAcross(output).extent, {b.splat(width, b.getBoolAttr(false))},
        [&](Offset column, const Values &seen) -> Values {
          Value sums = b.load(results, column * width, width);
          return {arith::OrIOp::create(
              b, seen[0],
              arith::CmpFOp::create(b, arith::CmpFPredicate::UNO, sums, sums))};
        })[0];
    return {b, arith::IndexCastUIOp::create(
                   b, b.getIndexType(),
                   vector::ReductionOp::create(b, vector::CombiningKind::OR,
                                               found))};
  }

  const Strip &strip;
  KernelBuilder &b;
  const ScoreGraph &graph;
  const Plan &scores, &output;
  /// The lanes and the sums of a tile.
  int64_t width, height;
  bool isLong = getAcross(scores).extent > kMostCachedKeys;
  Value queries, results;
  ArrayRef<Value> buffers;
};
} // namespace

SmallVector<std::pair<int64_t, Type>>
cpu::listAttentionScratch(const ScoreGraph &graph, const Strips &strips) {
  const Attention &attention = graph.attention;
  SmallVector<std::pair<int64_t, Type>> scratch;
  auto add = [&](const Dimension &vectors, Type type) {
    scratch.emplace_back(roundUp(vectors.extent, kTurnedColumns) * strips.width,
                         type);
  };
  add(std::ranges::max(getFolded(attention.scores), getAcross(attention.output),
                       {}, &Dimension::extent),
      graph.buffers.front());
  add(getAcross(attention.output), graph.buffers.front());
  for (Type type : graph.buffers)
    add(getAcross(attention.scores), type);
  return scratch;
}

static Offset countGroupRows(KernelBuilder &b, const Attention &attention) {
  return b.count(ArrayRef<Dimension>(getRowLoops(attention.scores))
                     .take_back(attention.groupLoops));
}

Offset cpu::countStrips(KernelBuilder &b, const Attention &attention,
                        const Strips &strips) {
  Offset groups = b.count(ArrayRef<Dimension>(getRowLoops(attention.scores))
                              .drop_back(attention.groupLoops));
  return groups * countParts(countGroupRows(b, attention), strips.width);
}

void cpu::emitAttention(KernelBuilder &b, const ScoreGraph &graph,
                        const Strips &strips, const TierInfo &tier,
                        const Values &scratch,
                        const std::optional<Rounding> &rounding) {
  Offset rows = countGroupRows(b, graph.attention),
         perGroup = countParts(rows, strips.width);
  b.forShare([&](Offset chunk) {
    Offset start = chunk % perGroup * strips.width,
           count = min(rows - start, strips.width);
    Offset first = chunk / perGroup * rows + start;
    auto emitFor = [&](int64_t width) {
      return [&, width] {
        StripEmitter(Strip(b, tier, width, first, count), graph, strips,
                     scratch)
            .emit();
        return Values();
      };
    };
    // Of many static rows, too few would be in a narrow strip to pay for its
    // code.
    bool isNarrow = graph.attention.groupRows <= strips.narrowWidth;
    b.ifEqual(isNarrow             ? 1
              : rows.getConstant() ? 2
                                   : countParts(count, strips.narrowWidth),
              1, emitFor(strips.narrowWidth), emitFor(strips.width));
    const Plan &output = graph.attention.output;
    if (rounding)
      rounding->emit(b, b.buffers.at(output.result.value), count,
                     getAcross(output).extent, [&](const Offset &row) {
                       Offset at = b.locate(Point(output), getRowLoops(output),
                                            first + row)
                                       .offsetIn(output.result);
                       return std::pair(at, at);
                     });
  });
}
