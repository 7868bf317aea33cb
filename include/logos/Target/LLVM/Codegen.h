//===- Codegen.h - LLVM IR to an object file ------------------------------===//

#ifndef LOGOS_TARGET_LLVM_CODEGEN_H
#define LOGOS_TARGET_LLVM_CODEGEN_H

#include "mlir/IR/BuiltinOps.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/MemoryBuffer.h"

#include <memory>

namespace llvm {
class Constant;
class Function;
class FunctionType;
class GlobalVariable;
class IRBuilderBase;
class LLVMContext;
class Module;
class Type;
class Value;
namespace orc {
class LLJIT;
} // namespace orc
} // namespace llvm

namespace logos {

/// The message of each assertion of a lowered module, in order.
llvm::SmallVector<llvm::StringRef> getAssertions(mlir::ModuleOp module);

/// Reports why no code could be generated for `module`.
mlir::LogicalResult reportFailure(mlir::ModuleOp module, llvm::Error error);

/// A private global that holds `value`.
llvm::GlobalVariable *definePrivate(llvm::Module &module, llvm::Constant *value,
                                    bool isConstant = true);

/// Defines an exported function that does not throw, and moves `b` into it.
llvm::Function *startFunction(llvm::IRBuilderBase &b, llvm::Module &module,
                              const llvm::Twine &name,
                              llvm::FunctionType *type);

/// Calls the function `name`, and declares it if the module lacks it.
llvm::Value *callByName(llvm::IRBuilderBase &b, llvm::StringRef name,
                        llvm::Type *result,
                        llvm::ArrayRef<llvm::Value *> arguments);

/// Returns what `result` builds where `condition` holds, and leaves `b` where
/// it does not.
void returnIf(llvm::IRBuilderBase &b, llvm::Value *condition,
              llvm::function_ref<llvm::Value *()> result);

/// Replaces the list of constructors by a function `name` that calls them.
void gatherConstructors(llvm::Module &module, const llvm::Twine &name);

/// Defines a function `name` that calls `callee` on an array of pointers, since
/// C++ cannot make a call whose number of arguments is known only at run time.
llvm::Function *defineArrayAdapter(llvm::Function &callee,
                                   const llvm::Twine &name);

/// A JIT that holds `object`, and has no runtime of its own.
llvm::Expected<std::unique_ptr<llvm::orc::LLJIT>>
createJit(std::unique_ptr<llvm::MemoryBuffer> object);

/// Optimises `module`, which lives in `context`, and compiles it for `triple`,
/// or else for the host. Each function gets only the features that it names.
llvm::Expected<std::unique_ptr<llvm::MemoryBuffer>>
compileToObject(std::unique_ptr<llvm::LLVMContext> context,
                std::unique_ptr<llvm::Module> module,
                llvm::StringRef triple = "");

} // namespace logos

#endif // LOGOS_TARGET_LLVM_CODEGEN_H
