//===- Blobs.h - Large constants, kept out of LLVM IR ---------------------===//
//
// LLVM copies a constant several times, and emits it an element at a time.
//
//===----------------------------------------------------------------------===//

#ifndef LOGOS_TARGET_LLVM_BLOBS_H
#define LOGOS_TARGET_LLVM_BLOBS_H

#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/IR/BuiltinOps.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/TargetParser/Triple.h"

namespace logos {

/// Memory that the loader provides, and whose address it writes to `slot`.
struct Blob {
  std::string slot;
  /// A constant's bytes, which `Program::shareConstants` keeps alive. Without
  /// any, an initializer fills it.
  llvm::StringRef bytes;
  uint64_t size = 0;
  /// Whether anything but the initializers uses it.
  bool outlivesLoading = false;
};

/// Replaces the large constants and the packed weights of a lowered module by
/// slots.
std::vector<Blob> takeBlobs(mlir::ModuleOp module);

/// The large constants of a library, in object files of their own.
class ConstantPool {
public:
  explicit ConstantPool(std::string prefix) : prefix(std::move(prefix)) {}

  /// Returns the symbol of `bytes`. Equal constants are kept once.
  std::string add(llvm::StringRef bytes) {
    return symbols.try_emplace(bytes, prefix + std::to_string(symbols.size()))
        .first->second;
  }
  /// The target must have been initialised.
  llvm::Expected<std::vector<std::unique_ptr<llvm::MemoryBuffer>>>
  emitObjects(const llvm::Triple &triple) const;

private:
  std::string prefix;
  llvm::MapVector<llvm::StringRef, std::string> symbols;
};

} // namespace logos

#endif // LOGOS_TARGET_LLVM_BLOBS_H
