//===- EmitChain.h - A Plan as the stream ops of one chain ----------------===//

#ifndef LOGOS_LIB_CONVERSION_LINALGTOLOGOS_EMITCHAIN_H
#define LOGOS_LIB_CONVERSION_LINALGTOLOGOS_EMITCHAIN_H

#include "logos/Analysis/Plan.h"

namespace logos {

/// Builds the chain before the Plan's nest, and returns its tensor. Converting
/// that chain gives the same Plan again. A chain must be able to say it.
mlir::Value emitChain(Plan plan);

} // namespace logos

#endif // LOGOS_LIB_CONVERSION_LINALGTOLOGOS_EMITCHAIN_H
