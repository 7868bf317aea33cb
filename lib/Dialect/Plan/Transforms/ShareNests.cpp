//===- ShareNests.cpp - Leaves a chip with its share of each nest ---------===//

#include "Fuse.h"
#include "Shares.h"

#include "logos/Analysis/Attention.h"
#include "logos/Analysis/Loops.h"

#include "mlir/Dialect/Tensor/IR/Tensor.h"

#include <map>

using namespace mlir;
using namespace logos;
using namespace logos::plan;

/// Gives a contraction that writes a part of a tensor a dense result, and then
/// copies that.
static NestOp writeDensely(NestOp nest) {
  Plan plan = Plan::of(nest);
  if (!plan.contraction || plan.writesAll())
    return nest;
  Plan move{.loops = plan.loops,
            .result = plan.result,
            .resultType = plan.resultType,
            .destination = plan.destination};
  plan.result.strides = getDenseStrides(plan.loops);
  plan.result.offset = 0;
  plan.resultType = plan.resultType.clone(plan.countWritten());
  plan.destination = nullptr;
  OpBuilder b(nest);
  NestOp dense = plan.build(b, nest.getLoc());
  dense->setDiscardableAttrs(nest->getDiscardableAttrDictionary());

  move.input = Plan::of(dense).result;
  for (Plan::Loop &loop : move.loops)
    loop.extent = loop.folded ? 1 : loop.extent;
  IRRewriter(nest).replaceOp(nest,
                             dropSingleLoops(move).build(b, nest.getLoc()));
  return dense;
}

/// Takes the nests out of their kernels.
static std::vector<Unit> listUnits(Operation *root) {
  std::vector<Unit> units;
  SmallVector<KernelOp> kernels;
  root->walk<WalkOrder::PreOrder>([&](Operation *op) {
    if (auto nest = dyn_cast<NestOp>(op))
      units.push_back({{nest}});
    if (auto kernel = dyn_cast<KernelOp>(op)) {
      units.push_back({llvm::to_vector(kernel.getOps<NestOp>()),
                       /*isKernel=*/true, kernel.getRows()});
      kernels.push_back(kernel);
    }
    return isa<NestOp, KernelOp>(op) ? WalkResult::skip()
                                     : WalkResult::advance();
  });
  llvm::for_each(kernels, inlineKernel);
  for (Unit &unit : units)
    unit.nests.back() = writeDensely(unit.nests.back());
  return units;
}

namespace {
class NestSharer {
public:
  NestSharer(const Sharing &sharing, int64_t rank)
      : sharing(sharing), rank(rank) {}

  void run(ArrayRef<Unit> units) {
    std::vector<SmallVector<NestOp>> kept;
    for (const Unit &unit : units) {
      kept.emplace_back();
      for (NestOp nest : unit.nests) {
        ends[nest] = unit.nests.back();
        if (NestOp own = sharing.find(nest) ? buildShare(nest) : nest)
          kept.back().push_back(own);
      }
    }

    // What is left of an old nest's users is not shared out.
    auto isWhole = [&](OpOperand &use) {
      auto user = dyn_cast<NestOp>(use.getOwner());
      return !user || !sharing.find(user);
    };
    SmallVector<NestOp> old;
    SmallVector<std::pair<NestOp, Value>> replacements;
    SmallVector<SmallVector<int64_t, 2>> rows;
    for (const Unit &unit : units) {
      rows.push_back(listRows(unit));
      for (NestOp nest : unit.nests) {
        if (!sharing.find(nest))
          continue;
        old.push_back(nest);
        if (llvm::any_of(nest->getUses(), isWhole))
          replacements.emplace_back(nest, sharing.partialState.contains(nest)
                                              ? owned.at(nest)
                                              : exchange(nest, {}));
      }
    }
    for (auto [nest, whole] : replacements)
      nest.replaceAllUsesWith(whole);
    for (NestOp nest : llvm::reverse(old))
      nest.erase();
    for (auto [unit, nests, choices] : llvm::zip_equal(units, kept, rows))
      if (unit.isKernel && nests.size() == unit.nests.size())
        restoreKernel(nests, choices);
  }

private:
  /// The rows that a unit's share may have.
  SmallVector<int64_t, 2> listRows(const Unit &unit) const {
    if (!unit.rows)
      return {};
    const Share *share = sharing.find(NestOp(unit.nests.front()));
    return {share ? sharing.countOwn(*unit.rows, share->cuts, rank)
                  : *unit.rows,
            *unit.rows};
  }

  static void restoreKernel(ArrayRef<NestOp> nests, ArrayRef<int64_t> choices) {
    if (choices.empty()) {
      enclose(nests, std::nullopt);
      return;
    }
    auto plans = llvm::map_to_vector<0>(nests, Plan::of);
    for (int64_t rows : choices) {
      auto divides = [&](const Plan &plan) {
        return plan.countWritten() % rows == 0;
      };
      if (rows != 0 && llvm::all_of(plans, divides) &&
          (plans.front().contraction ? bool(Attention::match(plans, rows))
                                     : bool(RowKernel::match(plans, rows)))) {
        enclose(nests, rows);
        return;
      }
    }
  }

  /// A chip's share of `value` by other cuts. It is traded as soon as it is
  /// made.
  Value exchange(Value value, const Cuts &wanted) {
    auto [known, isNew] =
        traded.try_emplace({value.getAsOpaquePointer(), wanted});
    if (isNew) {
      ImplicitLocOpBuilder b(value.getLoc(), value.getContext());
      b.setInsertionPointAfter(ends.at(value));
      known->second = buildExchange(b, sharing, rank,
                                    Plan::of(value.getDefiningOp<NestOp>()),
                                    owned.at(value), wanted);
    }
    return known->second;
  }

  /// The cuts by which operand `index` is to be traded for the nest `plan`.
  Cuts findWanted(Plan plan, size_t index) const {
    const Cuts &cuts = sharing.find(plan.result.value)->cuts;
    SmallVector<size_t> loops = *findLoops(plan, plan.result, cuts);
    const Plan::Operand &operand = *plan.getOperands()[index];
    std::optional<Cuts> wanted = findCuts(plan, operand, loops, cuts);
    return wanted && !sharing.gathered.contains(operand.value) &&
                   canExchange(sharing,
                               Plan::of(operand.value.getDefiningOp<NestOp>()),
                               *wanted)
               ? *wanted
               : Cuts();
  }

  /// Null if the chip has none. It still takes part in the exchanges.
  NestOp buildShare(NestOp nest) {
    const Share &share = *sharing.find(nest);
    Plan whole = Plan::of(nest), plan = whole;
    bool hasShare = sharing.restrict(plan, rank);
    for (auto [index, operand] : llvm::enumerate(plan.getOperands())) {
      if (!sharing.find(operand->value))
        continue;
      if (share.readsOwn[index]) {
        operand->value = owned.at(operand->value);
        continue;
      }
      Cuts wanted = findWanted(whole, index);
      operand->value = exchange(operand->value, wanted);
      sharing.compact(*operand, wanted, rank);
    }

    Value old = whole.writesAll() ? nullptr : whole.destination;
    plan.destination = owned.lookup_or(old, old);
    if (!hasShare) {
      owned[nest] = share.isInPlace ? plan.destination : nullptr;
      return nullptr;
    }
    OpBuilder b(nest);
    if (old && old.getDefiningOp<tensor::EmptyOp>()) {
      OpBuilder early(old.getDefiningOp());
      plan.destination = tensor::EmptyOp::create(early, nest.getLoc(),
                                                 plan.resultType, ValueRange());
    }
    NestOp own = dropSingleLoops(plan).build(b, nest.getLoc());
    own.setSealed(true);
    own->setDiscardableAttrs(nest->getDiscardableAttrDictionary());
    owned[nest] = own;
    return own;
  }

  const Sharing &sharing;
  int64_t rank;
  /// For each old result: this chip's share, and the last nest of its unit.
  DenseMap<Value, Value> owned;
  DenseMap<Value, Operation *> ends;
  std::map<std::pair<void *, Cuts>, Value> traded;
};
} // namespace

void plan::shareAmongChips(Operation *root, int64_t chips, int64_t rank,
                           KeepsBits keepsBits) {
  std::vector<Unit> units = listUnits(root);
  Sharing sharing = chooseShares(units, chips, keepsBits);
  NestSharer(sharing, rank).run(units);
  eraseUnusedNests(root);
}
