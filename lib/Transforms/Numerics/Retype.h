//===- Retype.h - Swaps element types that have the same bits -------------===//

#ifndef LOGOS_LIB_TRANSFORMS_NUMERICS_RETYPE_H
#define LOGOS_LIB_TRANSFORMS_NUMERICS_RETYPE_H

#include "mlir/IR/BuiltinOps.h"
#include "llvm/ADT/STLFunctionalExtras.h"

namespace logos {

/// Replaces each scalar type `T` in `module` by the integer type `convert(T)`
/// of the same width, unless that is null. Constants keep their bits, and
/// casts that become identities are erased.
void retypeAsIntegers(
    mlir::ModuleOp module,
    llvm::function_ref<mlir::IntegerType(mlir::Type)> convert);

} // namespace logos

#endif // LOGOS_LIB_TRANSFORMS_NUMERICS_RETYPE_H
