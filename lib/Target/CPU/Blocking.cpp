//===- Blocking.cpp - The cost model that chooses a contraction's blocks --===//
//
// Every blocking on a coarse grid is priced in cycles, from the tier's
// instruction and the cache sizes. The model ranks; it does not predict.
//
//===----------------------------------------------------------------------===//

#include "logos/Target/CPU/Tiling.h"

#include <numeric>

using namespace mlir;
using namespace logos;
using namespace logos::cpu;

/// Bytes in a cycle, from L2 and from beyond it.
static constexpr double kNearBandwidth = 32, kFarBandwidth = 12;
/// The share of a read's time that arithmetic fails to hide, and the same for
/// a stream that is prefetched.
static constexpr double kExposure = 0.5, kStreamExposure = 0.25;
/// Cycles: of one dependent step, of entering and leaving a tile, of starting
/// on a run of bytes that follows from no other, and of handing out a chunk.
static constexpr double kStepLatency = 4, kTileOverhead = 40,
                        kRunOverhead = 150, kChunkOverhead = 300;
/// The share of L2 that a block may count on. Its sets fill unevenly.
static constexpr double kUsableL2 = 0.65;
/// Lines a page apart share a set of L1, which holds about this many.
static constexpr int64_t kCacheWays = 8;
/// The most panels in a chunk of packing: each is a page for the TLB.
static constexpr int64_t kMaxPackedPanels = 64;

/// With more strips, few tiles are the first to read their rows.
static constexpr int64_t kMaxStreamedStrips = 8;

/// The most of an N or a K with a limit in one block, which is packed whole.
static constexpr int64_t kMaxLimitedBlock = 128;

/// Whether the next block of unpacked columns is made of runs of bytes, which
/// L2 can hold, and there is arithmetic to hide them behind. Runs that are a
/// power of two apart crowd into a few of its sets.
static bool canPrefetchBlock(const Tiling &t, Caches caches) {
  bool alongK = t.isContiguousInK(t.columns);
  if (t.tileCount == 1 || t.kLoops.size() != 1 ||
      (!alongK && t.n.strideIn(t.columns) != 1) ||
      t.columns.storedType.getIntOrFloatBitWidth() < 8)
    return false;
  int64_t apart = (alongK ? t.n : t.kLoops.front()).strideIn(t.columns) *
                  bytesOf(t.columns.storedType);
  int64_t runs = alongK ? t.blockStrips * t.strip : t.blockK;
  return runs * std::min(apart & -apart, caches.l2 / kCacheWays) <= caches.l2;
}

/// Of one vector of packed columns.
static double getWideningCycles(const Tiling &t) {
  if (t.dequantization)
    return double(t.dequantization->countSteps()) * t.multiplier.getCycles() /
           2;
  return t.multiplier.getWideningCycles(t.packsNibbles ? t.columns.storedType
                                                       : t.packedType);
}

namespace {
/// The cycles of a tiling, as it stands.
class CostModel {
public:
  CostModel(const Tiling &tiling, const Machine &machine)
      : t(tiling), caches(machine.caches), l1(double(machine.caches.l1)),
        l2(kUsableL2 * double(machine.caches.l2)),
        operandBytes(t.dot().operandBits / 8.0),
        storedRowBytes(double(bytesOf(t.rows.storedType))),
        packedBytes(double(t.stepSize() * bytesOf(t.packedType)) /
                    double(t.panel * t.stepDepth())),
        widening(getWideningCycles(t)), dotCycles(t.multiplier.getCycles()),
        m(double(t.m.extent)), n(double(t.stripCount() * t.strip)),
        k(double(t.k)), vector(double(t.lanes() * t.dot().group)),
        outer(double(countPoints(t.outer))),
        matrices(double(countPoints(t.getColumnLoops()))) {}

  double getCycles() const {
    double busy = sumTiles() + convertColumns(), waiting = awaitColumns();
    bool hides = t.packing != Packing::ByBlock || canPrefetchBlock(t, caches);
    double cycles = std::max(busy, waiting) +
                    std::min(busy, waiting) * (hides ? kStreamExposure : 1) +
                    moveRows() + moveSums();
    return outer * cycles * std::max(1.0, getWorkingSet() / l2);
  }
  double getPackingCycles() const {
    // Each line of the copy is fetched too, and later written back.
    return matrices * (pack() + fetchColumns(k, n) +
                       2 * columnBytes() * reread(columnBytes()));
  }

private:
  /// Cycles for each byte of something that is read again after `distance`.
  double reread(double distance) const {
    return distance <= l1 / 2 ? 0
           : distance <= l2   ? 1 / kNearBandwidth
                              : 1 / kFarBandwidth;
  }
  double depth() const { return double(std::min(t.blockK, t.k)); }
  double columnBytes() const { return n * k * packedBytes; }

  double sumTiles() const {
    double rows = m / double(t.tileCount);
    double vectors = double(t.strip) / double(t.lanes());
    double step = std::max(
        {rows * vectors * dotCycles + (t.widensStrips ? 0 : vectors * widening),
         (rows + vectors) / 2, kStepLatency});
    // Each matrix of sums takes one product at a time.
    if (t.usesOuterProducts)
      step = kStepLatency;
    auto visits = double(t.tileCount * t.stripCount());
    return visits * (step * k / double(t.dot().group) +
                     double(t.kBlocks()) * (kTileOverhead + rows * vectors));
  }

  double moveRows() const {
    double bytes = m * k * storedRowBytes;
    double pass =
        bytes * reread(bytes + getWorkingSet() / 2) +
        (t.splitsK() ? m * double(t.kBlocks()) * kTileOverhead / 4 : 0);
    return double(t.columnBlocks()) *
           (t.readsRowsInPlace ? kExposure * pass : pass + m * k / vector);
  }

  bool transposes() const { return t.n.strideIn(t.columns) != 1; }
  double pack() const { return n * k / vector * (transposes() ? 3 : 1); }

  /// Reads all the columns, as the program has them, in pieces of this size.
  double fetchColumns(double height, double width) const {
    double runs = n * k / (transposes() ? height : width);
    return runs * (columnBytes() > l2 ? kRunOverhead : kTileOverhead) +
           columnBytes() * reread(columnBytes());
  }

  double convertColumns() const {
    double pass = t.packing == Packing::ByBlock ? pack()
                  : t.widensStrips ? n * k / vector * (widening + 2)
                                   : 0;
    return double(t.rowBlocks()) * pass;
  }

  double awaitColumns() const {
    if (t.packing != Packing::Whole)
      return double(t.rowBlocks()) *
             fetchColumns(depth(), double(t.blockStrips * t.strip));
    double runs = t.splitsK() ? n / double(t.panel) * double(t.kBlocks()) : 0;
    return double(t.rowBlocks()) *
           (columnBytes() * reread(columnBytes()) + runs * kRunOverhead);
  }

  double moveSums() const {
    if (!t.splitsK())
      return 0;
    double bytes = m * n * 4;
    return kExposure * double(t.kBlocks() - 1) * bytes *
           reread(double(t.partialsSize()) * 4);
  }

  /// What must stay in L2 from one strip to the next.
  double getWorkingSet() const {
    double rows = double(t.blockRows()) * depth() * operandBytes;
    double strip = double(t.strip) * depth();
    // A lone tile reads each strip once. Otherwise the next one is on its way.
    double strips = t.blockTiles == 1 ? 0 : 2 * strip * packedBytes;
    double copy = t.widensStrips ? strip * operandBytes : 0;
    if (t.packing == Packing::ByBlock)
      strips = 2 * double(t.blockStrips) * strip * packedBytes;
    return rows + strips + copy + double(t.partialsSize()) * 4;
  }

  const Tiling &t;
  Caches caches;
  double l1, l2, operandBytes, storedRowBytes, packedBytes, widening, dotCycles;
  double m, n, k, vector, outer, matrices;
};
} // namespace

/// The sizes of ever more equal parts of `total`, as multiples of `granule`.
static SmallVector<int64_t> listParts(int64_t total, int64_t granule = 1) {
  SmallVector<int64_t> parts;
  for (int64_t count = 1; parts.empty() || parts.back() > granule;
       count += std::max<int64_t>(1, count / 3))
    if (int64_t part = roundUp(divideUp(total, count), granule);
        parts.empty() || part != parts.back())
      parts.push_back(part);
  return parts;
}

/// Each way to read the columns, with each depth of block that suits it.
static SmallVector<Blocking> listDepths(const Tiling &t, Caches caches) {
  SmallVector<Blocking> choices;
  int64_t granule = t.lanes() * t.dot().group;
  int64_t line = kCacheLine * 8 / t.dot().operandBits;
  bool mustWiden = !t.fits(t.tileRows, t.strip, /*widens=*/true);
  bool mayWiden = t.tileCount > 1 &&
                  (t.packsNibbles ||
                   t.packedType.getIntOrFloatBitWidth() < t.dot().operandBits);
  int64_t least = std::lcm(std::max(granule, 2 * line), t.stepDepth());
  SmallVector<int64_t> depths;
  if (t.isDepthwise)
    depths = {roundUp(t.k, least)};
  else if (!t.addsSpans())
    depths = listParts(t.k, least);
  else
    for (int64_t depth = kContractionSpan; depth >= least; depth /= 2)
      depths.push_back(depth);
  for (int64_t depth : depths) {
    if (mustWiden || mayWiden)
      choices.push_back({Packing::Whole, true, 1, 1, depth});
    if (!mustWiden)
      choices.push_back({Packing::Whole, false, 1, 1, depth});
    if (!mustWiden && !t.columnsAreFixed && !t.dequantization && !t.scaled)
      choices.push_back({Packing::ByBlock, false, 1, 1, depth});
  }

  if (!mustWiden && t.canReadColumnsInPlace()) {
    // A copy that one tile reads once cannot pay.
    if (t.tileCount == 1)
      choices.clear();
    // Unless it all fits in L1, no more rows than can share a set.
    int64_t apart =
        t.kLoops.front().strideIn(t.columns) * bytesOf(t.packedType);
    int64_t depth =
        t.k * apart <= caches.l1 && !t.addsSpans() ? t.k : kCacheWays;
    int64_t multiple =
        std::max(t.dot().unroll, t.readsRowsInPlace ? 1 : granule);
    depth = roundUp(depth, multiple);
    choices.push_back(
        {Packing::None, false, 1, 1,
         t.addsSpans() ? int64_t(llvm::bit_ceil(uint64_t(depth))) : depth});
  }

  // Work on the columns past their limits is wasted.
  auto wastes = [&](const Blocking &choice) {
    return (choice.packing == Packing::Whole && !t.columnsAreFixed &&
            t.hasLimitedColumns()) ||
           (t.hasLimitedK() && choice.blockK > kMaxLimitedBlock);
  };
  if (!llvm::all_of(choices, wastes))
    llvm::erase_if(choices, wastes);
  return choices;
}

/// The time of `cycles` in equal chunks. A thread that is held up keeps the
/// others waiting for some of a chunk.
static double getSpan(double cycles, Work work) {
  if (work.threads == 1)
    return cycles;
  double chunk = cycles / double(work.chunks) + kChunkOverhead;
  return chunk * (double(divideUp(work.chunks, work.threads)) + 0.25);
}

/// Whether there are so few columns that the rows are the stream from memory.
static bool streamsRows(const Tiling &t, Caches caches) {
  return t.stripCount() <= (t.m.limit ? 1 : kMaxStreamedStrips) && !t.scaled &&
         !t.dequantization && !t.listsRowStarts &&
         (t.readsRowsInPlace || t.rowLoops.size() == 1) &&
         t.isContiguousInK(t.rows) && t.m.strideIn(t.rows) == t.k &&
         t.rows.storedType.getIntOrFloatBitWidth() >= 8 &&
         t.m.extent * t.k * bytesOf(t.rows.storedType) > caches.l2 / 2 &&
         t.matrixSize() * countPoints(t.getColumnLoops()) *
                 bytesOf(t.packedType) <=
             caches.l2 / 2;
}

static void choosePrefetches(Tiling &t, Caches caches) {
  if (t.usesOuterProducts)
    return;
  auto overflowsL2 = [&](int64_t bytes) { return bytes > caches.l2 / 2; };
  t.prefetchesResult =
      t.tileCount > 1 &&
      overflowsL2(countPoints(t.outer) * t.m.extent * t.n.extent * 4);
  if (!overflowsL2(t.matrixSize() * countPoints(t.getColumnLoops()) *
                   bytesOf(t.packedType))) {
    t.prefetchesRows =
        streamsRows(t, caches) && !t.splitsK() && t.columnBlocks() == 1;
    return;
  }
  // Several panels at once are faster left to the hardware's prefetchers.
  if (t.packing == Packing::Whole)
    t.prefetchesColumns = t.strip == t.panel && !t.dequantization && !t.scaled;
  if (t.packing == Packing::ByBlock)
    t.prefetchesColumns = canPrefetchBlock(t, caches);
}

void cpu::chooseBlocking(Tiling &t, const Machine &machine) {
  CostModel model(t, machine);
  SmallVector<int64_t> heights = listParts(t.tileCount);
  SmallVector<int64_t> widths = listParts(t.stripCount());
  // Rows that meet one strip are used once, and so are best copied just before.
  if (t.stripCount() == 1 && t.columnsAreFixed && !t.readsRowsInPlace &&
      !t.isCostlyToWiden() && !t.m.limit)
    heights = {1};
  // Two blocks are then in L2, beside the columns.
  else if (streamsRows(t, machine.caches) && t.stripCount() > 1)
    llvm::erase_if(heights, [&](int64_t tiles) {
      return tiles > 1 &&
             tiles * t.tileRows * t.k * bytesOf(t.rows.storedType) >
                 machine.caches.l2 / 8;
    });
  // A call of few rows must still have chunks for every thread.
  if (t.m.limit)
    heights.truncate(1);
  if (t.n.limit)
    llvm::erase_if(widths, [&](int64_t strips) {
      return strips > 1 && strips * t.strip > kMaxLimitedBlock;
    });
  int64_t outer = countPoints(t.outer);
  double packingCycles = model.getPackingCycles();
  int64_t packers = machine.getThreadsFor(packingCycles);

  Blocking best;
  double least = std::numeric_limits<double>::infinity();
  for (const Blocking &choice : listDepths(t, machine.caches)) {
    static_cast<Blocking &>(t) = choice;
    double ahead = t.packing == Packing::Whole && !t.columnsAreFixed
                       ? packingCycles / double(packers)
                       : 0;
    for (int64_t height : heights) {
      t.blockTiles = height;
      for (int64_t width : widths) {
        t.blockStrips = width;
        double cycles = model.getCycles();
        Work work{outer * t.rowBlocks() * t.columnBlocks()};
        work.threads = std::min(machine.getThreadsFor(cycles), work.chunks);
        if (double span = ahead + getSpan(cycles, work); span < least) {
          least = span;
          best = t;
          t.work = work;
        }
      }
    }
  }
  static_cast<Blocking &>(t) = best;

  choosePrefetches(t, machine.caches);

  int64_t panels = divideUp(t.n.extent, t.panel);
  int64_t matrices = countPoints(t.getColumnLoops());
  // A strip's width depends on M, and the packing kernel must not.
  Tiling narrow = t;
  narrow.strip = t.panel;
  Split split = machine.split(matrices * panels,
                              CostModel(narrow, machine).getPackingCycles());
  split.size = evenPart(panels, std::min(split.size, kMaxPackedPanels));
  split.chunks = matrices * divideUp(panels, split.size);
  t.packingSplit = split;
}
