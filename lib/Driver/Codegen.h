//===- Codegen.h - LLVM IR to an object file ------------------------------===//

#ifndef LOGOS_LIB_DRIVER_CODEGEN_H
#define LOGOS_LIB_DRIVER_CODEGEN_H

#include "llvm/Support/Error.h"
#include "llvm/Support/MemoryBuffer.h"

#include <memory>

namespace llvm {
class LLVMContext;
class Module;
} // namespace llvm

namespace logos {

/// Optimises `module`, which lives in `context`, and compiles it for the host's
/// architecture. Each function gets only the features that it names itself.
llvm::Expected<std::unique_ptr<llvm::MemoryBuffer>>
compileToObject(std::unique_ptr<llvm::LLVMContext> context,
                std::unique_ptr<llvm::Module> module);

} // namespace logos

#endif // LOGOS_LIB_DRIVER_CODEGEN_H
