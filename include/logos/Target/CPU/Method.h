//===- Method.h - Which kind of kernel runs a Plan ------------------------===//

#ifndef LOGOS_TARGET_CPU_METHOD_H
#define LOGOS_TARGET_CPU_METHOD_H

#include "logos/Analysis/Rows.h"
#include "logos/Target/CPU/Scanning.h"
#include "logos/Target/CPU/Tiling.h"

#include <variant>

namespace logos::cpu {

/// The lanes of a reduction. Two registers of sums hide half of each step's
/// latency.
inline int64_t getFoldWidth(const TierInfo &tier) { return 2 * tier.lanes; }

/// One pass over the operands: copies, maps, reductions, and the products that
/// use no element twice.
struct Traversal {
  Traversal(const Plan &plan, const Machine &machine);

  /// The loop that the lanes run along, and how many there are.
  Dimension lanes;
  int64_t width = 1;
  /// The other loops.
  llvm::SmallVector<Dimension> kept, folded;
  /// Threads share the first of `kept`, or else the whole vectors of `lanes`.
  bool sharesLanes = false;
  Split split;
};

using Method = std::variant<Traversal, Tiling, Scanning>;

/// A contraction sums in the same order whether or not it is in a kernel.
Method chooseMethod(const Plan &plan, const Machine &machine);

/// Whether `kernel` is a contraction, and a nest that makes its columns from
/// codes and can run in its registers.
bool keepsCodes(plan::KernelOp kernel);

Work getWork(const Method &method);

/// How threads share the rows of `kernel`.
Split splitRows(const RowKernel &kernel, const Machine &machine);

} // namespace logos::cpu

#endif // LOGOS_TARGET_CPU_METHOD_H
