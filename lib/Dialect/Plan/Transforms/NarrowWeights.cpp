//===- NarrowWeights.cpp - Weights in 16 bits, where that is exact --------===//

#include "Fuse.h"

#include "logos/Dialect/Plan/Transforms/NestBuilder.h"
#include "logos/Dialect/Plan/Transforms/Passes.h"
#include "logos/Support/NarrowFloat.h"
#include "logos/Transforms/Utils.h"

#include "mlir/IR/DialectResourceBlobManager.h"
#include "mlir/IR/Matchers.h"
#include "mlir/Interfaces/FunctionInterfaces.h"

namespace logos::plan {
#define GEN_PASS_DEF_NARROWWEIGHTSPASS
#include "logos/Dialect/Plan/Transforms/Passes.h.inc"
} // namespace logos::plan

using namespace mlir;
using namespace logos;
using namespace logos::plan;

void plan::readNarrow(Plan &reader, Plan::Operand &operand, Value narrow) {
  Type wide = operand.getType();
  operand.value = narrow;
  operand.storedType = getElementTypeOrSelf(narrow);
  if (!operand.isTable)
    return widenTo(operand, wide);
  for (Plan::Stage &stage : reader.stages) {
    auto *map = std::get_if<Plan::Map>(&stage);
    for (size_t i = 0; map && i < map->operands.size(); ++i) {
      if (&map->operands[i] != &operand)
        continue;
      BlockArgument whole = map->body->getArgument(i + 1);
      whole.setType(narrow.getType());
      for (Operation *extract : whole.getUsers()) {
        OpBuilder b(extract->getNextNode());
        Value element = extract->getResult(0);
        element.setType(operand.storedType);
        auto widened =
            arith::ExtFOp::create(b, extract->getLoc(), wide, element);
        element.replaceAllUsesExcept(widened, widened);
      }
    }
  }
}

/// The 16-bit type that is known to hold the stationary `weights`, or null.
static Type findNarrowType(Value weights) {
  if (auto argument = dyn_cast<BlockArgument>(weights)) {
    auto promised =
        cast<FunctionOpInterface>(argument.getOwner()->getParentOp())
            .getArgAttrOfType<TypeAttr>(argument.getArgNumber(),
                                        kStationaryAttr);
    return promised ? promised.getValue() : nullptr;
  }
  Attribute value;
  matchPattern(weights, m_Constant(&value));
  ArrayRef<char> bytes = getStoredBytes(value);
  size_t count = cast<TensorType>(weights.getType()).getNumElements();
  if (bytes.size() != count * sizeof(float) ||
      !llvm::isAddrAligned(llvm::Align::Of<float>(), bytes.data()))
    return nullptr;
  Builder b(weights.getContext());
  NarrowFloat narrow =
      findNarrowFloat({reinterpret_cast<const float *>(bytes.data()), count});
  return narrow == NarrowFloat::BF16  ? b.getBF16Type()
         : narrow == NarrowFloat::F16 ? b.getF16Type()
                                      : nullptr;
}

static Value buildNarrowCopy(Value weights) {
  auto type = cast<RankedTensorType>(weights.getType());
  Type narrow = type.getNumElements() > 1 ? findNarrowType(weights) : nullptr;
  if (!narrow)
    return nullptr;
  NestBuilder nest(weights.getLoc());
  Value element = nest.narrow(nest.read(Plan::Operand::of(weights, 1)), narrow);
  OpBuilder b(weights.getContext());
  b.setInsertionPointAfterValue(weights);
  NestOp copy = nest.finish(element, {{"D", type.getNumElements()}}, 1,
                            type.clone(narrow))
                    .build(b, weights.getLoc());
  copy->setDiscardableAttr(kNarrowsAttr, b.getUnitAttr());
  return copy;
}

/// Two sides of bf16 might take a dot instruction, which rounds in its own way.
static bool mayNarrow(const Plan &plan, const Plan::Operand &operand) {
  if (!operand.isStationary() || !operand.storedType.isF32() ||
      !operand.widenings.empty())
    return false;
  if (operand.isTable || !plan.contraction)
    return operand.isTable;
  const Plan::Operand &weights = plan.contraction->weights;
  const Plan::Operand &other = &operand == &weights ? plan.input : weights;
  return (&operand == &weights || &operand == &plan.input) &&
         other.storedType.isF32() && !other.changesRarely();
}

namespace {
struct NarrowWeights : plan::impl::NarrowWeightsPassBase<NarrowWeights> {
  void runOnOperation() override {
    SmallVector<NestOp> nests;
    getOperation()->walk([&](NestOp nest) { nests.push_back(nest); });
    DenseMap<Value, Value> copies;
    for (NestOp nest : nests) {
      Plan plan = Plan::of(nest);
      bool hasChanged = false;
      for (Plan::Operand *operand : plan.getOperands()) {
        if (!mayNarrow(plan, *operand))
          continue;
        auto [copy, isNew] = copies.try_emplace(operand->value);
        if (isNew)
          copy->second = buildNarrowCopy(operand->value);
        if (copy->second)
          readNarrow(plan, *operand, copy->second);
        hasChanged |= bool(copy->second);
      }
      if (hasChanged)
        replaceNest(OpBuilder(nest), nest, plan);
    }
  }
};
} // namespace
