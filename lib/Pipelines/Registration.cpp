//===- Registration.cpp - What an embedding compiler calls first ----------===//

#include "logos/Pipelines/Registration.h"

#include "mlir/InitAllDialects.h"
#include "mlir/InitAllExtensions.h"

void logos::registerDialects(mlir::DialectRegistry &registry) {
  mlir::registerAllDialects(registry);
  mlir::registerAllExtensions(registry);
}

void logos::registerPasses() {}
