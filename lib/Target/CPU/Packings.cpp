//===- Packings.cpp - A packing, and all that it is computed from ---------===//

#include "Packings.h"

#include "logos/Target/CPU/Passes.h"
#include "logos/Transforms/ABI.h"
#include "logos/Transforms/Utils.h"

#include "mlir/Dialect/Bufferization/IR/Bufferization.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/Transforms/RegionUtils.h"

using namespace mlir;
using namespace logos;
using namespace logos::cpu;

static Value stripViews(Value value) {
  while (isa_and_present<memref::ReinterpretCastOp, bufferization::ToBufferOp,
                         tensor::BitcastOp>(value.getDefiningOp()))
    value = value.getDefiningOp()->getOperand(0);
  return value;
}

/// The users of `buffer`, flattened or not.
static SmallVector<Operation *> getBufferUsers(Value buffer) {
  SmallVector<Operation *> users;
  for (Operation *user : buffer.getUsers()) {
    if (isa<memref::ReinterpretCastOp>(user))
      llvm::append_range(users, user->getUsers());
    else
      users.push_back(user);
  }
  return users;
}

void PackingSlice::repeat(OpBuilder &b, IRMapping mapping, Value to) const {
  mapping.map(packed, to);
  for (Operation *op : ops)
    b.clone(*op, mapping);
}

Packings::Packings(func::FuncOp function, const SymbolTable &symbols)
    : function(function), symbols(symbols) {
  function.walk([&](Operation *op) {
    positions.try_emplace(op, positions.size());
    auto call = dyn_cast<func::CallOp>(op);
    if (call && symbols.lookup(call.getCallee())->hasAttr(packsAttrName))
      calls.push_back(call);
  });
}

bool Packings::isKernelCall(Operation *op) const {
  auto call = dyn_cast<func::CallOp>(op);
  return call && abi::isKernel(symbols.lookup(call.getCallee()));
}

/// Whether running `op` ahead of time could fail, where a call might not run
/// it.
bool Packings::isRiskyToHoist(Operation *op) const {
  func::FuncOp owner = function;
  if (owner.isPublic() && op->getBlock() == &owner.front())
    return false;
  if (isKernelCall(op))
    op = symbols.lookup(cast<func::CallOp>(op).getCallee());
  auto check = [](Operation *inner) {
    return WalkResult(failure(mayFail(inner)));
  };
  return op->walk(check).wasInterrupted();
}

std::optional<PackingSlice> Packings::trace(func::CallOp call) const {
  // Not by address, since that of an erased op may be taken again.
  auto identify = [&](Value value) -> std::pair<size_t, unsigned> {
    if (auto result = dyn_cast<OpResult>(value))
      return {positions.lookup(result.getOwner()) + 1,
              result.getResultNumber()};
    return {0, cast<BlockArgument>(value).getArgNumber()};
  };
  PackingSlice slice{.key = {call.getCallee(), {}}};
  for (Value operand : call.getOperands()) {
    if (operand.getDefiningOp<memref::AllocOp>())
      slice.packed = operand;
    else if (isa<MemRefType>(operand.getType()))
      slice.key.second.push_back(identify(stripViews(operand)));
  }

  SetVector<Operation *> ops;
  SetVector<Value> needed(llvm::from_range, call.getOperands());
  ops.insert(call);
  for (size_t i = 0; i < needed.size(); ++i) {
    Value value = needed[i];
    Operation *op = value.getDefiningOp();
    if (value == slice.packed)
      continue;
    if (!op && value.getParentBlock() == &func::FuncOp(function).front()) {
      slice.arguments.push_back(cast<BlockArgument>(value));
      continue;
    }
    if (!positions.contains(op))
      return std::nullopt;
    ops.insert(op);
    needed.insert_range(op->getOperands());
    getUsedValuesDefinedAbove(op->getRegions(), needed);
    if (isa<bufferization::ToBufferOp, bufferization::ToTensorOp,
            memref::ReinterpretCastOp>(op) ||
        (isMemoryEffectFree(op) && !isa<BaseMemRefType>(value.getType())))
      continue;
    if (!isa<memref::AllocOp>(op))
      return std::nullopt;
    for (Operation *user : getBufferUsers(value)) {
      if (isa<bufferization::ToTensorOp>(user))
        continue;
      if (!isKernelCall(user))
        return std::nullopt;
      ops.insert(user);
      needed.insert_range(user->getOperands());
    }
  }
  if (llvm::any_of(ops, [&](Operation *op) { return isRiskyToHoist(op); }))
    return std::nullopt;
  slice.ops = llvm::to_vector(ops);
  llvm::sort(slice.ops, [&](Operation *a, Operation *b) {
    return positions.at(a) < positions.at(b);
  });
  return slice.packed ? std::optional(slice) : std::nullopt;
}

std::optional<PackingSlice> Packings::takeNext() {
  while (!calls.empty())
    if (std::optional<PackingSlice> slice = trace(calls.pop_back_val()))
      return slice;
  return std::nullopt;
}

bool Packings::isNeeded(Operation *op) const {
  if (!isKernelCall(op))
    return !op->use_empty();
  return llvm::any_of(op->getOperands(), [&](Value operand) {
    auto view = operand.getDefiningOp<memref::ReinterpretCastOp>();
    Value buffer = view ? view.getSource() : operand;
    return buffer.getDefiningOp<memref::AllocOp>() &&
           llvm::any_of(getBufferUsers(buffer), [&](Operation *user) {
             return positions.at(user) > positions.at(op);
           });
  });
}

void Packings::replace(const PackingSlice &slice, Value packed) {
  auto erase = [&](Operation *op) {
    op->walk([&](Operation *inner) {
      positions.erase(inner);
      if (isa<func::CallOp>(inner))
        llvm::erase(calls, inner);
    });
    op->erase();
  };
  erase(slice.ops.back());
  Value(slice.packed).replaceAllUsesWith(packed);
  erase(slice.packed.getDefiningOp());
  for (Operation *op : llvm::reverse(ArrayRef(slice.ops).drop_back()))
    if (!isNeeded(op))
      erase(op);
}
