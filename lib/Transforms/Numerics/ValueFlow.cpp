//===- ValueFlow.cpp - Which values may depend on which -------------------===//

#include "ValueFlow.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"

using namespace mlir;
using namespace logos;

ValueFlow::ValueFlow(ModuleOp module) : memory(module.getOperation()) {
  SymbolTable symbols(module);
  module.getBody()->walk([&](Operation *op) {
    if (auto structured = dyn_cast<linalg::LinalgOp>(op))
      addLinalg(structured);
    else if (!isa<linalg::YieldOp>(op))
      addMixer(op, symbols);
  });
}

ValueFlow::Node ValueFlow::getNode(Value value) {
  if (isa<BaseMemRefType>(value.getType()))
    return memory;
  values[value.getAsOpaquePointer()] = value;
  return value.getAsOpaquePointer();
}

void ValueFlow::link(Node from, Node to) {
  forward[from].push_back(to);
  backward[to].push_back(from);
}

void ValueFlow::addLinalg(linalg::LinalgOp op) {
  for (auto [operand, argument] :
       llvm::zip(op->getOperands(), op.getBlock()->getArguments()))
    link(getNode(operand), getNode(argument));
  for (auto [index, init, yielded] : llvm::enumerate(
           op.getDpsInits(), op.getBlock()->getTerminator()->getOperands())) {
    Node result =
        index < op->getNumResults() ? getNode(op->getResult(index)) : memory;
    link(getNode(yielded), result);
    link(getNode(init), result);
    if (op.getNumReductionLoops() > 0)
      link(getNode(yielded), getNode(op.getRegionOutputArgs()[index]));
  }
}

void ValueFlow::addMixer(Operation *op, SymbolTable &symbols) {
  for (Value operand : op->getOperands())
    link(getNode(operand), op);
  for (Value result : op->getResults())
    link(op, getNode(result));
  if (!hasSingleEffect<MemoryEffects::Read>(op) && !isMemoryEffectFree(op) &&
      llvm::any_of(op->getOperandTypes(), llvm::IsaPred<BaseMemRefType>))
    link(op, memory);

  SmallVector<Block *> entered(op->getSuccessors());
  for (Region &region : op->getRegions())
    if (!region.empty())
      entered.push_back(&region.front());
  for (Block *block : entered)
    for (Value argument : block->getArguments())
      link(op, getNode(argument));

  if (isa<func::ReturnOp>(op))
    link(op, &op->getParentRegion()->front());
  else if (op->hasTrait<OpTrait::IsTerminator>() && op->getNumSuccessors() == 0)
    link(op, op->getParentOp());
  if (auto call = dyn_cast<func::CallOp>(op)) {
    auto callee = symbols.lookup<func::FuncOp>(call.getCallee());
    if (callee && !callee.isExternal()) {
      link(op, callee.getOperation());
      link(&callee.front(), op);
    }
  }
}

DenseSet<Value> ValueFlow::search(ArrayRef<Value> starts,
                                  const Edges &edges) const {
  SetVector<Node> seen;
  for (Value start : starts)
    seen.insert(start.getAsOpaquePointer());
  DenseSet<Value> found(llvm::from_range, starts);
  for (size_t next = 0; next < seen.size(); ++next) {
    if (Value value = values.lookup(seen[next]))
      found.insert(value);
    if (auto targets = edges.find(seen[next]); targets != edges.end())
      seen.insert_range(targets->second);
  }
  return found;
}
