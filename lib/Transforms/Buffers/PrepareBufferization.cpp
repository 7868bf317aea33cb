//===- PrepareBufferization.cpp - Tensor ops that bufferize well ----------===//

#include "logos/Transforms/Passes.h"
#include "logos/Transforms/Utils.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/IR/DialectResourceBlobManager.h"
#include "llvm/ADT/TypeSwitch.h"

namespace logos {
#define GEN_PASS_DEF_PREPAREBUFFERIZATIONPASS
#include "logos/Transforms/Passes.h.inc"
} // namespace logos

using namespace mlir;
using namespace logos;

/// Checks a blob against its type, which no verifier does, and inlines one
/// whose elements are narrower than a byte, which LLVM cannot take raw, or one
/// of rank 0, on which upstream's lowering of a global aborts.
static LogicalResult prepareResource(arith::ConstantOp constant,
                                     DenseResourceElementsAttr resource) {
  ShapedType type = resource.getType();
  if (!type.getElementType().isIntOrFloat())
    return constant.emitOpError("has a resource of unsupported type ") << type;
  unsigned width = type.getElementTypeBitWidth();
  uint64_t expected = type.getNumElements() * llvm::divideCeil(width, 8);
  ArrayRef<char> data = resource.getData();
  if (data.size() != expected)
    return constant.emitOpError("needs ")
           << expected << " bytes, but resource '"
           << resource.getRawHandle().getKey() << "' holds " << data.size();
  if (width < 8 && type.getElementType().isInteger())
    constant.setValueAttr(DenseElementsAttr::get(
        type, llvm::map_to_vector(data, [&](char byte) {
          return APInt(8, width == 1 ? byte != 0 : static_cast<uint8_t>(byte))
              .trunc(width);
        })));
  else if (type.getRank() == 0)
    constant.setValueAttr(DenseElementsAttr::getFromRawBuffer(type, data));
  return success();
}

static LogicalResult prepareConstant(RewriterBase &rewriter,
                                     arith::ConstantOp constant) {
  auto type = dyn_cast<RankedTensorType>(constant.getType());
  if (!type)
    return success();
  auto splat = dyn_cast<SplatElementsAttr>(constant.getValue());
  bool isEmpty = llvm::is_contained(type.getShape(), 0);
  if (isEmpty || (splat && type.getElementType().isIntOrIndexOrFloat())) {
    Location loc = constant.getLoc();
    Value result = tensor::EmptyOp::create(rewriter, loc, type, ValueRange());
    if (!isEmpty) {
      Value scalar = arith::ConstantOp::create(
          rewriter, loc, cast<TypedAttr>(splat.getSplatValue<Attribute>()));
      result =
          linalg::FillOp::create(rewriter, loc, scalar, result).getResult(0);
    }
    rewriter.replaceOp(constant, result);
    return success();
  }
  if (auto resource = dyn_cast<DenseResourceElementsAttr>(constant.getValue()))
    return prepareResource(constant, resource);
  return success();
}

/// Upstream retypes the operands of only one edge between two blocks. So where
/// there is a choice, each edge that carries tensors gets a block of its own.
static void splitEdges(RewriterBase &rewriter, BranchOpInterface branch) {
  for (BlockOperand &edge : branch->getBlockOperands()) {
    SuccessorOperands operands =
        branch.getSuccessorOperands(edge.getOperandNumber());
    if (branch->getNumSuccessors() == 1 ||
        operands.getProducedOperandCount() != 0 ||
        llvm::none_of(edge.get()->getArgumentTypes(),
                      llvm::IsaPred<TensorType, BaseMemRefType>))
      continue;
    Block *step = rewriter.createBlock(edge.get());
    cf::BranchOp::create(rewriter, branch.getLoc(), edge.get(),
                         operands.getForwardedOperands());
    operands.erase(0, operands.size());
    edge.set(step);
  }
}

/// A stack that overflows is a signal, where a full heap is a status. A
/// lowered loop gives back none of the stack that its iterations took.
static void limitStack(RewriterBase &rewriter, memref::AllocaOp alloca) {
  constexpr uint64_t kMostOnStack = 1 << 10;
  MemRefType type = alloca.getType();
  bool runsOnce = alloca->getBlock()->isEntryBlock() &&
                  isa<FunctionOpInterface>(alloca->getParentOp());
  if (!type.getMemorySpace() && (!runsOnce || !type.hasStaticShape() ||
                                 countElements(type.getShape()) > kMostOnStack))
    moveToHeap(rewriter, alloca);
}

/// Upstream tells the dropped axes of a view by their strides, and crashes if
/// axes of one element have steps. Those are never taken.
template <typename Slice>
static void dropUnusedSteps(Slice slice) {
  SmallVector<int64_t> steps(slice.getStaticStrides());
  for (auto [step, size] : llvm::zip_equal(steps, slice.getStaticSizes()))
    if (size == 1 && ShapedType::isStatic(step))
      step = 1;
  slice.setStaticStrides(steps);
}

static LogicalResult decompose(Operation *op) {
  IRRewriter rewriter(op);
  return TypeSwitch<Operation *, LogicalResult>(op)
      .Case([&](arith::ConstantOp constant) {
        return prepareConstant(rewriter, constant);
      })
      .Case([&](tensor::BitcastOp bitcast) -> LogicalResult {
        for (Type type : {bitcast.getSource().getType(), bitcast.getType()})
          if (!cast<ShapedType>(type).getElementType().isSignlessIntOrFloat())
            return op->emitOpError("needs logos-make-signless first");
        rewriter.replaceOpWithNewOp<arith::BitcastOp>(op, bitcast.getType(),
                                                      bitcast.getSource());
        return success();
      })
      .Case<tensor::ExtractSliceOp, tensor::InsertSliceOp,
            tensor::ParallelInsertSliceOp>([](auto slice) {
        dropUnusedSteps(slice);
        return success();
      })
      .Case([&](BranchOpInterface branch) {
        splitEdges(rewriter, branch);
        return success();
      })
      .Case([&](memref::AllocaOp alloca) {
        limitStack(rewriter, alloca);
        return success();
      })
      .Case([&](memref::AllocaScopeOp scope) {
        // Its buffers have moved to the heap, and it could hold no guard.
        replaceByBlock(scope, scope.getBody());
        return success();
      })
      .Default([](Operation *) { return success(); });
}

/// Recomputes `init` just before its user, if it is empty or a fill.
static void privatizeInit(OpOperand &init) {
  OpBuilder b(init.getOwner());
  if (auto empty = init.get().getDefiningOp<tensor::EmptyOp>()) {
    init.set(b.clone(*empty)->getResult(0));
  } else if (auto fill = init.get().getDefiningOp<linalg::FillOp>();
             fill && fill.getOutputs()[0].getDefiningOp<tensor::EmptyOp>()) {
    auto copy = cast<linalg::FillOp>(b.clone(*fill));
    init.set(copy.getResult(0));
    privatizeInit(*copy.getDpsInitOperand(0));
  }
}

namespace {
struct PrepareBufferization
    : logos::impl::PrepareBufferizationPassBase<PrepareBufferization> {
  void runOnOperation() override {
    Operation *root = getOperation();
    root->walk([&](Operation *op) {
      if (failed(decompose(op)))
        signalPassFailure();
    });
    root->walk([](linalg::LinalgOp op) {
      for (OpOperand &init : op.getDpsInitsMutable())
        privatizeInit(init);
    });
    // On buffers a dead op has effects, so this is the last chance to drop it.
    eraseUnusedOps(root);
  }
};
} // namespace
