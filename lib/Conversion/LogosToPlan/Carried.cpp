//===- Carried.cpp - Data memory across loops and branches ----------------===//

#include "Stored.h"

#include "logos/Transforms/Utils.h"

#include "mlir/Interfaces/FunctionInterfaces.h"

using namespace mlir;
using namespace logos;
using namespace logos::from_logos;

/// The dimensions of the tensor that carries a value of `type`, if one does.
/// Such a value is taken to depend on all its digits.
static std::optional<Runs> findCarriedRuns(Type type) {
  auto dm = dyn_cast<DmType>(type);
  if (!dm)
    return std::nullopt;
  DigitSet digits = dm.getFrame().digits();
  for (const Run &run : digits.runs())
    if (run.axis.group || run.endsMidBlock() ||
        isRagged(digits.runs(), run.axis))
      return std::nullopt;
  if (countElements(listCounts(digits.runs())) > kMaxAddressable)
    return std::nullopt;
  return arrange(dm.getFrame(), digits);
}

static bool passesValuesOn(Operation *op) {
  if (isa<RegionBranchTerminatorOpInterface>(op))
    op = op->getParentOp();
  return isa<RegionBranchOpInterface, BranchOpInterface, arith::SelectOp>(op);
}

void from_logos::storeCarriedValues(ModuleOp module) {
  SmallVector<Operation *> ops;
  SmallVector<Value> values;
  module.walk([&](Operation *op) {
    bool passes = passesValuesOn(op);
    if (passes) {
      ops.push_back(op);
      llvm::append_range(values, op->getResults());
    }
    for (Region &region : op->getRegions())
      for (Block &block : region)
        if (passes || !block.isEntryBlock())
          llvm::append_range(values, block.getArguments());
  });

  for (Value value : values) {
    Type type = value.getType();
    std::optional<Runs> runs = findCarriedRuns(type);
    if (!runs)
      continue;
    ImplicitLocOpBuilder b(value.getLoc(), value.getContext());
    b.setInsertionPointAfterValue(value);
    value.setType(RankedTensorType::get(
        listCounts(*runs), toSignless(cast<DmType>(type).getElementType())));
    ToDmOp dm = place(b, value, *runs, type);
    value.replaceAllUsesExcept(dm, dm);
  }
  for (Operation *op : ops) {
    ImplicitLocOpBuilder b(op->getLoc(), op);
    for (OpOperand &use : op->getOpOperands())
      if (std::optional<Runs> runs = findCarriedRuns(use.get().getType()))
        use.set(store(b, use.get(), *runs, listCounts(*runs)));
  }
}
