//===- Steps.h - Makes the op that a Step asks for ------------------------===//

#ifndef LOGOS_PYTHON_BUILDER_STEPS_H
#define LOGOS_PYTHON_BUILDER_STEPS_H

#include "Function.h"

#include "logos/Dialect/Logos/IR/LogosOps.h"

namespace logos::python {

mlir::Location locate(const Place &place, mlir::MLIRContext *context);

/// Inserts the step's op, unverified, or appends an argument to the block.
/// Returns null after a diagnostic, having added nothing.
mlir::Value makeStep(mlir::OpBuilder &builder, AxesAttr axes, const Step &step,
                     mlir::ValueRange operands);

} // namespace logos::python

#endif // LOGOS_PYTHON_BUILDER_STEPS_H
