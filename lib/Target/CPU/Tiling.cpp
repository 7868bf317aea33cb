//===- Tiling.cpp - Tiles and blocks for a contraction --------------------===//

#include "logos/Target/CPU/Tiling.h"

using namespace mlir;
using namespace logos;
using namespace logos::cpu;

/// The most panels that a tile reads side by side, and the most rows: each is a
/// stream for the hardware's prefetchers to follow.
static constexpr int64_t kMaxPanels = 4, kMaxTileRows = 14;

/// Where each row has one vector of sums, this many hide the latency. More can
/// outnumber the ways of L1.
static constexpr int64_t kMaxThinRows = 8;

/// In bytes.
static constexpr int64_t kLongPanel = int64_t(64) * 1024;

/// Rows that are not evenly apart each take a register for their address.
static constexpr int64_t kMaxScatteredRows = 8;

/// Tiles that are cut from no more rows than these waste much of their height.
static constexpr int64_t kFewRows = 64;

/// With less of K between jumps, a copy of the rows is faster.
static constexpr int64_t kShortestSegment = 4;

/// An epilogue of no more ops, constants included, runs on the registers of a
/// tile. Beyond this K that would save too little to be worth the code.
static constexpr size_t kMostShortOps = 10;
static constexpr int64_t kShallowK = 256;

/// Enough that a pass over the weights is hidden behind arithmetic.
static constexpr int64_t kUsualRows = 132;

/// With fewer rows, most of an outer product would be wasted.
static constexpr int64_t kLeastOuterRows = 8;

/// Weights stay narrow, and widen as they are loaded.
static Type choosePackedType(const Plan::Operand &columns, Type operandType) {
  if (hasZeroPoint(columns) || columns.storedType.getIntOrFloatBitWidth() >=
                                   operandType.getIntOrFloatBitWidth())
    return operandType;
  return columns.storedType.getIntOrFloatBitWidth() < 8
             ? IntegerType::get(operandType.getContext(), 8)
             : columns.storedType;
}

/// The registers of a tile: its sums, and the operands of the side that stays.
static int64_t countRegisters(const Dot &dot, int64_t rows, int64_t vectors) {
  int64_t held =
      dot.byLane ? rows : std::min(rows / dot.height(), vectors * dot.height());
  return rows * vectors + held;
}

bool Tiling::canReadColumnsInPlace() const {
  return !columnsAreFixed && !dequantization && !scaled && !isDepthwise &&
         !usesOuterProducts && dot().group == 1 && kLoops.size() == 1 &&
         n.strideIn(columns) == 1 && !hasZeroPoint(columns) &&
         columns.storedType == packedType;
}

bool Tiling::isCostlyToWiden() const {
  return packsNibbles || dequantization || packedType.isFloat(8);
}

bool Tiling::fits(int64_t height, int64_t width, bool widens) const {
  constexpr int64_t kWideningRegisters = 4;
  if (usesOuterProducts)
    return height / kOuterRows * (width / panel) <= kOuterProducts &&
           (!widens || (packedType == multiplier.operandType && !packsNibbles));
  // Its sums wait in memory while it goes from one panel to the next.
  if (scaled)
    return height <= scaled->getTileRows(dot()) &&
           (!widens || !packsNibbles || height < dot().rows || height == 1);
  return countRegisters(dot(), height, width / lanes()) +
             (widens && isCostlyToWiden() ? kWideningRegisters : 0) <=
         countRegisters(dot(), dot().rows, dot().vectors);
}

static void chooseTiles(Tiling &t, Caches caches) {
  const Dot &dot = t.dot();
  // Rows that are read in place stream best in turns of two lines.
  int64_t turn = 2 * kCacheLine / (t.lanes() * bytesOf(t.packedType));
  bool streams = t.canReadColumnsInPlace() && t.m.extent <= dot.rows &&
                 t.n.extent * t.k * bytesOf(t.packedType) > caches.l2;
  int64_t vectors =
      evenPart(divideUp(t.n.extent, t.lanes()),
               streams ? std::min<int64_t>(turn, dot.vectors) : dot.vectors);
  t.panel = vectors * t.lanes();

  // Equal heights: a short last tile would wait on its few accumulators.
  int64_t height = t.bundle(), most = t.scaled ? 1 : dot.rows;
  if (t.usesOuterProducts)
    most = height * (t.n.extent > t.panel ? 2 : Tiling::kOuterProducts);
  int64_t tallest =
      vectors == 1 && !dot.byLane && height == 1 ? kMaxThinRows : kMaxTileRows;
  if (t.rowLoops.size() > 1 &&
      (!t.m.limit || t.kLoops.size() > 1 || t.isDepthwise))
    tallest = std::min(tallest, kMaxScatteredRows);
  while (most + height <= tallest &&
         t.fits(most + height, t.panel, /*widens=*/false))
    most += height;
  int64_t bundles = divideUp(t.m.extent, height);
  int64_t tileBundles = evenPart(bundles, most / height);
  t.tileRows = tileBundles * height;
  t.tileCount = divideUp(bundles, tileBundles);
  t.tallTiles = bundles - t.tileCount * (tileBundles - 1);

  int64_t count = divideUp(t.n.extent, t.panel);
  // A long panel is a stream by itself. Padding must cost next to nothing.
  if (t.columnsAreFixed &&
      t.panelSize(t.k) * bytesOf(t.packedType) < kLongPanel &&
      (count % kMaxPanels == 0 || count >= kMaxPanels * 32))
    t.streams = kMaxPanels;
  if (t.isDepthwise) {
    t.strip = t.panel;
    return;
  }
  if (t.scaled) {
    t.strip = std::min(kMaxPanels, count) * t.panel;
    return;
  }

  // Where widening is the work, more sums than hide the latency only spill.
  int64_t enoughSums = t.dequantization ? 4 : 8;
  int64_t panels = 1, limit = kMaxPanels;
  if (t.isCostlyToWiden() && !t.usesOuterProducts)
    limit = std::min(limit, enoughSums / (t.tileRows * vectors));
  if (t.canReadColumnsInPlace())
    limit = std::min(limit, turn / vectors);
  while (panels < limit && panels * t.panel < t.n.extent &&
         t.fits(t.tileRows, (panels + 1) * t.panel,
                /*widens=*/!t.usesOuterProducts))
    ++panels;
  while (t.streams != 1 && t.streams % panels != 0)
    --panels;
  t.strip = panels * t.panel;
}

static void gatherRowLoops(Tiling &t) {
  auto countsRows = [&](const Dimension &loop) {
    return loop.strideIn(t.columns) == 0;
  };
  t.rowLoops = llvm::filter_to_vector<1>(t.outer, countsRows);
  t.rowLoops.push_back(t.m);
  const auto *limited = llvm::find_if(
      t.rowLoops, [](const Dimension &loop) { return bool(loop.limit); });
  Value limit = limited == t.rowLoops.end() ? nullptr : limited->limit;
  if (!limit && t.m.extent >= kFewRows && t.kLoops.size() == 1 &&
      !t.isDepthwise) {
    t.rowLoops = {t.m};
    return;
  }
  llvm::erase_if(t.outer, countsRows);
  std::ranges::sort(t.rowLoops, {}, &Dimension::loop);
  int64_t count = countPoints(t.rowLoops);
  t.m = {t.rowLoops.back().loop, limit ? std::min(count, kUsualRows) : count,
         limit};
}

static bool areRowsEvenlyApart(const Tiling &t) {
  for (auto [slow, fast] : llvm::zip(t.rowLoops, llvm::drop_begin(t.rowLoops)))
    if (fast.limit ||
        slow.strideIn(t.rows) != fast.strideIn(t.rows) * fast.extent)
      return false;
  return true;
}

/// Decides whether tiles read the rows where they lie, and in what segments.
static void placeRows(Tiling &t) {
  const Dot &dot = t.dot();
  int64_t segment = t.measureSegment(t.rows);
  bool areEven = areRowsEvenlyApart(t);
  t.readsRowsInPlace =
      t.scaled || t.isDepthwise ||
      ((areEven || t.tileRows <= kMaxScatteredRows) && !t.kLoops.empty() &&
       (segment == t.k ? t.k > 1 : segment >= kShortestSegment) &&
       !hasZeroPoint(t.rows) &&
       t.rows.storedType.getIntOrFloatBitWidth() == dot.operandBits &&
       t.multiplier.shift == 0 && segment % t.stepDepth() == 0 &&
       t.bundle() == 1);
  t.listsRowStarts = t.readsRowsInPlace && !areEven;
  t.segment = t.readsRowsInPlace && !t.isDepthwise ? segment : t.k;
  t.segmentLoops.assign(t.kLoops.begin(), t.kLoops.end());
  for (int64_t count = 1; count < t.segment;)
    count *= t.segmentLoops.pop_back_val().extent;
}

Tiling::Tiling(const Plan &plan, const Factors &factors, const Machine &machine,
               bool columnsAreFixed, std::optional<Dequantization> codes,
               std::optional<ScaledProduct> integers)
    : Factors(factors),
      multiplier(integers ? Multiplier(machine.tier, plan.anchor->getContext())
                          : Multiplier(machine.tier, product, columns, rows,
                                       widensBfloats)),
      columnsAreFixed(columnsAreFixed), dequantization(std::move(codes)),
      scaled(std::move(integers)),
      packedType(dequantization || scaled
                     ? IntegerType::get(plan.anchor->getContext(), 8)
                     : choosePackedType(columns, multiplier.operandType)) {
  packsNibbles = (columnsAreFixed || scaled) && product == Product::Mul &&
                 dot().operandBits == 8 && fitsSigned(columns, 4);
  gatherRowLoops(*this);
  usesOuterProducts = !dot().outer.empty() && !scaled && !isDepthwise &&
                      m.extent >= kLeastOuterRows;
  chooseTiles(*this, machine.caches);
  placeRows(*this);
  if (scaled) {
    records = RecordFormat(*scaled, multiplier);
    rows.storedType = packedType;
    for (int64_t &stride : rows.strides)
      stride = rowLength(stride);
  }
  resultIsPlain = !scaled && !usesOuterProducts && rowLoops.size() == 1 &&
                  plan.stages.empty() && n.strideIn(plan.result) <= 1 &&
                  (m.limit ? 1 : m.extent) % dot().height() == 0 && !n.limit;
  hasShortEpilogue =
      !scaled && !plan.isLimited() && bundle() == 1 &&
      plan.getMapOps().size() <= kMostShortOps && k <= kShallowK &&
      n.strideIn(plan.result) == 1 &&
      llvm::all_of(llvm::drop_begin(plan.getOperands(), 2),
                   [&](const Plan::Operand *operand) {
                     return !operand->isTable && n.strideIn(*operand) <= 1;
                   });
  chooseBlocking(*this, machine);
}

std::optional<Tiling> Tiling::forOneRow(const Plan &plan,
                                        const Machine &machine) const {
  if (!m.limit || !columnsAreFixed || kLoops.size() > 1 || isDepthwise)
    return std::nullopt;
  Factors one = *this;
  one.m = {m.loop, 1};
  if (scaled)
    one.rows = scaled->plan.input;
  return Tiling(plan, one, machine, columnsAreFixed, dequantization, scaled);
}

int64_t Tiling::headerSize() const {
  return multiplier.shift == 0 ? 0 : panel * bytesOf(multiplier.sumType);
}

int64_t Tiling::stepSize() const {
  if (dequantization)
    return panel * dequantization->getRunBytes();
  if (scaled)
    return panel *
           (scaled->getSideBytes() + stepDepth() / (packsNibbles ? 2 : 1));
  return panel * dot().group / (packsNibbles ? 2 : 1);
}

int64_t Tiling::panelSize(int64_t depth) const {
  return headerSize() + divideUp(depth, stepDepth()) * stepSize();
}

int64_t Tiling::matrixSize() const {
  return roundUp(divideUp(n.extent, panel), streams) * panelSize(k);
}

int64_t Tiling::rowPitch() const {
  // An odd number of lines apart, copied rows fall in different cache sets.
  int64_t line = kCacheLine * 8 / dot().operandBits;
  return (divideUp(blockK, line) | 1) * line;
}

int64_t Tiling::packedSize() const {
  return packing == Packing::Whole
             ? matrixSize() * countPoints(getColumnLoops())
             : 0;
}

int64_t Tiling::rowCopySize() const {
  return readsRowsInPlace ? 0 : blockRows() * rowPitch();
}

int64_t Tiling::columnCopySize() const {
  if (packing == Packing::ByBlock)
    return blockStrips * (strip / panel) * panelSize(blockK);
  int64_t sides =
      scaled ? divideUp(blockK, stepDepth()) * scaled->getSideBytes() : 0;
  return widensStrips ? strip * (blockK + sides) : 0;
}

int64_t Tiling::partialsSize() const {
  if (resultIsPlain && !splitsK())
    return 0;
  if (!splitsK())
    return (finishesTiles() ? tileRows : blockRows()) * strip;
  return blockRows() * strip * blockStrips * (addsSpans() ? 2 : 1);
}

int64_t Tiling::getScratchBytes() const {
  return rowCopySize() * dot().operandBits / 8 +
         columnCopySize() * bytesOf(getColumnCopyType()) +
         partialsSize() * bytesOf(multiplier.sumType);
}

void Tiling::print(raw_ostream &os) const {
  os << "  tile     " << tileRows << "x" << strip << " sums of "
     << multiplier.operandType << ", K in groups of " << dot().group
     << (usesOuterProducts ? ", by outer products\n" : "\n") << "  block    "
     << std::min(blockRows(), m.extent) << "x"
     << std::min(blockStrips * strip, n.extent) << "x" << std::min(blockK, k)
     << ", rows "
     << (scaled             ? "rounded to i8"
         : isDepthwise      ? "read in place, a channel to a lane"
         : readsRowsInPlace ? "read in place"
                            : "copied")
     << (widensStrips ? ", strips widened" : "") << "\n"
     << "  memory   ";
  if (packing == Packing::Whole) {
    os << packedSize() * bytesOf(packedType) << " bytes packed as ";
    if (scaled)
      os << columns.storedType << " in groups of " << scaled->group;
    else if (dequantization)
      os << dequantization->getCodes().storedType << " in runs of "
         << stepDepth();
    else
      packsNibbles ? os << "i4" : os << packedType;
    os << (columnsAreFixed ? " once, " : " on every call, ");
  } else {
    os << (packing == Packing::None ? "weights read in place, "
                                    : "weights packed block by block, ");
  }
  os << getScratchBytes() * work.threads << " bytes of scratch\n";
}
