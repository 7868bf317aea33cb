//===- Lowering.h - What the op families share ----------------------------===//

#ifndef LOGOS_LIB_CONVERSION_LOGOSTOLINALG_LOWERING_H
#define LOGOS_LIB_CONVERSION_LOGOSTOLINALG_LOWERING_H

#include "Nest.h"

#include "logos/Analysis/Dependence.h"
#include "logos/Transforms/Utils.h"

namespace logos::meaning {

/// Widens `element`, whose type in the dialect is `from`, to `to`.
mlir::Value widen(mlir::ImplicitLocOpBuilder &builder, mlir::Value element,
                  mlir::Type from, mlir::Type to);

/// Lowers ops in dominance order. A value's tensor has the shape of what the
/// value depends on, which its type does not tell, so this is no TypeConverter.
class Lowering {
public:
  Lowering(mlir::MLIRContext *context, const Dependences &dependences)
      : builder(mlir::UnknownLoc::get(context), context),
        dependences(dependences) {}

  /// Emits the meaning of `op` before it, and leaves only logos ops using it.
  void lower(mlir::Operation *op);

  /// The tensor that stands for `type` where foreign ops see it.
  static mlir::RankedTensorType getBoundaryType(MappedType type);
  /// Whether `op` needs no tensor of its own, because its user reads through.
  static bool isFused(mlir::Operation *op);

private:
  /// One side of an aligned pair, with the element type that says its sign.
  struct Factor : DigitTensor {
    mlir::Type type;
  };

  // Lowering.cpp
  DigitTensor lookup(mlir::Value value);
  mlir::Value importValue(mlir::Value value);
  void exportValue(mlir::Value value);

  // Movement.cpp
  mlir::Value lowerToDm(ToDmOp op);
  mlir::Value lowerFromDm(FromDmOp op);
  /// The elements of `value` in the order of `layout`, as a tensor of `shape`.
  mlir::Value layOut(mlir::Value value, const Mapping &layout,
                     llvm::ArrayRef<int64_t> shape);
  /// The tensor of `value`, from one that has its elements in the order of
  /// `layout`.
  mlir::Value place(mlir::Value tensor, const Mapping &layout,
                    mlir::Value value);
  /// `source` over `digits`: repeated along new ones, and trimmed to the rest.
  mlir::Value reindex(const DigitTensor &source, const DigitSet &digits);

  // Views.cpp
  mlir::Value lowerRanges(mlir::Operation *op);
  mlir::Value lowerIndexed(mlir::Operation *op);

  // Elementwise.cpp
  mlir::Value lowerFetch(FetchOp op);
  mlir::Value lowerCast(CastOp op);
  mlir::Value lowerMap(VectorMapOp op);
  mlir::Value mapElements(const DigitTensor &source, mlir::Type type,
                          llvm::function_ref<mlir::Value(mlir::Value)> body);

  // Reductions.cpp
  std::array<Factor, 2> lookupPair(mlir::Value pair);
  mlir::Value packPair(mlir::Value pair);
  /// `last` is `contract`, or the accumulate that follows it.
  mlir::Value lowerContraction(ContractOp contract, mlir::Operation *last);
  mlir::Value lowerReduction(mlir::Operation *op, ReduceKind kind);

  mlir::ImplicitLocOpBuilder builder;
  const Dependences &dependences;
  llvm::DenseMap<mlir::Value, mlir::Value> tensors;
};

} // namespace logos::meaning

#endif // LOGOS_LIB_CONVERSION_LOGOSTOLINALG_LOWERING_H
