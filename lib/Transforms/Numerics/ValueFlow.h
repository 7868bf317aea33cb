//===- ValueFlow.h - Which values may depend on which ---------------------===//

#ifndef LOGOS_LIB_TRANSFORMS_NUMERICS_VALUEFLOW_H
#define LOGOS_LIB_TRANSFORMS_NUMERICS_VALUEFLOW_H

#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/IR/BuiltinOps.h"
#include "llvm/ADT/DenseSet.h"

namespace logos {

/// Follows scalars through the bodies of linalg ops. Any other op mixes all
/// that it sees, and all memory is one place, so it finds too much rather than
/// too little.
class ValueFlow {
public:
  explicit ValueFlow(mlir::ModuleOp module);

  /// `starts`, and all that may depend on one of them.
  llvm::DenseSet<mlir::Value>
  findDependents(llvm::ArrayRef<mlir::Value> starts) const {
    return search(starts, forward);
  }
  /// `starts`, and all that one of them may depend on.
  llvm::DenseSet<mlir::Value>
  findSources(llvm::ArrayRef<mlir::Value> starts) const {
    return search(starts, backward);
  }

private:
  /// A value; an op, for all that it mixes; a function's body, for what it
  /// returns; or the module, for memory.
  using Node = const void *;
  using Edges = llvm::DenseMap<Node, llvm::SmallVector<Node, 2>>;

  Node getNode(mlir::Value value);
  void link(Node from, Node to);
  void addLinalg(mlir::linalg::LinalgOp op);
  void addMixer(mlir::Operation *op, mlir::SymbolTable &symbols);
  llvm::DenseSet<mlir::Value> search(llvm::ArrayRef<mlir::Value> starts,
                                     const Edges &edges) const;

  Node memory;
  Edges forward, backward;
  llvm::DenseMap<Node, mlir::Value> values;
};

} // namespace logos

#endif // LOGOS_LIB_TRANSFORMS_NUMERICS_VALUEFLOW_H
