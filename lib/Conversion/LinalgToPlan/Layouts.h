//===- Layouts.h - Where a tensor with `?` lies in a static one -----------===//
//
// A nest takes static tensors. So a tensor with `?` extents is *padded* to
// their bounds, and the nest's limits leave the padding alone. A reshape must
// move nothing, so an axis keeps the digits that it was joined from:
//
//   tensor<?x?x8xf32>   axes  [%b upto 4] [%n upto 16] [8]    in 4x16x8
//   tensor<?x8xf32>     axes  [%b upto 4, %n upto 16] [8]     in 64x8
//
// Any other op takes the *dense* form, which has the program's own type. Each
// form is made from the other only where an op needs it.
//
//===----------------------------------------------------------------------===//

#ifndef LOGOS_LIB_CONVERSION_LINALGTOPLAN_LAYOUTS_H
#define LOGOS_LIB_CONVERSION_LINALGTOPLAN_LAYOUTS_H

#include "Extents.h"

namespace logos::from_linalg {

struct AxisDigit {
  int64_t extent = 1;
  /// Null if all of the extent is in use.
  mlir::Value limit;
  bool operator==(const AxisDigit &) const = default;
};
/// Slowest first. No two static digits are adjacent.
using PaddedAxis = llvm::SmallVector<AxisDigit, 1>;
using Layout = llvm::SmallVector<PaddedAxis, 4>;

/// Appends `digit`, and keeps that rule.
void appendDigit(PaddedAxis &axis, AxisDigit digit);
int64_t getBound(const PaddedAxis &axis);
/// Whether element i of the axis lies at position i.
bool isUnbroken(const PaddedAxis &axis);
/// The static type that holds a tensor of `layout`.
mlir::RankedTensorType getPaddedType(const Layout &layout, mlir::Type element);
Layout getStaticLayout(llvm::ArrayRef<int64_t> shape);

/// The layouts of the tensors of a function's first block.
class Layouts {
public:
  explicit Layouts(mlir::func::FuncOp function) : extents(function) {}

  /// Nothing unless each extent follows from the arguments', and the padded
  /// tensor is neither empty nor absurdly large.
  std::optional<Layout> find(mlir::Value tensor);
  /// The one digit for `size`, if that follows from the arguments' extents.
  std::optional<PaddedAxis> findAxis(mlir::OpFoldResult size);
  /// Replaces each limit by the earliest value that is known to equal it.
  void renewLimits(Layout &layout);
  /// The elements of `axis` that are in use.
  mlir::Value getSize(const PaddedAxis &axis);
  /// Whether `tensor` is one number repeated, and so takes any layout for free.
  static bool isUniform(mlir::Value tensor);

  /// Returns `tensor`, which has a layout, in the layout `wanted`. Asserts that
  /// the extents of the two agree.
  mlir::Value getPadded(mlir::ImplicitLocOpBuilder &b, mlir::Value tensor,
                        const Layout &wanted);
  /// From now on `padded` stands for the result `tensor`.
  void define(mlir::Value tensor, mlir::Value padded, const Layout &layout);
  /// Erases the ops of those results. Their other users get the dense form.
  void finish();

  Extents extents;

private:
  std::optional<Layout> infer(mlir::Value tensor);
  mlir::Value pad(mlir::ImplicitLocOpBuilder &b, mlir::Value dense,
                  const Layout &layout);
  mlir::Value unpad(mlir::ImplicitLocOpBuilder &b, mlir::Value padded,
                    const Layout &layout, mlir::Type type);

  struct Form {
    std::optional<Layout> layout;
    mlir::Value padded;
  };
  llvm::DenseMap<mlir::Value, Form> forms;
  llvm::SmallVector<mlir::Value> defined;
};

} // namespace logos::from_linalg

#endif // LOGOS_LIB_CONVERSION_LINALGTOPLAN_LAYOUTS_H
