//===- Compile.h - What logos-compile does --------------------------------===//

#ifndef LOGOS_TUNING_COMPILE_H
#define LOGOS_TUNING_COMPILE_H

#include "logos/Driver/Budget.h"
#include "logos/Driver/Options.h"

#include "llvm/Support/raw_ostream.h"

#include <vector>

namespace logos {

/// The flags of logos-compile.
struct CompileRequest {
  std::string path, entry, folder;
  CompileOptions options;
  bool explain = false;
  /// An error budget, and the arguments that it is measured on.
  Budget budget;
  std::vector<std::string> inputs;
  uint64_t seed = 0;
  /// Where to save the program with its knobs written in.
  std::string savedIR;
  /// Numbers for the `?` of the arguments, which then compile as static ones.
  std::vector<int64_t> extents;
  /// Of the files and the functions. If it is empty, they take the entry's.
  std::string name;
};

/// Compiles a program ahead of time into `request.folder`, and prints the path
/// of each file. Nothing is written unless all of it compiles.
llvm::Error compile(const CompileRequest &request, llvm::raw_ostream &out,
                    llvm::raw_ostream &diagnostics);

} // namespace logos

#endif // LOGOS_TUNING_COMPILE_H
