//===- GatherSlices.cpp - Slices as linalg ops ----------------------------===//

#include "logos/Transforms/Passes.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"

namespace logos {
#define GEN_PASS_DEF_GATHERSLICESPASS
#include "logos/Transforms/Passes.h.inc"
} // namespace logos

using namespace mlir;
using namespace logos;

/// A smaller copy is not worth a kernel's compile time.
constexpr int64_t kLeastGatheredElements = 1024;

/// A slice that is a destination, or is inserted again, may need no copy.
static bool isOnlyRead(tensor::ExtractSliceOp slice) {
  return llvm::all_of(slice->getUses(), [](OpOperand &use) {
    auto reader = dyn_cast<linalg::LinalgOp>(use.getOwner());
    return reader ? reader.isDpsInput(&use)
                  : isa<tensor::CollapseShapeOp, tensor::ExpandShapeOp>(
                        use.getOwner());
  });
}

static void gatherSlice(tensor::ExtractSliceOp slice) {
  RankedTensorType type = slice.getType();
  IRRewriter rewriter(slice);
  Value empty =
      tensor::EmptyOp::create(rewriter, slice.getLoc(), type, ValueRange());
  auto readElement = [&](OpBuilder &b, Location loc, ValueRange) {
    auto constant = [&](int64_t value) -> Value {
      return arith::ConstantIndexOp::create(b, loc, value);
    };
    llvm::SmallBitVector dropped = slice.getDroppedDims();
    SmallVector<Value> indices;
    unsigned loop = 0;
    for (auto [axis, offset, stride] :
         llvm::enumerate(slice.getStaticOffsets(), slice.getStaticStrides())) {
      Value index =
          dropped[axis] ? constant(0) : linalg::IndexOp::create(b, loc, loop++);
      if (stride != 1)
        index = arith::MulIOp::create(b, loc, index, constant(stride));
      if (offset != 0)
        index = arith::AddIOp::create(b, loc, index, constant(offset));
      indices.push_back(index);
    }
    Value element =
        tensor::ExtractOp::create(b, loc, slice.getSource(), indices);
    linalg::YieldOp::create(b, loc, element);
  };
  rewriter.replaceOpWithNewOp<linalg::GenericOp>(
      slice, type, ValueRange(), empty,
      rewriter.getMultiDimIdentityMap(type.getRank()),
      SmallVector<utils::IteratorType>(type.getRank(),
                                       utils::IteratorType::parallel),
      readElement);
}

namespace {
struct GatherSlices : logos::impl::GatherSlicesPassBase<GatherSlices> {
  void runOnOperation() override {
    getOperation()->walk([](tensor::ExtractSliceOp slice) {
      Type element = slice.getType().getElementType();
      if (slice->getNumOperands() == 1 &&
          slice.getSourceType().hasStaticShape() &&
          slice.getType().getNumElements() >= kLeastGatheredElements &&
          element.isSignlessIntOrFloat() && isOnlyRead(slice))
        gatherSlice(slice);
    });
  }
};
} // namespace
