//===- Blobs.h - Large constants, kept out of LLVM IR ---------------------===//
//
// LLVM copies a constant several times, and emits it an element at a time.
//
//===----------------------------------------------------------------------===//

#ifndef LOGOS_LIB_DRIVER_BLOBS_H
#define LOGOS_LIB_DRIVER_BLOBS_H

#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/IR/BuiltinOps.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/TargetParser/Triple.h"

namespace logos {

/// Memory that the loader provides, and whose address it writes to `slot`.
struct Blob {
  std::string slot;
  /// A constant's bytes, which live as long as the MLIR context. Without any,
  /// an initializer fills it.
  llvm::StringRef bytes;
  uint64_t size = 0;
  /// Whether anything but the initializers uses it.
  bool outlivesLoading = false;
};

/// Replaces the large constants and the packed weights of a lowered module by
/// slots.
std::vector<Blob> takeBlobs(mlir::ModuleOp module);

/// The large constants of a library, in an object file of their own.
class ConstantPool {
public:
  explicit ConstantPool(std::string prefix) : prefix(std::move(prefix)) {}

  /// Leaves declarations in the lowered module. Equal constants are kept once.
  void take(mlir::ModuleOp module);
  bool empty() const { return symbols.empty(); }
  /// The target must have been initialised.
  llvm::Expected<std::string> emitObject(const llvm::Triple &triple) const;

private:
  std::string prefix;
  llvm::MapVector<llvm::StringRef, std::string> symbols;
};

} // namespace logos

#endif // LOGOS_LIB_DRIVER_BLOBS_H
