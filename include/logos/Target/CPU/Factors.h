//===- Factors.h - A contraction as a batch of matrix products ------------===//

#ifndef LOGOS_TARGET_CPU_FACTORS_H
#define LOGOS_TARGET_CPU_FACTORS_H

#include "logos/Analysis/Plan.h"

namespace logos::cpu {

/// For each outer index, `rows` (M by K) times `columns` (K by N).
struct Factors {
  /// The rows are the Plan's input, and the columns its weights.
  explicit Factors(const Plan &plan);
  /// The same product, with the other operand as its columns.
  Factors transpose() const;

  /// Whether K is one loop, along which `operand` is contiguous.
  bool isContiguousInK(const Plan::Operand &operand) const;
  /// How many elements of K follow one another in `operand` before it jumps, as
  /// a row of a window does in an image. That is a *segment*.
  int64_t measureSegment(const Plan::Operand &operand) const;
  /// Whether each step along K is as long in `operand` as any other.
  bool walksKEvenly(const Plan::Operand &operand) const;
  /// The same product with N along a loop that both sides walk, if it has no
  /// other N and the rows are contiguous in that loop.
  std::optional<Factors> findDepthwise() const;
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
  /// Whether each column has rows of its own, side by side with its
  /// neighbours'.
  bool isDepthwise = false;
};

} // namespace logos::cpu

#endif // LOGOS_TARGET_CPU_FACTORS_H
