//===- Tier.h - The table of CPU instruction sets -------------------------===//
//
// Kernels are generated from a row of this table, and from nothing else that is
// known of the instruction set.
//
//===----------------------------------------------------------------------===//

#ifndef LOGOS_TARGET_CPU_TIER_H
#define LOGOS_TARGET_CPU_TIER_H

#include "logos/Dialect/Logos/IR/LogosEnums.h"

#include "mlir/IR/BuiltinOps.h"

namespace logos::cpu {

/// In bytes. Every buffer that generated code lays out starts on one.
inline constexpr int64_t cacheLine = 64;

/// The narrowest arithmetic that is exact for a contraction's operands.
enum class Arithmetic : uint8_t { Float, Int16, Int32, Hamming };

/// How a vector of sums takes in one more group of products.
enum class DotInstruction : uint8_t {
  /// A multiply, then an add.
  MulAdd,
  /// A fused multiply-add.
  Fma,
  /// An intrinsic that multiplies and sums each group, then an add.
  GroupSum,
  /// Counts the bits that differ in each group of bytes.
  XorPopcount,
};

/// The innermost step of a contraction, and the register tile built on it.
struct Dot {
  DotInstruction instruction = DotInstruction::MulAdd;
  /// The width of an operand of the instruction.
  unsigned operandBits = 32;
  /// The most rows in a tile, and the vectors in a panel of packed weights.
  /// Their product is the number of registers that can hold sums.
  int64_t rows = 1, vectors = 1;
  /// Groups in one turn of the loop: more than one where the steps alone keep
  /// the core's front end busy. A power of two, up to 16.
  int64_t unroll = 1;
  llvm::StringRef intrinsic;

  /// How many elements of K one instruction puts into each 32-bit sum.
  int64_t group() const { return 32 / operandBits; }
};

struct TierInfo {
  Tier tier = Tier::Scalar;
  /// A fixed CPU, so that the host's instructions never leak into a lower tier.
  /// Empty for the architecture's baseline.
  llvm::StringRef cpu;
  /// The LLVM features that the host needs.
  llvm::ArrayRef<llvm::StringRef> features;
  /// Sums in a vector register.
  int64_t lanes = 1;
  Dot floats, int16, int32, hamming;

  const Dot &getDot(Arithmetic arithmetic) const;
  /// A feature of the tier that this machine lacks.
  std::optional<llvm::StringRef> findMissingFeature() const;
  /// Makes a module or a function compile for this tier.
  void applyTo(mlir::Operation *op) const;
};

/// The row for `tier`, if it has a code generator.
const TierInfo *findTier(Tier tier);
/// The same, with an error at `loc` if it has none.
const TierInfo *requireTier(Tier tier, mlir::Location loc);
const TierInfo &getHostTier();

/// On the module: the tier of all code outside contractions.
inline constexpr llvm::StringLiteral tierAttrName = "logos.tier";
/// The module's tier, or else the host's best.
Tier getModuleTier(mlir::ModuleOp module);

/// Reports each tier in the module that this machine cannot run.
mlir::LogicalResult checkHostRuns(mlir::ModuleOp module);

} // namespace logos::cpu

#endif // LOGOS_TARGET_CPU_TIER_H
