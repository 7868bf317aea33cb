//===- Lines.cpp - The loops of a sort or an update -----------------------===//

#include "logos/Analysis/Lines.h"

#include "mlir/Dialect/Utils/IndexingUtils.h"

using namespace mlir;
using namespace logos;

/// An extent of 1 repeats its element.
static Plan::Operand walkDensely(Value tensor) {
  ArrayRef<int64_t> shape = cast<ShapedType>(tensor.getType()).getShape();
  SmallVector<int64_t> strides = computeSuffixProduct(shape);
  for (auto [stride, extent] : llvm::zip_equal(strides, shape))
    stride = extent == 1 ? 0 : stride;
  return Plan::Operand::of(tensor, strides);
}

Lines::Lines(Operation *op, ArrayRef<int64_t> sizes, ValueRange limits,
             unsigned dimension, Value indices) {
  plan.anchor = op;
  plan.input = walkDensely(op->getOperand(0));
  plan.result = walkDensely(op->getResult(0));
  plan.resultType = cast<RankedTensorType>(plan.result.value.getType());
  positions = indices ? walkDensely(indices) : plan.input;
  std::array operands{&plan.input, &plan.result, &positions};

  auto limit = limits.begin();
  ArrayRef<int64_t> shape =
      cast<ShapedType>(plan.input.value.getType()).getShape();
  for (auto [axis, extent, size] : llvm::enumerate(shape, sizes)) {
    Plan::Loop loop{.extent = extent,
                    .limit = ShapedType::isDynamic(size) ? *limit++ : Value()};
    size_t at = plan.loops.size();
    auto continues = [&](const Plan::Operand *operand) {
      return operand->strides[at - 1] == operand->strides[at] * loop.extent;
    };
    bool isPlain = axis != dimension && !loop.limit;
    bool joins = isPlain && extent != 1 && at != 0 && along.loop != at - 1 &&
                 !plan.loops.back().limit && llvm::all_of(operands, continues);
    if (joins || (isPlain && extent == 1)) {
      for (Plan::Operand *operand : operands)
        operand->strides.erase(operand->strides.begin() + at - joins);
      if (joins)
        plan.loops.back().extent *= extent;
      continue;
    }
    plan.loops.push_back(loop);
    if (axis == dimension)
      along = Dimension::of(plan, at);
  }
  for (unsigned loop : llvm::seq<unsigned>(plan.loops.size()))
    if (loop != along.loop)
      others.push_back(Dimension::of(plan, loop));
}
