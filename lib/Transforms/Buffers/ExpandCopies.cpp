//===- ExpandCopies.cpp - Strided copies as linalg.copy -------------------===//

#include "logos/Transforms/Passes.h"

#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/MemRef/Utils/MemRefUtils.h"

namespace logos {
#define GEN_PASS_DEF_EXPANDCOPIESPASS
#include "logos/Transforms/Passes.h.inc"
} // namespace logos

using namespace mlir;
using namespace logos;

static LogicalResult expand(memref::CopyOp copy) {
  auto source = dyn_cast<MemRefType>(copy.getSource().getType());
  auto target = dyn_cast<MemRefType>(copy.getTarget().getType());
  if (!source || !target)
    return copy.emitOpError("cannot be lowered on unranked buffers");
  // Upstream lowers a copy between such buffers to memcpy.
  auto isOneRun = [](MemRefType type) {
    return type.getLayout().isIdentity() ||
           (type.hasStaticShape() && type.getNumElements() > 0 &&
            memref::isStaticShapeAndContiguousRowMajor(type));
  };
  if (isOneRun(source) && isOneRun(target))
    return success();
  IRRewriter rewriter(copy);
  rewriter.replaceOpWithNewOp<linalg::CopyOp>(copy, copy.getSource(),
                                              copy.getTarget());
  return success();
}

namespace {
struct ExpandCopies : logos::impl::ExpandCopiesPassBase<ExpandCopies> {
  void runOnOperation() override {
    getOperation()->walk([&](memref::CopyOp copy) {
      if (failed(expand(copy)))
        signalPassFailure();
    });
  }
};
} // namespace
