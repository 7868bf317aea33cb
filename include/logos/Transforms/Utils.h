//===- Utils.h - Small queries and builders on upstream dialects ----------===//

#ifndef LOGOS_TRANSFORMS_UTILS_H
#define LOGOS_TRANSFORMS_UTILS_H

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/IR/Builders.h"
#include "mlir/IR/BuiltinTypes.h"

namespace logos {

/// `type` as arith wants it: ui8 is i8.
mlir::Type toSignless(mlir::Type type);

/// The bits of an integer, a float or an index.
unsigned getScalarWidth(mlir::Type type);

/// The most elements that can be addressed. Their bytes fit in 63 bits.
inline constexpr uint64_t kMaxAddressable = uint64_t(1) << 56;

/// The product of the static extents. It saturates, where upstream's wraps.
uint64_t countElements(llvm::ArrayRef<int64_t> shape);

/// The one scalar that every element of `value` equals, if it is a fill, a
/// splat or a scalar already; otherwise `value`.
mlir::Value lookThroughFill(mlir::Value value);

/// The constant that `value`, or each of its elements, is; or null.
mlir::TypedAttr getUniformConstant(mlir::Value value);

/// The bytes that a dense or a resource constant is stored in, which for a
/// splat are one element's. They are empty for anything else, and for null.
llvm::ArrayRef<char> getStoredBytes(mlir::Attribute constant);

/// The tensor that `op`, which may be null, reshapes, if both are static.
mlir::Value getReshapeSource(mlir::Operation *op);
/// The tensor behind any static reshapes.
mlir::Value stripReshapes(mlir::Value value);
/// Whether `type` is a tensor with a static shape and no encoding.
bool isPlainTensor(mlir::Type type);
/// Whether `type` has a shape, and that is not static.
bool isDynamic(mlir::Type type);

/// The same row-major elements in another static shape, by collapses and
/// expansions, which cost nothing as the layout of their reader.
mlir::Value buildReshape(mlir::ImplicitLocOpBuilder &b, mlir::Value tensor,
                         llvm::ArrayRef<int64_t> shape);

/// The same bits as elements of another signedness.
mlir::Value buildBitcast(mlir::ImplicitLocOpBuilder &b, mlir::Value tensor,
                         mlir::Type element);

/// Narrows a scalar as `logos.cast` does.
mlir::Value buildCast(mlir::ImplicitLocOpBuilder &builder, mlir::Value element,
                      mlir::Type to);

/// Reverses the order of the negative i32 in each lane, which is what tells the
/// order of floats from that of their bits. It is its own inverse.
mlir::Value flipNegatives(mlir::ImplicitLocOpBuilder &b, mlir::Value bits);

/// The f32 in each lane as an i32 of the same order, and any NaN as `nanKey`.
mlir::Value buildOrderedKey(mlir::ImplicitLocOpBuilder &b, mlir::Value real,
                            int32_t nanKey);

/// The identity of `kind`. It is finite in a type that has no infinity.
mlir::TypedAttr getIdentity(mlir::ImplicitLocOpBuilder &b,
                            mlir::arith::AtomicRMWKind kind, mlir::Type type);

/// Fails with an error if static extents of `op`'s operands disagree.
/// Upstream's verifier passes over an extent of 0.
mlir::LogicalResult checkLoopExtents(mlir::linalg::LinalgOp op);

/// Replaces a named op by a generic one, whose body and types can be edited.
mlir::linalg::GenericOp generalize(mlir::linalg::LinalgOp op);

/// What `value` is a view or a slice of, through any number of those.
mlir::Value findViewedBuffer(mlir::Value value);

/// Whether `operand` is a memref that `op` writes, or lets be written as a
/// tensor.
bool writesBuffer(mlir::Operation *op, mlir::Value operand);

/// Whether `op` itself asserts, or may be given a guard that does.
bool mayFail(mlir::Operation *op);

/// Whether `op` is an integer division whose divisor is not known to be safe.
bool mayDivideBadly(mlir::Operation *op);
/// Puts before such a division the assertions that it needs. Fails after an
/// error.
mlir::LogicalResult guardDivision(mlir::Operation *op);

/// What a call says when the assertion `op` fails: its place, and `message`.
std::string describeFailure(mlir::Operation *op, llvm::StringRef message);

/// Puts before `op` the assertions that upstream has for it, if any.
void assertAtRunTime(mlir::Operation *op);

/// Replaces `op` by the ops of `block`, which is one of its own, and its
/// results by what that yields.
void replaceByBlock(mlir::Operation *op, mlir::Block *block);

/// Erases the ops of these kinds in `root` that cast a type to itself.
template <typename... Casts>
void eraseIdentityCasts(mlir::Operation *root) {
  root->walk([](mlir::Operation *op) {
    if (llvm::isa<Casts...>(op) &&
        llvm::equal(op->getOperandTypes(), op->getResultTypes())) {
      op->replaceAllUsesWith(op->getOperands());
      op->erase();
    }
  });
}

/// Replaces a buffer on the stack by one on the heap.
void moveToHeap(mlir::RewriterBase &rewriter, mlir::memref::AllocaOp alloca);

/// Erases the ops in `root` that have neither uses nor effects, and folds
/// nothing. `mayErase`, if given, limits which.
void eraseUnusedOps(
    mlir::Operation *root,
    llvm::function_ref<bool(mlir::Operation *)> mayErase = nullptr);

/// Fails with an error unless `op` is on scalars or vectors, in a region that
/// can hold ops of any dialect.
mlir::LogicalResult requireLowered(mlir::Operation *op);

} // namespace logos

#endif // LOGOS_TRANSFORMS_UTILS_H
