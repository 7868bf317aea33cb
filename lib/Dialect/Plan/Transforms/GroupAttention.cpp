//===- GroupAttention.cpp - Rows that lie between two contractions --------===//
//
// A mask has an element for each query and key, as the scores have. So one that
// follows from the positions of the two is computed where it is used.
//
//===----------------------------------------------------------------------===//

#include "Fuse.h"

#include "logos/Analysis/Attention.h"
#include "logos/Analysis/Contractions.h"
#include "logos/Analysis/Loops.h"
#include "logos/Dialect/Plan/Transforms/NestBuilder.h"

using namespace mlir;
using namespace logos;
using namespace logos::plan;

/// Bounds the work that each score repeats.
static constexpr int kMaxMaskNests = 24;

/// Whether maps make `tensor` from far smaller ones. Adds those maps to
/// `makers`.
static bool findMakers(Value tensor, SmallVectorImpl<Plan> &makers) {
  auto nest = tensor.getDefiningOp<NestOp>();
  if (!nest || makers.size() == kMaxMaskNests)
    return false;
  Plan plan = Plan::of(nest);
  if (plan.folds() || !plan.writesAll() || plan.isShifted() ||
      !isMemoryEffectFree(nest))
    return false;
  makers.push_back(plan);
  return llvm::all_of(plan.getOperands(), [&](const Plan::Operand *operand) {
    if (operand->isTable)
      return false;
    size_t count = makers.size();
    if (!operand->value || findMakers(operand->value, makers))
      return true;
    makers.truncate(count);
    return llvm::is_contained(operand->strides, 0);
  });
}

/// Whether `operand` differs by key, and by more than the key alone.
static bool variesBothWays(const Plan &reader, const Plan::Operand &operand) {
  size_t keys = reader.loops.size() - (reader.contraction ? 2 : 1);
  return operand.value && keys > 0 && operand.strides[keys] != 0 &&
         operand.strides[keys - 1] != 0;
}

/// Computes the operand `mask` of `reader` in place. Returns the new nest, or
/// null if it cannot.
static NestOp inlineMaker(Plan &reader, const Plan::Operand &mask, Plan maker) {
  std::optional<LoopMap> map = follow(reader, mask, maker);
  if (!map || mask.storedType != maker.result.storedType)
    return nullptr;
  for (Plan::Operand *access : maker.getAccesses())
    *access = map->apply(*access);

  NestBuilder b(reader.anchor->getLoc());
  auto read = [&](const Plan::Operand &operand) { return b.read(operand); };
  Value element = b.emit(reader, [&](const Plan::Operand &operand) {
    return &operand == &mask
               ? b.widen(b.emit(maker, read), isUnsigned(mask.storedType))
               : read(operand);
  });
  Plan joined =
      b.finish(element, reader.loops, reader.result.strides, reader.resultType);
  joined.anchor = reader.anchor;
  return replaceNest(OpBuilder(reader.anchor), cast<NestOp>(reader.anchor),
                     joined);
}

static NestOp inlineMasks(NestOp nest) {
  for (size_t number = nest.getProduct() ? 2 : 0;;) {
    Plan reader = Plan::of(nest);
    if (number >= reader.getOperands().size() || reader.loops.empty())
      return nest;
    const Plan::Operand &operand = *reader.getOperands()[number++];
    SmallVector<Plan, 0> makers;
    if (!variesBothWays(reader, operand) || !findMakers(operand.value, makers))
      continue;
    if (NestOp joined = inlineMaker(reader, operand, makers.front())) {
      nest = joined;
      number = nest.getProduct() ? 2 : 0;
    }
  }
}

static bool isContraction(Operation *op) {
  auto nest = dyn_cast_if_present<NestOp>(op);
  return nest && nest.getProduct();
}

/// Returns `middle` between the one contraction that only it reads and the one
/// that alone reads it, or nothing if there are not two such.
static SmallVector<NestOp> surround(ArrayRef<NestOp> middle) {
  SmallPtrSet<Operation *, 8> inside(llvm::from_range, middle);
  auto isInside = [&](Operation *op) { return inside.contains(op); };
  SetVector<Operation *> makers, readers;
  for (NestOp nest : middle) {
    for (Value input : nest.getInputs())
      if (isContraction(input.getDefiningOp()) &&
          llvm::all_of(input.getUsers(), isInside))
        makers.insert(input.getDefiningOp());
    readers.insert_range(
        llvm::make_filter_range(nest->getUsers(), std::not_fn(isInside)));
  }
  if (makers.size() != 1 || readers.size() != 1 || !isContraction(readers[0]) ||
      makers[0]->getBlock() != readers[0]->getBlock())
    return {};
  SmallVector<NestOp> nests{cast<NestOp>(makers[0])};
  nests.append(middle.begin(), middle.end());
  nests.push_back(cast<NestOp>(readers[0]));
  return nests;
}

/// Notes the contractions between the first of `nests` and the last, which will
/// run before both.
static void noteOvertaking(ArrayRef<NestOp> nests) {
  int64_t count = 0;
  for (Operation *op = nests.front()->getNextNode(); op != nests.back();
       op = op->getNextNode())
    op->walk([&](Operation *inner) {
      count += isContraction(inner) || isa<ContractOp>(inner);
    });
  if (count != 0)
    nests.front()->setDiscardableAttr(
        kOvertakenAttr, Builder(nests.front()).getI64IntegerAttr(count));
}

void plan::groupAttention(Operation *root) {
  SetVector<NestOp> products;
  for (const auto &group : findRowGroups(root))
    if (SmallVector<NestOp> nests = surround(group.first);
        Attention::resembles(llvm::map_to_vector<0>(nests, Plan::of)))
      products.insert_range(ArrayRef({nests.front(), nests.back()}));
  if (products.empty())
    return;
  foldViewsIntoSides(root, products.getArrayRef());

  Operation *taken = nullptr;
  for (const auto &[middle, rows] : findRowGroups(root)) {
    SmallVector<NestOp> nests = surround(middle);
    if (nests.empty() || isa<KernelOp>(nests.back()->getParentOp()) ||
        !Attention::match(llvm::map_to_vector<0>(nests, Plan::of), rows))
      continue;
    // Two that cross could not both keep their places in a ledger.
    if (taken && taken->getBlock() == nests.front()->getBlock() &&
        nests.front()->isBeforeInBlock(taken))
      continue;
    noteOvertaking(nests);
    for (NestOp &nest : llvm::drop_end(nests))
      nest = inlineMasks(nest);
    taken = enclose(nests, rows);
  }
  eraseUnusedNests(root);
}
