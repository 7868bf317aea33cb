//===- Ownership.cpp - Which tensors may be overwritten -------------------===//

#include "Ownership.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Bufferization/IR/Bufferization.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/IR/Iterators.h"

using namespace mlir;
using namespace logos;
using bufferization::BufferizableOpInterface;

bool logos::choosesRegion(Operation *op) {
  return isa<scf::IfOp, scf::IndexSwitchOp, scf::ExecuteRegionOp>(op) &&
         llvm::all_of(op->getRegions(), [](Region &region) {
           return region.empty() || region.hasOneBlock();
         });
}

/// Whether `buffer` may be reached other than through views of it.
static bool losesTrack(Value buffer) {
  SmallVector<Value> views{buffer};
  while (!views.empty()) {
    for (Operation *user : views.pop_back_val().getUsers()) {
      if (isa<ViewLikeOpInterface>(user))
        views.push_back(user->getResult(0));
      else if (user->hasTrait<OpTrait::IsTerminator>() ||
               llvm::any_of(user->getResultTypes(),
                            llvm::IsaPred<BaseMemRefType, TensorType>))
        return true;
    }
  }
  return false;
}

Ownership::Ownership(Operation *root) {
  // Each value's uses come before the op that defines it, and its regions.
  root->walk<WalkOrder::PreOrder, ReverseIterator>([&](Operation *op) {
    for (OpOperand &use : op->getOpOperands())
      if (classify(use) == Use::Takes && needsContents(use))
        wanted.insert(use.get());
  });
}

Ownership::Use Ownership::classify(OpOperand &use) const {
  Operation *op = use.getOwner();
  if (isa<BaseMemRefType>(use.get().getType()))
    return isa<ViewLikeOpInterface>(op) ? Use::Lends : Use::Reads;
  if (!isa<TensorType>(use.get().getType()))
    return Use::Ignores;

  if (auto call = dyn_cast<func::CallOp>(op)) {
    auto callee =
        symbols.lookupNearestSymbolFrom<func::FuncOp>(op, call.getCalleeAttr());
    return callee.isDeclaration() ? Use::Takes : Use::Reads;
  }
  if (isa<scf::YieldOp>(op) && choosesRegion(op->getParentOp()))
    return wanted.contains(op->getParentOp()->getResult(use.getOperandNumber()))
               ? Use::Takes
               : Use::Lends;
  if (op->hasTrait<OpTrait::IsTerminator>() || isa<LoopLikeOpInterface>(op))
    return Use::Takes;
  if (auto insertion = dyn_cast<tensor::ParallelInsertSliceOp>(op))
    return &use == &insertion.getDestMutable() ? Use::Ignores : Use::Reads;
  if (auto exposure = dyn_cast<bufferization::ToBufferOp>(op))
    return exposure.getReadOnly() && !losesTrack(exposure) ? Use::Lends
                                                           : Use::Takes;
  return classifyByInterface(use);
}

Ownership::Use Ownership::classifyByInterface(OpOperand &use) const {
  auto op = dyn_cast<BufferizableOpInterface>(use.getOwner());
  if (!op)
    return Use::Reads;
  if (op.bufferizesToMemoryWrite(use, state))
    return Use::Takes;
  if (op.getAliasingValues(use, state).getNumAliases() == 0)
    return op.bufferizesToMemoryRead(use, state) ? Use::Reads : Use::Ignores;
  // To copy a slice, or the chosen one of two, costs less than its sources.
  return !isa<tensor::ExtractSliceOp, arith::SelectOp>(*op) &&
                 wanted.contains(op->getResult(0))
             ? Use::Takes
             : Use::Lends;
}

bool Ownership::needsContents(OpOperand &use) {
  if (use.get().getDefiningOp<tensor::EmptyOp>())
    return false;
  // Any other map leaves some elements as they were, or all if a loop is empty.
  auto op = dyn_cast<linalg::LinalgOp>(use.getOwner());
  return !op || op.payloadUsesValueFromOperand(&use) ||
         !op.getMatchingIndexingMap(&use).isPermutation();
}

bool Ownership::readsInStep(OpOperand &read, OpOperand &written) const {
  auto op = dyn_cast<BufferizableOpInterface>(read.getOwner());
  return op && op.bufferizesToElementwiseAccess(state, {&read, &written});
}

SmallVector<Value, 2> Ownership::getLenders(Value value) const {
  SmallVector<Value, 2> lenders;
  auto addIfLent = [&](OpOperand &use) {
    if (classify(use) == Use::Lends)
      lenders.push_back(use.get());
  };
  auto result = dyn_cast<OpResult>(value);
  if (!result)
    return lenders;
  if (!choosesRegion(result.getOwner())) {
    llvm::for_each(result.getOwner()->getOpOperands(), addIfLent);
    return lenders;
  }
  for (Region &region : result.getOwner()->getRegions())
    addIfLent(
        region.front().getTerminator()->getOpOperand(result.getResultNumber()));
  return lenders;
}

bool Ownership::isOwner(Value value) const {
  if (!isa<TensorType>(value.getType()))
    return false;
  if (auto argument = dyn_cast<BlockArgument>(value))
    return !argument.getOwner()->isEntryBlock() ||
           isa<scf::ForOp, scf::WhileOp>(argument.getOwner()->getParentOp());
  if (auto source = value.getDefiningOp<bufferization::ToTensorOp>())
    return source.getWritable() && source.getRestrict();
  return !value.getDefiningOp<arith::ConstantOp>() && getLenders(value).empty();
}
