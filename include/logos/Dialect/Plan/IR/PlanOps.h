//===- PlanOps.h - Loop nests, which back ends read -----------------------===//

#ifndef LOGOS_DIALECT_PLAN_IR_PLANOPS_H
#define LOGOS_DIALECT_PLAN_IR_PLANOPS_H

#include "logos/Dialect/Logos/IR/Keywords.h"
#include "logos/Dialect/Logos/IR/LogosOps.h"

#include "mlir/Interfaces/ViewLikeInterface.h"

#include "logos/Dialect/Plan/IR/PlanDialect.h.inc"
#define GET_ATTRDEF_CLASSES
#include "logos/Dialect/Plan/IR/PlanAttrs.h.inc"
#define GET_OP_CLASSES
#include "logos/Dialect/Plan/IR/PlanOps.h.inc"

namespace logos::plan {

/// On a nest whose chain has a `chip`: the number of chips, and then three
/// numbers for each chip digit of its result. They are the digit's stride in
/// the result, its count, and its stride among the chips.
inline constexpr llvm::StringLiteral kChipsAttr = "plan.chips";

/// Whether a nest can read and write tensors of `type`: the element types of
/// streams, i64 and f64.
bool isStorable(mlir::Type type);

/// The type in which maps and folds take an element of `type`: i32 or f32, or
/// else the type itself, if that is wider.
mlir::Type getWorkingType(mlir::Type type);

/// Whether `op` may stand in a map, before its terminator.
bool mayBeInMap(mlir::Operation *op);

/// What a kernel yields for `tensor`, if that is its result; otherwise
/// `tensor`. It undoes `KernelOp::findResult`.
mlir::Value lookIntoKernel(mlir::Value tensor);

/// How many elements of `stored` lie in each element of `tensor`.
int64_t countPacked(mlir::Type stored, mlir::Type tensor);

} // namespace logos::plan

#endif // LOGOS_DIALECT_PLAN_IR_PLANOPS_H
