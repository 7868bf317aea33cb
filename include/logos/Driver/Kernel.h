//===- Kernel.h - A program compiled for one target -----------------------===//

#ifndef LOGOS_DRIVER_KERNEL_H
#define LOGOS_DRIVER_KERNEL_H

#include "logos/Driver/Executable.h"
#include "logos/Driver/Options.h"
#include "logos/Driver/Program.h"
#include "logos/Transforms/Tolerance.h"

namespace logos {

/// A contraction's shape, with each knob that its target resolved.
struct Contraction : Knobs {
  int64_t batch = 1, m = 1, n = 1, k = 1;
  std::string lhsType, rhsType, resultType;
};

/// What a target decided for a program.
struct Description {
  /// The contractions that it planned. The reference plans none.
  std::vector<Contraction> contractions;
  /// The chip, on a target that has several.
  std::optional<std::string> arch;
  /// That of the target's programs, for a run that has no contraction to tell.
  std::optional<Fidelity> fidelity;
  /// How long a run would take on a card, if the target is simulated.
  std::optional<double> modelledSeconds;
  Tolerance tolerance;
  /// Whether the source was already in the target's dialect, and so has neither
  /// Plans nor a reference.
  bool isLowered = false;
  /// Each Plan with its tiles, knobs and memory.
  std::string plans;
  /// The compiler's remarks and warnings, such as which ops it left alone.
  std::string remarks;
};

/// One target's loaded code. `Kernel` describes the methods.
class Runnable {
public:
  virtual ~Runnable() = default;
  virtual bool packsStationary() const { return false; }
  virtual llvm::Error prepare(llvm::ArrayRef<void *> arguments) {
    return llvm::Error::success();
  }
  virtual llvm::Error run(llvm::ArrayRef<void *> arguments,
                          llvm::ArrayRef<void *> results) const = 0;
};

/// Returns the contractions that the CPU target would find, without tiers.
std::vector<Contraction> findContractions(const Program &program);

/// Independent of the program it was compiled from.
class Kernel {
public:
  static llvm::Expected<Kernel> compile(const Program &program,
                                        const CompileOptions &options);

  const Signature &getSignature() const { return signature; }
  const Description &getDescription() const { return description; }
  llvm::ArrayRef<Contraction> getContractions() const {
    return description.contractions;
  }
  llvm::StringRef getRemarks() const { return description.remarks; }
  /// Each Plan, then the remarks.
  std::string explain() const {
    return description.plans + description.remarks;
  }

  /// Whether `prepare` keeps the stationary arguments, in packed form.
  bool packsStationary() const { return code->packsStationary(); }

  /// Packs the stationary ones among `arguments`, and ignores the rest. Call
  /// it before the first run, and again whenever they change.
  llvm::Error prepare(llvm::ArrayRef<void *> arguments);

  /// Takes a pointer for each argument and result of the signature. Arguments
  /// that were packed are ignored. No result may overlap another array.
  /// Several threads may run one kernel at once.
  llvm::Error run(llvm::ArrayRef<void *> arguments,
                  llvm::ArrayRef<void *> results) const;

private:
  Kernel() = default;

  Signature signature;
  Description description;
  std::unique_ptr<Runnable> code;
};

} // namespace logos

#endif // LOGOS_DRIVER_KERNEL_H
