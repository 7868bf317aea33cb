//===- Machine.h - What a kernel may use, and how threads share it --------===//

#ifndef LOGOS_TARGET_CPU_MACHINE_H
#define LOGOS_TARGET_CPU_MACHINE_H

#include "logos/Analysis/Plan.h"
#include "logos/Target/CPU/Tier.h"

namespace logos::cpu {

/// A kernel's work, as chunks that are independent of each other. No output is
/// split between chunks, so its bits do not depend on the threads.
struct Work {
  int64_t chunks = 1, threads = 1;
};

/// Work that is a range of equal units.
struct Split : Work {
  /// Units in a chunk. The last chunk may have fewer.
  int64_t size = 1;
};

/// On the module: the caches to block for, where those are not the host's.
inline constexpr llvm::StringLiteral kCachesAttr = "logos.caches";

struct Machine {
  /// The machine that runs `plan`, or nothing after an error.
  static std::optional<Machine> of(const Plan &plan, mlir::ModuleOp module);
  /// The same for code outside Plans.
  static std::optional<Machine> of(mlir::ModuleOp module);

  /// How many threads are worth waking for work of so many cycles.
  int64_t getThreadsFor(double cycles) const;
  /// Shares `units` that take `cycles` in all. Where a call may run far fewer
  /// of them, the chunks are as small as pays.
  Split split(int64_t units, double cycles, bool mayRunFewer = false) const;

  const TierInfo &tier;
  Caches caches;
  int64_t threads = 1;
};

inline int64_t divideUp(int64_t a, int64_t b) {
  return llvm::divideCeilSigned(a, b);
}
inline int64_t roundUp(int64_t a, int64_t b) { return divideUp(a, b) * b; }

/// The size of the fewest equal parts of `total` that are at most `limit`.
inline int64_t evenPart(int64_t total, int64_t limit) {
  return divideUp(total, divideUp(total, std::max<int64_t>(limit, 1)));
}

inline int64_t bytesOf(mlir::Type type) {
  return divideUp(type.getIntOrFloatBitWidth(), 8);
}

} // namespace logos::cpu

#endif // LOGOS_TARGET_CPU_MACHINE_H
