//===- RowTracer.cpp - The walk, and what it knows of each value ----------===//

#include "RowTracer.h"

#include "logos/Dialect/Logos/IR/LogosOps.h"

#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;
using namespace logos::shapes;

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
        if (isLineOp(op))
          return visitLines(op);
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
