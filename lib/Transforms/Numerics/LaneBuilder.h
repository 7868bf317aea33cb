//===- LaneBuilder.h - Builds arithmetic on scalars and vectors alike -----===//

#ifndef LOGOS_LIB_TRANSFORMS_NUMERICS_LANEBUILDER_H
#define LOGOS_LIB_TRANSFORMS_NUMERICS_LANEBUILDER_H

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/IR/Builders.h"
#include "mlir/IR/TypeUtilities.h"

#include <type_traits>

namespace logos {

/// Returns `type`, a scalar or vector type, with the element type `element`.
inline mlir::Type withElement(mlir::Type type, mlir::Type element) {
  if (auto shaped = mlir::dyn_cast<mlir::ShapedType>(type))
    return shaped.clone(element);
  return element;
}

/// Builds elementwise ops before `op`. A number as the right operand stands
/// for a constant of the left operand's type.
class LaneBuilder : public mlir::ImplicitLocOpBuilder {
public:
  explicit LaneBuilder(mlir::Operation *op)
      : ImplicitLocOpBuilder(op->getLoc(), op) {}

  /// Returns `value` in every lane of a constant of `like`'s type.
  template <typename T>
  mlir::Value splat(mlir::Value like, T value) {
    mlir::Type element = mlir::getElementTypeOrSelf(like);
    mlir::TypedAttr attr;
    if constexpr (std::is_floating_point_v<T>)
      attr = getFloatAttr(element, value);
    else
      attr = getIntegerAttr(element, static_cast<int64_t>(value));
    if (auto shaped = mlir::dyn_cast<mlir::ShapedType>(like.getType()))
      attr = mlir::SplatElementsAttr::get(shaped, attr);
    return mlir::arith::ConstantOp::create(*this, attr);
  }

  template <typename Op, typename Rhs>
  mlir::Value apply(mlir::Value lhs, Rhs rhs) {
    return Op::create(*this, lhs, lift(lhs, rhs));
  }

  template <typename Rhs>
  mlir::Value compare(mlir::arith::CmpIPredicate predicate, mlir::Value lhs,
                      Rhs rhs) {
    return mlir::arith::CmpIOp::create(*this, predicate, lhs, lift(lhs, rhs));
  }

  template <typename Rhs>
  mlir::Value compare(mlir::arith::CmpFPredicate predicate, mlir::Value lhs,
                      Rhs rhs) {
    return mlir::arith::CmpFOp::create(*this, predicate, lhs, lift(lhs, rhs));
  }

  /// Returns `otherwise` with `value` in the lanes where `condition` holds.
  template <typename T>
  mlir::Value select(mlir::Value condition, T value, mlir::Value otherwise) {
    return mlir::arith::SelectOp::create(*this, condition,
                                         lift(otherwise, value), otherwise);
  }

  /// Casts each lane of `value` to `element`, unless it has that type.
  template <typename Op>
  mlir::Value convert(mlir::Value value, mlir::Type element) {
    mlir::Type type = withElement(value.getType(), element);
    if (type == value.getType())
      return value;
    return Op::create(*this, type, value);
  }

  /// Returns `value` as is, or a number as a constant of `like`'s type.
  template <typename T>
  mlir::Value lift(mlir::Value like, T value) {
    if constexpr (std::is_arithmetic_v<T>)
      return splat(like, value);
    else
      return value;
  }
};

} // namespace logos

#endif // LOGOS_LIB_TRANSFORMS_NUMERICS_LANEBUILDER_H
