//===- ForwardResults.cpp - Computes results in out-parameters ------------===//

#include "logos/Transforms/ABI.h"
#include "logos/Transforms/Passes.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"

namespace logos {
#define GEN_PASS_DEF_FORWARDRESULTSPASS
#include "logos/Transforms/Passes.h.inc"
} // namespace logos

using namespace mlir;
using namespace logos;

static bool isRowMajor(Value buffer) {
  auto type = dyn_cast<MemRefType>(buffer.getType());
  return type && type.hasStaticShape() && type.getLayout().isIdentity() &&
         !type.getMemorySpace();
}

/// What `buffer` reshapes, or what a loop has passed on unchanged as it; or
/// null.
static Value stepBack(Value buffer) {
  Operation *op = buffer.getDefiningOp();
  if (isa_and_present<memref::ExpandShapeOp, memref::CollapseShapeOp,
                      memref::CastOp, memref::ReinterpretCastOp>(op))
    return op->getOperand(0);
  auto loop = dyn_cast_if_present<scf::ForOp>(op);
  if (!loop)
    return nullptr;
  BlockArgument carried = loop.getTiedLoopRegionIterArg(cast<OpResult>(buffer));
  return loop.getTiedLoopYieldedValue(carried)->get() == carried
             ? loop.getTiedLoopInit(carried)->get()
             : nullptr;
}

/// Returns the buffer of which `view` is the whole, in the same order; or null.
static Value getWholeBuffer(Value view) {
  if (!isRowMajor(view))
    return nullptr;
  Value base = view;
  while (Value source = stepBack(base))
    base = source;
  return isRowMajor(base) &&
                 cast<MemRefType>(base.getType()).getNumElements() ==
                     cast<MemRefType>(view.getType()).getNumElements()
             ? base
             : nullptr;
}

static memref::AllocOp getWholeAllocation(Value view) {
  Value whole = getWholeBuffer(view);
  return whole ? whole.getDefiningOp<memref::AllocOp>() : nullptr;
}

/// Drops the last copies into state that was updated in place. A next value
/// that might lie in another state's buffer is set aside before any is written.
static void settleStates(func::FuncOp function) {
  SmallVector<memref::CopyOp> copies;
  for (Block &block : function.getBody()) {
    if (!isa<func::ReturnOp>(block.getTerminator()))
      continue;
    DenseSet<Value> seen;
    for (Operation &op : llvm::reverse(block.without_terminator())) {
      auto copy = dyn_cast<memref::CopyOp>(op);
      auto state = copy ? dyn_cast<BlockArgument>(copy.getTarget()) : nullptr;
      if (!state || state.getOwner() != &function.front() ||
          !function.getArgAttr(state.getArgNumber(), abi::kNextStateAttr) ||
          !seen.insert(state).second)
        break;
      copies.push_back(copy);
    }
  }
  if (copies.empty())
    return;
  ImplicitLocOpBuilder b(copies.back().getLoc(), copies.back());
  for (memref::CopyOp copy : copies) {
    Value next = copy.getSource();
    if (getWholeAllocation(next) || getWholeBuffer(next) == copy.getTarget())
      continue;
    Value aside = memref::AllocOp::create(
        b, cast<MemRefType>(copy.getTarget().getType()));
    memref::CopyOp::create(b, next, aside);
    copy.getSourceMutable().set(aside);
  }
  for (memref::CopyOp copy : copies)
    if (getWholeBuffer(copy.getSource()) == copy.getTarget())
      copy.erase();
}

static void forward(BlockArgument out) {
  if (!out.hasOneUse())
    return;
  auto copy = dyn_cast<memref::CopyOp>(*out.user_begin());
  if (!copy || copy.getTarget() != out)
    return;
  // In any other block the allocation might run more than once.
  memref::AllocOp alloc = getWholeAllocation(copy.getSource());
  if (!alloc || alloc->getBlock() != out.getOwner())
    return;

  IRRewriter rewriter(alloc);
  rewriter.eraseOp(copy);
  MemRefType type = alloc.getType();
  if (type == out.getType())
    rewriter.replaceOp(alloc, out);
  else
    rewriter.replaceOpWithNewOp<memref::ReinterpretCastOp>(
        alloc, type, out, /*offset=*/0, type.getShape(),
        type.getStridesAndOffset().first);
}

namespace {
struct ForwardResults : logos::impl::ForwardResultsPassBase<ForwardResults> {
  void runOnOperation() override {
    func::FuncOp function = getOperation();
    if (function.isDeclaration())
      return;
    settleStates(function);
    for (BlockArgument argument : function.getArguments())
      if (function.getArgAttr(argument.getArgNumber(), abi::kResultAttr))
        forward(argument);
  }
};
} // namespace
