//===- CallSite.h - The buffers that a kernel is called with --------------===//

#ifndef LOGOS_LIB_TARGET_CPU_CODEGEN_CALLSITE_H
#define LOGOS_LIB_TARGET_CPU_CODEGEN_CALLSITE_H

#include "Calls.h"
#include "PackedTables.h"
#include "Records.h"

namespace logos::cpu {

/// The buffer that holds each result of the nests and kernels so far.
using ResultBuffers = llvm::DenseMap<mlir::Value, mlir::Value>;

/// What the calls of one module have in common.
struct SharedCalls {
  explicit SharedCalls(mlir::ModuleOp module) : kernels(module) {}

  KernelTable kernels;
  ResultBuffers results;
  /// The records of each `plan.quantize`, in each format that is read. They are
  /// null until a call makes them.
  llvm::DenseMap<mlir::Operation *, std::map<RecordFormat, mlir::Value>>
      records;
  llvm::DenseMap<mlir::Value, PackedTable> tables;
};

/// Builds the calls for one nest or kernel, before it.
class CallSite : public KernelBuilder {
public:
  CallSite(mlir::Operation *op, SharedCalls &shared)
      : KernelBuilder(op->getLoc(), op), shared(shared) {}

  /// Takes the least offset in each tensor out of `accesses`, which must be all
  /// that the calls will use. It is passed as a number instead, so that layers
  /// which take different slices of one tensor can share a kernel.
  void passOffsets(llvm::ArrayRef<Plan::Operand *> accesses);

  /// Does the same for the shifts of a copy, after `passLimits`.
  void passShifts(const Plan &plan);
  /// Gives `call` the limits of `plan`, each cut to its loop's extent. From
  /// then on this builder can count iterations too.
  void passLimits(KernelCall &call, const Plan &plan);

  /// Gives `call` the buffer of `operand`, unless it has that or there is none.
  void addOperand(KernelCall &call, const Plan::Operand &operand);
  /// Gives `call` a buffer for the result of `plan`, which holds the elements
  /// that it does not write. It stands for `tensor`, if any.
  void addResult(KernelCall &call, const Plan &plan, mlir::Value tensor);
  /// Gives `call` a buffer that stands for `tensor`, and starts as `old`, if
  /// any.
  void addWholeResult(KernelCall &call, mlir::Value tensor,
                      mlir::Value old = nullptr);
  /// Makes the `packed` buffer of `call` stand for `tensor`.
  void addPackedResult(KernelCall &call, mlir::Value tensor);

  /// If a `plan.quantize` reads `tensor`, gives `call` a buffer for its
  /// records.
  std::optional<Rounding> addRounding(KernelCall &call, mlir::Value tensor);
  /// Gives `call` the records of a scaled product's rows. A call of its own
  /// makes them, if none has.
  void addRecords(KernelCall &call, const Tiling &tiling,
                  const Machine &machine);

  /// Calls the kernel that packs all of a tiling's columns, and returns its
  /// buffer.
  mlir::Value callPacking(const Plan &plan, const Tiling &tiling);

  void call(KernelCall call, KernelTable::Body emit);
  KernelTable &getKernels() { return shared.kernels; }

private:
  void addRecordBuffer(KernelCall &call, const Rounding &rounding);
  void callRounding(const Rounding &rounding, const Machine &machine);
  mlir::Value startResult(mlir::RankedTensorType type, mlir::Value old,
                          const Plan *writer, const TierInfo &tier);

  SharedCalls &shared;
  llvm::DenseMap<mlir::Value, Offset> offsets;
  /// The tables that are read out of packed columns.
  llvm::SmallVector<mlir::Value> packedTables;
};

/// For the body of a kernel that only writes its `packed` buffer.
void markAsPacking(KernelBuilder &body);

/// Replaces `op`, whose calls have been built, by the tensors of its buffers.
void replaceByBuffers(mlir::Operation *op, const ResultBuffers &results);

} // namespace logos::cpu

#endif // LOGOS_LIB_TARGET_CPU_CODEGEN_CALLSITE_H
