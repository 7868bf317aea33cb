//===- Run.h - What logos-run does ----------------------------------------===//

#ifndef LOGOS_DRIVER_RUN_H
#define LOGOS_DRIVER_RUN_H

#include "logos/Driver/Options.h"

#include "llvm/Support/raw_ostream.h"

#include <vector>

namespace logos {

/// The flags of logos-run, which docs/running.md describes.
struct RunRequest {
  std::string path, entry, ledger;
  CompileOptions options;
  std::vector<std::string> inputs, outputs;
  uint64_t seed = 0;
  bool check = false, bench = false, explain = false;
};

/// Compiles and runs a program. A failed check is an error too.
llvm::Error run(const RunRequest &request, llvm::raw_ostream &out,
                llvm::raw_ostream &diagnostics);

} // namespace logos

#endif // LOGOS_DRIVER_RUN_H
