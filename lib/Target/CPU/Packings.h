//===- Packings.h - A packing, and all that it is computed from -----------===//

#ifndef LOGOS_LIB_TARGET_CPU_PACKINGS_H
#define LOGOS_LIB_TARGET_CPU_PACKINGS_H

#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/IR/IRMapping.h"

namespace logos::cpu {

/// A call of a packing kernel whose operands come, through any pure ops and
/// other kernels, from constants and the function's arguments alone.
struct PackingSlice {
  /// The buffer that the call fills.
  mlir::Value packed;
  /// The call, and what it needs, but for that buffer; in order.
  llvm::SmallVector<mlir::Operation *> ops;
  llvm::SmallVector<mlir::BlockArgument> arguments;
  /// The kernel and its sources: equal for packings that write the same bytes.
  using Key =
      std::pair<llvm::StringRef, std::vector<std::pair<size_t, unsigned>>>;
  Key key;

  mlir::MemRefType getType() const {
    return mlir::cast<mlir::MemRefType>(packed.getType());
  }
  /// Packs to `to` at the builder's place. `mapping` gives the arguments.
  void repeat(mlir::OpBuilder &b, mlir::IRMapping mapping,
              mlir::Value to) const;
};

/// The packings of one function, from the last to the first.
class Packings {
public:
  Packings(mlir::func::FuncOp function, const mlir::SymbolTable &symbols);

  std::optional<PackingSlice> takeNext();
  /// Removes the call, and whatever only it needed. Its readers read `packed`.
  void replace(const PackingSlice &slice, mlir::Value packed);

private:
  bool isKernelCall(mlir::Operation *op) const;
  bool isRiskyToHoist(mlir::Operation *op) const;
  std::optional<PackingSlice> trace(mlir::func::CallOp call) const;
  bool isNeeded(mlir::Operation *op) const;

  mlir::func::FuncOp function;
  const mlir::SymbolTable &symbols;
  llvm::SmallVector<mlir::func::CallOp> calls;
  /// Of each op that the function had, and still has.
  llvm::DenseMap<mlir::Operation *, size_t> positions;
};

} // namespace logos::cpu

#endif // LOGOS_LIB_TARGET_CPU_PACKINGS_H
