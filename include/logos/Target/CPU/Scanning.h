//===- Scanning.h - A few queries against rows that lie in place ----------===//
//
// The queries are the `rows` of the product, and are copied. The stored rows
// are its `columns`, and are read once, as they lie, several at a time. The
// lanes of a register run along K, and are summed at the end in an order that
// depends on the tier and the shape alone.
//
//===----------------------------------------------------------------------===//

#ifndef LOGOS_TARGET_CPU_SCANNING_H
#define LOGOS_TARGET_CPU_SCANNING_H

#include "logos/Target/CPU/Factors.h"
#include "logos/Target/CPU/Machine.h"
#include "logos/Target/CPU/Multiplier.h"

namespace logos::cpu {

struct Scanning : Factors {
  /// Whether `factors` has few enough rows, and contiguous columns.
  static bool suits(const Factors &factors, const TierInfo &tier);
  Scanning(const Factors &factors, const Machine &machine);

  /// It keeps the queries, and shifts the stored rows.
  Multiplier multiplier;
  /// Stored rows in one pass: a power of two, and at most a vector's lanes.
  int64_t passRows = 1;
  /// Whether a pass takes a row from each of so many equal parts of the matrix,
  /// and not neighbours. From memory, a few long streams are the fastest.
  bool streams = false;
  /// How many bytes ahead to ask for the stored rows, or 0.
  int64_t prefetchDistance = 0;
  /// The chunks, and the whole passes of one outer index in each.
  Split split;

  /// Elements between copied queries, which are padded with zeros.
  int64_t queryPitch() const { return roundUp(k, 2 * multiplier.getWidth()); }
  int64_t queriesSize() const { return m.extent * queryPitch(); }

  void print(llvm::raw_ostream &os) const;
};

} // namespace logos::cpu

#endif // LOGOS_TARGET_CPU_SCANNING_H
