//===- Definitions.h - Keeps one of each set of equal definitions ---------===//

#ifndef LOGOS_TRANSFORMS_DEFINITIONS_H
#define LOGOS_TRANSFORMS_DEFINITIONS_H

#include "mlir/IR/Operation.h"

namespace logos {

/// Functions, kernels or programs, told apart by all but their names and their
/// locations. The layers of a model mostly repeat, so most are met many times.
class DefinitionSet {
public:
  /// Returns the member that equals `definition`. If there is none, that is
  /// `definition` itself, which must then outlive the set.
  template <typename Op>
  Op intern(Op definition) {
    return llvm::cast<Op>(internOperation(definition));
  }

  size_t size() const { return count; }

private:
  mlir::Operation *internOperation(mlir::Operation *definition);

  llvm::DenseMap<llvm::hash_code, llvm::SmallVector<mlir::Operation *, 1>>
      buckets;
  size_t count = 0;
};

} // namespace logos

#endif // LOGOS_TRANSFORMS_DEFINITIONS_H
