//===- Dot.h - A tier's instruction on vectors of operands ----------------===//

#ifndef LOGOS_LIB_TARGET_CPU_CODEGEN_DOT_H
#define LOGOS_LIB_TARGET_CPU_CODEGEN_DOT_H

#include "logos/Target/CPU/Multiplier.h"
#include "logos/Target/Common/Codegen/KernelBuilder.h"

namespace logos::cpu {

/// In a matrix instruction the shifted operand holds the rows.
struct DotOperands {
  mlir::Value kept, shifted;
};

/// `sum` plus, in each lane, the products of that lane's group of operands, for
/// each of up to `multiplier.burst` pairs.
mlir::Value emitDot(KernelBuilder &b, const Multiplier &multiplier,
                    mlir::Value sum, llvm::ArrayRef<DotOperands> pairs);

/// The products of a pair, for an instruction that does not take the sums.
mlir::Value emitProducts(KernelBuilder &b, const Multiplier &multiplier,
                         DotOperands pair);

/// On x86: the sum of the products of each two neighbouring lanes of i16.
mlir::Value emitPairSum(KernelBuilder &b, const TierInfo &tier, mlir::Value lhs,
                        mlir::Value rhs);

/// `x * y + z` on f32, rounded once even where the tier has no instruction for
/// that.
mlir::Value emitFused(KernelBuilder &b, const TierInfo &tier, mlir::Value x,
                      mlir::Value y, mlir::Value z);

/// Shifts the elements of the operand that is not kept.
mlir::Value emitShift(KernelBuilder &b, const Multiplier &multiplier,
                      mlir::Value elements);

/// An operand of all ones. Its products are the kept operand's sums.
mlir::Value emitOnes(KernelBuilder &b, const Multiplier &multiplier);

/// What undoes the shift, given the kept operand's `sums`.
mlir::Value emitCorrection(KernelBuilder &b, const Multiplier &multiplier,
                           mlir::Value sums);

/// `sum`, at no cost. Without this LLVM reassociates the integer sums of an
/// unrolled loop, and spills to do so.
mlir::Value emitFence(KernelBuilder &b, mlir::Value sum);

} // namespace logos::cpu

#endif // LOGOS_LIB_TARGET_CPU_CODEGEN_DOT_H
