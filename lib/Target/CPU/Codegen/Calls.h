//===- Calls.h - Defines kernels, and calls them --------------------------===//

#ifndef LOGOS_LIB_TARGET_CPU_CODEGEN_CALLS_H
#define LOGOS_LIB_TARGET_CPU_CODEGEN_CALLS_H

#include "logos/Target/CPU/Machine.h"
#include "logos/Target/Common/Codegen/KernelBuilder.h"
#include "logos/Transforms/Definitions.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "llvm/ADT/MapVector.h"

namespace logos::cpu {

mlir::Value allocate(KernelBuilder &b, llvm::ArrayRef<int64_t> shape,
                     mlir::Type element);

struct KernelCall {
  llvm::StringRef kind;
  const TierInfo &tier;
  Work work;
  /// The chunks of this call, where limits decide them.
  std::optional<Offset> chunks;
  /// The flat buffer of each value of the Plan that the kernel uses.
  llvm::MapVector<mlir::Value, mlir::Value> operands;
  /// One more buffer, if any.
  mlir::Value packed;
  /// The size and type of each buffer that a thread has to itself.
  llvm::SmallVector<std::pair<int64_t, mlir::Type>> scratch;
  /// For a profile: what follows `kind`, and the multiplications and additions.
  std::string detail;
  double operations = 0;
};

/// The kernels of one module. Of those that are equal it keeps one, since
/// LLVM's time goes by the function.
class KernelTable {
public:
  explicit KernelTable(mlir::ModuleOp module) : symbols(module) {}

  /// Builds a kernel's body, given its `packed` and its scratch. A buffer of no
  /// elements is null.
  using Body = llvm::function_ref<void(KernelBuilder &, mlir::Value packed,
                                       const Values &scratch)>;
  void call(KernelBuilder &b, const KernelCall &call, Body emit);

  /// A function of the runtime.
  mlir::func::FuncOp declare(llvm::StringRef name, mlir::FunctionType type);

private:
  mlir::func::FuncOp intern(mlir::OwningOpRef<mlir::func::FuncOp> kernel);

  mlir::SymbolTable symbols;
  DefinitionSet kernels;
};

} // namespace logos::cpu

#endif // LOGOS_LIB_TARGET_CPU_CODEGEN_CALLS_H
