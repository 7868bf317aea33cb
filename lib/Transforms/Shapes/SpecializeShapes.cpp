//===- SpecializeShapes.cpp - Gives each `?` a number ---------------------===//
//
// One walk in program order. The canonicalizer would do much of this, but it
// also merges casts that round twice, and so changes what a program computes.
//
//===----------------------------------------------------------------------===//

#include "RefineTypes.h"

#include "logos/Transforms/ABI.h"
#include "logos/Transforms/Passes.h"
#include "logos/Transforms/Shapes.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/IR/Matchers.h"
#include "mlir/IR/Verifier.h"
#include "llvm/ADT/TypeSwitch.h"

namespace logos {
#define GEN_PASS_DEF_SPECIALIZESHAPESPASS
#include "logos/Transforms/Passes.h.inc"
} // namespace logos

using namespace mlir;
using namespace logos;
using namespace logos::shapes;

/// Whether an extent may be computed by `op`, whose fold is then exact.
static bool mayComputeExtent(Operation *op) {
  if (op->getNumRegions() != 0 || op->getNumResults() == 0 ||
      !isMemoryEffectFree(op))
    return false;
  auto isKnown = [](Value value) { return matchPattern(value, m_Constant()); };
  auto areAll = [&](auto predicate) {
    return llvm::all_of(op->getOperandTypes(), predicate) &&
           llvm::all_of(op->getResultTypes(), predicate);
  };
  if (isa<arith::SelectOp>(op))
    return isKnown(op->getOperand(0));
  if (areAll([](Type type) { return type.isIntOrIndex(); }))
    return llvm::any_of(op->getOperands(), isKnown);
  return (isa_and_present<arith::ArithDialect>(op->getDialect()) ||
          isa<math::CeilOp, math::FloorOp>(op)) &&
         areAll(llvm::IsaPred<IntegerType, Float32Type, Float64Type>) &&
         op->getNumOperands() != 0 && llvm::all_of(op->getOperands(), isKnown);
}

/// Gives `value` the shape of `model`, if that is static.
static LogicalResult copyShape(Value value, Value model) {
  auto type = dyn_cast<ShapedType>(model.getType());
  return type && type.hasStaticShape() ? setShape(value, type.getShape())
                                       : success();
}

static bool yieldsTypes(Operation *yield, TypeRange types) {
  return llvm::equal(types,
                     llvm::map_range(yield->getOperands(), [](Value value) {
                       return lookThroughCasts(value).getType();
                     }));
}

/// Upstream's trip count is 0 too where the distance between the bounds wraps.
static bool neverRuns(scf::ForOp loop) {
  APInt first, end;
  return matchPattern(loop.getLowerBound(), m_ConstantInt(&first)) &&
         matchPattern(loop.getUpperBound(), m_ConstantInt(&end)) &&
         (loop.getUnsignedCmp() ? first.uge(end) : first.sge(end));
}

namespace {
class Specializer {
public:
  explicit Specializer(func::FuncOp function)
      : function(function), b(function.getContext()) {}

  LogicalResult visitRegions(Operation *op) {
    for (Region &region : op->getRegions())
      for (Block &block : region)
        if (failed(visitBlock(block)))
          return failure();
    return success();
  }

private:
  LogicalResult visitBlock(Block &block) {
    for (Operation *op : llvm::to_vector(llvm::make_pointer_range(block)))
      if (failed(visit(op)))
        return failure();
    return success();
  }

  LogicalResult visit(Operation *op) {
    if (mayComputeExtent(op) && fold(op))
      return success();
    return TypeSwitch<Operation *, LogicalResult>(op)
        .Case<tensor::DimOp, memref::DimOp>(
            [&](Operation *dim) { return visitDim(dim); })
        .Case([&](tensor::ExtractOp extract) { return visitExtract(extract); })
        .Case([&](cf::AssertOp assertion) { return visitAssert(assertion); })
        .Case([&](scf::IfOp branch) { return visitIf(branch); })
        .Case([&](scf::ForOp loop) { return visitFor(loop); })
        .Case([&](scf::ForallOp loop) { return visitForall(loop); })
        .Case([&](linalg::GenericOp generic) {
          if (failed(refineTypes(generic)) || failed(visitRegions(generic)))
            return failure();
          raiseBroadcasts(generic);
          return success();
        })
        .Default([&](Operation *) {
          return failure(failed(visitRegions(op)) || failed(refineTypes(op)));
        });
  }

  Value getConstant(TypedAttr value, Location loc) {
    Value &constant = constants[value];
    if (!constant) {
      b.setInsertionPointToStart(&function.front());
      constant = arith::ConstantOp::create(b, loc, value);
    }
    return constant;
  }

  /// Returns whether `op` is gone.
  bool fold(Operation *op) {
    SmallVector<OpFoldResult> folded;
    // A fold in place only moves a constant to the right.
    if (failed(op->fold(folded)) ||
        (folded.empty() && (failed(op->fold(folded)) || folded.empty())))
      return false;
    SmallVector<Value> values;
    for (OpFoldResult result : folded) {
      if (auto value = dyn_cast<Value>(result))
        values.push_back(value);
      else if (isa<IntegerAttr, FloatAttr>(cast<Attribute>(result)))
        values.push_back(getConstant(cast<TypedAttr>(cast<Attribute>(result)),
                                     op->getLoc()));
      else
        return false;
    }
    b.replaceOp(op, values);
    return true;
  }

  LogicalResult visitDim(Operation *dim) {
    auto type =
        cast<ShapedType>(lookThroughCasts(dim->getOperand(0)).getType());
    std::optional<int64_t> axis = getConstantIntValue(dim->getOperand(1));
    if (!axis || !type.hasRank())
      return success();
    if (*axis < 0 || *axis >= type.getRank())
      return dim->emitError() << type << " has no dimension " << *axis;
    if (!type.isDynamicDim(*axis))
      b.replaceOp(dim, getConstant(b.getIndexAttr(type.getDimSize(*axis)),
                                   dim->getLoc()));
    return success();
  }

  /// Front ends also pass extents around in small tensors.
  LogicalResult visitExtract(tensor::ExtractOp extract) {
    if (failed(refineTypes(extract)))
      return failure();
    std::optional<SmallVector<int64_t>> indices =
        getConstantIntValues(getAsOpFoldResult(extract.getIndices()));
    ArrayRef<int64_t> shape = extract.getTensor().getType().getShape();
    if (!indices || !extract.getType().isSignlessIntOrIndex())
      return success();
    for (auto [index, extent] : llvm::zip_equal(*indices, shape))
      if (index < 0 || index >= extent)
        return success();
    if (Value filler = lookThroughFill(extract.getTensor());
        filler != extract.getTensor())
      b.replaceOp(extract, filler);
    else
      fold(extract);
    return success();
  }

  LogicalResult visitAssert(cf::AssertOp assertion) {
    if (matchPattern(assertion.getArg(), m_One()))
      b.eraseOp(assertion);
    else if (matchPattern(assertion.getArg(), m_Zero()) &&
             assertion->getBlock() == &function.front())
      return emitError(assertion.getLoc())
             << "assertion failed: " << assertion.getMsg();
    return success();
  }

  LogicalResult visitIf(scf::IfOp branch) {
    if (std::optional<int64_t> taken =
            getConstantIntValue(branch.getCondition())) {
      Block *block = *taken ? branch.thenBlock() : branch.elseBlock();
      if (!block) {
        b.eraseOp(branch);
        return success();
      }
      auto ops = llvm::to_vector(
          llvm::make_pointer_range(block->without_terminator()));
      replaceByBlock(branch, block);
      return success(llvm::all_of(
          ops, [&](Operation *op) { return succeeded(visit(op)); }));
    }

    if (failed(visitRegions(branch)))
      return failure();
    for (OpResult result : branch->getResults()) {
      OpOperand &x = branch.thenYield()->getOpOperand(result.getResultNumber());
      OpOperand &y = branch.elseYield()->getOpOperand(result.getResultNumber());
      if (lookThroughCasts(x.get()).getType() !=
          lookThroughCasts(y.get()).getType())
        continue;
      x.set(lookThroughCasts(x.get()));
      y.set(lookThroughCasts(y.get()));
      if (failed(copyShape(result, x.get())))
        return failure();
    }
    return success();
  }

  /// Tries a copy that carries static tensors, which must then keep their
  /// shapes from one iteration to the next.
  LogicalResult visitFor(scf::ForOp loop) {
    if (neverRuns(loop)) {
      b.replaceOp(loop, loop.getInitArgs());
      return success();
    }
    if (yieldsTypes(loop, loop.getOperandTypes()))
      return visitRegions(loop);
    b.setInsertionPoint(loop);
    auto copy = cast<scf::ForOp>(b.clone(*loop));
    dropOperandCasts(copy);
    for (auto [carried, init] :
         llvm::zip_equal(copy.getRegionIterArgs(), copy.getInitArgs()))
      if (failed(copyShape(carried, init)))
        return failure();
    if (failed(visitRegions(copy)))
      return failure();
    Operation *yield = copy.getBody()->getTerminator();
    if (!yieldsTypes(yield, copy.getInitArgs().getTypes())) {
      b.eraseOp(copy);
      return visitRegions(loop);
    }
    dropOperandCasts(yield);
    b.replaceOp(loop, copy);
    for (auto [result, init] :
         llvm::zip_equal(copy.getResults(), copy.getInitArgs()))
      if (failed(copyShape(result, init)))
        return failure();
    return success();
  }

  LogicalResult visitForall(scf::ForallOp loop) {
    dropOperandCasts(loop);
    for (auto [shared, result, init] : llvm::zip_equal(
             loop.getRegionIterArgs(), loop.getResults(), loop.getOutputs())) {
      if (failed(copyShape(shared, init)) || failed(copyShape(result, init)))
        return failure();
    }
    for (auto slice :
         loop.getTerminator().getOps<tensor::ParallelInsertSliceOp>())
      slice.getDestMutable().set(lookThroughCasts(slice.getDest()));
    return visitRegions(loop);
  }

  func::FuncOp function;
  IRRewriter b;
  DenseMap<Attribute, Value> constants;
};
} // namespace

static LogicalResult setArgumentShapes(func::FuncOp function,
                                       ArrayRef<int64_t> extents) {
  SmallVector<BlockArgument> dynamic;
  size_t count = 0;
  for (BlockArgument argument : function.getArguments())
    if (auto type = dyn_cast<ShapedType>(argument.getType());
        type && type.hasRank() && !type.hasStaticShape()) {
      dynamic.push_back(argument);
      count += type.getNumDynamicDims();
    }
  if (extents.size() != count && (extents.size() != 1 || count == 0))
    return emitError(function.getLoc())
           << "the arguments of @" << function.getName() << " have " << count
           << " '?', but " << extents.size() << " extent(s) are given";

  size_t next = 0;
  for (BlockArgument argument : dynamic) {
    SmallVector<int64_t> shape(cast<ShapedType>(argument.getType()).getShape());
    auto bounds = cast_if_present<DenseI64ArrayAttr>(
        function.removeArgAttr(argument.getArgNumber(), kBoundsAttr));
    size_t own = 0;
    for (auto [dimension, extent] : llvm::enumerate(shape)) {
      if (ShapedType::isStatic(extent))
        continue;
      extent = extents[next++ % extents.size()];
      if (int64_t most = bounds ? bounds[own++] : extent; extent > most)
        return emitError(argument.getLoc())
               << "dimension " << dimension << " of argument "
               << argument.getArgNumber() << " is " << extent
               << ", past its bound of " << most;
    }
    if (failed(setShape(argument, shape)))
      return failure();
  }
  return success();
}

LogicalResult logos::specializeShapes(func::FuncOp function,
                                      ArrayRef<int64_t> extents) {
  if (failed(setArgumentShapes(function, extents)) ||
      failed(Specializer(function).visitRegions(function)))
    return failure();

  SmallVector<Type> results(function.getResultTypes());
  for (Block &block : function.getBody()) {
    auto exit = dyn_cast<func::ReturnOp>(block.getTerminator());
    if (!exit)
      continue;
    dropOperandCasts(exit);
    results.assign(exit->operand_type_begin(), exit->operand_type_end());
    for (auto [index, result] : llvm::enumerate(exit.getOperands()))
      if (auto type = dyn_cast<ShapedType>(result.getType());
          type && !type.hasStaticShape())
        return emitError(result.getLoc())
               << "result " << index << " is " << type
               << ", whose extents do not follow from those of the arguments";
  }
  function.setType(FunctionType::get(
      function.getContext(), function.front().getArgumentTypes(), results));
  eraseUnusedOps(function);
  return verify(function);
}

namespace {
struct SpecializeShapes
    : logos::impl::SpecializeShapesPassBase<SpecializeShapes> {
  using Base::Base;

  void runOnOperation() override {
    for (auto function : getOperation().getOps<func::FuncOp>())
      if (function.isPublic() &&
          failed(specializeShapes(function, llvm::to_vector(extents))))
        return signalPassFailure();
  }
};
} // namespace
