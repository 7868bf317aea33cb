//===- Dialects.cpp - Logos's dialects, in MLIR's C API -------------------===//

#include "logos-c/Dialects.h"

#include "logos/Dialect/Logos/IR/LogosTypes.h"
#include "logos/Dialect/Smem/IR/SmemOps.h"
#include "logos/Dialect/Tensix/IR/TensixOps.h"
#include "logos/Pipelines/Registration.h"

#include "mlir/CAPI/Registration.h"

MLIR_DEFINE_CAPI_DIALECT_REGISTRATION(Logos, logos, logos::LogosDialect)
MLIR_DEFINE_CAPI_DIALECT_REGISTRATION(Smem, smem, logos::smem::SmemDialect)
MLIR_DEFINE_CAPI_DIALECT_REGISTRATION(Tensix, tensix,
                                      logos::tensix::TensixDialect)

void logosRegisterAll(MlirDialectRegistry registry) {
  logos::registerAll(*unwrap(registry));
}
