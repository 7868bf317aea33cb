//===- Kernel.h - A program compiled for one target -----------------------===//

#ifndef LOGOS_DRIVER_KERNEL_H
#define LOGOS_DRIVER_KERNEL_H

#include "logos/Analysis/Contractions.h"
#include "logos/Driver/Accelerator.h"
#include "logos/Driver/Options.h"
#include "logos/Driver/Program.h"
#include "logos/Transforms/Tolerance.h"

namespace logos {

class ImageWriter;

/// What a target decided for a program.
struct Description {
  /// Each contraction, with the knobs that the target resolved. The reference
  /// plans none.
  std::vector<Contraction> contractions;
  /// Those that it resolved for the whole module.
  Knobs outside;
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
  /// Whether the knobs change what the program means, as quantising does.
  bool isRewritten = false;
  /// Whether each of several chips may keep only a part of some state.
  bool sharesState = false;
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
  virtual llvm::ArrayRef<uint8_t> getPacked() const { return {}; }
  virtual bool adoptPacked(Buffer packed) { return false; }
  virtual llvm::Error run(llvm::ArrayRef<void *> arguments,
                          llvm::ArrayRef<void *> results) const = 0;
  /// For a program with bounds. `run` then gets `given` as one more result.
  virtual llvm::Error findExtents(llvm::ArrayRef<int64_t> given,
                                  llvm::MutableArrayRef<int64_t> found) const {
    return llvm::Error::success();
  }
  virtual std::optional<uint64_t> countBytesRead() const { return {}; }

  /// The other two are called only if this gives one.
  virtual std::shared_ptr<Accelerator> getAccelerator() const { return {}; }
  virtual llvm::Error enqueue(const QueuedCall &call) const {
    return llvm::Error::success();
  }
  virtual llvm::Error wait(Stream stream) const {
    return llvm::Error::success();
  }
};

/// One target's compiled code, as plain data that holds no IR.
class Artifact {
public:
  virtual ~Artifact() = default;
  /// May be called any number of times. The result does not need the artifact.
  virtual llvm::Expected<std::unique_ptr<Runnable>> load() const = 0;
  /// For `Backend::readArtifact`. Returns false if the target keeps no images.
  virtual bool write(ImageWriter &writer) const { return false; }
};

/// A program that has been compiled, and not yet loaded.
struct CompiledProgram {
  static llvm::Expected<CompiledProgram> compile(const Program &program,
                                                 const CompileOptions &options);

  Signature signature;
  Description description;
  /// Owns the bytes of the large constants, which the artifact only views.
  std::shared_ptr<const void> constants;
  std::unique_ptr<const Artifact> artifact;
};

/// Returns what compiling would decide, and generates no code.
llvm::Expected<Description> describeProgram(const Program &program,
                                            const CompileOptions &options);

/// Returns, as linalg, what a program whose description `isRewritten` is to
/// compute. That is what to `check` its results against.
llvm::Expected<Program> rewriteProgram(const Program &program,
                                       const CompileOptions &options);

/// Returns the contractions of any program, without knobs.
std::vector<Contraction> findContractions(const Program &program);

/// Independent of the program it was compiled from.
class Kernel {
public:
  static llvm::Expected<Kernel> compile(const Program &program,
                                        const CompileOptions &options);
  /// The second half of that.
  static llvm::Expected<Kernel> load(const CompiledProgram &compiled);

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
  /// What `prepare` made, if that is plain memory.
  llvm::ArrayRef<uint8_t> getPacked() const { return code->getPacked(); }
  /// In place of `prepare`, takes those bytes from a kernel of the same image.
  /// Returns false if they cannot be that.
  bool adoptPacked(Buffer packed) {
    return code->adoptPacked(std::move(packed));
  }

  /// Takes a pointer for each argument and result of the signature. Arguments
  /// that were packed are ignored. No result may overlap another array.
  /// Several threads may run one kernel at once. If the arguments have `?`,
  /// `extents` has a number for each, in order.
  llvm::Error run(llvm::ArrayRef<void *> arguments,
                  llvm::ArrayRef<void *> results,
                  llvm::ArrayRef<int64_t> extents = {}) const;

  /// Checks such numbers, and returns one for each `?` of the results.
  llvm::Expected<llvm::SmallVector<int64_t>>
  findResultExtents(llvm::ArrayRef<int64_t> extents) const;

  /// What the latest run read from memory, if the target counts that.
  std::optional<uint64_t> countBytesRead() const {
    return code->countBytesRead();
  }

  /// The device whose arrays `enqueue` takes, or null.
  std::shared_ptr<Accelerator> getAccelerator() const {
    return code->getAccelerator();
  }
  /// Like `run`, on a stream of that device. It waits only to return an array
  /// of the host's, or to learn whether the program failed.
  llvm::Error enqueue(const QueuedCall &call) const {
    return code->enqueue(call);
  }
  /// Waits for `stream`, and says whether the latest run failed. That is how to
  /// learn it of a run that the device replays from a recording.
  llvm::Error wait(Stream stream) const { return code->wait(stream); }

private:
  Kernel() = default;

  Signature signature;
  size_t extentCount = 0;
  Description description;
  std::unique_ptr<Runnable> code;
};

} // namespace logos

#endif // LOGOS_DRIVER_KERNEL_H
