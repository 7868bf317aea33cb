//===- FindBlocks.cpp - Shows that the rows of each `?` are independent ---===//
//
// One walk follows each symbol through the axes of every tensor. An op passes
// if it keeps rows apart, and if no value that it computes depends on an extent
// or on a row's position, both of which differ in a block. When two symbols
// turn out to be equal, they are merged and the walk starts over.
//
//===----------------------------------------------------------------------===//

#include "Symbols.h"

#include "logos/Transforms/ABI.h"
#include "logos/Transforms/Blocks.h"
#include "logos/Transforms/Shapes.h"

#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/IR/Matchers.h"
#include "mlir/IR/TypeUtilities.h"
#include "llvm/ADT/IntEqClasses.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;
using namespace logos;
using namespace logos::shapes;

constexpr StringLiteral kReduced = "it is reduced";
constexpr StringLiteral kMixed = "its rows are mixed";
constexpr StringLiteral kFixed = "it must equal a fixed extent";
constexpr StringLiteral kObserved =
    "a row depends on its position or on the number of rows";
constexpr StringLiteral kOpaque = "its rows are not known to stay apart";

/// In multiply-adds of a contraction, the time of any other op's element.
constexpr double kElementWork = 16;

InFlightDiagnostic logos::refuseExtent(func::FuncOp function, unsigned argument,
                                       unsigned dimension) {
  return emitError(function.getArgument(argument).getLoc())
         << "dimension " << dimension << " of argument " << argument
         << " cannot be '?' in a library: ";
}

namespace {
struct RowAxis {
  Radix radix;
  /// Whether the elements are equal along it, so that any radix would do.
  bool isUniform = false;
};

struct RowTensor {
  SymbolSet getSymbols() const {
    SymbolSet symbols = 0;
    for (const RowAxis &axis : axes)
      symbols |= axis.radix.getSymbols();
    return symbols;
  }
  Radix flatten() const {
    Radix flat;
    for (const RowAxis &axis : axes)
      flat.append(axis.radix);
    return flat;
  }

  SmallVector<RowAxis> axes;
  /// Free, or a position if it is a range of row numbers.
  Symbolic element;
};

/// One walk, under the equalities that are known so far.
class RowTracer {
public:
  RowTracer(func::FuncOp function, llvm::IntEqClasses &equal, size_t count)
      : loops(count), function(function), equal(equal), heaviest(count) {}

  LogicalResult run();

  /// For each symbol.
  SmallVector<BlockLoop> loops;
  /// The arguments, then the results.
  SmallVector<RowTensor> boundary;
  /// After a failure: either symbols were merged, or one is refused.
  bool hasMerged = false;
  Operation *current = nullptr;
  SymbolSet refused = 0;
  StringRef reason;

private:
  LogicalResult refuse(SymbolSet symbols, StringRef why) {
    refused = symbols;
    reason = why;
    return failure();
  }
  void equate(Monomial x, Monomial y);
  LogicalResult merge(RowAxis &into, const RowAxis &other);
  LogicalResult merge(RowTensor &into, Value other);

  Symbolic getScalar(OpFoldResult value);
  SymbolSet getSymbols(Value value);
  FailureOr<RowTensor> getTensor(Value value, bool mayHoldPositions = false);
  FailureOr<Monomial> getSize(OpFoldResult size);
  LogicalResult requireFree(ValueRange values, StringRef why);
  LogicalResult define(Value value, RowTensor tensor);

  LogicalResult visitBlock(Block &block);
  LogicalResult visit(Operation *op);
  LogicalResult visitOther(Operation *op);
  LogicalResult visitDim(tensor::DimOp dim);
  LogicalResult visitEmpty(Operation *op, ValueRange sizes);
  LogicalResult visitCast(tensor::CastOp cast);
  LogicalResult visitReshape(Operation *op, ArrayRef<OpFoldResult> sizes);
  LogicalResult visitReshape(tensor::ReshapeOp reshape);
  LogicalResult visitCollapse(tensor::CollapseShapeOp collapse);
  LogicalResult visitExtract(tensor::ExtractOp extract);
  FailureOr<RowTensor> slice(OffsetSizeAndStrideOpInterface op, Value whole,
                             const llvm::SmallBitVector &dropped);
  LogicalResult visitInsertion(tensor::InsertSliceOp insertion);
  LogicalResult visitPad(tensor::PadOp pad);
  LogicalResult visitConcat(tensor::ConcatOp concat);
  LogicalResult visitElementwise(Operation *op);
  LogicalResult visitSoftmax(linalg::SoftmaxOp softmax);
  FailureOr<SmallVector<RowAxis>> findLoops(linalg::LinalgOp op);
  LogicalResult visitLinalg(linalg::LinalgOp op);
  void countWork(linalg::LinalgOp op, ArrayRef<RowAxis> nest);
  LogicalResult visitFor(scf::ForOp loop);

  func::FuncOp function;
  llvm::IntEqClasses &equal;
  /// What is in neither does not depend on any symbol.
  DenseMap<Value, Symbolic> scalars;
  DenseMap<Value, RowTensor> tensors;
  SmallVector<double> heaviest;
};
} // namespace

//===----------------------------------------------------------------------===//
// Values
//===----------------------------------------------------------------------===//

void RowTracer::equate(Monomial x, Monomial y) {
  SymbolSet left = x.symbols & ~y.symbols, right = y.symbols & ~x.symbols;
  if (x.factor != y.factor || !llvm::has_single_bit(left) ||
      !llvm::has_single_bit(right))
    return;
  equal.join(llvm::countr_zero(left), llvm::countr_zero(right));
  hasMerged = true;
}

/// Two axes that an op runs along together must keep each row in one place.
LogicalResult RowTracer::merge(RowAxis &into, const RowAxis &other) {
  Monomial x = into.radix.getExtent(), y = other.radix.getExtent();
  // Numbers that differ are reported when a block is specialised.
  if (into.radix == other.radix || !(x.symbols | y.symbols) ||
      (x == y && (into.isUniform || other.isUniform))) {
    if (into.isUniform)
      into = other;
    return success();
  }
  auto major = [](SymbolSet symbols) { return symbols & -symbols; };
  if (x.symbols != y.symbols)
    equate({x.factor, major(x.symbols & ~y.symbols)},
           {y.factor, major(y.symbols & ~x.symbols)});
  return refuse(x.symbols | y.symbols,
                x.symbols && y.symbols ? kMixed : kFixed);
}

LogicalResult RowTracer::merge(RowTensor &into, Value other) {
  FailureOr<RowTensor> tensor = getTensor(other);
  if (failed(tensor))
    return failure();
  for (auto [own, axis] : llvm::zip(into.axes, tensor->axes))
    if (failed(merge(own, axis)))
      return failure();
  return success();
}

Symbolic RowTracer::getScalar(OpFoldResult value) {
  if (auto attribute = dyn_cast<Attribute>(value))
    return Symbolic::get(Monomial{cast<IntegerAttr>(attribute).getInt()});
  return scalars.lookup(cast<Value>(value));
}

SymbolSet RowTracer::getSymbols(Value value) {
  auto tensor = tensors.find(value);
  return tensor == tensors.end() ? getScalar(value).getSymbols()
                                 : tensor->second.getSymbols();
}

/// A scalar has no axes.
FailureOr<RowTensor> RowTracer::getTensor(Value value, bool mayHoldPositions) {
  RowTensor tensor{.element =
                       Symbolic::getOther(getScalar(value).getSymbols())};
  if (auto known = tensors.find(value); known != tensors.end()) {
    tensor = known->second;
  } else if (auto type = dyn_cast<ShapedType>(value.getType())) {
    if (!type.hasStaticShape())
      return refuse(0, kOpaque);
    for (int64_t extent : type.getShape())
      tensor.axes.push_back({Radix(Monomial{extent})});
  }
  if (tensor.element.getSymbols() &&
      !(mayHoldPositions && tensor.element.kind == Symbolic::Kind::Position))
    return refuse(tensor.element.getSymbols(), kObserved);
  return tensor;
}

FailureOr<Monomial> RowTracer::getSize(OpFoldResult size) {
  Symbolic value = getScalar(size);
  if (value.kind == Symbolic::Kind::Size && value.size.factor >= 0)
    return value.size;
  return refuse(value.getSymbols(), value.getSymbols() ? kMixed : kOpaque);
}

LogicalResult RowTracer::requireFree(ValueRange values, StringRef why) {
  for (Value value : values)
    if (SymbolSet symbols = getSymbols(value))
      return refuse(symbols, why);
  return success();
}

/// A symbol that occurs twice in a tensor pairs each row with every other.
LogicalResult RowTracer::define(Value value, RowTensor tensor) {
  SymbolSet seen = 0;
  Radix flat = tensor.flatten();
  for (int64_t digit : flat.getDigits()) {
    SymbolSet symbol = digit < 0 ? SymbolSet(1) << ~digit : 0;
    if (seen & symbol)
      return refuse(symbol, kMixed);
    seen |= symbol;
  }
  auto type = dyn_cast<RankedTensorType>(value.getType());
  if (!type)
    return seen ? refuse(seen, kOpaque) : success();
  for (auto [axis, extent] : llvm::zip_equal(tensor.axes, type.getShape()))
    if (axis.radix.getSymbols() && ShapedType::isStatic(extent))
      return refuse(axis.radix.getSymbols(), kFixed);
  tensors[value] = std::move(tensor);
  return success();
}

//===----------------------------------------------------------------------===//
// Ops of the tensor dialect
//===----------------------------------------------------------------------===//

LogicalResult RowTracer::visitDim(tensor::DimOp dim) {
  Symbolic axis = getScalar(dim.getIndex());
  auto type = dyn_cast<RankedTensorType>(dim.getSource().getType());
  if (!axis.isConstant() || !type || axis.size.factor < 0 ||
      axis.size.factor >= type.getRank())
    return visitOther(dim);
  if (!type.isDynamicDim(axis.size.factor))
    scalars[dim] = Symbolic::get(Monomial{type.getDimSize(axis.size.factor)});
  else if (auto known = tensors.find(dim.getSource()); known != tensors.end())
    scalars[dim] =
        Symbolic::get(known->second.axes[axis.size.factor].radix.getExtent());
  return success();
}

LogicalResult RowTracer::visitEmpty(Operation *op, ValueRange sizes) {
  RowTensor tensor;
  Builder b(op);
  for (OpFoldResult size : getMixedValues(
           cast<ShapedType>(op->getResultTypes()[0]).getShape(), sizes, b)) {
    FailureOr<Monomial> extent = getSize(size);
    if (failed(extent))
      return failure();
    tensor.axes.push_back({Radix(*extent), /*isUniform=*/true});
  }
  return define(op->getResult(0), tensor);
}

LogicalResult RowTracer::visitCast(tensor::CastOp cast) {
  FailureOr<RowTensor> tensor =
      getTensor(cast.getSource(), /*mayHoldPositions=*/true);
  return failed(tensor) ? failure() : define(cast, *tensor);
}

LogicalResult RowTracer::visitReshape(Operation *op,
                                      ArrayRef<OpFoldResult> sizes) {
  FailureOr<RowTensor> source =
      getTensor(op->getOperand(0), /*mayHoldPositions=*/true);
  if (failed(source))
    return failure();
  Radix flat = source->flatten();
  RowTensor result{.element = source->element};
  for (OpFoldResult size : sizes) {
    FailureOr<Monomial> extent = getSize(size);
    if (failed(extent))
      return failure();
    std::optional<Radix> radix = flat.takeFront(*extent);
    if (!radix)
      return refuse(source->getSymbols() | extent->symbols, kMixed);
    result.axes.push_back({*radix});
  }
  if (flat.getSymbols())
    return refuse(flat.getSymbols(), kFixed);
  return define(op->getResult(0), result);
}

LogicalResult RowTracer::visitReshape(tensor::ReshapeOp reshape) {
  auto list = reshape.getShape().getDefiningOp<tensor::FromElementsOp>();
  if (!list || (reshape.getType().hasStaticShape() && !getSymbols(list)))
    return visitOther(reshape);
  return visitReshape(reshape,
                      llvm::to_vector_of<OpFoldResult>(list.getElements()));
}

LogicalResult RowTracer::visitCollapse(tensor::CollapseShapeOp collapse) {
  FailureOr<RowTensor> source =
      getTensor(collapse.getSrc(), /*mayHoldPositions=*/true);
  if (failed(source))
    return failure();
  RowTensor result{.element = source->element};
  for (const ReassociationIndices &group : collapse.getReassociationIndices()) {
    RowAxis &axis = result.axes.emplace_back(RowAxis{.isUniform = true});
    for (int64_t index : group) {
      axis.radix.append(source->axes[index].radix);
      axis.isUniform &= source->axes[index].isUniform;
    }
  }
  return define(collapse, result);
}

/// A row may read itself, and anything that has no rows.
LogicalResult RowTracer::visitExtract(tensor::ExtractOp extract) {
  auto list = extract.getTensor().getDefiningOp<tensor::FromElementsOp>();
  if (list && extract.getIndices().size() == 1)
    if (Symbolic index = getScalar(extract.getIndices()[0]);
        index.isConstant() &&
        uint64_t(index.size.factor) < list.getElements().size()) {
      scalars[extract] = getScalar(list.getElements()[index.size.factor]);
      return success();
    }
  FailureOr<RowTensor> tensor =
      getTensor(extract.getTensor(), /*mayHoldPositions=*/true);
  if (failed(tensor))
    return failure();
  for (auto [axis, value] :
       llvm::zip_equal(tensor->axes, extract.getIndices())) {
    Symbolic index = getScalar(value);
    SymbolSet symbols = axis.radix.getSymbols();
    if (!symbols && index.getSymbols())
      return refuse(index.getSymbols(), kObserved);
    if (symbols && index.kind != Symbolic::Kind::Position)
      return refuse(symbols, kMixed);
    if (symbols && failed(merge(axis, {index.radix})))
      return failure();
  }
  scalars[extract] = tensor->element;
  return success();
}

/// A slice must take all the rows.
FailureOr<RowTensor> RowTracer::slice(OffsetSizeAndStrideOpInterface op,
                                      Value whole,
                                      const llvm::SmallBitVector &dropped) {
  FailureOr<RowTensor> source = getTensor(whole);
  if (failed(source))
    return failure();
  RowTensor part;
  for (auto [index, axis, offset, size, stride] :
       llvm::enumerate(source->axes, op.getMixedOffsets(), op.getMixedSizes(),
                       op.getMixedStrides())) {
    FailureOr<Monomial> extent = getSize(size);
    if (failed(extent))
      return failure();
    Symbolic first = getScalar(offset), step = getScalar(stride);
    if (SymbolSet symbols = axis.radix.getSymbols()) {
      if (!first.is(0) || !step.is(1) || !extent->symbols)
        return refuse(symbols, kMixed);
      if (failed(merge(axis, {Radix(*extent), /*isUniform=*/true})))
        return failure();
    } else if (SymbolSet used =
                   extent->symbols | first.getSymbols() | step.getSymbols()) {
      return refuse(used, kObserved);
    } else {
      axis = {Radix(*extent)};
    }
    if (!dropped[index])
      part.axes.push_back(axis);
  }
  return part;
}

LogicalResult RowTracer::visitInsertion(tensor::InsertSliceOp insertion) {
  llvm::SmallBitVector dropped = insertion.getDroppedDims();
  FailureOr<RowTensor> part = slice(insertion, insertion.getDest(), dropped);
  if (failed(part) || failed(merge(*part, insertion.getSource())))
    return failure();
  RowTensor result = *getTensor(insertion.getDest());
  ArrayRef<RowAxis> inserted = part->axes;
  for (auto [index, axis] : llvm::enumerate(result.axes)) {
    axis.isUniform = false;
    if (dropped[index])
      continue;
    if (const RowAxis &own = inserted.consume_front(); axis.radix.getSymbols())
      axis = own;
  }
  return define(insertion, result);
}

LogicalResult RowTracer::visitPad(tensor::PadOp pad) {
  FailureOr<RowTensor> tensor = getTensor(pad.getSource());
  if (failed(tensor))
    return failure();
  Block &body = pad.getRegion().front();
  for (auto [axis, low, high, index] :
       llvm::zip_equal(tensor->axes, pad.getMixedLowPad(),
                       pad.getMixedHighPad(), body.getArguments())) {
    FailureOr<Monomial> before = getSize(low), after = getSize(high);
    if (failed(before) || failed(after))
      return failure();
    Monomial extent = axis.radix.getExtent();
    scalars[index] = Symbolic::getOther(extent.symbols);
    axis.isUniform = false;
    if (before->factor == 0 && after->factor == 0)
      continue;
    if (SymbolSet symbols = extent.symbols | before->symbols | after->symbols)
      return refuse(symbols, kMixed);
    axis = {Radix(Monomial{before->factor + extent.factor + after->factor})};
  }
  if (failed(visitBlock(body)) ||
      failed(requireFree(body.getTerminator()->getOperands(), kObserved)))
    return failure();
  return define(pad, *tensor);
}

LogicalResult RowTracer::visitConcat(tensor::ConcatOp concat) {
  FailureOr<RowTensor> result = getTensor(concat.getInputs()[0]);
  int64_t length = 0;
  for (Value input : concat.getInputs()) {
    FailureOr<RowTensor> part = getTensor(input);
    if (failed(result) || failed(part))
      return failure();
    Monomial extent = part->axes[concat.getDim()].radix.getExtent();
    if (extent.symbols)
      return refuse(extent.symbols, kMixed);
    length += extent.factor;
    if (failed(merge(*result, input)))
      return failure();
  }
  result->axes[concat.getDim()] = {Radix(Monomial{length})};
  return define(concat, *result);
}

LogicalResult RowTracer::visitElementwise(Operation *op) {
  FailureOr<RowTensor> tensor = getTensor(op->getOperands().back());
  for (Value operand : op->getOperands())
    if (failed(tensor) || failed(merge(*tensor, operand)))
      return failure();
  return success(llvm::all_of(op->getResults(), [&](Value result) {
    return succeeded(define(result, *tensor));
  }));
}

//===----------------------------------------------------------------------===//
// Loops
//===----------------------------------------------------------------------===//

LogicalResult RowTracer::visitSoftmax(linalg::SoftmaxOp softmax) {
  FailureOr<RowTensor> input = getTensor(softmax.getInput());
  if (failed(input))
    return failure();
  if (SymbolSet symbols =
          input->axes[softmax.getDimension()].radix.getSymbols())
    return refuse(symbols, kReduced);
  return visitElementwise(softmax);
}

FailureOr<SmallVector<RowAxis>> RowTracer::findLoops(linalg::LinalgOp op) {
  SmallVector<utils::IteratorType> iterators = op.getIteratorTypesArray();
  SmallVector<SmallVector<RowAxis>> met(op.getNumLoops());
  for (OpOperand &operand : op->getOpOperands()) {
    FailureOr<RowTensor> tensor =
        getTensor(operand.get(), /*mayHoldPositions=*/true);
    if (failed(tensor))
      return failure();
    for (auto [axis, expr] : llvm::zip(
             tensor->axes, op.getMatchingIndexingMap(&operand).getResults())) {
      auto loop = dyn_cast<AffineDimExpr>(expr);
      SymbolSet symbols = axis.radix.getSymbols();
      if (symbols && !loop)
        return refuse(symbols, kMixed);
      if (symbols &&
          iterators[loop.getPosition()] == utils::IteratorType::reduction)
        return refuse(symbols, kReduced);
      if (loop)
        met[loop.getPosition()].push_back(axis);
    }
  }

  SmallVector<RowAxis> nest;
  SymbolSet seen = 0;
  for (auto [index, axes] : llvm::enumerate(met)) {
    RowAxis &loop = nest.emplace_back(axes.empty() ? RowAxis() : axes.front());
    for (const RowAxis &axis : axes)
      if (failed(merge(loop, axis)))
        return failure();
    SymbolSet symbols = loop.radix.getSymbols();
    if (!symbols)
      continue;
    if (seen & symbols)
      return refuse(seen & symbols, kMixed);
    seen |= symbols;
    for (OpOperand &operand : op->getOpOperands()) {
      AffineMap map = op.getMatchingIndexingMap(&operand);
      for (AffineExpr expr : map.getResults())
        if (expr.isFunctionOfDim(index) && !isa<AffineDimExpr>(expr))
          return refuse(symbols, kObserved);
      if (op.isDpsInit(&operand) && !map.isFunctionOfDim(index))
        return refuse(symbols, kReduced);
    }
  }
  return nest;
}

LogicalResult RowTracer::visitLinalg(linalg::LinalgOp op) {
  FailureOr<SmallVector<RowAxis>> nest = findLoops(op);
  if (failed(nest))
    return failure();
  countWork(op, *nest);
  Block *body = op.getBlock();
  for (OpOperand *operand : op.getOpOperandsMatchingBBargs())
    scalars[op.getMatchingBlockArgument(operand)] =
        getTensor(operand->get(), /*mayHoldPositions=*/true)->element;
  body->walk([&](linalg::IndexOp index) {
    if (index->getParentOfType<linalg::LinalgOp>() != op)
      return;
    RowAxis &loop = (*nest)[index.getDim()];
    loop.isUniform = false;
    if (loop.radix.getSymbols())
      scalars[index] = Symbolic::get(loop.radix);
  });
  if (failed(visitBlock(*body)))
    return failure();

  current = op;
  for (auto [result, init, yielded] :
       llvm::zip(op->getResults(), op.getDpsInitsMutable(),
                 body->getTerminator()->getOperands())) {
    RowTensor tensor = *getTensor(init.get(), /*mayHoldPositions=*/true);
    Symbolic element = getScalar(yielded);
    AffineMap map = op.getMatchingIndexingMap(&init);
    // Only a range is followed, since it may yet index the rows.
    bool isRange = element.kind == Symbolic::Kind::Position &&
                   map.isPermutation() &&
                   !op.payloadUsesValueFromOperand(&init);
    if (SymbolSet symbols = element.getSymbols() | tensor.element.getSymbols();
        symbols && !isRange)
      return refuse(symbols, kObserved);
    tensor.element = isRange ? element : Symbolic();
    for (auto [axis, expr] : llvm::zip_equal(tensor.axes, map.getResults())) {
      axis.isUniform = false;
      if (auto loop = dyn_cast<AffineDimExpr>(expr))
        axis = (*nest)[loop.getPosition()];
    }
    if (failed(define(result, tensor)))
      return failure();
  }
  return success();
}

void RowTracer::countWork(linalg::LinalgOp op, ArrayRef<RowAxis> nest) {
  double points = 1;
  for (const RowAxis &loop : nest)
    points *= double(loop.radix.getExtent().factor);
  bool contracts = op.getNumReductionLoops() > 0 && op.getNumDpsInputs() > 1;
  for (auto [index, loop] : llvm::enumerate(nest)) {
    for (int64_t digit : loop.radix.getDigits()) {
      if (digit >= 0)
        continue;
      loops[~digit].work += points * (contracts ? 1 : kElementWork);
      if (!contracts || points <= heaviest[~digit])
        continue;
      for (OpOperand *input : op.getDpsInputOperands()) {
        // The rows that share this input: those along which it stays the same.
        RowTensor tensor = *getTensor(input->get(), /*mayHoldPositions=*/true);
        SmallVector<RowAxis> sharing(nest);
        for (auto [axis, expr] : llvm::zip(
                 tensor.axes, op.getMatchingIndexingMap(input).getResults()))
          if (auto dim = dyn_cast<AffineDimExpr>(expr);
              dim && !(axis.isUniform && axis.radix.getSymbols()))
            sharing[dim.getPosition()] = {};
        if (!sharing[index].radix.getSymbols())
          continue;
        heaviest[~digit] = points;
        loops[~digit].reuse = RowTensor{sharing}.flatten().getExtent().factor;
        break;
      }
    }
  }
}

LogicalResult RowTracer::visitFor(scf::ForOp loop) {
  if (failed(requireFree(
          {loop.getLowerBound(), loop.getUpperBound(), loop.getStep()},
          kOpaque)))
    return failure();
  for (auto [init, carried, result] : llvm::zip_equal(
           loop.getInitArgs(), loop.getRegionIterArgs(), loop.getResults())) {
    FailureOr<RowTensor> tensor = getTensor(init);
    if (failed(tensor))
      return failure();
    for (RowAxis &axis : tensor->axes)
      axis.isUniform = false;
    if (failed(define(carried, *tensor)) || failed(define(result, *tensor)))
      return failure();
  }
  if (failed(visitBlock(*loop.getBody())))
    return failure();
  current = loop;
  for (auto [result, yielded] :
       llvm::zip_equal(loop.getResults(), loop.getYieldedValues())) {
    FailureOr<RowTensor> tensor = getTensor(result);
    if (failed(tensor) || failed(merge(*tensor, yielded)))
      return failure();
    if (tensor->flatten().getExtent() !=
        getTensor(yielded)->flatten().getExtent())
      return refuse(tensor->getSymbols(), kOpaque);
  }
  return success();
}

//===----------------------------------------------------------------------===//
// The walk
//===----------------------------------------------------------------------===//

LogicalResult RowTracer::visitOther(Operation *op) {
  bool isScalar =
      op->getNumRegions() == 0 && isMemoryEffectFree(op) &&
      llvm::none_of(op->getOperandTypes(), llvm::IsaPred<ShapedType>) &&
      (isa<tensor::FromElementsOp>(op) ||
       llvm::none_of(op->getResultTypes(), llvm::IsaPred<ShapedType>));
  if (isScalar) {
    Symbolic value =
        evaluate(op,
                 llvm::map_to_vector(op->getOperands(),
                                     [&](Value x) { return getScalar(x); }),
                 [&](Monomial x, Monomial y) { equate(x, y); });
    for (Value result : op->getResults())
      scalars[result] = value;
    return success();
  }
  if (failed(requireFree(op->getOperands(),
                         isa<cf::AssertOp>(op) ? kObserved : kOpaque)))
    return failure();
  for (Region &region : op->getRegions()) {
    for (Block &block : region) {
      if (failed(visitBlock(block)))
        return failure();
      current = op;
      if (block.mightHaveTerminator() &&
          failed(visitOther(block.getTerminator())))
        return failure();
    }
  }
  return success();
}

LogicalResult RowTracer::visit(Operation *op) {
  return TypeSwitch<Operation *, LogicalResult>(op)
      .Case([&](linalg::IndexOp) { return success(); })
      .Case([&](tensor::DimOp dim) { return visitDim(dim); })
      .Case([&](tensor::EmptyOp empty) {
        return visitEmpty(empty, empty.getDynamicSizes());
      })
      .Case([&](tensor::SplatOp splat) {
        return failure(failed(requireFree(splat.getInput(), kObserved)) ||
                       failed(visitEmpty(splat, splat.getDynamicSizes())));
      })
      .Case([&](tensor::CastOp cast) { return visitCast(cast); })
      .Case([&](tensor::ExpandShapeOp expand) {
        return !expand.getType().hasStaticShape()
                   ? visitReshape(expand, expand.getMixedOutputShape())
                   : visitOther(expand);
      })
      .Case([&](tensor::ReshapeOp reshape) { return visitReshape(reshape); })
      .Case([&](tensor::CollapseShapeOp join) { return visitCollapse(join); })
      .Case([&](tensor::ExtractOp extract) { return visitExtract(extract); })
      .Case([&](tensor::ExtractSliceOp cut) {
        FailureOr<RowTensor> part =
            slice(cut, cut.getSource(), cut.getDroppedDims());
        return failed(part) ? failure() : define(cut, *part);
      })
      .Case([&](tensor::InsertSliceOp slice) { return visitInsertion(slice); })
      .Case([&](tensor::PadOp pad) { return visitPad(pad); })
      .Case([&](tensor::ConcatOp concat) { return visitConcat(concat); })
      .Case([&](linalg::SoftmaxOp softmax) { return visitSoftmax(softmax); })
      .Case(
          [&](linalg::LinalgOp structured) { return visitLinalg(structured); })
      .Case([&](scf::ForOp loop) { return visitFor(loop); })
      .Default([&](Operation *) {
        bool maps = (OpTrait::hasElementwiseMappableTraits(op) ||
                     isa<tensor::BitcastOp>(op)) &&
                    isa<TensorType>(op->getResultTypes()[0]);
        return maps ? visitElementwise(op) : visitOther(op);
      });
}

LogicalResult RowTracer::visitBlock(Block &block) {
  for (Operation &op : block.without_terminator()) {
    current = &op;
    if (failed(visit(&op)) || hasMerged)
      return failure();
  }
  return success();
}

LogicalResult RowTracer::run() {
  current = function;
  unsigned count = 0;
  for (BlockArgument argument : function.getArguments()) {
    RowTensor tensor;
    auto type = dyn_cast<ShapedType>(argument.getType());
    for (int64_t index = 0; type && index < type.getRank(); ++index) {
      RowAxis &axis = tensor.axes.emplace_back();
      if (!type.isDynamicDim(index)) {
        axis.radix.append(type.getDimSize(index));
        continue;
      }
      loops[count].argument = argument.getArgNumber();
      loops[count].dimension = index;
      SymbolSet symbol = SymbolSet(1) << equal.findLeader(count++);
      axis = {Radix(argument.use_empty() ? Monomial{0} : Monomial{1, symbol})};
    }
    boundary.push_back(tensor);
    if (failed(define(argument, tensor)))
      return failure();
  }
  if (failed(visitBlock(function.front())))
    return failure();
  current = function.front().getTerminator();
  if (!function.getBody().hasOneBlock())
    return refuse(0, kOpaque);
  for (Value result : current->getOperands()) {
    FailureOr<RowTensor> tensor = getTensor(result);
    if (failed(tensor))
      return failure();
    boundary.push_back(*tensor);
  }
  return success();
}

//===----------------------------------------------------------------------===//
// The nest
//===----------------------------------------------------------------------===//

/// Counts the `?`, and refuses those that no analysis could allow.
static FailureOr<size_t> countSymbols(func::FuncOp function) {
  const Type *buffer =
      llvm::find_if(function.getArgumentTypes(), llvm::IsaPred<BaseMemRefType>);
  size_t count = 0;
  for (auto [index, type] : llvm::enumerate(function.getArgumentTypes())) {
    auto shaped = dyn_cast<ShapedType>(type);
    for (int64_t axis = 0; shaped && axis < shaped.getRank(); ++axis) {
      if (!shaped.isDynamicDim(axis))
        continue;
      if (function.getArgAttr(index, abi::kStationaryAttr))
        return refuseExtent(function, index, axis)
               << "the argument is stationary, and its packed size is fixed";
      if (buffer != function.getArgumentTypes().end())
        return refuseExtent(function, index, axis)
               << "every block would write to the memref argument "
               << buffer - function.getArgumentTypes().begin();
      if (++count > size_t(std::numeric_limits<SymbolSet>::digits))
        return refuseExtent(function, index, axis) << "there are too many";
    }
  }
  return count;
}

static FailureOr<BlockNest> buildNest(func::FuncOp function,
                                      const RowTracer &tracer,
                                      const llvm::IntEqClasses &equal) {
  BlockNest nest;
  for (auto [symbol, loop] : llvm::enumerate(tracer.loops)) {
    if (!tracer.boundary[loop.argument].getSymbols()) {
      nest.loopOfExtent.push_back(-1);
    } else if (unsigned leader = equal.findLeader(symbol); leader != symbol) {
      nest.loopOfExtent.push_back(int64_t(nest.loopOfExtent[leader]));
    } else {
      nest.loopOfExtent.push_back(int64_t(nest.loops.size()));
      nest.loops.push_back(loop);
    }
  }

  auto types = llvm::concat<const Type>(function.getArgumentTypes(),
                                        function.getResultTypes());
  for (auto [type, given] : llvm::zip_equal(types, tracer.boundary)) {
    RowTensor tensor = given;
    Type element = getElementTypeOrSelf(type);
    int64_t bits = element.isIndex() ? IndexType::kInternalStorageBitWidth
                                     : element.getIntOrFloatBitWidth();
    if (bits == 4 && !tensor.axes.empty()) {
      Monomial last = tensor.axes.back().radix.getExtent();
      if (last.symbols) {
        const BlockLoop &loop = tracer.loops[llvm::countr_zero(last.symbols)];
        return refuseExtent(function, loop.argument, loop.dimension)
               << "it is the last axis of " << type
               << ", whose elements share bytes";
      }
      tensor.axes.back() = {Radix(Monomial{(last.factor + 1) / 2})};
    }
    Radix flat = tensor.flatten();
    flat.append(llvm::divideCeilSigned(bits, 8));
    SmallVector<int64_t> &layout = nest.layouts.emplace_back();
    for (int64_t digit : flat.getDigits())
      layout.push_back(digit < 0 ? ~nest.loopOfExtent[~digit] : digit);
    if (layout.empty() || layout.back() < 0)
      layout.push_back(1);
  }
  return nest;
}

FailureOr<BlockNest> logos::findBlockNest(func::FuncOp function) {
  FailureOr<size_t> count = countSymbols(function);
  if (failed(count))
    return failure();
  eraseUnusedOps(function);
  llvm::IntEqClasses equal(*count);
  while (true) {
    RowTracer tracer(function, equal, *count);
    if (succeeded(tracer.run()))
      return buildNest(function, tracer, equal);
    if (tracer.hasMerged)
      continue;
    const BlockLoop &loop =
        tracer.loops[tracer.refused ? llvm::countr_zero(tracer.refused) : 0];
    InFlightDiagnostic error =
        refuseExtent(function, loop.argument, loop.dimension) << tracer.reason;
    error.attachNote(tracer.current->getLoc())
        << "at this '" << tracer.current->getName() << "'";
    return error;
  }
}
