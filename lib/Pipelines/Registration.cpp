//===- Registration.cpp - What an embedding compiler calls first ----------===//

#include "logos/Pipelines/Registration.h"

#include "logos/Dialect/Logos/IR/LogosTypes.h"

#include "mlir/InitAllDialects.h"
#include "mlir/InitAllExtensions.h"

void logos::registerDialects(mlir::DialectRegistry &registry) {
  registry.insert<LogosDialect>();
  mlir::registerAllDialects(registry);
  mlir::registerAllExtensions(registry);
}

void logos::registerPasses() {}
