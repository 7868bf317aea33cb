//===- Stored.h - Values in data memory, as dense tensors -----------------===//

#ifndef LOGOS_LIB_CONVERSION_LOGOSTOPLAN_STORED_H
#define LOGOS_LIB_CONVERSION_LOGOSTOPLAN_STORED_H

#include "logos/Dialect/Logos/IR/LogosOps.h"

#include "mlir/IR/BuiltinOps.h"

namespace logos::from_logos {

/// The dimensions of a dense tensor, slowest first.
using Runs = llvm::SmallVector<Run>;

llvm::SmallVector<int64_t> listCounts(llvm::ArrayRef<Run> runs);

/// The runs of `digits`, as `frame` orders their fastest coordinates.
Runs arrange(const Frame &frame, const DigitSet &digits);

/// The elements of `dm` in the order of `runs`. That is the tensor which `dm`
/// was made from, if it has that order.
mlir::Value store(mlir::ImplicitLocOpBuilder &b, mlir::Value dm,
                  llvm::ArrayRef<Run> runs, llvm::ArrayRef<int64_t> shape);

/// The inverse of that.
ToDmOp place(mlir::ImplicitLocOpBuilder &b, mlir::Value tensor,
             llvm::ArrayRef<Run> runs, mlir::Type type);

/// Makes loops and branches pass tensors in place of values in data memory.
void storeCarriedValues(mlir::ModuleOp module);

/// Replaces the views and each chip_reduce by nests between such tensors.
mlir::LogicalResult expandViews(mlir::ModuleOp module);

} // namespace logos::from_logos

#endif // LOGOS_LIB_CONVERSION_LOGOSTOPLAN_STORED_H
