//===- Uniformity.cpp - What all threads of a workgroup agree on ----------===//

#include "Uniformity.h"

#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/GPU/IR/GPUDialect.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "llvm/ADT/SetVector.h"

using namespace mlir;
using namespace logos;

/// The operands that decide how often a loop or a branch runs its regions. The
/// op may not have been verified yet.
static std::optional<OperandRange> getControls(Operation *op) {
  if (isa<scf::ForOp>(op))
    return op->getOperands().take_front(3);
  if (isa<scf::IfOp>(op))
    return op->getOperands();
  return std::nullopt;
}

/// Whether equal operands give all threads equal results.
static bool keepsUniform(Operation *op) {
  if (isa<memref::LoadOp>(op) && op->getNumOperands() != 0) {
    auto buffer = dyn_cast<BlockArgument>(op->getOperand(0));
    auto kernel =
        buffer ? dyn_cast<gpu::GPUFuncOp>(buffer.getOwner()->getParentOp())
               : nullptr;
    return kernel && buffer.getArgNumber() < kernel.getNumArguments() &&
           kernel.getArgAttr(buffer.getArgNumber(),
                             LLVM::LLVMDialect::getReadonlyAttrName());
  }
  return isa<gpu::BlockIdOp, gpu::BlockDimOp, gpu::GridDimOp,
             affine::AffineApplyOp, LLVM::UDivOp>(op) ||
         isa_and_present<arith::ArithDialect, math::MathDialect>(
             op->getDialect());
}

bool smem::isUniform(Value value) {
  SetVector<Value> sources;
  sources.insert(value);
  for (size_t i = 0; i < sources.size(); ++i) {
    if (Operation *op = sources[i].getDefiningOp()) {
      if (!keepsUniform(op))
        return false;
      sources.insert_range(op->getOperands());
      continue;
    }
    auto argument = cast<BlockArgument>(sources[i]);
    Operation *owner = argument.getOwner()->getParentOp();
    if (isa<scf::ForOp>(owner) && argument.getArgNumber() == 0)
      sources.insert_range(*getControls(owner));
    else if (!isa<gpu::GPUFuncOp>(owner) ||
             !argument.getOwner()->isEntryBlock())
      return false;
  }
  return true;
}

Operation *smem::findDivergence(Operation *op) {
  for (; !isa<gpu::GPUFuncOp>(op); op = op->getParentOp()) {
    Operation *parent = op->getParentOp();
    if (!op->getBlock()->isEntryBlock())
      return parent;
    std::optional<OperandRange> controls = getControls(parent);
    if (controls ? !llvm::all_of(*controls, isUniform)
                 : !isa<gpu::GPUFuncOp>(parent))
      return parent;
  }
  return nullptr;
}
