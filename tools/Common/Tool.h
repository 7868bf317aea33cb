//===- Tool.h - The flags and the main that the tools share ---------------===//

#ifndef LOGOS_TOOLS_COMMON_TOOL_H
#define LOGOS_TOOLS_COMMON_TOOL_H

#include "logos/Driver/Budget.h"
#include "logos/Driver/Options.h"

#include "llvm/Support/CommandLine.h"

namespace logos {

/// What the shared flags asked for.
struct SharedFlags {
  std::string path, entry;
  CompileOptions options;
  bool explain = false;
  Budget budget;
  std::vector<std::string> inputs;
  std::optional<uint64_t> seed;
  std::string savedIR;
  std::vector<int64_t> extents;
  /// The target and knobs that were given as flags, by name.
  llvm::StringMap<std::string> settings;
};

/// Makes the process exit with 1 and a message where it would die of a signal.
void turnSignalsIntoErrors();

/// Prints `error`, if there is one, and returns the exit status.
int report(llvm::Error error);

/// Parses the shared flags and those of `own`, calls `action`, and returns the
/// exit status.
int runTool(int argc, char **argv, llvm::StringRef overview,
            llvm::cl::OptionCategory &own,
            llvm::function_ref<llvm::Error(const SharedFlags &)> action);

} // namespace logos

#endif // LOGOS_TOOLS_COMMON_TOOL_H
