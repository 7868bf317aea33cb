//===- LinalgToLogos.h - What the conversion from linalg takes ------------===//

#ifndef LOGOS_CONVERSION_LINALGTOLOGOS_H
#define LOGOS_CONVERSION_LINALGTOLOGOS_H

#include "mlir/Dialect/Linalg/IR/LinalgInterfaces.h"

#include <string>

namespace logos {

/// Why `convert-linalg-to-logos` leaves `op` alone, or "" if it does not.
std::string whyLeftAlone(mlir::linalg::LinalgOp op);

} // namespace logos

#endif // LOGOS_CONVERSION_LINALGTOLOGOS_H
