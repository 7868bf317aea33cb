//===- Rows.h - Nests that run together, a row at a time ------------------===//
//
// A nest has one result and folds once, so a softmax or a layer norm is
// several. In a kernel with `rows` they share their outer loops, and no row
// reads what another computes. Each of its nests is *wide*, with a last loop
// over the kernel's columns, or else has one iteration for each row.
//
//===----------------------------------------------------------------------===//

#ifndef LOGOS_ANALYSIS_ROWS_H
#define LOGOS_ANALYSIS_ROWS_H

#include "logos/Analysis/Plan.h"

namespace logos {

struct RowShape {
  int64_t rows = 1, columns = 1;
  /// For each limited loop among the rows: its limit and its extent, and the
  /// rows in one of its iterations.
  llvm::SmallVector<std::tuple<mlir::Value, int64_t, int64_t>, 2> rowLimits;
  mlir::Value columnLimit;
  bool operator==(const RowShape &) const = default;

  /// Takes the limits from a Plan that has this shape.
  void readLimits(const Plan &plan);

  /// The shape that suits `plan` best.
  static RowShape of(const Plan &plan);
};

/// A Plan whose loops have been cut and sorted to a kernel's shape.
struct RowPlan : Plan {
  /// The member of the kernel that makes a tensor, or null.
  using FindProducer = llvm::function_ref<const RowPlan *(mlir::Value)>;

  /// Nothing unless `plan` is a map or reduces rows, has that shape, and reads
  /// just its own row of what each producer makes.
  static std::optional<RowPlan> fit(const Plan &plan, const RowShape &shape,
                                    FindProducer findProducer);

  /// Whether `operand` has an element for each iteration, in their order.
  bool walksInOrder(const Operand &operand) const;
  /// Whether its result has an element for each column, and not just each row.
  bool hasWideResult() const { return columns.loop && !folds(); }
  /// The loops that count the rows.
  llvm::SmallVector<Dimension> getRowLoops() const;
  /// The last loop if it is wide, and otherwise none.
  Dimension columns;
};

struct RowKernel {
  /// Nothing unless `op` has `rows`, and keeps the rules above.
  static std::optional<RowKernel> match(plan::KernelOp op);
  /// The same for Plans that are not in a kernel yet.
  static std::optional<RowKernel> match(llvm::ArrayRef<Plan> plans,
                                        int64_t rows);

  const RowPlan *findProducer(mlir::Value tensor) const;

  plan::KernelOp op;
  RowShape shape;
  llvm::SmallVector<RowPlan, 0> members;
};

} // namespace logos

#endif // LOGOS_ANALYSIS_ROWS_H
