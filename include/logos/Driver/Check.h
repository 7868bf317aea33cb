//===- Check.h - Judges a program's results -------------------------------===//
//
// docs/checking.md describes the method.
//
//===----------------------------------------------------------------------===//

#ifndef LOGOS_DRIVER_CHECK_H
#define LOGOS_DRIVER_CHECK_H

#include "logos/Driver/Program.h"
#include "logos/Transforms/Tolerance.h"

namespace logos {

struct Verdict {
  /// From best to worst. A result is undecided if rounding could explain it,
  /// but could explain a wrong one as well.
  enum class Outcome { Pass, Undecided, Fail };

  Outcome outcome = Outcome::Pass;
  /// Says what is wrong, or why that cannot be told. Empty if the check passed.
  std::string mismatch;
  /// The largest, over the results, of |actual - reference| / |reference| in
  /// the Euclidean norm. Elements whose reference is not finite are left out.
  double relativeError = 0;
  /// The time of one run of the reference.
  double referenceSeconds = 0;

  bool passed() const { return outcome == Outcome::Pass; }
  /// "pass", "undecided" or "fail".
  llvm::StringRef getName() const;
};

/// Judges whether `actual` is what `program` may compute from `arguments`,
/// which are left as they are. `actual` holds the results, and may go on with
/// what became of each writable argument.
llvm::Expected<Verdict> check(const Program &program,
                              llvm::ArrayRef<Array> arguments,
                              llvm::ArrayRef<Array> actual,
                              const Tolerance &tolerance = {});

} // namespace logos

#endif // LOGOS_DRIVER_CHECK_H
