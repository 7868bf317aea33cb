//===- DigitSet.h - Digits without order or padding -----------------------===//
//
// Many rules ask only which indices a value covers, not where they lie. A digit
// set answers that: `B % 4, A # 16, B / 4` and `A, B` have the same one.
//
//===----------------------------------------------------------------------===//

#ifndef LOGOS_MAPPING_DIGITSET_H
#define LOGOS_MAPPING_DIGITSET_H

#include "logos/Mapping/Mapping.h"

namespace logos {

/// Runs that are as long as they can be, by axis name and then slowest first.
class DigitSet {
public:
  DigitSet() = default;
  explicit DigitSet(llvm::ArrayRef<Run> runs);
  /// The live digits of `mappings` together. A group whose parts are all there
  /// counts as its own digits.
  static DigitSet of(llvm::ArrayRef<Mapping> mappings);

  llvm::ArrayRef<Run> runs() const { return merged; }
  bool empty() const { return merged.empty(); }

  /// Whether `run` is made of digits of this set.
  bool contains(const Run &run) const;
  bool contains(const DigitSet &other) const { return !firstMissing(other); }
  /// A part of `other` that this set lacks.
  std::optional<Run> firstMissing(const DigitSet &other) const;

  DigitSet unite(const DigitSet &other) const;
  /// The coordinates that both have: a trimmed run keeps its prefix.
  DigitSet intersect(const DigitSet &other) const;
  /// What lies outside the ranges of `other`'s runs.
  DigitSet subtract(const DigitSet &other) const;

  /// The runs in mapping syntax.
  std::string str() const;

  bool operator==(const DigitSet &) const = default;

private:
  llvm::SmallVector<Run, 0> merged;
};

/// A digit that occurs twice in `mappings`, so that two positions have one
/// index.
std::optional<Run> findRepeatedDigit(llvm::ArrayRef<Mapping> mappings);

/// A range that two of `runs` share.
std::optional<Run> findOverlap(llvm::ArrayRef<Run> runs);

/// The part of `a` that lies within the range of `b`.
std::optional<Run> overlap(const Run &a, const Run &b);

/// Cuts `runs` into the fewest disjoint pieces of which each run is a
/// concatenation, ordered as a DigitSet is. Fails if the cuts of an axis do not
/// divide one another, as with `A % 3` and `A % 5`.
std::optional<llvm::SmallVector<Run>> refine(llvm::ArrayRef<Run> runs);

/// Whether counting through all of the disjoint `runs` passes the end of
/// `axis`, as `A # 8 / 4` with `A # 8 % 4` does for A = 6.
bool isRagged(llvm::ArrayRef<Run> runs, const Axis &axis);

} // namespace logos

#endif // LOGOS_MAPPING_DIGITSET_H
