//===- Lines.cpp - Sort, cumulate and scatter, on static tensors ----------===//
//
// Each digit of a layout becomes an axis, and a line is always one digit.
//
//===----------------------------------------------------------------------===//

#include "Convert.h"

#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/Dialect/Utils/StaticValueUtils.h"

using namespace mlir;
using namespace logos;
using namespace logos::from_linalg;

namespace {
class LineConverter {
public:
  LineConverter(Operation *op, Layouts *layouts)
      : op(op), b(op->getLoc(), op), layouts(layouts),
        along(getLineDimension(op)) {}

  void run() {
    if (!layouts && succeeded(dropIfEmpty()))
      return;
    if (!llvm::all_of(op->getOperands(),
                      [&](Value operand) { return findLayout(operand); }))
      return;
    layout = *findLayout(op->getOperand(0));
    joinLine(layout[along]);
    for (const PaddedAxis &axis : ArrayRef(layout).take_front(along))
      dimension += axis.size();
    if (auto sort = dyn_cast<SortOp>(op))
      convert(sort);
    else if (auto cumulate = dyn_cast<CumulateOp>(op))
      convert(cumulate);
    else
      convert(cast<ScatterOp>(op));
  }

private:
  LogicalResult dropIfEmpty() {
    auto isEmpty = [](Value tensor) {
      return isPlainTensor(tensor.getType()) &&
             cast<ShapedType>(tensor.getType()).getNumElements() == 0;
    };
    auto scatter = dyn_cast<ScatterOp>(op);
    if (!isEmpty(scatter ? Value(scatter.getUpdates()) : op->getResult(0)) ||
        !llvm::all_of(op->getOperandTypes(), isPlainTensor))
      return failure();
    IRRewriter(op).replaceOp(
        op, llvm::map_to_vector(op->getResultTypes(), [&](Type type) -> Value {
          if (scatter)
            return scatter.getDestination();
          return tensor::EmptyOp::create(b, type, ValueRange());
        }));
    return success();
  }

  std::optional<Layout> findLayout(Value tensor) {
    if (layouts)
      return layouts->find(tensor);
    if (!isReadable(tensor.getType()))
      return std::nullopt;
    return getStaticLayout(cast<ShapedType>(tensor.getType()).getShape());
  }

  void joinLine(PaddedAxis &axis) {
    if (axis.size() != 1)
      axis = {{getBound(axis), layouts->getSize(axis)}};
  }

  static SmallVector<int64_t> listDigits(const Layout &of) {
    SmallVector<int64_t> extents;
    for (const PaddedAxis &axis : of)
      llvm::append_range(extents, llvm::map_range(axis, [](AxisDigit digit) {
                           return digit.extent;
                         }));
    return extents;
  }

  /// `tensor` in the layout `wanted`, with an axis for each digit.
  Value take(Value tensor, const Layout &wanted) {
    return layouts ? buildReshape(b, layouts->getPadded(b, tensor, wanted),
                                  listDigits(wanted))
                   : tensor;
  }

  void give(ValueRange results, const Layout &own) {
    if (!layouts)
      return IRRewriter(op).replaceOp(op, results);
    for (auto [old, result] : llvm::zip_equal(op->getResults(), results)) {
      Type element = getElementTypeOrSelf(result);
      layouts->define(
          old, buildReshape(b, result, getPaddedType(own, element).getShape()),
          own);
    }
  }

  void describeInput(const Layout &input) {
    for (const PaddedAxis &axis : input) {
      for (auto [extent, limit] : axis) {
        sizes.push_back(limit ? ShapedType::kDynamic : extent);
        if (limit)
          limits.push_back(limit);
      }
    }
  }

  void convert(SortOp sort) {
    Layout kept = layout;
    if (int64_t count = sort.getValues().getType().getDimSize(along);
        ShapedType::isStatic(count)) {
      auto [extent, limit] = layout[along].front();
      if (count == 0 || count > extent)
        return;
      if (limit) {
        Extents &extents = layouts->extents;
        extents.require(
            b.getLoc(),
            extents.apply<arith::CmpIOp>(arith::CmpIPredicate::sge, limit,
                                         extents.getConstant(count)),
            "a line is too short");
      }
      kept[along] = {{count}};
    }
    Value input = take(sort.getInput(), layout);
    describeInput(layout);
    auto values = cast<TensorType>(input.getType()).clone(listDigits(kept));
    give(plan::SortOp::create(b, values, values.clone(b.getI64Type()), input,
                              limits, sizes, dimension, sort.getDescending())
             .getResults(),
         kept);
  }

  void convert(CumulateOp cumulate) {
    Value input = take(cumulate.getInput(), layout);
    describeInput(layout);
    give(plan::UpdateOp::create(b, input.getType(), input, limits, nullptr,
                                nullptr, nullptr, sizes, dimension,
                                cumulate.getKindAttr(),
                                cumulate.getLogarithmic())
             .getResult(),
         layout);
  }

  void convert(ScatterOp scatter) {
    Layout given = layout;
    given[along] = (*findLayout(scatter.getUpdates()))[along];
    joinLine(given[along]);
    Layout placed = given, spread = given;
    for (auto [index, extent] :
         llvm::enumerate(scatter.getPositions().getType().getShape())) {
      if (index != along && extent == 1) {
        placed[index] = {{1}};
        spread[index] = PaddedAxis(given[index].size());
      }
    }
    Value destination = take(scatter.getDestination(), layout);
    Value updates = take(scatter.getUpdates(), given);
    Value positions = buildReshape(b, take(scatter.getPositions(), placed),
                                   listDigits(spread));
    describeInput(given);
    give(plan::UpdateOp::create(b, destination.getType(), updates, limits,
                                destination, positions,
                                layout[along].front().limit, sizes, dimension,
                                scatter.getKindAttr(), /*logarithmic=*/false)
             .getResult(),
         layout);
  }

  Operation *op;
  ImplicitLocOpBuilder b;
  Layouts *layouts;
  unsigned along;
  /// That of the first operand, and which of its digits is the line.
  Layout layout;
  uint64_t dimension = 0;
  SmallVector<int64_t> sizes;
  SmallVector<Value> limits;
};
} // namespace

void from_linalg::convertLineOp(Operation *op, Layouts *layouts) {
  LineConverter(op, layouts).run();
}
