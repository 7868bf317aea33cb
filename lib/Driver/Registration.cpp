//===- Registration.cpp - What an embedding compiler calls first ----------===//

#include "logos/Pipelines/Registration.h"

#include "logos/Conversion/Passes.h"
#include "logos/Dialect/Logos/IR/LogosTypes.h"
#include "logos/Dialect/Logos/Transforms/Passes.h"
#include "logos/Dialect/Plan/Transforms/Passes.h"
#include "logos/Driver/Backend.h"
#include "logos/Pipelines/TosaPipeline.h"
#include "logos/Transforms/Passes.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/InitAllDialects.h"
#include "mlir/InitAllExtensions.h"
#include "mlir/Pass/PassRegistry.h"
#include "mlir/Target/LLVMIR/Dialect/All.h"

#include <mutex>

void logos::registerDialects(mlir::DialectRegistry &registry) {
  registry.insert<LogosDialect, plan::PlanDialect>();
  for (const auto &backend : getBackends())
    backend->registerDialects(registry);
  // Only a loaded dialect verifies its attributes on other ops. Text loads it
  // for a name such as logos.fidelity, but bytecode and builders do not.
  registry.addExtension(
      +[](mlir::MLIRContext *context, mlir::func::FuncDialect *) {
        context->loadDialect<LogosDialect>();
      });
  mlir::registerAllDialects(registry);
  mlir::registerAllExtensions(registry);
  mlir::registerAllGPUToLLVMIRTranslations(registry);
}

static void registerPassesOnce() {
  using namespace logos;
  registerLogosConversionPasses();
  registerLogosDialectPasses();
  plan::registerLogosPlanPasses();
  registerLogosTransformsPasses();
  mlir::PassPipelineRegistration<>("logos-tosa-to-linalg",
                                   "Lower TOSA to linalg, as the driver does",
                                   buildTosaPipeline);
  for (const auto &backend : getBackends())
    backend->registerPasses();
}

void logos::registerPasses() {
  static std::once_flag once;
  std::call_once(once, registerPassesOnce);
}

void logos::registerAll(mlir::DialectRegistry &registry) {
  registerDialects(registry);
  registerPasses();
}
