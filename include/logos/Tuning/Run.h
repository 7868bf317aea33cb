//===- Run.h - What logos-run does ----------------------------------------===//

#ifndef LOGOS_TUNING_RUN_H
#define LOGOS_TUNING_RUN_H

#include "logos/Driver/Budget.h"
#include "logos/Driver/Options.h"

#include "llvm/Support/raw_ostream.h"

#include <vector>

namespace logos {

/// The flags of logos-run, which docs/running.md describes.
struct RunRequest {
  std::string path, entry, ledger;
  CompileOptions options;
  std::vector<std::string> inputs, outputs, checkedFiles;
  uint64_t seed = 0;
  bool check = false, bench = false, explain = false;
  Budget budget;
  /// Where to save the program with its knobs written in.
  std::string savedIR;
  bool sweep = false;
  /// Whether `options.threads` was asked for, so that nothing may vary it.
  bool fixesThreads = false;
  /// The ledger to replay, and the fields that a record must have, by name.
  std::string replay;
  llvm::StringMap<std::string> selection;
  /// If not 0, only the run with a record on this line is replayed.
  uint64_t line = 0;
  /// For the `?` of the arguments. If empty, they come from `inputs`.
  std::vector<int64_t> extents;
};

/// Compiles and runs a program, once or for a sweep or a replay. A failed check
/// is an error too.
llvm::Error run(const RunRequest &request, llvm::raw_ostream &out,
                llvm::raw_ostream &diagnostics);

} // namespace logos

#endif // LOGOS_TUNING_RUN_H
