//===- Ledger.h - A record of what each run computed ----------------------===//

#ifndef LOGOS_DRIVER_LEDGER_H
#define LOGOS_DRIVER_LEDGER_H

#include "logos/Driver/Check.h"
#include "logos/Driver/Kernel.h"

namespace logos {

/// The fidelity of the targets that have no such knob: full precision.
constexpr Fidelity kHostFidelity = Fidelity::HiFi4;

struct RunRecord {
  Target target = Target::Cpu;
  std::optional<std::string> arch;
  /// For a row whose contraction has none, or that has no contraction.
  Fidelity fidelity = kHostFidelity;
  int64_t threads = 1;
  std::vector<Contraction> contractions;
  /// Empty if the arguments came from files.
  std::optional<uint64_t> seed;
  std::optional<Verdict> verdict;
  double compileSeconds = 0;
  double runSeconds = 0;
  /// If set, `runSeconds` is the time of a simulator.
  std::optional<double> modelledSeconds;
};

/// Prints the target, and the shape and knobs of the largest contraction, as
/// they follow LOGOS_MM_PASS.
void printConfiguration(llvm::raw_ostream &out, const RunRecord &record);

/// Appends a JSON line for each contraction, or one line if there is none.
/// Concurrent writers do not interleave.
llvm::Error appendToLedger(llvm::StringRef path, const Program &program,
                           llvm::ArrayRef<Array> results,
                           const RunRecord &record);

} // namespace logos

#endif // LOGOS_DRIVER_LEDGER_H
