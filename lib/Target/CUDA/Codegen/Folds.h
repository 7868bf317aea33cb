//===- Folds.h - The orders in which threads fold a row -------------------===//

#ifndef LOGOS_LIB_TARGET_CUDA_CODEGEN_FOLDS_H
#define LOGOS_LIB_TARGET_CUDA_CODEGEN_FOLDS_H

#include "ThreadBuilder.h"

namespace logos::cuda {

/// Gives the terms of a fold from position `first` on.
using Terms =
    llvm::function_ref<mlir::Value(const Offset &first, int64_t lanes)>;

/// One thread folds all the terms of `plan` in order. Returns a scalar.
mlir::Value foldAlone(ThreadBuilder &b, const Plan &plan, Terms terms);

/// The terms are cut into runs, of which thread i folds i, i + 32W and so on.
/// The writers' lanes then meet in shared memory, and the 32 lanes in a
/// butterfly. Every thread takes part, and gets the outcome.
mlir::Value foldTogether(ThreadBuilder &b, const Plan &plan, int64_t run,
                         Terms terms);

} // namespace logos::cuda

#endif // LOGOS_LIB_TARGET_CUDA_CODEGEN_FOLDS_H
