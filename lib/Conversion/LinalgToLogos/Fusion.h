//===- Fusion.h - Which ops become one chain ------------------------------===//

#ifndef LOGOS_LIB_CONVERSION_LINALGTOLOGOS_FUSION_H
#define LOGOS_LIB_CONVERSION_LINALGTOLOGOS_FUSION_H

#include "Layouts.h"

namespace logos::from_linalg {

/// An op of a group: a computation, or else a reshape.
struct Step {
  mlir::Operation *op = nullptr;
  std::optional<Computation> computation;
  Loops loops;
  mlir::Value result;
  Mapping layout;
};

/// A root and the consumers fused into it, in order. Only the last one's result
/// is used outside.
struct Group {
  /// One axis for each loop of the root, and then, for a Hamming distance over
  /// bytes, one for their bits.
  AxesAttr axes;
  llvm::SmallVector<Step, 0> steps;
  Cuts cuts;
};

/// Grows a group from each op that `isRoot`, and adds its ops to those that are
/// `taken`. The members of row groups are not roots.
std::vector<Group>
findGroups(mlir::ModuleOp module, llvm::DenseSet<mlir::Operation *> &taken,
           llvm::function_ref<bool(const Computation &)> isRoot);

inline bool isInRowGroup(mlir::Operation *op) {
  return op->getParentOp()->hasAttr(LogosDialect::rowsAttrName);
}

/// A dead user would keep a value from fusing. An op that never runs gives its
/// accumulator, and goes too, since an axis cannot be empty.
void eraseDeadOps(mlir::ModuleOp module);

/// Builds the group's chain at its last op, and returns the tensor that
/// stands for that op's result.
mlir::Value emitChain(Group &group,
                      const llvm::DenseSet<mlir::Operation *> &taken);

} // namespace logos::from_linalg

#endif // LOGOS_LIB_CONVERSION_LINALGTOLOGOS_FUSION_H
