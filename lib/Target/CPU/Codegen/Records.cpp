//===- Records.cpp - The code of plan.quantize ----------------------------===//
//
// A *turn* takes four blocks, so that what is computed for each of their runs
// fills a vector. The steps, which PlanOps.td defines, each wait for the last.
// So each is a loop of its own over a batch of turns, which the core can
// overlap.
//
//===----------------------------------------------------------------------===//

#include "Records.h"

#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"

using namespace mlir;
using namespace logos;
using namespace logos::cpu;

namespace {
class RecordWriter {
  using Quantize = plan::QuantizeOp;
  /// A run is two vectors, and lane `i` of a statistic is that of run `i`.
  static constexpr int64_t kLanes = Quantize::kRun / 2;
  /// Adding it leaves the nearest whole number in a float's low bits.
  static constexpr float kRounder = 0x1.8p23F;

public:
  static constexpr int64_t kTurnBlocks = kLanes / 2, kBatchTurns = 12;

  RecordWriter(KernelBuilder &b, const RecordFormat &format, Value floats,
               Value records)
      : b(b), format(format), floats(floats), records(records),
        places(b.allocateOnStack(2 * kTurnBlocks * kBatchTurns,
                                 b.getIndexType())) {
    for (Value *buffer : {&peaks, &inverses, &squares, &scales, &multipliers})
      *buffer = b.allocateOnStack(kLanes * kBatchTurns, b.getF32Type());
  }

  /// Says where a block of a turn is among the floats, and among the records.
  void place(const Offset &turn, int64_t block, const Offset &from,
             const Offset &to) {
    Offset at = (turn * kTurnBlocks + block) * 2;
    memref::StoreOp::create(b, from.materialize(b), places, at.materialize(b));
    memref::StoreOp::create(b, to.materialize(b), places,
                            (at + 1).materialize(b));
  }

  void emitBatch(const Offset &turns) {
    for (auto step :
         {&RecordWriter::findPeaks, &RecordWriter::sumSquares,
          &RecordWriter::chooseScales, &RecordWriter::writeRecords}) {
      b.forEach(0, turns, [&](Offset index) {
        turn = index;
        (this->*step)();
      });
    }
  }

private:
  Value real(float value) { return b.splat(kLanes, b.getF32FloatAttr(value)); }
  Value whole(int64_t value) {
    return b.splatLike(b.zeros(kLanes, b.getI32Type()), value);
  }
  Value toBits(Value x) { return b.bitcast(x, b.getI32Type()); }
  Value toReal(Value x) { return b.bitcast(x, b.getF32Type()); }
  Value toFloat(Value x) {
    return arith::SIToFPOp::create(b, toReal(x).getType(), x);
  }
  Value times(Value x, Value y) {
    if (isa<FloatType>(getElementTypeOrSelf(x)))
      return arith::MulFOp::create(b, x, y);
    return arith::MulIOp::create(b, x, y);
  }
  Value invert(Value x) { return arith::DivFOp::create(b, real(1), x); }
  /// Of floats that are not negative. As integers they keep their order, and
  /// NaN is the greatest.
  Value greater(Value x, Value y) {
    return toReal(arith::MaxSIOp::create(b, toBits(x), toBits(y)));
  }
  Value swapRuns(Value x) {
    return b.shuffle(x, x, kLanes, [](int64_t lane) { return lane ^ 1; });
  }

  Value get(Value statistic) {
    return b.load(statistic, turn * kLanes, kLanes);
  }
  void set(Value statistic, Value lanes) {
    b.store(lanes, statistic, turn * kLanes);
  }
  Offset getPlace(int64_t run, int64_t side) {
    Offset at = (turn * kTurnBlocks + run / 2) * 2 + side;
    return {b, memref::LoadOp::create(b, places, at.materialize(b))};
  }
  std::array<Value, 2> loadRun(int64_t run) {
    Offset at = getPlace(run, 0) + run % 2 * Quantize::kRun;
    return {b.load(floats, at, kLanes), b.load(floats, at + kLanes, kLanes)};
  }
  /// The same, times the run's one of `inverses`.
  std::array<Value, 2> loadDivided(int64_t run) {
    Value inverse = b.load(inverses, turn * kLanes + run, kLanes, /*stride=*/0);
    auto [low, high] = loadRun(run);
    return {times(low, inverse), times(high, inverse)};
  }

  /// Combines the lanes of each run's vector: those 4 apart, then 2 and 1.
  Value foldRuns(Values parts, function_ref<Value(Value, Value)> combine) {
    for (int64_t apart = kLanes / 2; apart > 0; apart /= 2) {
      for (int64_t i = 0; i < apart; ++i) {
        b.swapBlocks(parts[i], parts[i + apart], apart);
        parts[i] = combine(parts[i], parts[i + apart]);
      }
    }
    return parts.front();
  }
  Value addRuns(const Values &parts) {
    return foldRuns(parts, [&](Value x, Value y) { return b.add(x, y); });
  }

  void findPeaks() {
    auto size = [&](Value x) -> Value { return math::AbsFOp::create(b, x); };
    Values parts;
    for (int64_t run = 0; run < kLanes; ++run) {
      auto [low, high] = loadRun(run);
      parts.push_back(
          greater(greater(size(low), size(high)), size(b.add(low, high))));
    }
    Value peak = greater(
        foldRuns(parts, [&](Value x, Value y) { return greater(x, y); }),
        real(Quantize::kLeastPeak));
    set(peaks, peak);
    set(inverses, invert(peak));
  }

  void sumSquares() {
    Values parts;
    for (int64_t run = 0; run < kLanes; ++run) {
      auto [low, high] = loadDivided(run);
      parts.push_back(b.add(times(low, low), times(high, high)));
    }
    set(squares, addRuns(parts));
  }

  void chooseScales() {
    Value peak = get(peaks);
    Value share = greater(
        times(math::SqrtOp::create(b, get(squares)), real(1 / Quantize::kNorm)),
        real(1 / Quantize::kMostCode));
    Value need = arith::SelectOp::create(
        b,
        arith::CmpFOp::create(b, arith::CmpFPredicate::OLT, peak,
                              real(Quantize::kPeakLimit)),
        times(peak, share), real(std::numeric_limits<float>::quiet_NaN()));
    Value scale = times(greater(need, swapRuns(need)),
                        real(1 / Quantize::kMostMultiplier));
    Value below =
        arith::MinNumFOp::create(b, arith::DivFOp::create(b, need, scale),
                                 real(Quantize::kMostMultiplier - 1));
    Value multiplier = b.add(
        arith::FPToSIOp::create(b, toBits(need).getType(), below), whole(1));
    set(scales, scale);
    set(multipliers, toReal(multiplier));
    set(inverses, invert(times(toFloat(multiplier), scale)));
  }

  void writeRecords() {
    Values parts;
    SmallVector<Offset> targets;
    for (int64_t first = 0; first < kLanes; first += 2) {
      Values codes;
      for (int64_t run : {first, first + 1}) {
        for (Value half : loadDivided(run))
          codes.push_back(toBits(b.add(half, real(kRounder))));
        parts.push_back(b.add(codes.end()[-2], codes.back()));
      }
      b.store(joinCodes(codes), records,
              targets.emplace_back(getPlace(first, 1)));
    }
    Values words = listWords(b.add(
        addRuns(parts),
        whole(-Quantize::kRun * int64_t(std::bit_cast<int32_t>(kRounder)))));
    for (auto [block, at] : llvm::enumerate(targets)) {
      // Each word is in the lane of the block's first run.
      auto run = int64_t(2 * block);
      Value all = b.slice(words.front(), run, 1);
      for (Value word : llvm::drop_begin(words)) {
        int64_t count = countLanes(all);
        all = b.shuffle(all, word, count + 1, [&](int64_t lane) {
          return lane < count ? lane : count + run;
        });
      }
      b.store(b.bitcast(all, b.getI8Type()), records,
              at + RecordFormat::locateStart());
    }
  }

  /// The low bytes of a block's four vectors, in the format's order.
  Value joinCodes(ArrayRef<Value> quarters) {
    Value words = arith::ShLIOp::create(b, quarters[3], whole(24));
    for (int64_t i = 0; i < 3; ++i) {
      Value byte = arith::AndIOp::create(b, quarters[i], whole(UINT8_MAX));
      words = arith::OrIOp::create(
          b, words, arith::ShLIOp::create(b, byte, whole(8 * i)));
    }
    Value bytes = b.bitcast(words, b.getI8Type());
    return b.shuffle(bytes, bytes, Quantize::kBlock, [&](int64_t place) {
      int64_t element = format.findElement(place);
      return element % kLanes * 4 + element / kLanes;
    });
  }

  /// What follows the codes, given their `sums`.
  Values listWords(Value sums) {
    Value multiplier = toBits(get(multipliers)),
          total = times(sums, multiplier);
    total = b.add(total, swapRuns(total));
    Value start = times(sums, whole(-format.bias));
    auto pair = [&](Value x) -> Value {
      return arith::OrIOp::create(
          b, arith::AndIOp::create(b, x, whole(UINT16_MAX)),
          arith::ShLIOp::create(b, swapRuns(x), whole(16)));
    };
    Values words{start, swapRuns(start), multiplier, swapRuns(multiplier)};
    if (format.pairsRuns)
      words = {format.hasShortSums ? pair(start)
                                   : times(total, whole(-format.bias)),
               pair(multiplier)};
    words.append({toBits(get(scales)), toBits(toFloat(total))});
    return words;
  }

  KernelBuilder &b;
  const RecordFormat &format;
  Value floats, records;
  /// What one step leaves for the next, for each turn of the batch.
  Value places, peaks, inverses, squares, scales, multipliers;
  Offset turn;
};
} // namespace

bool Rounding::suits(const Plan &plan, const Dimension &columns) {
  auto isAligned = [](int64_t stride) {
    return stride % ScaledProduct::kBlock == 0;
  };
  return plan.writesAll() && columns.strideIn(plan.result) == 1 &&
         !columns.limit && isAligned(columns.extent) &&
         size_t(llvm::count_if(plan.result.strides, isAligned)) ==
             plan.loops.size() - 1;
}

void Rounding::emit(
    KernelBuilder &b, Value floats, const Offset &rows, int64_t length,
    function_ref<std::pair<Offset, Offset>(Offset)> locate) const {
  constexpr int64_t kBlock = ScaledProduct::kBlock,
                    kTogether = RecordWriter::kTurnBlocks,
                    kBatch = RecordWriter::kBatchTurns;
  // A turn takes some rows, or a part of one. The last repeats what it lacks.
  int64_t blocks = length / kBlock,
          turnRows = std::max<int64_t>(kTogether / blocks, 1);
  int64_t rowTurns = divideUp(blocks, kTogether),
          rowBlocks = kTogether / turnRows;
  Offset turns = countParts(rows, turnRows) * rowTurns;
  RecordWriter writer(b, format, floats,
                      b.buffers.at(plan::QuantizeOp(op).getValues()));
  b.forEach(0, countParts(turns, kBatch), [&](Offset batch) {
    Offset count = min(turns - batch * kBatch, kBatch);
    b.forEach(0, count, [&](Offset index) {
      Offset turn = batch * kBatch + index;
      for (int64_t row = 0; row < turnRows; ++row) {
        auto [source, target] =
            locate(min(turn / rowTurns * turnRows + row, rows - 1));
        for (int64_t i = 0; i < rowBlocks; ++i) {
          Offset block = min(turn % rowTurns * kTogether + i, blocks - 1);
          writer.place(index, row * rowBlocks + i, source + block * kBlock,
                       (target / kBlock + block) * format.getSize());
        }
      }
    });
    writer.emitBatch(count);
  });
}
