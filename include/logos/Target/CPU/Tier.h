//===- Tier.h - The table of CPU instruction sets -------------------------===//
//
// A row of this table chooses a kernel's instructions and its tile of
// registers.
//
//===----------------------------------------------------------------------===//

#ifndef LOGOS_TARGET_CPU_TIER_H
#define LOGOS_TARGET_CPU_TIER_H

#include "logos/Dialect/Logos/IR/LogosEnums.h"

#include "mlir/IR/BuiltinOps.h"

namespace logos {
struct Plan;
} // namespace logos

namespace logos::cpu {

/// In bytes. Every buffer that generated code lays out starts on one.
inline constexpr int64_t kCacheLine = 64;

/// How a vector of sums takes in one more group of products.
enum class DotInstruction : uint8_t {
  /// The tier has none for these operands.
  None,
  /// A widening multiply, then an add.
  MulAdd,
  /// A fused multiply-add.
  Fma,
  /// An intrinsic that multiplies and sums each group, then an add.
  GroupSum,
  /// An intrinsic that takes the sums too.
  Accumulate,
  /// The same on two rows and two columns at once: a register holds 2x2 sums.
  Matrix,
  /// An intrinsic that sums pairs of products in i16, and saturates unless one
  /// side is narrow. Then the pairs of those are added.
  NarrowPairs,
  /// An intrinsic that multiplies into i16. Then the pairs are added.
  WideProducts,
  /// Counts the bits that differ in each word.
  XorCountWords,
  /// Counts them in each byte. Then the fours are added.
  XorCountBytes,
};

/// The innermost step of a contraction, and the register tile built on it.
struct Dot {
  DotInstruction instruction = DotInstruction::None;
  /// The width of an operand, and how many elements of K go into each sum.
  unsigned operandBits = 32;
  int64_t group = 1;
  /// The rows of a full tile, and the vectors in a panel of packed weights.
  /// Their product is the number of registers that can hold sums.
  int64_t rows = 1, vectors = 1;
  /// Groups in one turn of the loop: more than one where the steps alone keep
  /// the core's front end busy. A power of two, up to 4.
  int64_t unroll = 1;
  /// On bytes, the first takes two signed operands and the second two unsigned
  /// ones. Without a second, the first takes an unsigned and a signed one.
  llvm::StringRef intrinsic, unsignedIntrinsic;
  /// Whether a row's operand comes from a lane of a register, so that one
  /// load serves a whole turn.
  bool byLane = false;
  /// The intrinsics that add the products of many rows and columns to a matrix
  /// of sums, if the tier has them. They take the same groups, and give the
  /// same bits.
  llvm::StringRef outer, unsignedOuter;

  explicit operator bool() const { return instruction != DotInstruction::None; }
  /// The rows that one instruction takes.
  int64_t height() const {
    return instruction == DotInstruction::Matrix ? 2 : 1;
  }
};

enum class Family : uint8_t { X86, Arm };

/// Bytes of data cache for one core.
struct Caches {
  int64_t l1 = int64_t(32) * 1024;
  int64_t l2 = int64_t(512) * 1024;
};

struct TierInfo {
  Tier tier = Tier::Scalar;
  /// Empty for the tier that every machine runs.
  std::optional<Family> family;
  /// A fixed CPU, so that the host's instructions never leak into a lower tier.
  /// Empty for the architecture's baseline.
  llvm::StringRef cpu;
  /// The LLVM features that the host needs, the most telling first.
  llvm::ArrayRef<llvm::StringRef> features;
  /// A feature that only steers LLVM's choices, if any.
  llvm::StringRef tuning;
  /// Sums in a vector register.
  int64_t lanes = 1;
  /// Operands take the narrowest of these that is exact for them.
  Dot floats, bfloats, int8, int16, int32, hamming;
  /// For the codes of a `ScaledProduct`. Its tile holds two sums for each
  /// output, unless the instruction keeps those apart in one vector.
  Dot codes;
  /// On x86, the intrinsic that sums pairs of i16 products.
  llvm::StringRef pairSum;
  /// A lower tier whose features are enough to run this one's kernels, but for
  /// those that use `bfloats`.
  std::optional<Tier> withoutBfloats;
  /// Whether it has yet to be timed, and so is no machine's default.
  bool isOnlyByName = false;

  /// A feature of the tier that this machine lacks.
  std::optional<llvm::StringRef> findMissingFeature() const;
  /// This machine's caches if it runs the tier, and else modest ones.
  Caches getCaches() const;
  /// Makes a module or a function compile for this tier.
  void applyTo(mlir::Operation *op) const;
};

/// Every tier, each family's slowest first.
llvm::ArrayRef<TierInfo> getTiers();
const TierInfo &getTierInfo(Tier tier);
/// Whether this machine has each feature that some tier needs.
const llvm::StringMap<bool> &getHostFeatures();
const TierInfo &getHostTier();
Family getHostFamily();
/// LLVM's name for Linux on `family`.
llvm::StringRef getTriple(Family family);

/// On the module: the tier of all code outside contractions.
inline constexpr llvm::StringLiteral kTierAttr = "logos.tier";
/// The module's tier, or else the host's best.
Tier getModuleTier(mlir::ModuleOp module);

/// Reports each tier in the module that this machine cannot run.
mlir::LogicalResult checkHostRuns(mlir::ModuleOp module,
                                  llvm::ArrayRef<Plan> plans);
/// On the lowering of a module that passed that check: keeps LLVM from choosing
/// an instruction that the tier allows, no kernel needs and this machine lacks.
void dropMissingFeatures(mlir::ModuleOp module);

} // namespace logos::cpu

#endif // LOGOS_TARGET_CPU_TIER_H
