//===- Codegen.h - LLVM IR to an object file ------------------------------===//

#ifndef LOGOS_LIB_DRIVER_CODEGEN_H
#define LOGOS_LIB_DRIVER_CODEGEN_H

#include "mlir/IR/BuiltinOps.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/MemoryBuffer.h"

#include <memory>

namespace llvm {
class LLVMContext;
class Module;
} // namespace llvm

namespace logos {

/// The message of each assertion of a lowered module, in order.
llvm::SmallVector<llvm::StringRef> getAssertions(mlir::ModuleOp module);

/// Reports that `step` failed on `module`.
mlir::LogicalResult reportFailure(mlir::ModuleOp module, llvm::StringRef step,
                                  llvm::Error error);

/// Replaces the list of constructors by a function `name` that calls them.
void gatherConstructors(llvm::Module &module, const llvm::Twine &name);

/// Optimises `module`, which lives in `context`, and compiles it for `triple`,
/// or else for the host. Each function gets only the features that it names.
llvm::Expected<std::unique_ptr<llvm::MemoryBuffer>>
compileToObject(std::unique_ptr<llvm::LLVMContext> context,
                std::unique_ptr<llvm::Module> module,
                llvm::StringRef triple = "");

} // namespace logos

#endif // LOGOS_LIB_DRIVER_CODEGEN_H
