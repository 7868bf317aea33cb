//===- Ledger.h - A record of what each run computed ----------------------===//

#ifndef LOGOS_TUNING_LEDGER_H
#define LOGOS_TUNING_LEDGER_H

#include "logos/Driver/Budget.h"
#include "logos/Driver/Check.h"
#include "logos/Driver/Kernel.h"

namespace logos {

/// The fidelity of the targets that have no such knob: full precision.
constexpr Fidelity kHostFidelity = Fidelity::HiFi4;

/// Rises when a field is removed or changes its meaning.
constexpr int kLedgerSchema = 1;

struct RunRecord {
  Target target = {};
  std::optional<std::string> arch;
  /// For a record whose contraction has none, or that has no contraction.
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
  /// Against float64, and the budget that it was held to.
  std::optional<Accuracy> accuracy;
  Budget budget;
  /// Each contraction's estimated share of the squared error, or nothing.
  std::vector<double> shares;
  /// The hash of the arguments, if they came from files.
  std::optional<std::string> inputHash;
  llvm::SmallVector<unsigned> stationary;
  /// The knobs that overrode the IR, and those that a sweep set where the IR is
  /// silent. They also govern code outside contractions, which has no record.
  Knobs forced, swept;
  /// The hash of the results, if a benchmark may since have written over them.
  std::optional<std::string> outputHash;
};

/// Prints ` name=value` pairs, as `printKnobs` does.
void printShape(llvm::raw_ostream &out, const Contraction &contraction);

/// Prints the target, and the shape and knobs of the largest contraction, as
/// they follow LOGOS_MM_PASS.
void printConfiguration(llvm::raw_ostream &out, const RunRecord &record);

/// A JSON list, with the fields that a ledger has for each contraction.
std::string spellContractions(llvm::ArrayRef<Contraction> contractions);

/// The hashes that a ledger holds, in hexadecimal.
std::string hashSource(const Program &program);
std::string hashArrays(llvm::ArrayRef<Array> arrays);

/// Appends a JSON line for each contraction, or one line if there is none.
/// Concurrent writers do not interleave, and a line that was cut short is ended
/// first.
llvm::Error appendToLedger(llvm::StringRef path, const Program &program,
                           llvm::ArrayRef<Array> results, const RunRecord &run);

} // namespace logos

#endif // LOGOS_TUNING_LEDGER_H
