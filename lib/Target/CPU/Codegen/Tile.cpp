//===- Tile.cpp - The innermost loop of a contraction ---------------------===//

#include "Tile.h"

#include "Dot.h"

#include "mlir/Dialect/Arith/IR/Arith.h"

using namespace mlir;
using namespace logos;
using namespace logos::cpu;

/// Both halves of the vector start as the same bytes, and one is shifted.
static Value unpackNibbles(KernelBuilder &b, Value bytes, int64_t width) {
  Value words = b.bitcast(bytes, b.getI32Type());
  int64_t half = width / 8;
  Value twice = b.shuffle(words, words, 2 * half,
                          [&](int64_t lane) { return lane % half; });
  SmallVector<int32_t> shifts(half, 0);
  shifts.append(half, 4);
  Value low = b.bitcast(
      arith::ShRUIOp::create(
          b, twice, arith::ConstantOp::create(b, b.getI32VectorAttr(shifts))),
      b.getI8Type());
  return b.add(arith::AndIOp::create(b, low, b.splatLike(low, 15)),
               b.splatLike(low, -8));
}

Value cpu::emitColumns(KernelBuilder &b, const Tiling &t, const Panels &panels,
                       int64_t n, int64_t count) {
  int64_t width = t.multiplier.getWidth(), first = n % t.panel * t.dot().group;
  Offset at = panels.from(n / t.panel, 0).at;
  if (panels.holdsNibbles)
    return unpackNibbles(b, b.load(panels.buffer, at + first / 2, width / 2),
                         width);
  Value stored = b.pad(b.load(panels.buffer, at + first, count), width,
                       b.getZeroAttr(toSignless(panels.type)));
  return b.convert(stored, panels.type, t.multiplier.operandType);
}

Offset cpu::locateAlong(ArrayRef<Dimension> loops, const Plan::Operand &operand,
                        Offset index) {
  Offset place;
  for (; loops.size() > 1; index = index / loops.consume_back().extent)
    place =
        place + index % loops.back().extent * loops.back().strideIn(operand);
  return loops.empty() ? place
                       : place + index * loops.front().strideIn(operand);
}

namespace {
/// An instruction of height 2 takes a pair of rows and half a vector of
/// columns, and its sums stand in the place of one row's vector.
class TileLoop {
public:
  TileLoop(KernelBuilder &b, const Tiling &tiling, const Tile &tile)
      : b(b), t(tiling), tile(tile), group(t.dot().group),
        height(t.dot().height()), vectors(divideUp(tile.width, t.lanes())) {}

  Values emit(Values sums) {
    if (t.isDepthwise)
      return emitDepthwise(sums);
    int64_t groups = divideUp(t.segment, group), unroll = chooseUnroll(groups);
    regroup(sums);
    Offset turns = tile.groups / unroll;
    sums = emitTurns(0, turns, unroll, sums);
    if (groups % unroll != 0 || (unroll != 1 && t.hasLimitedK()))
      sums = emitTurns(turns * unroll, tile.groups, 1, sums);
    regroup(sums);
    return sums;
  }

private:
  int64_t chooseUnroll(int64_t groups) const {
    int64_t unroll = t.dot().unroll;
    if (t.dot().byLane)
      return t.isCostlyToWiden() && !t.widensStrips ? 1 : unroll;
    // With a load of its own for each row of the weights, the hardware's
    // prefetcher sees the streams along them, and not the stride between them.
    if (t.packing == Packing::None && t.splitsK() && tile.width == t.strip)
      return t.blockK;
    // Code costs compile time: the edge tiles do too little of the work to be
    // unrolled, and a second loop for the last groups halves what is
    // affordable.
    if (t.m.limit)
      return tile.height + height < t.tileRows || tile.width != t.strip
                 ? 1
                 : unroll;
    int64_t tiles =
        tile.height == t.tileRows ? t.tallTiles : t.tileCount - t.tallTiles;
    if (4 * tiles < t.tileCount || tile.width != t.strip || t.tileCount == 1)
      return 1;
    return groups % unroll == 0 ? unroll : unroll / 2;
  }

  /// The rows are whole vectors too. Each tap is one step.
  Values emitDepthwise(const Values &initial) {
    constexpr int64_t kMostUnrolled = 8;
    ArrayRef<Dimension> loops = t.kLoops;
    Dimension inner;
    if (loops.back().extent <= kMostUnrolled)
      inner = loops.consume_back();
    const Plan::Operand &rows = t.rows;
    return b.fold(
        0, countPoints(loops), initial, [&](Offset turn, Values sums) {
          Offset rowsAt = tile.rowsAt + locateAlong(loops, rows, turn);
          for (int64_t tap = 0; tap < inner.extent; ++tap) {
            Panels step = tile.columns.from(0, turn * inner.extent + tap);
            for (int64_t n = 0; n < vectors; ++n) {
              Value weights = loadColumns(n, step);
              int64_t lanes = t.lanes(),
                      count = std::min(lanes, tile.width - n * lanes);
              for (int64_t m = 0; m < tile.height; ++m) {
                Value stored =
                    b.load(tile.rows,
                           rowsAt + tile.getRowStart(m) +
                               tap * inner.strideIn(rows) + n * lanes,
                           count);
                Value row = b.pad(b.widen(stored, rows, b.getF32Type()), lanes,
                                  b.getF32FloatAttr(0));
                Value &sum = sums[m * vectors + n];
                sum = emitDot(b, t.multiplier, sum, {{weights, row}});
              }
            }
          }
          return sums;
        });
  }

  /// From rows of sums to 2x2 blocks, or back.
  void regroup(Values &sums) {
    for (int64_t m = 0; height == 2 && m < tile.height; m += 2)
      for (int64_t i = m * vectors; i < (m + 1) * vectors; ++i)
        b.swapBlocks(sums[i], sums[i + vectors], 2);
  }

  /// The groups of one turn, for the row or the pair of rows `index`.
  Value loadRows(int64_t index, const Offset &turnAt, int64_t first,
                 int64_t count) {
    return b.load(tile.rows,
                  turnAt + (tile.getRowStart(index) + first * group) * height,
                  count * group * height);
  }

  /// Group `index` of `groups`, in every lane.
  Value broadcastGroup(Value groups, int64_t index) {
    if (height != 1)
      return groups;
    Type element = t.multiplier.operandType;
    Value words =
        group == 1
            ? groups
            : b.bitcast(groups, b.getIntegerType(group * t.dot().operandBits));
    return b.bitcast(
        b.shuffle(words, words, t.lanes(), [&](int64_t) { return index; }),
        element);
  }

  Value loadColumns(int64_t index, const Panels &step) {
    int64_t width = t.multiplier.getWidth(), n = index * (width / group);
    // Only packed columns are padded.
    return emitColumns(
        b, t, step, n,
        t.packing == Packing::None ? std::min(width, tile.width - n) : width);
  }

  /// Adds one group of K to `sums`.
  void emitStep(function_ref<Value(int64_t)> getRows, const Panels &step,
                Values &sums) {
    // The shorter side stays in registers, and the longer passes through one.
    int64_t rowCount = tile.height / height, columnCount = vectors * height;
    Values rows(rowCount), columns(columnCount);
    bool holdsRows = t.dot().byLane || rowCount < columnCount;
    for (int64_t i = 0; i < rowCount * columnCount; ++i) {
      int64_t m = holdsRows ? i % rowCount : i / columnCount;
      int64_t n = holdsRows ? i / rowCount : i % columnCount;
      if (!columns[n])
        columns[n] = loadColumns(n, step);
      if (!rows[m])
        rows[m] = tile.rows ? getRows(m) : emitOnes(b, t.multiplier);
      Value &sum = sums[(m * height + n % height) * vectors + n / height];
      sum = emitDot(b, t.multiplier, sum, {{columns[n], rows[m]}});
    }
  }

  /// Adds the groups from `begin * unroll` to `end * unroll`.
  Values emitTurns(const Offset &begin, const Offset &end, int64_t unroll,
                   const Values &initial) {
    return b.fold(begin, end, initial, [&](Offset turn, Values sums) {
      if (int64_t share = tile.prefetchStep * unroll)
        b.prefetch(tile.prefetched,
                   tile.prefetchAt + turn * (tile.prefetchStride * unroll),
                   share);
      Offset rowsAt = tile.rowsAt + turn * (unroll * group * height);
      Panels columns = tile.columns.from(0, turn * unroll);
      Values turnRows(tile.height);
      for (int64_t i = 0; i < unroll; ++i) {
        if (i != 0 && t.dot().instruction == DotInstruction::GroupSum)
          for (Value &sum : sums)
            sum = emitFence(b, sum);
        auto getRows = [&](int64_t m) {
          if (!t.dot().byLane)
            return broadcastGroup(loadRows(m, rowsAt, i, 1), 0);
          if (!turnRows[m])
            turnRows[m] = loadRows(m, rowsAt, 0, unroll);
          return broadcastGroup(turnRows[m], i);
        };
        emitStep(getRows, columns.from(0, i), sums);
      }
      return sums;
    });
  }

  KernelBuilder &b;
  const Tiling &t;
  const Tile &tile;
  int64_t group, height, vectors;
};
} // namespace

Values cpu::emitTile(KernelBuilder &b, const Tiling &tiling, const Tile &tile,
                     Values sums) {
  return TileLoop(b, tiling, tile).emit(std::move(sums));
}
