//===- Method.h - Which kind of kernel runs a Plan ------------------------===//

#ifndef LOGOS_TARGET_CPU_METHOD_H
#define LOGOS_TARGET_CPU_METHOD_H

#include "logos/Analysis/Attention.h"
#include "logos/Target/CPU/Scanning.h"
#include "logos/Target/CPU/Tiling.h"

#include <variant>

namespace logos::cpu {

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

/// The order in which a contraction will sum: that of its knob if it can, and
/// otherwise the fastest.
Order chooseOrder(const Plan &plan, const TierInfo &tier);

/// A contraction sums in the same order whether or not it is in a kernel.
Method chooseMethod(const Plan &plan, const Machine &machine);

/// `op` is a kernel, or a nest.
plan::NestOp getLastNest(mlir::Operation *op);

/// The Plan that says the work of a kernel without rows, or of a nest that is
/// in no kernel, and how it runs.
std::pair<Plan, Method> chooseMethod(mlir::Operation *op,
                                     const Machine &machine);

/// Whether `kernel` is a contraction, and a nest that makes its columns from
/// codes and can run in its registers.
bool keepsCodes(plan::KernelOp kernel);

/// The attention that `kernel` is, if the CPU can run it whole.
std::optional<Attention> matchAttention(plan::KernelOp kernel);

/// How attention runs: each lane of a strip is one row, and threads share
/// strips.
struct Strips {
  Strips(const Attention &attention, const Machine &machine);

  /// The lanes of a strip, and of one that has few rows.
  int64_t width = 1, narrowWidth = 1;
  /// The lanes that fit the registers of a tile's sums.
  int64_t sums = 1;
  Work work;
};

Work getWork(const Method &method);

/// How threads share the rows of `kernel`.
Split splitRows(const RowKernel &kernel, const Machine &machine);

} // namespace logos::cpu

#endif // LOGOS_TARGET_CPU_METHOD_H
