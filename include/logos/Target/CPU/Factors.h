//===- Factors.h - A contraction as a batch of matrix products ------------===//

#ifndef LOGOS_TARGET_CPU_FACTORS_H
#define LOGOS_TARGET_CPU_FACTORS_H

#include "logos/Analysis/Plan.h"

namespace logos::cpu {

/// The iterations of a nest of loops.
int64_t countPoints(llvm::ArrayRef<Dimension> dimensions);

/// For each outer index, `rows` (M by K) times `columns` (K by N).
struct Factors {
  /// The rows are the Plan's input, and the columns its weights.
  explicit Factors(const Plan &plan);
  /// The same product, with the other operand as its columns.
  Factors transpose() const;

  /// Whether K is one loop, along which `operand` is contiguous.
  bool isContiguousInK(const Plan::Operand &operand) const;
  /// The outer loops that select a matrix of columns.
  llvm::SmallVector<Dimension> getColumnLoops() const;
  /// Whether K has a limit, and whether any loop that the columns walk has.
  bool hasLimitedK() const;
  bool hasLimitedColumns() const;

  /// In a Hamming distance, whole bytes of bits count as one element.
  Plan::Operand rows, columns;
  Product product = Product::Mul;
  llvm::SmallVector<Dimension> outer;
  Dimension m, n;
  /// Slowest first.
  llvm::SmallVector<Dimension> kLoops;
  int64_t k = 1;
  /// Whether bf16 is multiplied as f32, even on a tier that could do otherwise.
  bool widensBfloats = false;
};

} // namespace logos::cpu

#endif // LOGOS_TARGET_CPU_FACTORS_H
