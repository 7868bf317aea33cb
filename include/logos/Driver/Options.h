//===- Options.h - The target and knobs, as every front door spells them --===//

#ifndef LOGOS_DRIVER_OPTIONS_H
#define LOGOS_DRIVER_OPTIONS_H

#include "logos/Dialect/Logos/IR/Knobs.h"

#include "llvm/ADT/StringMap.h"
#include "llvm/Support/Error.h"

#include <string>

namespace logos {

enum class Target { Reference, Cpu, Tensix, Cuda, CudaEmulated };

llvm::StringRef stringifyTarget(Target target);

struct CompileOptions {
  Target target = Target::Cpu;
  /// Each one that is set overrides the IR.
  Knobs knobs;
  std::optional<std::string> arch;
  int64_t threads = 1;
  /// The arguments that `Kernel::prepare` will be given.
  llvm::SmallVector<unsigned> stationary;
  /// The tiers of a library, when several were named. `knobs.tier` is then
  /// unset.
  llvm::SmallVector<Tier> tiers;
};

/// A flag of the tools, and a keyword in Python.
struct Setting {
  llvm::StringLiteral name;
  llvm::StringLiteral help;
  /// The variable that supplies the value when the caller does not, if any.
  llvm::StringLiteral environment;
  llvm::Error (*parse)(llvm::StringRef text, CompileOptions &options);
};

/// The target, then each knob.
llvm::ArrayRef<Setting> getSettings();

/// Parses settings by name. Names and values ignore case, `_` and `-`.
llvm::Expected<CompileOptions>
parseSettings(const llvm::StringMap<std::string> &given);

} // namespace logos

#endif // LOGOS_DRIVER_OPTIONS_H
