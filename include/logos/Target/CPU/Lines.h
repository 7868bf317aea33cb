//===- Lines.h - How sorts and updates run --------------------------------===//

#ifndef LOGOS_TARGET_CPU_LINES_H
#define LOGOS_TARGET_CPU_LINES_H

#include "logos/Analysis/Lines.h"
#include "logos/Target/CPU/Scanning.h"

namespace logos::cpu {

/// An element and its position are sorted as one unsigned integer, an *entry*.
/// No two of a line are equal, so every method gives the same order.
struct Sorting : Lines {
  Sorting(plan::SortOp op, const Machine &machine);

  /// From this many entries on, sorting by their digits beats merging.
  static constexpr int64_t kLeastForDigits = 256;

  plan::SortOp op;
  mlir::IntegerType entryType;
  /// The elements of each line of the results.
  int64_t kept = 0;
  /// Whether those few are picked with a heap, and only they are sorted.
  bool selects = false;
  /// Where there are too few lines, threads share this many parts of each.
  int64_t parts = 1;
  /// The units are the parts of all lines.
  Split split;

  /// A scan whose scores only this reads. Its chunks are then the parts.
  struct Source {
    Plan plan;
    Scanning scanning;
  };
  std::optional<Source> source;

  void print(llvm::raw_ostream &os) const;

private:
  void findSource();
};

struct Updating : Lines {
  Updating(plan::UpdateOp op, const Machine &machine);

  plan::UpdateOp op;
  /// The lines that run side by side are along `columns`, which is not among
  /// `others`. A unit of work takes `block` of them, `width` to a vector.
  Dimension columns;
  int64_t block = 1, width = 1;
  /// Threads share a scatter of whole rows by this many ranges of positions.
  int64_t ranges = 1;
  Split split;

  void print(llvm::raw_ostream &os) const;
};

} // namespace logos::cpu

#endif // LOGOS_TARGET_CPU_LINES_H
