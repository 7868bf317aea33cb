//===- Offset.h - Indices, and places in a Plan's loops -------------------===//

#ifndef LOGOS_TARGET_COMMON_CODEGEN_OFFSET_H
#define LOGOS_TARGET_COMMON_CODEGEN_OFFSET_H

#include "logos/Analysis/Plan.h"

namespace logos {

class KernelBuilder;

/// An index: a value, if any, plus a constant. Keeping the constant apart lets
/// the rows of a tile share one address register.
class Offset {
public:
  Offset(int64_t constant = 0) : constant(constant) {}
  Offset(KernelBuilder &builder, mlir::Value value)
      : builder(&builder), value(value) {}

  std::optional<int64_t> getConstant() const {
    return value ? std::nullopt : std::optional(constant);
  }
  /// Whether the way it was built shows it to be a multiple of `divisor`.
  bool isMultipleOf(int64_t divisor) const {
    return constant % divisor == 0 && (!value || factor % divisor == 0);
  }
  mlir::Value materialize(KernelBuilder &b) const;

  /// The same index, with its origin hidden from LLVM. Loop strength reduction
  /// would otherwise weigh every address that derives from it against every
  /// outer loop, which takes half the compile time and can spill.
  Offset opaque() const;

  friend Offset operator+(const Offset &a, const Offset &b);
  friend Offset operator*(const Offset &a, int64_t factor);
  friend Offset operator-(const Offset &a, const Offset &b) {
    return a + b * -1;
  }
  /// Both operands must be positive or zero.
  friend Offset operator/(const Offset &a, int64_t divisor);
  friend Offset operator%(const Offset &a, int64_t divisor);
  friend Offset min(const Offset &a, int64_t b);
  friend Offset max(const Offset &a, int64_t b);
  /// The same where both are values. To divide by 0 is to divide by 1.
  friend Offset operator*(const Offset &a, const Offset &b);
  friend Offset operator/(const Offset &a, const Offset &b);
  friend Offset operator%(const Offset &a, const Offset &b);
  friend Offset min(const Offset &a, const Offset &b);
  friend Offset max(const Offset &a, const Offset &b);
  friend Offset countParts(const Offset &total, const Offset &part) {
    return (total + max(part, 1) - 1) / part;
  }

private:
  template <typename Op>
  Offset apply(const Offset &operand) const;

  KernelBuilder *builder = nullptr;
  mlir::Value value;
  /// It divides `value`.
  int64_t factor = 1;
  int64_t constant = 0;
};

/// Some consecutive iterations of a Plan's loops.
struct Point {
  explicit Point(const Plan &plan) : indices(plan.loops.size()) {}

  /// This point, moved to `index` in one dimension.
  Point at(const Dimension &dimension, const Offset &index) const;
  /// The same for iteration `index` of a nest, the last dimension fastest.
  Point at(llvm::ArrayRef<Dimension> dimensions, Offset index) const;
  /// `width` iterations of one dimension, from `index` on.
  Point along(const Dimension &dimension, const Offset &index,
              int64_t width) const;
  /// Where the first iteration is in `operand`.
  Offset offsetIn(const Plan::Operand &operand) const;

  llvm::SmallVector<Offset> indices;
  Dimension laneDimension;
  /// How many lanes there are, and the iterations from one to the next.
  int64_t lanes = 1, laneStep = 1;
};

} // namespace logos

#endif // LOGOS_TARGET_COMMON_CODEGEN_OFFSET_H
