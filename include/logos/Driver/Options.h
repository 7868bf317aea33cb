//===- Options.h - The target and knobs, as every front door spells them --===//

#ifndef LOGOS_DRIVER_OPTIONS_H
#define LOGOS_DRIVER_OPTIONS_H

#include "logos/Dialect/Logos/IR/Knobs.h"
#include "logos/Support/NarrowFloat.h"

#include "llvm/ADT/StringMap.h"
#include "llvm/Support/Error.h"

#include <functional>
#include <map>
#include <string>

namespace logos {

/// The targets that Logos comes with. `registerTarget` makes further values.
enum class Target : unsigned { Reference, Cpu, Tensix, Cuda, CudaEmulated };

llvm::StringRef stringifyTarget(Target target);

struct CompileOptions {
  Target target = Target::Cpu;
  /// Each one that is set overrides the IR.
  Knobs knobs;
  std::optional<std::string> arch;
  int64_t threads = 1;
  /// The arguments that `Kernel::prepare` will be given.
  llvm::SmallVector<unsigned> stationary;
  /// For some of those that are f32, a type that the caller promises holds
  /// them.
  std::map<unsigned, NarrowFloat> narrowFloats;
  /// The tiers of a library, when several were named. `knobs.tier` is then
  /// unset.
  llvm::SmallVector<Tier> tiers;
  /// Empty, or knobs for each contraction in program order, which beat `knobs`.
  std::vector<Knobs> contractions;
  /// For what neither those nor the IR set.
  Knobs fallback;
  /// False once the environment's knobs are among `knobs`, or are not to count.
  bool readsEnvironment = true;

  KnobRequest getKnobRequest() const {
    return {.contractions = contractions,
            .forced = knobs,
            .readsEnvironment = readsEnvironment,
            .fallback = fallback};
  }
};

/// A flag of the tools, and a keyword in Python.
struct Setting {
  std::string name, help;
  /// The variable that supplies the value when the caller does not, if any.
  llvm::StringRef environment;
  std::function<llvm::Error(llvm::StringRef text, CompileOptions &options)>
      parse;
};

/// The target, the threads and the architecture, then each knob.
llvm::ArrayRef<Setting> getSettings();

/// Parses settings by name. Names and values ignore case, `_` and `-`.
llvm::Expected<CompileOptions>
parseSettings(const llvm::StringMap<std::string> &given);

} // namespace logos

#endif // LOGOS_DRIVER_OPTIONS_H
