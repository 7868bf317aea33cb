//===- Packing.cpp - A contraction's operands, as its kernels read them ---===//

#include "Packing.h"

#include "Codes.h"
#include "Dot.h"
#include "Kernels.h"
#include "Scaled.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"

#include <numeric>

using namespace mlir;
using namespace logos;
using namespace logos::cpu;

Value cpu::readAlongK(KernelBuilder &b, const Factors &f,
                      const Plan::Operand &operand, const Point &point,
                      const Offset &k, int64_t count, Type type) {
  if (f.kLoops.size() == 1)
    return b.read(operand, point.along(f.kLoops.front(), k, count), type);
  if (!f.kLoops.empty() && f.measureSegment(operand) % count == 0 &&
      k.isMultipleOf(count)) {
    Point first = point.at(f.kLoops, k);
    const Dimension &last = f.kLoops.back();
    return b.read(operand, first.along(last, first.indices[*last.loop], count),
                  type);
  }
  SmallVector<Offset> offsets;
  for (int64_t i = 0; i < count; ++i)
    offsets.push_back(point.at(f.kLoops, k + i).offsetIn(operand));
  return b.gather(operand, offsets, type);
}

//===----------------------------------------------------------------------===//
// Columns
//===----------------------------------------------------------------------===//

Panels cpu::getPackedPanels(const Tiling &t, Value packed, const Point &outer) {
  Offset matrix;
  for (const Dimension &dimension : t.getColumnLoops())
    matrix = matrix * dimension.extent + outer.indices[*dimension.loop];
  Panels panels =
      Panels::packed(t, packed, matrix * (t.matrixSize() / t.streams), t.k);
  panels.streams = t.streams;
  panels.streamStride = t.packedSize() / t.streams;
  return panels;
}

void cpu::forPanels(KernelBuilder &b, const Tiling &t, const Offset &first,
                    const Offset &end,
                    function_ref<void(const Offset &, int64_t)> body) {
  int64_t whole = t.n.extent / t.panel;
  if (whole != 0)
    b.forEach(first, min(end, whole),
              [&](Offset panel) { body(panel, t.panel); });
  if (int64_t tail = t.n.extent % t.panel)
    b.ifEqual(end, whole + 1, [&] {
      body(whole, tail);
      return Values();
    });
}

Offset ColumnBlock::countGroups(const Tiling &t) const {
  int64_t most = divideUp(depth, t.dot().group);
  return min(divideUp(t.k, t.dot().group) - kBlock * most, most);
}

namespace {
/// A *step* is one group of K for the columns of one panel.
class BlockPacker {
public:
  BlockPacker(KernelBuilder &b, const Tiling &tiling, const Point &outer,
              const ColumnBlock &block, const Panels &to)
      : b(b), t(tiling), outer(outer), block(block), to(to),
        group(t.dot().group), blockGroups(divideUp(block.depth, group)),
        firstGroup(block.kBlock * blockGroups),
        wholeGroups(min(t.k / group - firstGroup, blockGroups)),
        zero(b.getZeroAttr(toSignless(t.packedType))) {}

  void emit() {
    bool interleaves = t.n.strideIn(t.columns) == 1 && !t.columns.packedBits;
    Offset done = interleaves ? packSlabs() : 0;
    if (!interleaves || t.k / group % getSlab() != 0 ||
        t.n.extent % t.panel != 0)
      forBlockPanels([&](const Offset &panel, int64_t width) {
        Offset first = width != t.panel ? 0
                       : interleaves    ? done
                                        : transposeMost(panel);
        b.forEach(first, wholeGroups,
                  [&](Offset step) { packStep(panel, width, step, group); });
      });

    if (int64_t depth = t.k % group)
      b.ifEqual(block.kBlock, (t.k - 1) / block.depth, [&] {
        forBlockPanels([&](const Offset &panel, int64_t width) {
          packStep(panel, width, wholeGroups, depth);
        });
        return Values();
      });
    if (t.headerSize() != 0)
      b.forEach(block.firstPanel, block.endPanel,
                [&](Offset panel) { writeHeader(panel); });
  }

private:
  void forBlockPanels(function_ref<void(const Offset &, int64_t)> body) {
    forPanels(b, t, block.firstPanel, block.endPanel, body);
  }

  Panels placeOf(const Offset &panel, const Offset &step) const {
    return to.from(panel, step);
  }

  int64_t getSlab() const { return divideUp(8, group); }

  /// Packs the whole panels a few rows at a time, and returns how many steps
  /// that covered. Each row has a load of its own, and so is a stream that the
  /// hardware follows; and they cannot crowd each other out of a cache set.
  Offset packSlabs() {
    int64_t slab = getSlab(), whole = t.n.extent / t.panel;
    if (whole == 0 || t.k / group < slab)
      return 0;
    Offset slabs = wholeGroups / slab;
    b.forEach(0, slabs, [&](Offset index) {
      b.forEach(block.firstPanel, min(block.endPanel, whole),
                [&](Offset panel) {
                  for (int64_t i = 0; i < slab; ++i)
                    packStep(panel, t.panel, index * slab + i, group);
                });
    });
    return slabs * slab;
  }

  /// Packs squares of groups from columns that are contiguous in K, and returns
  /// how many steps that covered.
  Offset transposeMost(const Offset &panel) {
    int64_t side = std::min<int64_t>(t.lanes(), 8);
    if (side == 1 || t.packsNibbles || !t.isContiguousInK(t.columns) ||
        t.k < side * group)
      return 0;
    Type word = b.getIntegerType(group * t.packedType.getIntOrFloatBitWidth());
    Offset squares = wholeGroups / side;
    b.forEach(0, t.panel / side, [&](Offset part) {
      b.forEach(0, squares, [&](Offset square) {
        Offset step = square * side, n = panel * t.panel + part * side;
        Values lines;
        for (int64_t i = 0; i < side; ++i)
          lines.push_back(
              b.bitcast(readAlongK(b, t, t.columns, outer.at(t.n, n + i),
                                   (firstGroup + step) * group, side * group,
                                   t.packedType),
                        word));
        b.transpose(lines);
        Offset at = placeOf(panel, step).at + part * (side * group);
        for (int64_t i = 0; i < side; ++i)
          b.store(b.bitcast(lines[i], zero.getType()), to.buffer,
                  at + i * to.groupStride);
      });
    });
    return squares * side;
  }

  /// Packs `width` columns by `depth` elements of K, and pads them.
  void packStep(const Offset &panel, int64_t width, const Offset &step,
                int64_t depth) {
    Offset n = panel * t.panel, k = (firstGroup + step) * group;
    Value elements = t.n.strideIn(t.columns) == 1 && !t.columns.packedBits
                         ? interleaveRows(n, width, k, depth)
                         : gatherColumns(n, width, k, depth);
    b.store(t.packsNibbles ? packNibbles(elements) : elements, to.buffer,
            placeOf(panel, step).at);
  }

  Value interleaveRows(const Offset &n, int64_t width, const Offset &k,
                       int64_t depth) {
    Values rows;
    for (int64_t i = 0; i < depth; ++i) {
      Point point = outer.at(t.kLoops, k + i).along(t.n, n, width);
      rows.push_back(
          b.pad(b.read(t.columns, point, t.packedType), t.panel, zero));
    }
    rows.resize(group, b.splat(t.panel, zero));
    for (size_t half = group / 2; half > 0; half /= 2)
      for (size_t i = 0; i < half; ++i)
        rows[i] = vector::InterleaveOp::create(b, rows[i], rows[i + half]);
    return rows.front();
  }

  /// A loop through the stack, where a gather would be code for each element.
  Value gatherColumns(const Offset &n, int64_t width, const Offset &k,
                      int64_t depth) {
    int64_t size = t.panel * group;
    Value step = b.allocateOnStack(size, zero.getType());
    if (width != t.panel)
      b.store(b.splat(size, zero), step, 0);
    b.forEach(0, width, [&](Offset i) {
      Value column = readAlongK(b, t, t.columns, outer.at(t.n, n + i), k, depth,
                                t.packedType);
      b.store(b.pad(column, group, zero), step, i * group);
    });
    return b.load(step, 0, size);
  }

  Value packNibbles(Value elements) {
    int64_t half = t.multiplier.getWidth() / 2;
    Value biased = b.add(elements, b.splatLike(elements, 8));
    auto take = [&](int64_t first) {
      return b.shuffle(biased, biased, t.stepSize(), [&](int64_t lane) {
        return first + lane + lane / half * half;
      });
    };
    Value high = take(half);
    return b.add(take(0), arith::ShLIOp::create(b, high, b.splatLike(high, 4)));
  }

  void writeHeader(const Offset &panel) {
    const Multiplier &x = t.multiplier;
    int64_t vectors = t.panel / t.lanes();
    Tile tile{.height = t.dot().height(),
              .width = t.panel,
              .columns = placeOf(panel, 0),
              .groups = block.countGroups(t)};
    Values sums =
        emitTile(b, t, tile,
                 Values(tile.height * vectors, b.zeros(t.lanes(), x.sumType)));
    int64_t size = t.headerSize() / vectors;
    for (int64_t i = 0; i < vectors; ++i)
      b.store(b.bitcast(emitCorrection(b, x, sums[i]), zero.getType()),
              to.buffer, tile.columns.at - t.headerSize() + i * size);
  }

  KernelBuilder &b;
  const Tiling &t;
  const Point &outer;
  const ColumnBlock &block;
  const Panels &to;
  int64_t group, blockGroups;
  Offset firstGroup, wholeGroups;
  TypedAttr zero;
};
} // namespace

void cpu::emitPackBlock(KernelBuilder &b, const Tiling &tiling,
                        const Point &outer, const ColumnBlock &block,
                        const Panels &to) {
  BlockPacker(b, tiling, outer, block, to).emit();
}

void cpu::emitPackColumns(KernelBuilder &b, const Plan &plan, const Tiling &t,
                          Value packed) {
  int64_t panels = divideUp(t.n.extent, t.panel), size = t.packingSplit.size;
  int64_t parts = divideUp(panels, size);
  b.forShare([&](Offset chunk) {
    Point outer = Point(plan).at(t.getColumnLoops(), chunk / parts);
    Offset first = chunk % parts * size;
    Offset end = min(first + size, panels);
    Panels to = getPackedPanels(t, packed, outer);
    if (t.scaled)
      emitPackScaled(b, t, outer, first, end, to);
    else if (t.dequantization)
      emitPackCodes(b, t, chunk / parts, first, end, to);
    else
      emitPackBlock(b, t, outer, {first, end, 0, t.k}, to);
  });
}

//===----------------------------------------------------------------------===//
// Rows
//===----------------------------------------------------------------------===//

void cpu::emitCopyRow(KernelBuilder &b, const Tiling &t, const Point &point,
                      const Offset &kBlock, Value copy, const Offset &index) {
  int64_t group = t.dot().group, height = t.bundle();
  // A gather is a load for each lane, so a wider one would only be more code.
  int64_t width = t.lanes() * group;
  if (!t.isContiguousInK(t.rows))
    width = std::max({std::gcd(width, t.measureSegment(t.rows)), group,
                      std::min<int64_t>(t.lanes(), 4)});
  Offset first = kBlock * t.blockK;
  Offset to = index / height * (height * t.rowPitch()) + index % height * group;
  Type type = t.multiplier.operandType;
  auto copyChunk = [&](Offset k, int64_t count) {
    int64_t padded = roundUp(count, group);
    Value lanes = b.pad(
        emitShift(b, t.multiplier,
                  readAlongK(b, t, t.rows, point, first + k, count, type)),
        padded, b.getZeroAttr(type));
    int64_t run = height == 1 ? padded : group;
    for (int64_t i = 0; i < padded; i += run)
      b.store(b.slice(lanes, i, run), copy, to + (k + i) * height);
  };

  b.forEach(0, min(t.k - first, t.blockK) / width,
            [&](Offset chunk) { copyChunk(chunk * width, width); });
  if (int64_t tail = t.k % width)
    b.ifEqual(kBlock, t.kBlocks() - 1, [&] {
      copyChunk(t.k % t.blockK - tail, tail);
      return Values();
    });
}
