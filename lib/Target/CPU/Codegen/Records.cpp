//===- Records.cpp - The code of plan.quantize ----------------------------===//
//
// Four blocks go at once, so that what is computed for each run fills a vector.
// PlanOps.td defines each step.
//
//===----------------------------------------------------------------------===//

#include "Records.h"

#include "mlir/Dialect/Math/IR/Math.h"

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
  static constexpr int64_t kBlocks = kLanes / 2;

  /// Block `i` is at `from[i]` in `floats`.
  RecordWriter(KernelBuilder &b, const RecordFormat &format, Value floats,
               ArrayRef<Offset> from)
      : b(b), format(format), floats(floats), from(from) {}

  void emit(Value records, ArrayRef<Offset> to) {
    Value need = findNeeds();
    Value scale = times(
        toReal(arith::MaxSIOp::create(b, toBits(need), toBits(swapRuns(need)))),
        real(1 / Quantize::kMostMultiplier));
    Value multiplier = b.add(
        arith::FPToSIOp::create(
            b, toBits(need).getType(),
            arith::MinNumFOp::create(b, arith::DivFOp::create(b, need, scale),
                                     real(Quantize::kMostMultiplier - 1))),
        whole(1));
    Value inverse = invert(times(toFloat(multiplier), scale));

    SmallVector<std::array<Value, 2>> codes;
    Value sums = foldRuns(
        [&](int64_t run) {
          auto round = [&](int64_t half) {
            return toBits(b.add(times(load(run, half), pick(inverse, run)),
                                real(kRounder)));
          };
          codes.push_back({round(0), round(1)});
          return b.add(codes.back()[0], codes.back()[1]);
        },
        [&](Value x, Value y) { return b.add(x, y); });
    sums = b.add(sums, whole(-Quantize::kRun *
                             int64_t(std::bit_cast<int32_t>(kRounder))));

    Values words = listWords(sums, multiplier, scale);
    for (int64_t run = 0; run < kLanes; run += 2) {
      const Offset &at = to[run / 2];
      b.store(joinCodes({codes[run][0], codes[run][1], codes[run + 1][0],
                         codes[run + 1][1]}),
              records, at);
      // Each word is in the lane of the block's first run.
      Value all = b.slice(words.front(), run, 1);
      for (Value word : llvm::drop_begin(words)) {
        int64_t count = countLanes(all);
        all = b.shuffle(all, word, count + 1, [&](int64_t lane) {
          return lane < count ? lane : count + run;
        });
      }
      b.store(b.bitcast(all, b.getI8Type()), records,
              at + format.locateStart());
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
  Value pick(Value x, int64_t run) {
    return b.shuffle(x, x, kLanes, [&](int64_t) { return run; });
  }
  Value swapRuns(Value x) {
    return b.shuffle(x, x, kLanes, [](int64_t lane) { return lane ^ 1; });
  }
  Value load(int64_t run, int64_t half) {
    return b.load(floats, from[run / 2] + (run % 2 * 2 + half) * kLanes,
                  kLanes);
  }

  /// Combines the lanes of each run's vector: those 4 apart, then 2 and 1.
  Value foldRuns(function_ref<Value(int64_t)> getLanes,
                 function_ref<Value(Value, Value)> combine) {
    Values parts = llvm::map_to_vector(llvm::seq(kLanes), getLanes);
    for (int64_t apart = kLanes / 2; apart > 0; apart /= 2) {
      for (int64_t i = 0; i < apart; ++i) {
        b.swapBlocks(parts[i], parts[i + apart], apart);
        parts[i] = combine(parts[i], parts[i + apart]);
      }
    }
    return parts.front();
  }

  Value findNeeds() {
    // As integers, sizes keep their order, and NaN is the greatest.
    auto greater = [&](Value x, Value y) -> Value {
      return arith::MaxSIOp::create(b, x, y);
    };
    auto size = [&](Value x) -> Value {
      return arith::AndIOp::create(b, toBits(x), whole(INT32_MAX));
    };
    Value peak = foldRuns(
        [&](int64_t run) {
          Value low = load(run, 0), high = load(run, 1);
          return greater(greater(size(low), size(high)),
                         size(b.add(low, high)));
        },
        greater);
    peak = toReal(greater(peak, toBits(real(Quantize::kLeastPeak))));
    Value inverse = invert(peak);
    Value squares = foldRuns(
        [&](int64_t run) {
          Value low = times(load(run, 0), pick(inverse, run));
          Value high = times(load(run, 1), pick(inverse, run));
          return b.add(times(low, low), times(high, high));
        },
        [&](Value x, Value y) { return b.add(x, y); });
    Value share = greater(toBits(times(math::SqrtOp::create(b, squares),
                                       real(1 / Quantize::kNorm))),
                          toBits(real(1 / Quantize::kMostCode)));
    return arith::SelectOp::create(
        b,
        arith::CmpFOp::create(b, arith::CmpFPredicate::OLT, peak,
                              real(Quantize::kPeakLimit)),
        times(peak, toReal(share)),
        real(std::numeric_limits<float>::quiet_NaN()));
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

  Values listWords(Value sums, Value multiplier, Value scale) {
    Value total = times(sums, multiplier);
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
    words.append({toBits(scale), toBits(toFloat(total))});
    return words;
  }

  KernelBuilder &b;
  const RecordFormat &format;
  Value floats;
  ArrayRef<Offset> from;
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
                    kTogether = RecordWriter::kBlocks;
  // A turn takes some rows or a part of one. The last repeats what it lacks.
  int64_t blocks = length / kBlock,
          turnRows = std::max<int64_t>(kTogether / blocks, 1);
  Value records = b.buffers.at(plan::QuantizeOp(op).getValues());
  b.forEach(0, countParts(rows, turnRows), [&](Offset turn) {
    auto starts = llvm::map_to_vector(llvm::seq(turnRows), [&](int64_t row) {
      return locate(row == 0 ? turn * turnRows
                             : min(turn * turnRows + row, rows - 1));
    });
    b.forEach(0, divideUp(blocks, kTogether), [&](Offset part) {
      SmallVector<Offset> from, to;
      for (int64_t i = 0; i < kTogether; ++i) {
        const auto &[source, target] = starts[i * turnRows / kTogether];
        Offset block =
            min(part * kTogether + i % (kTogether / turnRows), blocks - 1);
        from.push_back(source + block * kBlock);
        to.push_back((target / kBlock + block) * format.getSize());
      }
      RecordWriter(b, format, floats, from).emit(records, to);
    });
  });
}
