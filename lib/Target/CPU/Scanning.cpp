//===- Scanning.cpp - A few queries against rows that lie in place --------===//

#include "logos/Target/CPU/Scanning.h"

using namespace mlir;
using namespace logos;
using namespace logos::cpu;

/// With more queries, transposing the rows for a tile pays.
static constexpr int64_t kMaxQueries = 8;
/// Longer queries would leave the cache between passes. This is no machine's
/// size, since the choice of a scan changes the order of a sum.
static constexpr int64_t kMaxQueryElements = 1 << 17;
static constexpr int64_t kMaxPassRows = 8;
/// Bytes in a cycle, for rows that come from beyond L2.
static constexpr double kScanBandwidth = 8;

/// A matrix instruction needs two rows side by side in a register.
static Tier getScanningTier(const TierInfo &tier) {
  return tier.int8.height() == 1 ? tier.tier : Tier::NeonDotprod;
}

bool Scanning::suits(const Factors &f, const TierInfo &tier) {
  if (f.m.extent > std::min(kMaxQueries, f.n.extent) ||
      f.m.extent * f.k > kMaxQueryElements || !f.isContiguousInK(f.columns))
    return false;
  // Copying a query of floats is a waste if it meets only one row, and summing
  // the lanes takes too long where there is hardly more to sum.
  if (f.n.extent == 1 && isa<FloatType>(f.rows.getType()))
    return false;
  return f.m.extent == 1 || f.k >= 4 * tier.lanes;
}

Scanning::Scanning(const Factors &factors, const Machine &machine)
    : Factors(factors), multiplier(getTierInfo(getScanningTier(machine.tier)),
                                   product, rows, columns) {
  const TierInfo &tier = multiplier.tier;
  int64_t sums = tier.floats.rows * tier.floats.vectors;
  // A long sequence of instructions needs registers of its own.
  if (multiplier.getCycles() +
          multiplier.getWideningCycles(columns.storedType) >
      2)
    sums /= 2;
  passRows = int64_t(llvm::bit_floor(
      uint64_t(std::clamp<int64_t>(std::min(sums / m.extent, n.extent), 1,
                                   std::min(kMaxPassRows, tier.lanes)))));

  int64_t rowBytes = k * columns.storedType.getIntOrFloatBitWidth() / 8;
  double bytes =
      double(countPoints(outer)) * double(n.extent) * double(rowBytes);
  // Streams a multiple of a page apart all fall in one cache set.
  int64_t distance = n.extent / passRows * rowBytes;
  if (passRows == kMaxPassRows && distance % 4096 == 0 && distance > (1 << 16))
    passRows /= 2;
  streams = n.extent * rowBytes > machine.caches.l2;
  if (streams && n.strideIn(columns) == k)
    prefetchDistance = 4096 / passRows;

  int64_t passes = n.extent / passRows;
  double dots = double(countPoints(outer)) * double(m.extent * n.extent) *
                double(divideUp(k, multiplier.getWidth()));
  split = machine.split(
      countPoints(outer) * passes,
      std::max(dots * multiplier.getCycles(), bytes / kScanBandwidth));
  split.size = evenPart(passes, split.size);
  split.chunks = countPoints(outer) * divideUp(passes, split.size);
}

void Scanning::print(raw_ostream &os) const {
  os << "  scan     " << m.extent << "x" << passRows << " sums of "
     << multiplier.operandType << ", " << multiplier.getWidth()
     << " elements of K at a time\n"
     << "  memory   weights read in place, "
     << queriesSize() * bytesOf(multiplier.operandType) * split.threads
     << " bytes of scratch\n";
}
