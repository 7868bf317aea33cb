//===- ExpandControlFlow.cpp - Loops, switches and affine ops -------------===//

#include "Guard.h"

#include "logos/Transforms/ABI.h"
#include "logos/Transforms/Passes.h"

#include "mlir/Conversion/AffineToStandard/AffineToStandard.h"
#include "mlir/Conversion/ControlFlowToSCF/ControlFlowToSCF.h"
#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Affine/Transforms/Transforms.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/Dialect/UB/IR/UBOps.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "mlir/IR/Dominance.h"
#include "mlir/IR/Matchers.h"
#include "mlir/IR/RegionGraphTraits.h"
#include "mlir/Transforms/DialectConversion.h"
#include "mlir/Transforms/RegionUtils.h"
#include "llvm/ADT/SCCIterator.h"

namespace logos {
#define GEN_PASS_DEF_EXPANDCONTROLFLOWPASS
#include "logos/Transforms/Passes.h.inc"
} // namespace logos

using namespace mlir;
using namespace logos;

/// Upstream's expansion of `floordiv`, `ceildiv` and `mod` is right only for a
/// positive divisor, which is all that the dialect defines.
static LogicalResult lowerAffineOps(func::FuncOp function) {
  bool hasAffineOps = false;
  DenseSet<Operation *> divisions;
  function.walk([&](Operation *op) {
    hasAffineOps |= isa_and_present<affine::AffineDialect>(op->getDialect());
    if (isa<arith::DivSIOp, arith::RemSIOp, arith::FloorDivSIOp>(op))
      divisions.insert(op);
  });
  if (!hasAffineOps)
    return success();

  MLIRContext *context = function.getContext();
  RewritePatternSet patterns(context);
  populateAffineToStdConversionPatterns(patterns);
  populateAffineToVectorConversionPatterns(patterns);
  affine::populateAffineExpandIndexOpsPatterns(patterns);
  ConversionTarget target(*context);
  target.markUnknownOpDynamicallyLegal([](Operation *) { return true; });
  target.addIllegalDialect<affine::AffineDialect>();
  if (failed(applyPartialConversion(function, target, std::move(patterns))))
    return failure();

  function.walk([&](Operation *op) {
    if (!isa<arith::DivSIOp, arith::RemSIOp, arith::FloorDivSIOp>(op) ||
        divisions.contains(op))
      return;
    Guard b(op);
    if (!matchPattern(op->getOperand(1), m_Constant()))
      b.require(b.isAtMost(b.number(1), b.number(op->getOperand(1))),
                "an affine divisor is not positive");
    // It divides a magnitude, and that of the least index has the top bit.
    if (isa<arith::DivSIOp>(op) &&
        op->getOperand(0).getDefiningOp<arith::SelectOp>())
      IRRewriter(op).replaceOpWithNewOp<arith::DivUIOp>(op, op->getOperand(0),
                                                        op->getOperand(1));
  });
  return success();
}

namespace {
struct LoopLifter : ControlFlowToSCFTransformation {
  /// What a path passes for a value that it lacks must still be a real buffer,
  /// since its address is compared with others.
  Value getUndefValue(Location loc, OpBuilder &b, Type type) override {
    auto buffer = dyn_cast<MemRefType>(type);
    if (!isa<RankedTensorType>(type) &&
        !(buffer && buffer.getLayout().isIdentity()))
      return ControlFlowToSCFTransformation::getUndefValue(loc, b, type);
    SmallVector<Value> zeros(cast<ShapedType>(type).getNumDynamicDims(),
                             arith::ConstantIndexOp::create(b, loc, 0));
    return buffer ? Value(memref::AllocOp::create(b, loc, buffer, zeros))
                  : tensor::EmptyOp::create(b, loc, type, zeros);
  }
};
} // namespace

/// Upstream frees buffers only in structured loops, and bufferizes neither a
/// `cf.switch` nor a region with several exits.
static LogicalResult liftBlocks(func::FuncOp function) {
  bool hasTensors = false, hasBuffers = false;
  SmallVector<Region *> regions;
  function.walk([&](Operation *op) {
    for (Type type :
         llvm::concat<Type>(op->getOperandTypes(), op->getResultTypes())) {
      hasTensors |= isa<TensorType>(type);
      hasBuffers |= isa<BaseMemRefType>(type);
    }
    for (Region &region : op->getRegions())
      if (!region.empty() && !region.hasOneBlock())
        regions.push_back(&region);
  });
  for (Region *region : regions) {
    bool loops = false;
    for (auto part = llvm::scc_begin(region); !part.isAtEnd(); ++part)
      loops |= part.hasCycle();
    if (!hasTensors && !(hasBuffers && loops))
      continue;
    IRRewriter rewriter(function.getContext());
    (void)eraseUnreachableBlocks(rewriter, *region);
    LoopLifter lifter;
    DominanceInfo dominance;
    if (failed(transformCFGToSCF(*region, lifter, dominance)))
      return failure();
  }
  return success();
}

/// Upstream compares only the low 32 bits, so the cases are numbered anew.
static void renumberCases(scf::IndexSwitchOp op) {
  Guard b(op);
  auto constant = [&](int64_t value) -> Value {
    return arith::ConstantIndexOp::create(b, value);
  };
  Value chosen = constant(op.getNumCases());
  for (auto [number, value] : llvm::enumerate(op.getCases()))
    chosen = arith::SelectOp::create(b, b.equals(op.getArg(), constant(value)),
                                     constant(int64_t(number)), chosen);
  op.getArgMutable().assign(chosen);
  op.setCases(llvm::to_vector(llvm::seq<int64_t>(op.getNumCases())));
}

/// A loop with no positive step would never end.
static void guardSteps(LoopLikeOpInterface loop) {
  Guard b(loop);
  auto counted = dyn_cast<scf::ForOp>(*loop);
  auto order = counted && counted.getUnsignedCmp() ? arith::CmpIPredicate::ugt
                                                   : arith::CmpIPredicate::sgt;
  for (OpFoldResult step :
       loop.getLoopSteps().value_or(SmallVector<OpFoldResult>()))
    if (getConstantIntValue(step).value_or(0) <= 0)
      b.require(b.compare(order, b.number(step), b.number(0)),
                "a loop's step is not positive");
}

/// The step past the last turn may wrap around, and the loop would then go on.
/// So it counts its turns.
static void countTurns(scf::ForOp loop) {
  Type type = loop.getStep().getType();
  auto isSmall = [&](Value value) {
    return llvm::isUInt<30>(getConstantIntValue(value).value_or(-1)) &&
           (type.isIndex() || type.getIntOrFloatBitWidth() >= 32);
  };
  if (matchPattern(loop.getStep(), m_One()) ||
      (isSmall(loop.getStep()) && isSmall(loop.getUpperBound())))
    return;
  Guard b(loop);
  Value first = loop.getLowerBound(), step = loop.getStep();
  Value zero = arith::ConstantOp::create(b, b.getZeroAttr(type));
  Value runs = b.compare(loop.getUnsignedCmp() ? arith::CmpIPredicate::ult
                                               : arith::CmpIPredicate::slt,
                         first, loop.getUpperBound());
  Value span = arith::SubIOp::create(b, loop.getUpperBound(), first);
  loop.setUpperBound(arith::SelectOp::create(
      b, runs, arith::CeilDivUIOp::create(b, span, step), zero));
  loop.setLowerBound(zero);
  loop.setStep(arith::ConstantOp::create(b, b.getIntegerAttr(type, 1)));
  loop.setUnsignedCmp(true);

  b.setInsertionPointToStart(loop.getBody());
  auto distance = arith::MulIOp::create(b, loop.getInductionVar(), step);
  loop.getInductionVar().replaceAllUsesExcept(
      arith::AddIOp::create(b, first, distance), distance);
}

namespace {
struct ExpandControlFlow
    : logos::impl::ExpandControlFlowPassBase<ExpandControlFlow> {
  void getDependentDialects(DialectRegistry &registry) const override {
    registry
        .insert<arith::ArithDialect, cf::ControlFlowDialect,
                memref::MemRefDialect, scf::SCFDialect, tensor::TensorDialect,
                ub::UBDialect, vector::VectorDialect>();
  }

  void runOnOperation() override {
    func::FuncOp function = getOperation();
    if (abi::isKernel(function))
      return markAllAnalysesPreserved();
    if (failed(lowerAffineOps(function)) || failed(liftBlocks(function)))
      return signalPassFailure();
    function.walk([](Operation *op) {
      if (auto choice = dyn_cast<scf::IndexSwitchOp>(op))
        renumberCases(choice);
      if (auto loop = dyn_cast<LoopLikeOpInterface>(op))
        guardSteps(loop);
      if (auto loop = dyn_cast<scf::ForOp>(op))
        countTurns(loop);
    });
  }
};
} // namespace
