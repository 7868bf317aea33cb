//===- MergeLayers.cpp - One contraction for layers that share their input ===//
//
// A decoder's queries, keys and values are three small products of one row. As
// one, they read longer streams of weights, and wake the threads once. Layers
// are merged if they differ only in their weights, and in the extent of the
// loop that is slowest in their results. Each result is then a run of the
// merged one.
//
//===----------------------------------------------------------------------===//

#include "Fuse.h"
#include "Quantize.h"

#include "logos/Analysis/Loops.h"
#include "logos/Dialect/Plan/Transforms/Layers.h"

using namespace mlir;
using namespace logos;
using namespace logos::plan;

/// Whether the first loop walks `operand`, which is then joined with its like.
static bool isJoined(const Plan::Operand *operand) {
  return operand->strides.front() != 0;
}

/// Whether the nest that `use` belongs to can read its tensor from an offset.
static bool takesOffset(OpOperand &use) {
  auto reader = dyn_cast<NestOp>(use.getOwner());
  return reader && !isDestination(use) && !reader.getReadShift() &&
         !llvm::is_contained(listGathers(use.get()), reader);
}

static bool mayMerge(const Plan &plan) {
  if (!plan.contraction || !quantizesWeights(plan.getKnobs()) ||
      plan.loops.empty() || plan.loops.front().folded ||
      plan.loops.front().limit || plan.destination ||
      plan.result.strides.front() * plan.loops.front().extent !=
          plan.resultType.getNumElements() ||
      !plan.writesAll() ||
      plan.result.storedType.getIntOrFloatBitWidth() < 16 ||
      !llvm::all_of(plan.result.value.getUses(), takesOffset))
    return false;
  std::optional<Layer> layer = Layer::match(plan);
  return layer && !layer->hasCodes && isJoined(&layer->weights) &&
         layer->weights.value.hasOneUse() &&
         llvm::all_of(plan.getOperands(), [](const Plan::Operand *operand) {
           return operand->value && !operand->isTable &&
                  !hasZeroPoint(*operand) &&
                  (!isJoined(operand) || operand->changesRarely());
         });
}

static bool differOnlyInWeights(const Plan &a, const Plan &b) {
  auto describe = [](const Plan::Loop &loop) {
    return std::tuple(loop.extent, loop.folded, loop.limit);
  };
  auto areAlike = [](const Plan::Operand *x, const Plan::Operand *y) {
    return x->strides == y->strides && x->storedType == y->storedType &&
           (isJoined(x) || (x->value == y->value && x->offset == y->offset));
  };
  return a.getKnobs() == b.getKnobs() && areAlike(&a.result, &b.result) &&
         std::ranges::equal(llvm::drop_begin(a.loops),
                            llvm::drop_begin(b.loops), {}, describe,
                            describe) &&
         std::ranges::equal(a.getOperands(), b.getOperands(), areAlike) &&
         OperationEquivalence::isRegionEquivalentTo(
             &cast<NestOp>(a.anchor).getAfter(),
             &cast<NestOp>(b.anchor).getAfter(),
             OperationEquivalence::IgnoreLocations);
}

/// Operand `index` of each of the `parts`, one after another, as `merged` walks
/// them.
static Plan::Operand join(ImplicitLocOpBuilder &b, const Plan &merged,
                          ArrayRef<Plan> parts, size_t index) {
  Plan::Operand joined = *merged.getOperands()[index];
  SmallVector<Plan::Loop> loops;
  for (auto [loop, stride] : llvm::zip_equal(merged.loops, joined.strides))
    loops.push_back({.extent = stride == 0 ? 1 : loop.extent});
  SmallVector<int64_t> strides = getDenseStrides(loops);
  auto type = RankedTensorType::get(loops.front().extent * strides.front(),
                                    joined.storedType);
  Value whole;
  int64_t offset = 0;
  for (const Plan &part : parts) {
    loops.front().extent = part.loops.front().extent;
    whole = buildCopy(b, *part.getOperands()[index], loops, strides, type,
                      offset, whole);
    offset += loops.front().extent * strides.front();
  }
  // Only a nest that writes all of its result is kept between calls.
  if (index >= 2) {
    whole = buildCopy(b, Plan::Operand::of(whole, 1), {{.extent = offset}}, 1,
                      type);
    whole.getDefiningOp()->setDiscardableAttr(kNarrowsAttr, b.getUnitAttr());
  }
  joined.value = whole;
  joined.offset = 0;
  for (auto [own, dense] : llvm::zip_equal(joined.strides, strides))
    own = own == 0 ? 0 : dense;
  return joined;
}

static void merge(ArrayRef<Plan> parts) {
  Plan merged = parts.front();
  for (const Plan &part : parts.drop_front())
    merged.loops.front().extent += part.loops.front().extent;
  merged.resultType = merged.resultType.clone(merged.countWritten());
  ImplicitLocOpBuilder b(merged.anchor->getLoc(), parts.back().anchor);
  for (auto [index, operand] : llvm::enumerate(merged.getOperands()))
    if (isJoined(operand))
      *operand = join(b, merged, parts, index);
  Value whole = merged.build(b, b.getLoc());

  int64_t offset = 0;
  for (const Plan &part : parts) {
    while (!part.result.value.use_empty()) {
      auto nest = cast<NestOp>(*part.result.value.user_begin());
      Plan reader = Plan::of(nest);
      for (Plan::Operand *operand : reader.getOperands()) {
        if (operand->value == part.result.value) {
          operand->value = whole;
          operand->offset += offset;
        }
      }
      replaceNest(OpBuilder(nest), nest, reader);
    }
    offset += part.resultType.getNumElements();
    part.anchor->erase();
  }
}

void plan::mergeLayers(Operation *root) {
  // A group runs where its last layer does, so no reader may come before that.
  SmallVector<SmallVector<NestOp, 3>> groups;
  auto precedesReaders = [](NestOp nest, NestOp earlier) {
    return llvm::all_of(earlier->getUsers(), [&](Operation *user) {
      Operation *reader = nest->getBlock()->findAncestorOpInBlock(*user);
      return reader && nest->isBeforeInBlock(reader);
    });
  };
  for (NestOp nest : listLoneNests(root)) {
    Plan plan = Plan::of(nest);
    if (!mayMerge(plan))
      continue;
    if (groups.empty() ||
        groups.back().front()->getBlock() != nest->getBlock() ||
        !llvm::all_of(groups.back(), std::bind_front(precedesReaders, nest)) ||
        !differOnlyInWeights(Plan::of(groups.back().front()), plan))
      groups.emplace_back();
    groups.back().push_back(nest);
  }
  // Merging replaces readers, which may be of a later group.
  for (const auto &group : llvm::reverse(groups))
    if (group.size() > 1)
      merge(llvm::map_to_vector<3>(group, Plan::of));
}
