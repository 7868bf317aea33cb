//===- Runner.h - The steps of one run, and their record ------------------===//

#ifndef LOGOS_LIB_TUNING_RUNNER_H
#define LOGOS_LIB_TUNING_RUNNER_H

#include "logos/Support/Files.h"
#include "logos/Tuning/Ledger.h"
#include "logos/Tuning/Run.h"

namespace logos {

/// What it is given must outlive it.
class Runner {
public:
  Runner(const RunRequest &request, const Program &program)
      : request(request), program(program) {}

  llvm::Error compile(CompileOptions options);
  /// The arguments must outlive the steps that follow.
  llvm::Error execute(llvm::ArrayRef<Array> given);
  /// Compares with the reference, if the request asks for that.
  llvm::Error verify();
  /// Records the best of repeated runs, unless the time is modelled.
  llvm::Error time();
  llvm::Error log();
  /// Does and prints all that the request asks for after `execute`. A failed
  /// check is an error, and after an error no output file has changed.
  llvm::Error finish(llvm::raw_ostream &out, bool savesFiles = true);

  const Kernel &getKernel() const { return *kernel; }
  llvm::ArrayRef<Array> getResults() const {
    return llvm::ArrayRef(written).take_front(
        program.getSignature().results.size());
  }

  RunRecord record;
  /// What the files of `--check-file` hold. Set it before `execute`.
  std::vector<Array> checkedFiles;

private:
  llvm::Error save(Outputs &files, llvm::ArrayRef<Array> results);
  llvm::Expected<Verdict> judge(llvm::ArrayRef<Array> results) const;

  const RunRequest &request;
  const Program &program;
  CompileOptions compiledWith;
  std::optional<Kernel> kernel;
  llvm::ArrayRef<Array> arguments;
  /// The results, then a copy of each writable argument if the check will need
  /// the original.
  std::vector<Array> written;
  llvm::SmallVector<void *> argumentPointers, resultPointers;
};

/// `--sweep` and `--replay`.
llvm::Error runSweep(const RunRequest &request, const Program &program,
                     llvm::raw_ostream &out, llvm::raw_ostream &diagnostics);
llvm::Error runReplay(const RunRequest &request, const Program &program,
                      llvm::raw_ostream &out, llvm::raw_ostream &diagnostics);

} // namespace logos

#endif // LOGOS_LIB_TUNING_RUNNER_H
