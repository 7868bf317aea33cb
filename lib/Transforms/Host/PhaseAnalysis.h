//===- PhaseAnalysis.h - The earliest phase in which each op can run ------===//

#ifndef LOGOS_LIB_TRANSFORMS_HOST_PHASEANALYSIS_H
#define LOGOS_LIB_TRANSFORMS_HOST_PHASEANALYSIS_H

#include "logos/Transforms/Phases.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"

namespace logos::host {

/// An op or an argument of a function. An op without effects is one node with
/// all that is in its regions.
struct Node {
  /// Null for an argument.
  mlir::Operation *op = nullptr;
  /// The latest of its own and those of all that it needs.
  Phase phase = Phase::Load;
  /// The positions of the nodes that define its operands. An allocation also
  /// needs the ops that write its buffer, and those that read it between them.
  llvm::SmallVector<unsigned, 4> needs;
  /// Whether it reads a buffer that is written again afterwards.
  bool readsEarly = false;
  /// If it launches a kernel that packs weights, the buffer that it fills.
  mlir::Value packed;
};

/// Returns the arguments of `function` and then its ops, each after those that
/// dominate it. It takes time in proportion to the ops and their operands.
std::vector<Node> analyzePhases(mlir::func::FuncOp function,
                                mlir::SymbolTableCollection &symbols);

} // namespace logos::host

#endif // LOGOS_LIB_TRANSFORMS_HOST_PHASEANALYSIS_H
