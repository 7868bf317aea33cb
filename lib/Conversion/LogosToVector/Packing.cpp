//===- Packing.cpp - A contraction's operands, as its tiles read them -----===//

#include "Kernels.h"

#include "mlir/Dialect/Vector/IR/VectorOps.h"

using namespace mlir;
using namespace logos;
using namespace logos::cpu;

/// `point`, moved to element `k` of the contraction.
static Point atK(const Tiling &t, Point point, Offset k) {
  for (auto [i, dimension] : llvm::enumerate(llvm::reverse(t.kLoops))) {
    bool slowest = i + 1 == t.kLoops.size();
    point = point.at(dimension, slowest ? k : k % dimension.extent);
    if (!slowest)
      k = k / dimension.extent;
  }
  return point;
}

/// The outer loops that select a matrix of columns.
static SmallVector<Dimension> getPackedLoops(const Tiling &t) {
  return llvm::filter_to_vector(t.outer, [&](const Dimension &dimension) {
    return dimension.strideIn(t.columns) != 0;
  });
}

Offset cpu::getPackedOffset(const Tiling &t, const Point &outer) {
  Offset matrix;
  for (const Dimension &dimension : getPackedLoops(t))
    matrix =
        matrix * dimension.extent + outer.indices[dimension.loop.value_or(0)];
  return matrix * t.matrixSize();
}

/// Lane 0 of each of `rows`, then lane 1, and so on. Their number is a power of
/// two.
static Value interleave(KernelBuilder &b, Values rows) {
  for (size_t half = rows.size() / 2; half > 0; half /= 2)
    for (size_t i = 0; i < half; ++i)
      rows[i] = vector::InterleaveOp::create(b, rows[i], rows[i + half]);
  return rows.front();
}

void cpu::emitPackColumns(KernelBuilder &b, const Plan &plan, const Tiling &t,
                          Value packed) {
  int64_t group = t.dot.group();
  TypedAttr zero = b.getZeroAttr(toSignless(t.packedType));
  auto packGroup = [&](const Point &outer, Offset n, int64_t width, Offset k,
                       int64_t depth) {
    Values rows;
    for (int64_t i = 0; i < depth; ++i) {
      Point point = atK(t, outer, k + i).along(t.n, n, width);
      rows.push_back(
          b.pad(b.read(t.columns, point, t.packedType), t.panel, zero));
    }
    while (int64_t(rows.size()) < group)
      rows.push_back(b.splat(t.panel, zero));
    b.store(interleave(b, rows), packed,
            getPackedOffset(t, outer) + n * (t.panelSize() / t.panel) +
                k * t.panel);
  };

  // A few lines of K at a time, so that neither side is walked a page apart for
  // longer than the TLB can follow.
  int64_t slab = 64 / group, groups = t.k / group;
  b.forNest(getPackedLoops(t), Point(plan), [&](const Point &outer) {
    b.forEach(0, llvm::divideCeilSigned(groups, slab), [&](Offset index) {
      b.forChunks(t.n.extent, t.panel, [&](Offset n, int64_t width) {
        b.forEach(
            index * slab, min(index * slab + slab, groups),
            [&](Offset k) { packGroup(outer, n, width, k * group, group); });
      });
    });
    if (int64_t depth = t.k % group)
      b.forChunks(t.n.extent, t.panel, [&](Offset n, int64_t width) {
        packGroup(outer, n, width, t.k - depth, depth);
      });
  });
}

void cpu::emitCopyRow(KernelBuilder &b, const Tiling &t, const Point &point,
                      const Offset &kBlock, Value copy, const Offset &to) {
  int64_t group = t.dot.group();
  // A gather is a load for each lane, so a wider one would only be more code.
  bool contiguous = t.kLoops.size() == 1 && !t.rows.packedBits &&
                    t.kLoops.front().strideIn(t.rows) == 1;
  int64_t width =
      contiguous ? t.tier.lanes * group : std::max<int64_t>(group, 4);
  Offset first = kBlock * t.blockK;
  auto copyChunk = [&](Offset k, int64_t count) {
    Value lanes;
    if (contiguous) {
      lanes = b.read(t.rows, point.along(t.kLoops.front(), first + k, count),
                     t.operandType);
    } else {
      SmallVector<Offset> offsets;
      for (int64_t i = 0; i < count; ++i)
        offsets.push_back(atK(t, point, first + k + i).offsetIn(t.rows));
      lanes = b.gather(t.rows, offsets, t.operandType);
    }
    b.store(
        b.pad(lanes, llvm::alignTo(count, group), b.getZeroAttr(t.operandType)),
        copy, to + k);
  };

  b.forEach(0, min(t.k - first, t.blockK) / width,
            [&](Offset chunk) { copyChunk(chunk * width, width); });
  if (int64_t tail = t.k % width)
    b.ifEqual(kBlock, (t.k - 1) / t.blockK, [&] {
      copyChunk(t.k % t.blockK - tail, tail);
      return Values();
    });
}
