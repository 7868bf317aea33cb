//===- Nest.cpp - A linalg.generic whose loops are digits -----------------===//

#include "Nest.h"

#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"

using namespace mlir;
using namespace logos;
using namespace logos::meaning;

SmallVector<int64_t> meaning::getShape(const DigitSet &digits) {
  return llvm::map_to_vector(digits.runs(),
                             [](const Run &run) { return run.count(); });
}

static ArrayRef<int64_t> shapeOf(Value tensor) {
  return cast<RankedTensorType>(tensor.getType()).getShape();
}

//===----------------------------------------------------------------------===//
// From loops to indices
//===----------------------------------------------------------------------===//

Nest::Nest(ImplicitLocOpBuilder &builder, const DigitSet &result,
           ArrayRef<DigitTensor> operands, const DigitSet &folded)
    : builder(builder), resultRank(result.runs().size()) {
  for (const Run &run : llvm::concat<const Run>(result.runs(), folded.runs()))
    pieces.push_back({run, addLoop(run.count())});
  bind(operands);
}

Nest::Nest(ImplicitLocOpBuilder &builder, const Mapping &layout,
           const DigitTensor &operand)
    : builder(builder), resultRank(layout.digits().size()) {
  for (const Digit &digit : layout.digits())
    addDigit(digit, addLoop(int64_t(digit.extent)));
  bind(operand);
}

AffineExpr Nest::addLoop(int64_t extent) {
  extents.push_back(extent);
  return builder.getAffineDimExpr(extents.size() - 1);
}

void Nest::addDigit(const Digit &digit, AffineExpr value) {
  if (digit.extent != digit.count())
    guards.push_back({value, digit.count()});
  if (!digit.isPadding())
    pieces.push_back({digit, value});
}

/// Adds the digits of each group that the loops count a part of.
void Nest::openGroups() {
  SmallVector<Axis> opened;
  for (size_t known = 0; known != pieces.size();) {
    known = pieces.size();
    DigitSet covered(llvm::to_vector_of<Run>(pieces));
    for (const Run &run : covered.runs()) {
      const Axis &axis = run.axis;
      if (!axis.group || llvm::is_contained(opened, axis))
        continue;
      opened.push_back(axis);
      AffineExpr position = indexIn({axis, 1, axis.size});
      for (const Digit &digit : llvm::reverse(axis.group->digits())) {
        addDigit(digit, position % int64_t(digit.extent));
        position = position.floorDiv(int64_t(digit.extent));
      }
    }
  }
}

void Nest::bind(ArrayRef<DigitTensor> operands) {
  openGroups();

  // The upper part of a ragged cut ends in a block that is partly padding.
  for (const Piece &upper : pieces) {
    if (!upper.reachesAxisEnd() && !upper.endsMidBlock())
      continue;
    Axis block{upper.axis.name, upper.end};
    SmallVector<Run> within;
    for (const Piece &piece : pieces)
      if (piece.axis == upper.axis && piece.step <= upper.step)
        within.push_back({block, piece.step, piece.end});
    if (isRagged(within, block))
      guards.push_back({indexIn({upper.axis, 1, upper.end}), upper.end});
  }

  for (const DigitTensor &operand : operands)
    accesses.push_back(
        {operand.tensor,
         llvm::map_to_vector(operand.digits.runs(),
                             [&](const Run &run) { return indexIn(run); })});
}

/// The coordinate along `run`, counted in its steps.
AffineExpr Nest::indexIn(const Run &run) const {
  AffineExpr index = builder.getAffineConstantExpr(0);
  SmallVector<Piece> known = llvm::filter_to_vector(
      pieces, [&](const Piece &piece) { return piece.axis == run.axis; });
  if (run.axis.window) {
    for (const StridedRun &term : *run.axis.window)
      index = index + indexIn(term) * term.stride;
    return index;
  }
  if (known.empty() && run.axis.group) {
    // The loops count the group's own digits, which give its position.
    const Mapping &group = *run.axis.group;
    AffineExpr position = index;
    for (auto [digit, value] : llvm::zip_equal(group.digits(), locate(group)))
      position = position * int64_t(digit.extent) + value;
    known.push_back({{run.axis, 1, run.axis.size}, position});
  }
  for (const Piece &piece : known) {
    if (!overlap(piece, run))
      continue;
    AffineExpr value = piece.value;
    if (run.end < piece.end)
      value = value % llvm::divideCeil(run.end, piece.step);
    index =
        index + (piece.step < run.step ? value.floorDiv(run.step / piece.step)
                                       : value * (piece.step / run.step));
  }
  return index;
}

SmallVector<AffineExpr> Nest::locate(const Mapping &layout) const {
  ArrayRef<Digit> digits = layout.digits();
  SmallVector<AffineExpr> values(digits.size(),
                                 builder.getAffineConstantExpr(0));
  auto order = llvm::to_vector(llvm::seq(digits.size()));
  llvm::sort(order, [&](size_t a, size_t b) {
    return digits[a].step > digits[b].step;
  });
  // Taking the longest steps first also decodes the parts of a ragged cut.
  DigitSet covered(llvm::to_vector_of<Run>(digits));
  for (const Run &run : covered.runs()) {
    AffineExpr rest = indexIn(run);
    for (size_t i : order) {
      if (!overlap(digits[i], run))
        continue;
      values[i] = rest.floorDiv(digits[i].step / run.step);
      rest = rest % (digits[i].step / run.step);
    }
  }
  return values;
}

//===----------------------------------------------------------------------===//
// Emitting the loops
//===----------------------------------------------------------------------===//

/// Whether linalg can do the reading. It loads before any guard is tested, and
/// it takes a dimension that a loop indexes directly to be as long as the loop.
bool Nest::isOperand(const Access &access) const {
  for (auto [index, size] :
       llvm::zip_equal(access.indices, shapeOf(access.tensor))) {
    auto loop = dyn_cast<AffineDimExpr>(index);
    if (loop ? extents[loop.getPosition()] != size : !guards.empty())
      return false;
  }
  return true;
}

/// Computes `expression` at the start of `body`, since linalg.index cannot
/// stand under a guard.
Value Nest::evaluate(AffineExpr expression, Block *body) const {
  OpBuilder::InsertionGuard guard(builder);
  builder.setInsertionPointToStart(body);
  SmallVector<OpFoldResult> loops(extents.size(), builder.getIndexAttr(0));
  for (size_t loop : llvm::seq(extents.size()))
    if (expression.isFunctionOfDim(loop))
      loops[loop] = linalg::IndexOp::create(builder, loop).getResult();
  return getValueOrCreateConstantIndexOp(
      builder, builder.getLoc(),
      affine::makeComposedFoldedAffineApply(builder, builder.getLoc(),
                                            expression, loops));
}

Value Nest::emit(ArrayRef<Access> inputs, TypedAttr initial, Body body) const {
  SmallVector<Value> operands;
  SmallVector<AffineMap> maps;
  SmallVector<bool> bounded(extents.size());
  auto addOperand = [&](Value tensor, ArrayRef<AffineExpr> indices) {
    operands.push_back(tensor);
    maps.push_back(
        AffineMap::get(extents.size(), 0, indices, builder.getContext()));
    for (AffineExpr index : indices)
      if (auto loop = dyn_cast<AffineDimExpr>(index))
        bounded[loop.getPosition()] = true;
  };
  for (const Access &input : inputs)
    if (isOperand(input))
      addOperand(input.tensor, input.indices);
  // As in linalg's pooling ops, a tensor that is never read gives its extent to
  // a loop that has no other way to learn it.
  for (size_t loop : llvm::seq(resultRank, extents.size()))
    if (!bounded[loop])
      addOperand(tensor::EmptyOp::create(builder, ArrayRef(extents[loop]),
                                         builder.getI1Type()),
                 builder.getAffineDimExpr(loop));

  Value result = tensor::EmptyOp::create(
      builder, ArrayRef(extents).take_front(resultRank), initial.getType());
  maps.push_back(builder.getMultiDimIdentityMap(extents.size())
                     .getSliceMap(0, resultRank));
  SmallVector<utils::IteratorType> iterators(resultRank,
                                             utils::IteratorType::parallel);
  iterators.resize(extents.size(), utils::IteratorType::reduction);

  auto compute = [&](ValueRange arguments) {
    SmallVector<Value> elements;
    auto loaded = arguments.begin();
    for (const Access &input : inputs) {
      if (isOperand(input)) {
        elements.push_back(*loaded++);
        continue;
      }
      SmallVector<Value> indices =
          llvm::map_to_vector(input.indices, [&](AffineExpr index) {
            return evaluate(index, arguments.back().getParentBlock());
          });
      elements.push_back(
          tensor::ExtractOp::create(builder, input.tensor, indices));
    }
    elements.push_back(arguments.back());
    return body(elements);
  };
  // A branch and not a select, since the body may divide by what padding holds.
  auto computeIfLive = [&](ValueRange arguments) -> Value {
    Value live;
    for (const Guard &guard : guards) {
      Value value = evaluate(guard.value, builder.getBlock());
      Value holds = arith::CmpIOp::create(
          builder, arith::CmpIPredicate::ult, value,
          arith::ConstantIndexOp::create(builder, guard.bound));
      live = live ? arith::AndIOp::create(builder, live, holds) : holds;
    }
    auto branch = scf::IfOp::create(
        builder, live,
        [&](OpBuilder &, Location) {
          scf::YieldOp::create(builder, compute(arguments));
        },
        [&](OpBuilder &, Location) {
          scf::YieldOp::create(builder, arguments.back());
        });
    return branch.getResult(0);
  };
  auto generic = linalg::GenericOp::create(
      builder, result.getType(), operands, result, maps, iterators,
      [&](OpBuilder &, Location, ValueRange arguments) {
        linalg::YieldOp::create(builder, guards.empty()
                                             ? compute(arguments)
                                             : computeIfLive(arguments));
      });
  if (!generic.getRegionOutputArgs().front().use_empty()) {
    OpBuilder::InsertionGuard guard(builder);
    builder.setInsertionPoint(generic);
    Value start = arith::ConstantOp::create(builder, initial);
    generic.setDpsInitOperand(
        0, linalg::FillOp::create(builder, start, result).getResult(0));
  }
  return generic.getResult(0);
}

Value Nest::copy(const Access &input) const {
  AffineMap map =
      AffineMap::get(extents.size(), 0, input.indices, builder.getContext());
  if (guards.empty() && map.isIdentity() && isOperand(input))
    return input.tensor;
  return emit(input, builder.getZeroAttr(getElementTypeOrSelf(input.tensor)),
              [](ValueRange elements) { return elements.front(); });
}
