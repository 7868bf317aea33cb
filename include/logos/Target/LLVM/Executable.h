//===- Executable.h - Lowered code, loaded into this process --------------===//

#ifndef LOGOS_TARGET_LLVM_EXECUTABLE_H
#define LOGOS_TARGET_LLVM_EXECUTABLE_H

#include "logos/Support/Array.h"
#include "logos/Target/LLVM/Blobs.h"

#include "mlir/IR/BuiltinOps.h"
#include "llvm/Support/Error.h"

#include <memory>
#include <string>
#include <vector>

namespace llvm::orc {
class LLJIT;
} // namespace llvm::orc

namespace logos {

/// Machine code for the host, with all that it takes to load it.
struct HostObject {
  /// Compiles a module in the LLVM dialect. Its large constants are taken out
  /// of it.
  static mlir::FailureOr<HostObject> compile(mlir::ModuleOp module);

  std::unique_ptr<llvm::MemoryBuffer> code;
  std::vector<Blob> blobs;
  /// The message of each status that stands for an assertion.
  std::vector<std::string> assertions;
  /// Whether its temporaries are as large as the bounds of its extents allow.
  bool hasBounds = false;
};

/// Independent of the object that it was made from, and safe to call from any
/// number of threads.
class Executable {
public:
  /// Links the object, and runs its constructors.
  static llvm::Expected<std::unique_ptr<Executable>>
  load(const HostObject &object);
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

#endif // LOGOS_TARGET_LLVM_EXECUTABLE_H
