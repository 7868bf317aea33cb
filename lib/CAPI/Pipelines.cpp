//===- Pipelines.cpp - Lowers a module of the caller's --------------------===//

#include "logos-c/Pipelines.h"

#include "Errors.h"
#include "Options.h"
#include "logos/Driver/Compiling.h"
#include "logos/Driver/Options.h"
#include "logos/Pipelines/CPUPipeline.h"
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

static LogosError *
runPasses(MlirModule module,
          function_ref<LogicalResult(OpPassManager &, Location)> build) {
  return withValidModule(module, [&](ModuleOp op) -> LogicalResult {
    static std::once_flag once;
    std::call_once(once, registerAllPasses);
    DialectRegistry registry;
    registerAll(registry);
    op.getContext()->appendDialectRegistry(registry);

    auto pm = PassManager::on<ModuleOp>(op.getContext());
    return failure(failed(build(pm, UnknownLoc::get(op.getContext()))) ||
                   failed(pm.run(op)));
  });
}

LogosError *logosRunPipeline(MlirModule module, const char *pipeline) {
  return runPasses(module,
                   [&](OpPassManager &pm, Location loc) -> LogicalResult {
                     std::string reason;
                     llvm::raw_string_ostream os(reason);
                     if (failed(parsePassPipeline(pipeline, pm, os)))
                       return emitError(loc) << "invalid pipeline: " << reason;
                     return success();
                   });
}

LogosError *logosKernelsToCpu(MlirModule module, const char *only,
                              const LogosOptions *options) {
  llvm::Expected<CompileOptions> parsed =
      parseSettings(options ? options->settings : LogosOptions().settings);
  if (!parsed)
    return capi::toC(parsed.takeError());
  bool namesThreads = options && options->settings.contains("threads");
  return runPasses(
      module, [&](OpPassManager &pm, Location loc) -> LogicalResult {
        if (parsed->target != CompileOptions().target || !parsed->tiers.empty())
          return emitError(
              loc, "kernels inside a module are for one tier of the CPU");
        buildCpuKernelsPipeline(pm, StringRef(only),
                                {.threads = namesThreads ? parsed->threads : 0,
                                 .knobs = parsed->getKnobRequest()});
        return success();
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
