//===- Shapes.h - Gives each `?` a number ---------------------------------===//

#ifndef LOGOS_TRANSFORMS_SHAPES_H
#define LOGOS_TRANSFORMS_SHAPES_H

#include "logos/Transforms/Utils.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"

namespace logos {

/// Does what `logos-specialize-shapes` does to one function. `extents` has a
/// number for each `?` of its arguments, in order, or one for them all.
mlir::LogicalResult specializeShapes(mlir::func::FuncOp function,
                                     llvm::ArrayRef<int64_t> extents);

} // namespace logos

#endif // LOGOS_TRANSFORMS_SHAPES_H
