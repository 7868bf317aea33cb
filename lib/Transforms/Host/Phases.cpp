//===- Phases.cpp - When a host program's ops run, and in what memory -----===//

#include "logos/Transforms/Phases.h"

#include "logos/Transforms/ABI.h"
#include "logos/Transforms/Passes.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/Pass/PassManager.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Format.h"

using namespace mlir;
using namespace logos;
using namespace logos::host;

constexpr StringLiteral kKeptKey = "kept";
constexpr StringLiteral kInPlaceKey = "in_place";
constexpr StringLiteral kOffsetKey = "offset";

StringRef host::stringifyPhase(Phase phase) {
  constexpr StringRef kNames[] = {"load", "prepare", "run"};
  return kNames[llvm::to_underlying(phase)];
}

Phase host::getPhase(Operation *op) {
  auto name = op->getAttrOfType<StringAttr>(kPhaseAttr);
  for (Phase phase : kPhases)
    if (name && name == stringifyPhase(phase))
      return phase;
  return Phase::Run;
}

/// The function that takes `argument`.
static func::FuncOp getTaker(BlockArgument argument) {
  return cast<func::FuncOp>(argument.getOwner()->getParentOp());
}

Phase host::getPhase(Value value) {
  auto argument = dyn_cast<BlockArgument>(value);
  if (!argument)
    return getPhase(value.getDefiningOp());
  func::FuncOp function = getTaker(argument);
  return function.isPublic() &&
                 function.getArgAttr(argument.getArgNumber(), kStationaryAttr)
             ? Phase::Prepare
             : Phase::Run;
}

void host::setPhase(Operation *op, Phase phase) {
  if (phase == Phase::Run)
    op->removeDiscardableAttr(kPhaseAttr);
  else
    op->setDiscardableAttr(
        kPhaseAttr, StringAttr::get(op->getContext(), stringifyPhase(phase)));
}

/// The mark of an op's only result, or a list with that of each.
static Attribute getResultMark(OpResult result) {
  Attribute mark = result.getOwner()->getDiscardableAttr(kMemoryAttr);
  auto each = dyn_cast_if_present<ArrayAttr>(mark);
  return each && result.getResultNumber() < each.size()
             ? each[result.getResultNumber()]
             : mark;
}

static void setResultMark(OpResult result, DictionaryAttr mark) {
  Operation *op = result.getOwner();
  if (op->getNumResults() > 1) {
    auto each = llvm::map_to_vector(op->getResults(), [&](OpResult other) {
      Attribute old = other == result ? nullptr : getResultMark(other);
      return old ? old : mark;
    });
    op->setDiscardableAttr(kMemoryAttr, ArrayAttr::get(op->getContext(), each));
  } else if (mark.empty()) {
    op->removeDiscardableAttr(kMemoryAttr);
  } else {
    op->setDiscardableAttr(kMemoryAttr, mark);
  }
}

Memory host::getMemory(Value value) {
  auto argument = dyn_cast<BlockArgument>(value);
  auto entries = dyn_cast_if_present<DictionaryAttr>(
      argument
          ? getTaker(argument).getArgAttr(argument.getArgNumber(), kMemoryAttr)
          : getResultMark(cast<OpResult>(value)));
  if (!entries)
    return {};
  Memory memory{entries.contains(kKeptKey), entries.contains(kInPlaceKey)};
  if (auto offset = entries.getAs<IntegerAttr>(kOffsetKey))
    memory.offset = offset.getValue().getLimitedValue();
  return memory;
}

void host::setMemory(Value value, const Memory &memory) {
  Builder b(value.getContext());
  NamedAttrList entries;
  if (memory.isKept)
    entries.set(kKeptKey, b.getUnitAttr());
  if (memory.isInPlace)
    entries.set(kInPlaceKey, b.getUnitAttr());
  if (memory.offset)
    entries.set(kOffsetKey, b.getI64IntegerAttr(int64_t(*memory.offset)));
  DictionaryAttr mark = entries.getDictionary(b.getContext());

  auto argument = dyn_cast<BlockArgument>(value);
  if (!argument)
    setResultMark(cast<OpResult>(value), mark);
  else if (mark.empty())
    getTaker(argument).removeArgAttr(argument.getArgNumber(), kMemoryAttr);
  else
    getTaker(argument).setArgAttr(argument.getArgNumber(), kMemoryAttr, mark);
}

bool host::isAlias(Operation *op) {
  return isa<tensor::ExpandShapeOp, tensor::CollapseShapeOp, tensor::ReshapeOp,
             tensor::CastOp, tensor::BitcastOp, tensor::ExtractOp>(op) ||
         (isa<tensor::FromElementsOp>(op) && op->getNumOperands() == 1);
}

void host::buildDevicePipeline(OpPassManager &pm) {
  pm.addPass(createHoistPackingPass({.device = true}));
  pm.addNestedPass<func::FuncOp>(createReuseBuffersPass({.device = true}));
}

void Summary::print(raw_ostream &os) const {
  os << "launches\n";
  for (auto [phase, names] : llvm::zip_equal(kPhases, steps))
    if (!names.empty())
      os << "  " << llvm::left_justify(stringifyPhase(phase), 9)
         << llvm::join(names, ", ") << "\n";
  os << "  memory   " << constantBytes << " bytes of constants, " << packedBytes
     << " packed, " << workspaceBytes << " of workspace\n";
}
