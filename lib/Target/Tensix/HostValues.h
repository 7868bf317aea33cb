//===- HostValues.h - The arrays that the host holds ----------------------===//

#ifndef LOGOS_LIB_TARGET_TENSIX_HOSTVALUES_H
#define LOGOS_LIB_TARGET_TENSIX_HOSTVALUES_H

#include "logos/Runtime/Tensix/Pages.h"

#include "mlir/IR/Operation.h"

namespace logos::tensix {

/// The size of a scalar or a static tensor of whole bytes, or of i1.
std::optional<int64_t> countHostBytes(mlir::Type type);
sim::HostType getHostType(mlir::Type type);

/// The bytes that repeat to make a constant, or the result of a constant op.
std::optional<std::string> getHostPattern(mlir::Attribute value);
std::optional<std::string> getHostPattern(mlir::Operation *op);

/// Reports a function with branches.
mlir::LogicalResult requireOneBlock(mlir::Operation *function);
/// Reports an op that neither the host nor the device can run.
mlir::LogicalResult refuseOnHost(mlir::Operation *op);

} // namespace logos::tensix

#endif // LOGOS_LIB_TARGET_TENSIX_HOSTVALUES_H
