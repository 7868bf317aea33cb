//===- LogosToLinalg.cpp - The meaning of the logos dialect ---------------===//

#include "Lines.h"
#include "Lowering.h"

#include "logos/Conversion/Passes.h"
#include "logos/Transforms/Utils.h"

#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlow.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/IR/Iterators.h"
#include "mlir/Transforms/RegionUtils.h"

namespace logos {
#define GEN_PASS_DEF_CONVERTLOGOSTOLINALGPASS
#include "logos/Conversion/Passes.h.inc"
} // namespace logos

using namespace mlir;
using namespace logos;
using namespace logos::meaning;

/// Leaves room to count the bytes of a pair of f32 tensors in 63 bits.
static constexpr int64_t kMaxElements = int64_t(1) << 59;

static LogicalResult checkSize(Operation *op, const Count &elements,
                               StringRef digits) {
  if (elements <= kMaxElements)
    return success();
  return op->emitOpError() << "needs a tensor over \"" << digits << "\", whose "
                           << toString(elements)
                           << " elements are more than the 2^59 that one holds";
}

static LogicalResult checkSize(Operation *op, const DigitSet &digits) {
  Count elements(1);
  for (int64_t extent : getShape(digits))
    elements *= extent;
  return checkSize(op, elements, digits.str());
}

static LogicalResult checkSize(Operation *op, const Mapping &layout) {
  return checkSize(op, layout.size(), layout.str());
}

/// Checks every tensor that lowering `op` makes, so that lowering cannot fail.
static LogicalResult checkSizes(Operation *op, const Dependences &dependences) {
  if (auto toDm = dyn_cast<ToDmOp>(op))
    return checkSize(op, toDm.getLayoutMapping());
  if (auto fromDm = dyn_cast<FromDmOp>(op))
    return checkSize(op, fromDm.getLayoutMapping());
  if (isViewOp(op)) {
    DigitSet place =
        dependences.of(op->getResult(0))
            .subtract(DigitSet::of(frameOf(op->getResult(0)).element));
    for (Value operand : op->getOperands())
      if (auto type = dyn_cast<DmType>(operand.getType());
          type && failed(checkSize(
                      op, place.unite(DigitSet::of(type.getFrame().element)))))
        return failure();
  }
  if (isChainOp(op))
    return Lowering::isFused(op)
               ? success()
               : checkSize(op, dependences.of(op->getResult(0)));

  SmallVector<Type> types(op->getOperandTypes());
  llvm::append_range(types, op->getResultTypes());
  for (Region &region : op->getRegions())
    for (Block &block : region)
      llvm::append_range(types, block.getArgumentTypes());
  AttrTypeWalker walker;
  walker.addWalk([&](MappedType type) {
    return WalkResult(checkSize(op, type.getFrame().digits()));
  });
  return failure(walker.walk(op->getAttrDictionary()).wasInterrupted() ||
                 llvm::any_of(types, [&](Type type) {
                   return walker.walk(type).wasInterrupted();
                 }));
}

/// Gives foreign ops tensors for logos types, which makes identities of the
/// casts at the boundary.
static void replaceTypes(ModuleOp module) {
  AttrTypeReplacer replacer;
  replacer.addReplacement(
      [](MappedType type) -> Type { return Lowering::getBoundaryType(type); });
  replacer.recursivelyReplaceElementsIn(module, /*replaceAttrs=*/true,
                                        /*replaceLocs=*/false,
                                        /*replaceTypes=*/true);
  eraseIdentityCasts<UnrealizedConversionCastOp>(module);
}

namespace {
struct ConvertLogosToLinalg
    : logos::impl::ConvertLogosToLinalgPassBase<ConvertLogosToLinalg> {
  void runOnOperation() override {
    ModuleOp module = getOperation();
    // Without dominance there is no order in which to lower.
    IRRewriter rewriter(module);
    (void)eraseUnreachableBlocks(rewriter, module->getRegions());

    FailureOr<Dependences> dependences = Dependences::compute(module);
    if (failed(dependences))
      return signalPassFailure();
    SmallVector<Operation *> ops;
    WalkResult sizes =
        module.walk<WalkOrder::PreOrder, ForwardDominanceIterator<>>(
            [&](Operation *op) {
              if (isChainOp(op))
                ops.push_back(op);
              return WalkResult(checkSizes(op, *dependences));
            });
    if (sizes.wasInterrupted())
      return signalPassFailure();

    Lowering lowering(&getContext(), *dependences);
    for (Operation *op : ops)
      lowering.lower(op);
    for (Operation *op : llvm::reverse(ops))
      op->erase();
    replaceTypes(module);
    lowerLineOps(module);
  }
};
} // namespace
