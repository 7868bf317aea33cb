//===- Dequantization.h - Weights that stay as integer codes --------------===//
//
// Where a Plan maps i8 or i4 codes to a contraction's columns, and its other
// operands (scales, zero points) change only between *runs* of K, the codes are
// packed and the map runs in the contraction's registers. It is the map as
// written, so the bits are those of dequantising first.
//
// A run of a panel is packed as each of those operands for the panel's columns,
// then the codes as `[run][panel]`. Nibbles share a byte with the next of K.
//
//===----------------------------------------------------------------------===//

#ifndef LOGOS_TARGET_CPU_DEQUANTIZATION_H
#define LOGOS_TARGET_CPU_DEQUANTIZATION_H

#include "logos/Target/CPU/Factors.h"

namespace logos::cpu {

struct Dequantization {
  /// Nothing unless a nest makes the columns of `factors` so, whether or not it
  /// is in the contraction's kernel.
  static std::optional<Dequantization> match(const Factors &factors);

  /// That nest, on other loops: those that select a matrix of columns, then
  /// these three.
  Plan plan;
  Dimension n, runs, run;

  /// The one operand of `plan` that changes within a run, and the others.
  const Plan::Operand &getCodes() const;
  llvm::SmallVector<const Plan::Operand *> getSides() const;
  /// The type in which an operand of `plan` is packed.
  static mlir::Type getPackedType(const Plan::Operand &operand);
  /// Elements of K in a packed byte.
  int64_t getCodesPerByte() const;
  /// The packed bytes of one run of one column.
  int64_t getRunBytes() const;
  /// The vector instructions that make one vector of weights.
  int64_t countSteps() const;
};

} // namespace logos::cpu

#endif // LOGOS_TARGET_CPU_DEQUANTIZATION_H
