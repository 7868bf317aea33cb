//===- Pipelines.cpp - Lowers a module of the caller's --------------------===//

#include "logos-c/Pipelines.h"

#include "Errors.h"
#include "logos/Driver/Compiling.h"
#include "logos/Pipelines/Registration.h"

#include "mlir/Bytecode/BytecodeWriter.h"
#include "mlir/CAPI/IR.h"
#include "mlir/IR/Verifier.h"
#include "mlir/InitAllPasses.h"
#include "mlir/Pass/PassManager.h"
#include "mlir/Pass/PassRegistry.h"

#include <mutex>

using namespace mlir;
using namespace logos;

/// Passes assume valid IR, which a module built op by op need not be.
static LogosError *withValidModule(MlirModule wrapped,
                                   function_ref<LogicalResult(ModuleOp)> use) {
  if (mlirModuleIsNull(wrapped))
    return capi::toC(llvm::createStringError("error: the module is null"));
  Compiling compiling;
  if (llvm::Error error = compiling.check())
    return capi::toC(std::move(error));
  ModuleOp module = unwrap(wrapped);
  return capi::catchErrors(module.getContext(), [&] {
    return failure(failed(verify(module)) || failed(use(module)));
  });
}

LogosError *logosRunPipeline(MlirModule module, const char *pipeline) {
  return withValidModule(module, [&](ModuleOp op) -> LogicalResult {
    static std::once_flag once;
    std::call_once(once, registerAllPasses);
    DialectRegistry registry;
    registerAll(registry);
    op.getContext()->appendDialectRegistry(registry);

    auto pm = PassManager::on<ModuleOp>(op.getContext());
    std::string reason;
    llvm::raw_string_ostream os(reason);
    if (failed(parsePassPipeline(pipeline, pm, os)))
      return emitError(UnknownLoc::get(op.getContext()))
             << "invalid pipeline: " << reason;
    return pm.run(op);
  });
}

LogosError *logosKernelCompileModule(MlirModule module,
                                     const LogosOptions *options,
                                     LogosKernel **result) {
  std::string bytes;
  llvm::raw_string_ostream os(bytes);
  if (LogosError *error = withValidModule(
          module, [&](ModuleOp op) { return writeBytecodeToFile(op, os); }))
    return error;
  return logosKernelCompile(bytes.data(), bytes.size(), options, result);
}
