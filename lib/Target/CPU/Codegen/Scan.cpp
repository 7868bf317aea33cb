//===- Scan.cpp - A few queries against rows that lie in place ------------===//

#include "Dot.h"
#include "Kernels.h"
#include "Packing.h"

#include "mlir/Dialect/Arith/IR/Arith.h"

using namespace mlir;
using namespace logos;
using namespace logos::cpu;

namespace {
/// A *piece* of a stored row is what one load brings: a vector of operands, or
/// with nibbles two, of the even elements and of the odd ones. The queries are
/// copied in that order, so the rows need no shuffle.
class Scan {
public:
  Scan(KernelBuilder &b, const Plan &plan, const Scanning &scanning,
       Value queries, const ScoreReader *reader)
      : b(b), plan(plan), s(scanning), x(s.multiplier), queries(queries),
        reader(reader), width(x.getWidth()), zero(b.getZeroAttr(x.operandType)),
        outer(plan) {
    splitsBytes =
        b.holdsNibbles(s.columns) && x.dot.operandBits == 8 &&
        !hasZeroPoint(s.columns) && s.k % 2 == 0 && s.columns.offset % 2 == 0 &&
        llvm::count_if(s.columns.strides,
                       [](int64_t stride) { return stride % 2 != 0; }) == 1;
    piece = splitsBytes ? 2 * width : width;
    int64_t bits = std::max(s.columns.storedType.getIntOrFloatBitWidth(), 4U);
    // A scalar turn that long would be mostly code.
    turn = std::clamp(kCacheLine * 8 / bits, piece, 4 * piece);
  }

  void emit() {
    int64_t passes = s.n.extent / s.passRows;
    int64_t parts = divideUp(passes, s.split.size);
    b.forShare([&](Offset chunk) {
      outer = Point(plan).at(s.outer, chunk / parts);
      starts.clear();
      part = chunk % parts;
      for (int64_t query = 0; query < s.m.extent; ++query) {
        starts.push_back(copyQuery(query));
        if (reader)
          reader->begin(outer.at(s.m, query), part);
      }
      Offset first = part * s.split.size;
      b.forEach(first, min(first + s.split.size, passes), [&](Offset pass) {
        if (s.streams)
          emitPass(pass, s.passRows, passes);
        else
          emitPass(pass * s.passRows, s.passRows, 1);
      });
      if (int64_t tail = s.n.extent % s.passRows)
        b.ifEqual(part, parts - 1, [&] {
          emitPass(s.n.extent - tail, tail, 1);
          return Values();
        });
    });
  }

private:
  Offset placeOf(int64_t query, const Offset &k) const {
    return k + query * s.queryPitch();
  }

  /// Returns the vector at which the query's sums start.
  Value copyQuery(int64_t query) {
    b.forChunks(s.k, piece, [&](Offset k, int64_t count) {
      Value elements = b.pad(readAlongK(b, s, s.rows, outer.at(s.m, query), k,
                                        count, x.operandType),
                             piece, zero);
      if (splitsBytes)
        elements = b.shuffle(elements, elements, piece, [&](int64_t lane) {
          return lane % width * 2 + lane / width;
        });
      b.store(elements, queries, placeOf(query, k));
    });
    Value none = b.zeros(x.tier.lanes, x.sumType);
    if (x.shift == 0)
      return none;
    auto add = [&](Offset index, const Values &sum) -> Values {
      Value kept = b.load(queries, placeOf(query, index * width), width);
      return {emitDot(b, x, sum[0], {{kept, emitOnes(b, x)}})};
    };
    return emitCorrection(
        b, x, b.fold(0, roundUp(s.k, piece) / width, {none}, add)[0]);
  }

  /// Appends the operands of `count` elements of a stored row, padded.
  void loadPiece(const Point &row, const Offset &k, int64_t count,
                 Values &operands) {
    if (!splitsBytes) {
      Value elements =
          readAlongK(b, s, s.columns, row, k, count, x.operandType);
      operands.push_back(emitShift(b, x, b.pad(elements, width, zero)));
      return;
    }
    Offset at = row.at(s.kLoops, k).offsetIn(s.columns) / 2;
    Value bytes = b.pad(b.load(b.buffers.at(s.columns.value), at, count / 2),
                        width, zero);
    // The shift of a nibble is 8, which flips its top bit.
    bytes = arith::XOrIOp::create(b, bytes, b.splatLike(bytes, 0x88));
    operands.push_back(arith::AndIOp::create(b, bytes, b.splatLike(bytes, 15)));
    operands.push_back(arith::ShRUIOp::create(b, bytes, b.splatLike(bytes, 4)));
  }

  /// Adds `count` elements of K from `k` on, for each row and query. Several
  /// queries leave no registers to hold more than a piece of each.
  void emitTurn(ArrayRef<Point> rows, const Offset &k, int64_t count,
                Values &sums) {
    int64_t most =
        s.m.extent == 1 && !splitsBytes ? std::min<int64_t>(x.burst, 4) : 1;
    int64_t stride = std::max(most * width / piece, int64_t(1)) * piece;
    for (int64_t first = 0; first < count; first += stride) {
      int64_t end = std::min(first + stride, count);
      for (auto [index, row] : llvm::enumerate(rows)) {
        Values operands;
        for (int64_t i = first; i < end; i += piece)
          loadPiece(row, k + i, std::min(piece, end - i), operands);
        for (int64_t query = 0; query < s.m.extent; ++query)
          addProducts(operands, placeOf(query, k + first),
                      sums[query * rows.size() + index]);
      }
    }
  }

  void addProducts(ArrayRef<Value> operands, const Offset &queryAt,
                   Value &sum) {
    SmallVector<DotOperands> pairs;
    for (auto [i, operand] : llvm::enumerate(operands))
      pairs.push_back(
          {b.load(queries, queryAt + int64_t(i) * width, width), operand});
    for (ArrayRef rest(pairs); !rest.empty();) {
      ArrayRef<DotOperands> burst = rest.take_front(x.burst);
      sum = emitDot(b, x, sum, burst);
      if (x.sumType.isInteger())
        sum = emitFence(b, sum);
      rest = rest.drop_front(burst.size());
    }
  }

  void prefetch(const Point &row, const Offset &k, int64_t count) {
    int64_t perElement = b.holdsNibbles(s.columns) ? 2 : 1;
    b.prefetch(b.buffers.at(s.columns.value),
               (row.offsetIn(s.columns) + k) / perElement +
                   s.prefetchDistance / bytesOf(s.columns.storedType),
               count / perElement, /*nearest=*/true);
  }

  /// Lane i of the result is the sum of all the lanes of `sums[i]`.
  Value sumLanes(Values sums) {
    sums.resize(s.passRows, b.zeros(x.tier.lanes, x.sumType));
    for (int64_t size = 1; size < s.passRows; size *= 2)
      for (int64_t i = 0; i < s.passRows; i += 2 * size) {
        b.swapBlocks(sums[i], sums[i + size], size);
        sums[i] = b.add(sums[i], sums[i + size]);
      }
    Value sum = sums.front();
    for (int64_t half = x.tier.lanes / 2; half >= s.passRows; half /= 2) {
      Value lower = b.slice(sum, 0, half);
      sum = b.add(lower, b.slice(sum, half, half));
    }
    return sum;
  }

  /// Takes `count` stored rows that are `step` apart.
  void emitPass(const Offset &first, int64_t count, int64_t step) {
    SmallVector<Point> rows;
    for (int64_t i = 0; i < count; ++i)
      rows.push_back(outer.at(s.n, first + i * step));
    Values sums;
    for (Value start : starts)
      sums.append(count, start);

    auto add = [&](const Offset &k, int64_t depth, Values carried) {
      if (s.prefetchDistance)
        for (const Point &row : rows)
          prefetch(row, k, depth);
      emitTurn(rows, k, depth, carried);
      return carried;
    };
    int64_t turns = s.k < 2 * turn ? 0 : s.k / turn;
    sums = b.fold(0, turns, sums, [&](Offset index, const Values &carried) {
      return add(index * turn, turn, carried);
    });
    if (int64_t rest = s.k - turns * turn)
      sums = add(turns * turn, rest, sums);

    for (int64_t query = 0; query < s.m.extent; ++query) {
      Value total =
          sumLanes(Values(ArrayRef(sums).slice(query * count, count)));
      Point point = outer.at(s.m, query).along(s.n, first, count);
      point.laneStep = step;
      total = emitStages(b, plan.stages, b.slice(total, 0, count), point);
      if (reader)
        reader->take(total, point, part);
      else
        b.write(total, plan.result, point);
    }
  }

  KernelBuilder &b;
  const Plan &plan;
  const Scanning &s;
  const Multiplier &x;
  Value queries;
  const ScoreReader *reader;
  /// Elements of K in an operand, in a piece, and in a turn of the loop.
  int64_t width, piece = 0, turn = 0;
  bool splitsBytes = false;
  TypedAttr zero;

  Point outer;
  Offset part;
  Values starts;
};
} // namespace

void cpu::emitScan(KernelBuilder &b, const Plan &plan, const Scanning &scanning,
                   Value queries, const ScoreReader *reader) {
  Scan(b, plan, scanning, queries, reader).emit();
}
