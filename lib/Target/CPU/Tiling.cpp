//===- Tiling.cpp - Tiles and blocks for a contraction --------------------===//

#include "logos/Target/CPU/Tiling.h"

#include "mlir/IR/Builders.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Support/MathExtras.h"

#include <unistd.h>

using namespace mlir;
using namespace logos;
using namespace logos::cpu;

/// The most panels that a tile reads side by side.
static constexpr int64_t maxStreams = 4;

static int64_t divideUp(int64_t a, int64_t b) {
  return llvm::divideCeilSigned(a, b);
}
static int64_t roundUp(int64_t a, int64_t b) { return divideUp(a, b) * b; }
static int64_t bytesOf(Type type) { return type.getIntOrFloatBitWidth() / 8; }

/// The size of the fewest equal parts of `total` that are at most `limit`.
static int64_t evenPart(int64_t total, int64_t limit) {
  return divideUp(total, divideUp(total, std::max<int64_t>(limit, 1)));
}

const TierInfo *cpu::findTierFor(const Plan &plan, ModuleOp module) {
  if (plan.contraction && plan.contraction->knobs.tier)
    return requireTier(*plan.contraction->knobs.tier,
                       plan.contraction->op->getLoc());
  return requireTier(getModuleTier(module), module.getLoc());
}

/// Whether `value` is computed from stationary arguments and constants alone.
static bool changesRarely(Value value) {
  constexpr size_t maxValues = 64;
  SetVector<Value> sources;
  sources.insert(value);
  for (size_t i = 0; i < sources.size(); ++i) {
    if (Plan::Operand{.value = sources[i]}.isStationary())
      continue;
    if (!sources[i].getDefiningOp() || sources.size() > maxValues)
      return false;
    sources.insert_range(sources[i].getDefiningOp()->getOperands());
  }
  return true;
}

bool cpu::isTiled(const Plan &plan) {
  if (!plan.contraction)
    return false;
  Plan::Shape shape = plan.getShape();
  return (shape.m > 1 && shape.n > 1) || changesRarely(plan.input.value) ||
         changesRarely(plan.contraction->weights.value) ||
         plan.contraction->product != Product::Mul;
}

Caches Caches::ofHost() {
  Caches caches;
  if (int64_t size = sysconf(_SC_LEVEL1_DCACHE_SIZE); size > 0)
    caches.l1 = size;
  if (int64_t size = sysconf(_SC_LEVEL2_CACHE_SIZE); size > 0)
    caches.l2 = size;
  return caches;
}

//===----------------------------------------------------------------------===//
// Types
//===----------------------------------------------------------------------===//

static std::pair<int64_t, int64_t> rangeOf(Type type) {
  unsigned bits = type.getIntOrFloatBitWidth();
  if (isUnsigned(type))
    return {0, llvm::maxUIntN(bits)};
  return {llvm::minIntN(bits), llvm::maxIntN(bits)};
}

static bool hasZeroPoint(const Plan::Operand &operand) {
  return llvm::any_of(operand.widenings,
                      [](const Plan::Widening &w) { return w.zeroPoint != 0; });
}

static bool fitsInt16(const Plan::Operand &operand) {
  auto [low, high] = rangeOf(operand.storedType);
  for (auto [type, zeroPoint] : operand.widenings) {
    auto [min, max] = rangeOf(type);
    bool wraps = low - zeroPoint < min || high - zeroPoint > max;
    low = wraps ? min : low - zeroPoint;
    high = wraps ? max : high - zeroPoint;
  }
  return llvm::isInt<16>(low) && llvm::isInt<16>(high);
}

static Arithmetic chooseArithmetic(const Tiling &t, Product product) {
  if (product == Product::Xor)
    return Arithmetic::Hamming;
  if (isa<FloatType>(t.rows.getType()))
    return Arithmetic::Float;
  return fitsInt16(t.rows) && fitsInt16(t.columns) ? Arithmetic::Int16
                                                   : Arithmetic::Int32;
}

/// Weights stay narrow, and widen as they are loaded, where that is cheap.
static Type choosePackedType(const Plan::Operand &columns, Type operandType) {
  Builder builder(operandType.getContext());
  if (hasZeroPoint(columns))
    return operandType;
  unsigned bits = columns.storedType.getIntOrFloatBitWidth();
  if (isa<FloatType>(columns.storedType))
    return bits == 8 ? builder.getBF16Type() : columns.storedType;
  return bits < 8 ? builder.getI8Type() : columns.storedType;
}

/// A Hamming distance over whole bytes need not take them apart.
static void countBytesOfBits(Tiling &t) {
  if (t.kLoops.empty() || t.kLoops.back().extent % 8 != 0)
    return;
  Dimension &bits = t.kLoops.back();
  for (const Plan::Operand *operand : {&t.rows, &t.columns})
    if (!operand->packedBits || bits.strideIn(*operand) != 1 ||
        llvm::count_if(operand->strides,
                       [](int64_t stride) { return stride % 8 != 0; }) != 1)
      return;
  bits.extent /= 8;
  t.k /= 8;
  for (Plan::Operand *operand : {&t.rows, &t.columns}) {
    operand->packedBits = false;
    operand->storedType = IntegerType::get(operand->value.getContext(), 8);
    for (int64_t &stride : operand->strides)
      stride = divideUp(stride, 8);
  }
}

//===----------------------------------------------------------------------===//
// Loops, tiles and blocks
//===----------------------------------------------------------------------===//

/// M and N are the longest loops that only one side walks; the rest are outer.
static void assignLoops(Tiling &t, const Plan &plan) {
  for (auto [index, loop] : llvm::enumerate(plan.loops)) {
    Dimension dimension{index, loop.extent};
    if (loop.folded) {
      t.kLoops.push_back(dimension);
      t.k *= loop.extent;
      continue;
    }
    Dimension *side = dimension.strideIn(t.columns) == 0 ? &t.m
                      : dimension.strideIn(t.rows) == 0  ? &t.n
                                                         : nullptr;
    if (side && loop.extent >= side->extent)
      std::swap(*side, dimension);
    if (dimension.loop)
      t.outer.push_back(dimension);
  }
}

static void chooseTiles(Tiling &t) {
  int64_t sums = t.dot.rows * t.dot.vectors;
  int64_t vectors = std::min(t.dot.vectors, divideUp(t.n.extent, t.tier.lanes));
  t.panel = vectors * t.tier.lanes;

  // Equal heights: a short last tile would wait on its few accumulators.
  t.tileRows = evenPart(t.m.extent, sums / vectors);
  t.tileCount = divideUp(t.m.extent, t.tileRows);
  t.tallTiles = t.m.extent - t.tileCount * (t.tileRows - 1);

  // A tile needs registers for its sums and for the operands of its shorter
  // side.
  auto fits = [&](int64_t panels) {
    int64_t width = panels * vectors;
    return t.tileRows * width + std::min(t.tileRows, width) <=
           sums + t.dot.vectors;
  };
  int64_t panels = 1;
  while (panels < maxStreams && fits(panels + 1))
    ++panels;
  t.strip = panels * t.panel;
}

static void chooseBlocks(Tiling &t, Caches caches) {
  int64_t operandBytes = bytesOf(t.operandType);
  int64_t lineElements = cacheLine / operandBytes;

  // K blocks are long, so that loading and storing the sums hardly counts, yet
  // a tile's rows fit in L1. A lone tile shares L2 with nothing that is reused.
  int64_t rowBytes =
      t.tileCount == 1 ? caches.l2 / 4 / t.tileRows : caches.l1 / 8;
  t.blockK = roundUp(evenPart(t.k, rowBytes / operandBytes), lineElements);

  bool inPlace = t.rows.storedType == t.operandType && t.dot.group() == 1 &&
                 t.kLoops.size() == 1 && t.kLoops[0].strideIn(t.rows) == 1 &&
                 !hasZeroPoint(t.rows);
  // An odd number of lines apart, copied rows fall in different cache sets.
  t.rowPitch = inPlace ? 0 : (t.blockK / lineElements | 1) * lineElements;

  // Half of L2 keeps the block of rows while the strips stream through the
  // rest.
  int64_t budget = caches.l2 / 2;
  t.blockTiles =
      evenPart(t.tileCount, budget / (t.tileRows * t.blockK * operandBytes));
  int64_t strips = divideUp(t.n.extent, t.strip);
  int64_t stripSums = t.blockRows() * t.strip * bytesOf(t.sumType);
  t.blockStrips = t.splitsK() ? evenPart(strips, budget / stripSums) : strips;
  // Several streams at once are faster left to the hardware's prefetchers.
  t.prefetches =
      t.strip == t.panel && t.packedSize() * bytesOf(t.packedType) > budget;
}

Tiling::Tiling(const Plan &plan, const TierInfo &tier, Caches caches)
    : tier(tier), rows(*plan.getOperands()[0]),
      columns(*plan.getOperands()[1]) {
  if (rows.isStationary() && !columns.isStationary())
    std::swap(rows, columns);
  assignLoops(*this, plan);

  Arithmetic arithmetic = chooseArithmetic(
      *this, plan.contraction ? plan.contraction->product : Product::Mul);
  if (arithmetic == Arithmetic::Hamming)
    countBytesOfBits(*this);
  dot = tier.getDot(arithmetic);
  sumType = getAccumulatorType(rows.getType());
  operandType = dot.operandBits == 32
                    ? sumType
                    : IntegerType::get(sumType.getContext(), dot.operandBits);
  packedType = choosePackedType(columns, operandType);

  chooseTiles(*this);
  chooseBlocks(*this, caches);
  storesDirectly =
      !splitsK() && plan.stages.empty() && n.strideIn(plan.result) <= 1;
}

int64_t Tiling::panelSize() const { return roundUp(k, dot.group()) * panel; }

int64_t Tiling::matrixSize() const {
  return divideUp(n.extent, panel) * panelSize();
}

int64_t Tiling::packedSize() const {
  int64_t size = matrixSize();
  for (const Dimension &dimension : outer)
    if (dimension.strideIn(columns) != 0)
      size *= dimension.extent;
  return size;
}

int64_t Tiling::partialsSize() const {
  if (storesDirectly)
    return 0;
  return blockRows() * strip * (splitsK() ? blockStrips : 1);
}

void Tiling::print(raw_ostream &os) const {
  os << "  tile     " << tileRows << "x" << strip << " sums of " << operandType
     << ", K in groups of " << dot.group() << "\n"
     << "  block    " << std::min(blockRows(), m.extent) << "x"
     << std::min(blockStrips * strip, n.extent) << "x" << std::min(blockK, k)
     << ", rows " << (rowPitch == 0 ? "read in place" : "copied") << "\n"
     << "  memory   " << packedSize() * bytesOf(packedType)
     << " bytes packed as " << packedType
     << (columns.isStationary() ? " once, " : " on every call, ")
     << rowCopySize() * bytesOf(operandType) + partialsSize() * bytesOf(sumType)
     << " bytes of scratch\n";
}
