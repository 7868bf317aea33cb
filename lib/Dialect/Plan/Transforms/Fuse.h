//===- Fuse.h - The steps of logos-fuse -----------------------------------===//

#ifndef LOGOS_LIB_DIALECT_PLAN_TRANSFORMS_FUSE_H
#define LOGOS_LIB_DIALECT_PLAN_TRANSFORMS_FUSE_H

#include "logos/Dialect/Plan/Transforms/Passes.h"

namespace logos::plan {

/// The nests under `root` that are in no kernel, in order.
llvm::SmallVector<NestOp> listLoneNests(mlir::Operation *root);

/// Whether `plan`'s nest is not sealed, and a chain can say it but for limits,
/// and for the windows in which a fold reads.
bool isOpenChain(const Plan &plan);

/// Whether it is a contraction that asks to be summed in ascending order, as a
/// convolution does. The shape of its other loops then changes no bit.
bool sumsAscending(const Plan &plan);

/// Whether it is too much for a chain for more than the parts of tensors that
/// it takes, and so could not merge with its neighbours.
bool computesBeyondChains(const Plan &plan);

/// Whether a contraction sums in the same order as `before`, on every target:
/// its types and its M, N and K are the same, and so is what is contiguous.
bool sumsAlike(const Plan &before, const Plan &after);

/// Whether the op of `use` updates that tensor, in place if it can.
bool isDestination(mlir::OpOperand &use);

/// Builds `plan` where `b` is, to take the place of `old`, which it erases.
NestOp replaceNest(mlir::OpBuilder b, NestOp old, const Plan &plan);

/// Erases the reshapes and the nests without a fold that nothing uses.
void eraseUnusedNests(mlir::Operation *root);

void keepChannelsLast(mlir::Operation *root);
void mergeConsumers(mlir::Operation *root);
/// With `onlyChains`, only the moves that are open chains.
void foldViews(mlir::Operation *root, bool onlyChains);
/// The same for `products` alone, even where their M and N then change.
void foldViewsIntoSides(mlir::Operation *root, llvm::ArrayRef<NestOp> products);
void writeInPlace(mlir::Operation *root);
void groupAttention(mlir::Operation *root);
void groupRows(mlir::Operation *root);
void groupCodes(mlir::Operation *root);

/// The nests that `groupRows` would gather, in order, each with their rows.
std::vector<std::pair<llvm::SmallVector<NestOp>, int64_t>>
findRowGroups(mlir::Operation *root);

/// Moves `nests`, which are of one block and in order, into a new kernel at the
/// last of them.
KernelOp enclose(llvm::ArrayRef<NestOp> nests, std::optional<int64_t> rows);

/// Puts the nests of `kernel` in its place.
void inlineKernel(KernelOp kernel);

/// Makes `operand`, of `reader`, widen the same floats from the tensor
/// `narrow`.
void readNarrow(Plan &reader, Plan::Operand &operand, mlir::Value narrow);

} // namespace logos::plan

#endif // LOGOS_LIB_DIALECT_PLAN_TRANSFORMS_FUSE_H
