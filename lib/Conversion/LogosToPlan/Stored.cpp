//===- Stored.cpp - Values in data memory, as dense tensors ---------------===//

#include "Stored.h"

#include "logos/Transforms/Utils.h"

using namespace mlir;
using namespace logos;

SmallVector<int64_t> from_logos::listCounts(ArrayRef<Run> runs) {
  return llvm::map_to_vector(runs, [](const Run &run) { return run.count(); });
}

from_logos::Runs from_logos::arrange(const Frame &frame,
                                     const DigitSet &digits) {
  Runs held = Mapping::join(frame.mappings()).runs(), runs(digits.runs());
  std::ranges::stable_sort(runs, {}, [&](const Run &run) {
    Run fastest{run.axis, run.step, run.step + 1};
    return llvm::find_if(held,
                         [&](const Run &own) { return overlap(own, fastest); });
  });
  return runs;
}

Value from_logos::store(ImplicitLocOpBuilder &b, Value dm, ArrayRef<Run> runs,
                        ArrayRef<int64_t> shape) {
  Mapping layout = Mapping::of(runs);
  Type element = toSignless(typeOf(dm).getElementType());
  if (auto source = dm.getDefiningOp<ToDmOp>();
      source && source.getInput().getType().getElementType() == element &&
      source.getLayoutMapping().digits() == layout.digits())
    return buildReshape(b, source.getInput(), shape);
  return FromDmOp::create(b, RankedTensorType::get(shape, element), dm,
                          layout.str());
}

ToDmOp from_logos::place(ImplicitLocOpBuilder &b, Value tensor,
                         ArrayRef<Run> runs, Type type) {
  return ToDmOp::create(b, type, tensor, Mapping::of(runs).str());
}
