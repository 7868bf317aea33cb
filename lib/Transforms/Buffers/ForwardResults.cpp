//===- ForwardResults.cpp - Computes results in out-parameters ------------===//

#include "logos/Transforms/ABI.h"
#include "logos/Transforms/Passes.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"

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

/// Returns the allocation of which `view` is the whole, in the same order.
static memref::AllocOp getWholeAllocation(Value view) {
  if (!isRowMajor(view))
    return nullptr;
  Value base = view;
  while (Operation *op = base.getDefiningOp()) {
    if (!isa<memref::CastOp, memref::CollapseShapeOp, memref::ExpandShapeOp,
             memref::ReinterpretCastOp>(op))
      break;
    base = op->getOperand(0);
  }
  auto alloc = base.getDefiningOp<memref::AllocOp>();
  if (!alloc || !isRowMajor(alloc) ||
      alloc.getType().getNumElements() !=
          cast<MemRefType>(view.getType()).getNumElements())
    return nullptr;
  return alloc;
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
    for (BlockArgument argument : function.getArguments())
      if (function.getArgAttr(argument.getArgNumber(), abi::kResultAttr))
        forward(argument);
  }
};
} // namespace
