//===- LogosPlugin.cpp - Dialects and passes for a stock mlir-opt ---------===//

#include "logos/Pipelines/Registration.h"
#include "logos/Version.h"

#include "mlir/Tools/Plugins/DialectPlugin.h"
#include "mlir/Tools/Plugins/PassPlugin.h"

extern "C" mlir::DialectPluginLibraryInfo mlirGetDialectPluginInfo() {
  return {
      MLIR_PLUGIN_API_VERSION, "Logos", LOGOS_VERSION,
      [](mlir::DialectRegistry *registry) { logos::registerAll(*registry); }};
}

extern "C" mlir::PassPluginLibraryInfo mlirGetPassPluginInfo() {
  return {MLIR_PLUGIN_API_VERSION, "Logos", LOGOS_VERSION,
          logos::registerPasses};
}
