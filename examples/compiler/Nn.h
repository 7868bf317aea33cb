//===- Nn.h - The parts of the example compiler ---------------------------===//

#ifndef NN_H
#define NN_H

#include "mlir/Bytecode/BytecodeOpInterface.h"
#include "mlir/IR/BuiltinOps.h"
#include "mlir/IR/Dialect.h"
#include "mlir/IR/OpImplementation.h"
#include "mlir/Interfaces/SideEffectInterfaces.h"
#include "mlir/Pass/Pass.h"

#include "Nn/NnOpsDialect.h.inc"

#define GET_OP_CLASSES
#include "Nn/NnOps.h.inc"

namespace nn {

/// Rewrites each nn.dense as linalg on tensors, which Logos takes.
std::unique_ptr<mlir::Pass> createLoweringPass();

/// A target of this compiler's own: prints the Plans of each function as C.
mlir::LogicalResult printC(mlir::ModuleOp module, llvm::raw_ostream &os);

/// Makes that a target of Logos's driver, by the name "c".
void registerCTarget();

} // namespace nn

#endif // NN_H
