//===- Check.h - Compares results with the reference ----------------------===//
//
// docs/numerics.md derives the bounds.
//
//===----------------------------------------------------------------------===//

#ifndef LOGOS_DRIVER_CHECK_H
#define LOGOS_DRIVER_CHECK_H

#include "logos/Driver/Program.h"
#include "logos/Transforms/Tolerance.h"

namespace logos {

struct Verdict {
  /// Describes the first element out of bounds. Empty if the check passed.
  std::string mismatch;
  /// The largest, over the results, of |actual - reference| / |reference| in
  /// the Euclidean norm. Elements whose reference is not finite are left out.
  double relativeError = 0;
  /// Whether the program had no per-element bounds, so a norm-wise one applied.
  bool normwise = false;
  /// The time of one run of the reference.
  double referenceSeconds = 0;

  bool passed() const { return mismatch.empty(); }
};

/// Judges whether `actual` is what `program` may compute from `arguments`.
/// `actual` holds the results, then what became of each writable argument.
/// The reference overwrites the writable ones among `arguments`.
llvm::Expected<Verdict> check(const Program &program,
                              llvm::ArrayRef<Array> arguments,
                              llvm::ArrayRef<Array> actual,
                              const Tolerance &tolerance = {});

} // namespace logos

#endif // LOGOS_DRIVER_CHECK_H
