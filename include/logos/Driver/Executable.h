//===- Executable.h - Lowered code, loaded into this process --------------===//

#ifndef LOGOS_DRIVER_EXECUTABLE_H
#define LOGOS_DRIVER_EXECUTABLE_H

#include "logos/Driver/Array.h"

#include "mlir/IR/BuiltinOps.h"
#include "llvm/Support/Error.h"

#include <memory>
#include <string>
#include <vector>

namespace llvm::orc {
class LLJIT;
} // namespace llvm::orc

namespace logos {

/// Independent of the module it was made from, and safe to call from any
/// number of threads.
class Executable {
public:
  /// Compiles and links a module in the LLVM dialect, and runs its
  /// constructors. Its large constants are taken out of it. Returns null after
  /// a diagnostic.
  static std::unique_ptr<Executable> load(mlir::ModuleOp module);
  ~Executable();

  /// Takes an entry point's arguments as an array, and returns its status.
  using Function = int (*)(void *const *arguments);

  /// These take the name that the program gave, and return null if it is
  /// absent.
  Function getFunction(const llvm::Twine &name) const;
  const void *getSymbol(const llvm::Twine &name) const;

  /// Calls `function`, and says what went wrong if its status is not zero.
  llvm::Error call(Function function, llvm::ArrayRef<void *> arguments) const;

private:
  Executable();

  std::unique_ptr<llvm::orc::LLJIT> jit;
  std::vector<std::string> assertions;
  std::vector<std::shared_ptr<const Buffer>> weights;
};

} // namespace logos

#endif // LOGOS_DRIVER_EXECUTABLE_H
