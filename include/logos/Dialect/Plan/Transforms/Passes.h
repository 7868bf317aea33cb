//===- Passes.h - Passes on the plan dialect ------------------------------===//

#ifndef LOGOS_DIALECT_PLAN_TRANSFORMS_PASSES_H
#define LOGOS_DIALECT_PLAN_TRANSFORMS_PASSES_H

#include "logos/Analysis/Plan.h"

#include "mlir/Interfaces/FunctionInterfaces.h"
#include "mlir/Pass/Pass.h"

namespace logos {
struct RowKernel;
} // namespace logos

namespace logos::plan {

/// Marks an op that a device leaves to its host. It joins no kernel.
inline constexpr llvm::StringLiteral kOnHostAttr = "plan.on_host";
/// Marks a nest whose result is kept in place of the weights that it is made
/// from.
inline constexpr llvm::StringLiteral kNarrowsAttr = "plan.narrows";
/// Marks a nest that only prepares an operand of a quantised contraction.
inline constexpr llvm::StringLiteral kPreparesAttr = "plan.prepares";
/// Marks a contraction of the values of a `plan.quantize` with weights so small
/// that the products of a run's codes add up to less than 2^15 in size.
inline constexpr llvm::StringLiteral kShortSumsAttr = "plan.short_sums";

#define GEN_PASS_DECL
#define GEN_PASS_REGISTRATION
#include "logos/Dialect/Plan/Transforms/Passes.h.inc"

/// Why one chain of the logos dialect cannot say `plan`, or "" if it can.
std::string whyNoChain(const Plan &plan);

/// The nests that take `tensor` as a table.
llvm::SmallVector<NestOp> listGathers(mlir::Value tensor);

/// Whether any knob in `module` gives `logos-quantize` work.
bool asksToQuantize(mlir::ModuleOp module);

/// The most parts, up to `wanted`, into which `logos-split-sums` can cut the K
/// of a contraction, if the length of each must be a multiple of `unit`.
int64_t findSplits(const Plan &plan, int64_t wanted, int64_t unit = 1);

/// Replaces `op` by the nests that it means.
void expandIntoNests(QuantizeOp op);

/// Puts the nests of each kernel under `root` in its place, unless `keep` it.
void splitKernels(mlir::Operation *root,
                  llvm::function_ref<bool(KernelOp)> keep = nullptr);

/// Whether a share of a nest gives the bits that the whole would. The share has
/// its own extents and strides, but still names the tensors of the whole.
using KeepsBits =
    llvm::function_ref<bool(const Plan &whole, const Plan &share)>;

/// Leaves the nests under `root` with the share of chip `rank`, and adds the
/// exchanges between the chips. Every chip that is given the same module adds
/// the same ones.
void shareAmongChips(mlir::Operation *root, int64_t chips, int64_t rank,
                     KeepsBits keepsBits);

/// Whether that may leave each chip with only a part of an argument, which is
/// state.
bool keepsPartOf(mlir::FunctionOpInterface function, unsigned argument);

/// Refuses a result that has to be stored, and is too large at its bounds.
mlir::LogicalResult checkPaddedSizes(mlir::Operation *root);

/// Groups the nests of a softmax, a norm and the like into kernels in which
/// only reductions are read by other nests. A map is computed again instead.
/// A group stays apart unless all its nests `canJoin`, before and after.
void recomputeRows(mlir::Operation *root,
                   llvm::function_ref<bool(const Plan &)> canJoin);
/// Whether a kernel is of that kind.
bool passesOnlyStatistics(const RowKernel &kernel);

} // namespace logos::plan

#endif // LOGOS_DIALECT_PLAN_TRANSFORMS_PASSES_H
