//===- RowValues.h - What the nests of a kernel give for one row ----------===//
//
// A workgroup runs one row. A member with one value for the row, such as a sum,
// is computed once and kept in every thread. A wide one is computed again
// wherever it is read, so no row is too long.
//
//===----------------------------------------------------------------------===//

#ifndef LOGOS_LIB_TARGET_CUDA_CODEGEN_ROWVALUES_H
#define LOGOS_LIB_TARGET_CUDA_CODEGEN_ROWVALUES_H

#include "ThreadBuilder.h"

namespace logos::cuda {

/// While it exists, the builder reads the results of the members from here.
class RowValues {
public:
  RowValues(ThreadBuilder &b, const RowKernel &kernel, const Offset &row);
  RowValues(const RowValues &) = delete;
  ~RowValues() { b.compute = nullptr; }

  static bool isWide(const RowPlan &member) { return member.hasWideResult(); }

  /// Computes the members that are not wide. Threads fold them in runs of
  /// `run`.
  void summarize(int64_t run);
  /// Later calls of `get` are for other columns.
  void moveTo(const Offset &first, int64_t count);
  /// The result of `member` there, in its stored type.
  mlir::Value get(const RowPlan &member);
  /// The same, but neither known from before nor read by `readKept`.
  mlir::Value evaluate(const RowPlan &member);
  /// Where that is, in the member's loops.
  Point locate(const RowPlan &member) const;

  /// If set, gives the result of the first member, in one column.
  std::function<mlir::Value(const Offset &)> readFirst;
  /// A member whose results are stored already, and how to read one column.
  const RowPlan *kept = nullptr;
  std::function<mlir::Value(const Offset &)> readKept;

private:
  ThreadBuilder &b;
  const RowKernel &kernel;
  llvm::DenseMap<const RowPlan *, Point> starts;
  llvm::DenseMap<const RowPlan *, mlir::Value> statistics, elements;
  Offset column;
  int64_t lanes = 1;
};

} // namespace logos::cuda

#endif // LOGOS_LIB_TARGET_CUDA_CODEGEN_ROWVALUES_H
