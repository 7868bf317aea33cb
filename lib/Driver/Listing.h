//===- Listing.h - Machine code as text -----------------------------------===//

#ifndef LOGOS_LIB_DRIVER_LISTING_H
#define LOGOS_LIB_DRIVER_LISTING_H

#include "mlir/IR/BuiltinOps.h"

namespace logos {

/// Compiles a module in the LLVM dialect for the host, and disassembles each
/// of its functions.
mlir::LogicalResult printListing(mlir::ModuleOp module, llvm::raw_ostream &os);

} // namespace logos

#endif // LOGOS_LIB_DRIVER_LISTING_H
