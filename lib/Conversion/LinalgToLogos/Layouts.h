//===- Layouts.h - Tensors as mappings over a chain's axes ----------------===//
//
// A layout is the mapping of a tensor's row-major positions. A reshape leaves
// it as it is, and a transpose or a broadcast rearranges its parts, so neither
// needs an op of its own.
//
//===----------------------------------------------------------------------===//

#ifndef LOGOS_LIB_CONVERSION_LINALGTOLOGOS_LAYOUTS_H
#define LOGOS_LIB_CONVERSION_LINALGTOLOGOS_LAYOUTS_H

#include "Match.h"

#include "logos/Analysis/Rows.h"

namespace logos::from_linalg {

/// What each loop of a linalg op counts through.
using Loops = llvm::SmallVector<Mapping, 4>;

Mapping layoutOf(mlir::linalg::LinalgOp op, mlir::OpOperand *operand,
                 const Loops &loops);

/// The places where one chain cuts its axes. A loop nest can follow all its
/// layouts only while these divide one another.
class Cuts {
public:
  /// The loops under which `operand` has `layout`, if their cuts fit the rest.
  /// The operand must cover all loops.
  std::optional<Loops> inferLoops(mlir::linalg::LinalgOp op,
                                  mlir::OpOperand *operand,
                                  const Mapping &layout);

private:
  llvm::SmallVector<Run, 0> pieces;
};

/// Where an operand's elements come from.
struct View {
  /// A tensor, or a scalar that every element equals.
  mlir::Value source;
  Mapping layout;
  mlir::Type storedType;
};

/// Follows `view` back through reshapes, transposes, broadcasts and extensions,
/// but not through an op in `taken`.
View traceView(View view, Cuts &cuts,
               const llvm::DenseSet<mlir::Operation *> &taken);

} // namespace logos::from_linalg

#endif // LOGOS_LIB_CONVERSION_LINALGTOLOGOS_LAYOUTS_H
