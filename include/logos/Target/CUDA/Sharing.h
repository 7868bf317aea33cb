//===- Sharing.h - Which kernel runs a Plan, and with what knobs ----------===//
//
// Nothing here depends on a Plan's rows, or on the bound of an extent. So
// neither do the bits of a result.
//
//===----------------------------------------------------------------------===//

#ifndef LOGOS_TARGET_CUDA_SHARING_H
#define LOGOS_TARGET_CUDA_SHARING_H

#include "logos/Analysis/Attention.h"
#include "logos/Target/CUDA/Tiling.h"

namespace logos::cuda {

/// The consecutive elements that a thread of a reduction folds at a time.
inline constexpr int64_t kReductionRun = 8;
/// Attention sums this many features of its values in one pass over the keys,
/// and keeps the scores of this many keys in shared memory.
inline constexpr int64_t kAttentionWindow = 128, kKeptScores = 4096;

/// For a nest that runs alone.
enum class KernelKind : uint8_t {
  /// A thread for each output. It folds alone, if there is anything to fold.
  Map,
  /// A workgroup for each output. A product with one column is among these.
  Reduction,
  /// A workgroup for each box of outputs.
  Product,
};

KernelKind getKernelKind(const Plan &plan, Sharing sharing);

/// Whether `plan` is a part of a kernel that has rows and products.
bool isInAttention(const Plan &plan);
/// Whether shared memory has no accumulator for the fold of `plan`.
bool lacksAccumulator(const Plan &plan);

/// The sharing of `plan` by `knobs`, or else by default. It has at most the
/// warps of a workgroup.
Sharing chooseSharing(const Plan &plan, const Knobs &knobs);
inline Sharing getSharing(const Plan &plan) {
  return chooseSharing(plan, plan.getKnobs());
}
inline KernelKind getKernelKind(const Plan &plan) {
  return getKernelKind(plan, getSharing(plan));
}
/// The workgroups that share its K, likewise.
int64_t chooseSplits(const Plan &plan, const Knobs &knobs);

/// The warps that run a kernel of `rows`, or nothing if its folds disagree.
std::optional<int64_t> countWarps(const RowKernel &rows);

} // namespace logos::cuda

#endif // LOGOS_TARGET_CUDA_SHARING_H
