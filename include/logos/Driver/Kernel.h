//===- Kernel.h - A program compiled for one target -----------------------===//

#ifndef LOGOS_DRIVER_KERNEL_H
#define LOGOS_DRIVER_KERNEL_H

#include "logos/Driver/Executable.h"
#include "logos/Driver/Options.h"
#include "logos/Driver/Program.h"

namespace logos {

struct Contraction {
  int64_t batch = 1, m = 1, n = 1, k = 1;
  std::string lhsType, rhsType, resultType;
  /// Empty on a target that has no tiers.
  std::optional<Tier> tier;
};

/// Returns the contractions that the CPU target would find, without tiers.
std::vector<Contraction> findContractions(const Program &program);

/// Independent of the program it was compiled from.
class Kernel {
public:
  static llvm::Expected<Kernel> compile(const Program &program,
                                        const CompileOptions &options);

  const Signature &getSignature() const { return signature; }
  /// The contractions that the target planned. The reference plans none.
  llvm::ArrayRef<Contraction> getContractions() const { return contractions; }
  /// Each Plan, then the remarks.
  std::string explain() const { return plans + remarks; }
  /// The compiler's remarks and warnings, such as which ops it left alone.
  llvm::StringRef getRemarks() const { return remarks; }

  /// Whether `prepare` keeps the stationary arguments, in packed form.
  bool packsStationary() const { return prepareFunction; }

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
  mlir::LogicalResult lower(mlir::ModuleOp module,
                            const CompileOptions &options);

  Signature signature;
  std::vector<Contraction> contractions;
  std::string plans, remarks;
  std::unique_ptr<Executable> executable;
  Executable::Function entryFunction = nullptr, prepareFunction = nullptr;
  /// Ascending.
  llvm::SmallVector<unsigned> stationary;
  uint64_t packedBytes = 0;
  Buffer packed;
};

} // namespace logos

#endif // LOGOS_DRIVER_KERNEL_H
