//===- MergeConsumers.cpp - A nest and its consumers, as one --------------===//
//
// Consumers are taken in program order, so an operand from outside the group
// never depends on one inside. A value may branch, as in `x * sigmoid(x)`; the
// group ends at the last op after which only one value is still in use.
//
//===----------------------------------------------------------------------===//

#include "Fuse.h"

#include "logos/Analysis/Loops.h"
#include "logos/Dialect/Plan/Transforms/NestBuilder.h"
#include "logos/Transforms/Utils.h"

using namespace mlir;
using namespace logos;
using namespace logos::plan;

/// Bounds a nest's operands, and the work that a dead end throws away.
static constexpr size_t kMaxMerged = 48;
static constexpr size_t kNeverFolded = SIZE_MAX;

/// A cast to f8E4M3FN saturates, so no scalar op can stand for it, unless it
/// only undoes an extension.
static bool castsLikeTruncation(const Plan &plan) {
  if (!isa<Float8E4M3FNType>(plan.result.storedType) || plan.moves())
    return true;
  const auto *map = plan.stages.size() < 2
                        ? nullptr
                        : std::get_if<Plan::Map>(&plan.stages.end()[-2]);
  auto extension =
      map ? map->body->back().getOperand(0).getDefiningOp<arith::ExtFOp>()
          : nullptr;
  return extension && extension.getIn().getType() == plan.result.storedType;
}

static std::optional<Plan> getRoot(NestOp nest) {
  if (nest.getSealed())
    return std::nullopt;
  Plan plan = Plan::of(nest);
  if (!isOpenChain(plan) || !castsLikeTruncation(plan))
    return std::nullopt;
  return plan;
}

static std::optional<Plan> getConsumer(Operation *op, bool evenIfSealed) {
  auto nest = dyn_cast<NestOp>(op);
  if (!nest || (nest.getSealed() && !evenIfSealed))
    return std::nullopt;
  Plan plan = Plan::of(nest);
  if (!whyNoChain(plan).empty() || !castsLikeTruncation(plan) ||
      plan.destination)
    return std::nullopt;
  return plan;
}

/// The rows of such a result lie a bound apart, which is often a power of two
/// and so falls in few sets of a cache. Its reader does better with the source.
static bool transposesToLimit(const Plan &plan) {
  return plan.moves() && !plan.loops.empty() && plan.loops.back().limit &&
         plan.input.strides.back() > 1;
}

namespace {
/// A root and the consumers that merge into it. Each member is a Plan on the
/// group's loops. That of a reshape only moves.
class MergeGroup {
public:
  explicit MergeGroup(const Plan &root)
      : loops(root.loops), members{root},
        takesSealed(sumsAscending(root) || !whyNoChain(root).empty()) {
    for (const Plan::Loop &loop : loops)
      foldedBy.push_back(loop.folded ? 0 : kNeverFolded);
  }

  /// Takes as many consumers as it can, none of which is among `taken`.
  void grow(const DenseSet<Operation *> &taken) {
    Block *block = members.front().anchor->getBlock();
    size_t closed = 1;
    // The ops outside the group that use one of its values.
    SmallVector<Operation *> users;
    while (members.size() < kMaxMerged) {
      llvm::append_range(users, members.back().anchor->getUsers());
      if (users.empty() || llvm::any_of(users, [&](Operation *user) {
            return user->getBlock() != block;
          }))
        break;
      Operation *next =
          *llvm::min_element(users, std::mem_fn(&Operation::isBeforeInBlock));
      llvm::erase(users, next);
      if (taken.contains(next) || !add(next, /*mayFold=*/users.empty()))
        break;
      if (users.empty())
        closed = members.size();
    }
    members.truncate(closed);
  }

  /// Builds the nests at the last member, and returns what stands for it.
  Value build() {
    for (size_t first = 0; first < members.size();)
      first = buildNest(first);
    return stored;
  }

  ArrayRef<Plan> getMembers() const { return members; }

private:
  const Plan *findMember(Value value) const {
    const auto *found = llvm::find_if(members, [&](const Plan &member) {
      return member.result.value == value;
    });
    return found == members.end() ? nullptr : found;
  }

  bool add(Operation *op, bool mayFold) {
    if (const Plan *source = findMember(getReshapeSource(op))) {
      Value result = op->getResult(0);
      Plan reshape{.anchor = op,
                   .input = source->result,
                   .result = Plan::Operand::of(result, source->result.strides),
                   .resultType = cast<RankedTensorType>(result.getType())};
      members.push_back(std::move(reshape));
      return true;
    }
    std::optional<Plan> next = getConsumer(op, takesSealed);
    // What a reduction has passed over is gone.
    return next && !next->contraction && !transposesToLimit(*next) &&
           (mayFold || !next->folds()) && add(std::move(*next));
  }

  bool readsMemberAfterFold(const Plan &next) const {
    bool isAfter = false;
    for (const Plan::Stage &stage : next.stages) {
      isAfter |= std::holds_alternative<Plan::Reduce>(stage);
      if (const auto *map = std::get_if<Plan::Map>(&stage); map && isAfter)
        for (const Plan::Operand &read : map->operands)
          if (findMember(read.value))
            return true;
    }
    return false;
  }

  bool add(Plan next) {
    SmallVector<Plan::Operand *> shared = llvm::filter_to_vector(
        next.getOperands(),
        [&](const Plan::Operand *read) { return findMember(read->value); });
    if (shared.empty() || readsMemberAfterFold(next) ||
        llvm::is_contained(shared.front()->strides, 0))
      return false;
    // A second fold may need a nest of its own, and only one value reaches it.
    if (next.folds() && llvm::any_of(members, std::mem_fn(&Plan::folds)) &&
        llvm::any_of(shared, [&](const Plan::Operand *read) {
          return read->value != members.back().result.value;
        }))
      return false;
    std::optional<LoopMap> map = follow(
        next, *shared.front(),
        {.loops = loops, .result = findMember(shared.front()->value)->result});
    if (!map || llvm::any_of(shared, [&](const Plan::Operand *read) {
          const Plan::Operand &written = findMember(read->value)->result;
          return map->apply(written).strides != read->strides ||
                 toSignless(read->storedType) != written.storedType;
        }))
      return false;
    adoptLoops(next, *map);
    members.push_back(std::move(next));
    return true;
  }

  /// The loops of `next` become the group's, beside those already folded.
  void adoptLoops(Plan &next, LoopMap map) {
    SmallVector<size_t> folders;
    for (const Plan::Loop &loop : next.loops)
      folders.push_back(loop.folded ? members.size() : kNeverFolded);
    for (auto [index, loop, folder] : llvm::enumerate(loops, foldedBy)) {
      if (folder == kNeverFolded)
        continue;
      next.loops.push_back(loop);
      folders.push_back(folder);
      map.steps.emplace_back(loops.size())[index] = 1;
      for (Plan::Operand *access : next.getAccesses())
        access->strides.push_back(0);
    }
    for (Plan &member : members)
      for (Plan::Operand *access : member.getAccesses())
        *access = map.apply(*access);
    loops = next.loops;
    foldedBy = folders;
  }

  /// Returns the element that `member` writes, or null if it folds where the
  /// nest cannot.
  Value emit(NestBuilder &b, const Plan &member) {
    auto read = [&](Plan::Operand operand) {
      if (Value element = elements.lookup(operand.value))
        return b.widen(element, isUnsigned(operand.storedType));
      if (findMember(operand.value))
        operand.value = stored;
      return b.read(operand);
    };
    return b.emit(member, read);
  }

  /// Builds one nest of the members from `first` on, and returns the first that
  /// is not in it. A nest folds once, so a group that folds again has more.
  size_t buildNest(size_t first) {
    Location loc = members[first].anchor->getLoc();
    NestBuilder b(loc);
    elements.clear();
    size_t end = first;
    for (; end < members.size(); ++end) {
      Value element = emit(b, members[end]);
      if (!element)
        break;
      elements[members[end].result.value] = element;
    }

    SmallVector<Plan::Loop> own = loops;
    for (auto [loop, folder] : llvm::zip_equal(own, foldedBy))
      loop = {.extent = folder < first ? 1 : loop.extent,
              .folded = folder < end,
              .limit = folder < first ? nullptr : loop.limit};
    const Plan &last = members[end - 1];
    OpBuilder outside(members.back().anchor);
    stored = b.finish(elements.lookup(last.result.value), own,
                      last.result.strides, last.resultType)
                 .build(outside, loc);
    return end;
  }

  SmallVector<Plan::Loop> loops;
  /// For each loop, the position of the member that folds it.
  SmallVector<size_t> foldedBy;
  SmallVector<Plan, 0> members;
  /// `--save-ir` leaves a root with windows in linalg, and so cannot record
  /// what has merged into it.
  bool takesSealed;

  /// The scalar that stands for each member's result in the current nest.
  DenseMap<Value, Value> elements;
  /// The result of the nest that was built last.
  Value stored;
};
} // namespace

void plan::mergeConsumers(Operation *root) {
  // All groups are found before the IR changes, which keeps order queries, and
  // so the pass, linear.
  DenseSet<Operation *> taken;
  std::vector<MergeGroup> groups;
  for (NestOp nest : listLoneNests(root)) {
    std::optional<Plan> plan =
        taken.contains(nest) ? std::nullopt : getRoot(nest);
    // A move costs nothing as the strides of its reader.
    if (!plan || plan->moves())
      continue;
    MergeGroup group(*plan);
    group.grow(taken);
    for (const Plan &member : group.getMembers())
      taken.insert(member.anchor);
    if (group.getMembers().size() > 1)
      groups.push_back(std::move(group));
  }

  SmallVector<Value> results =
      llvm::map_to_vector(groups, std::mem_fn(&MergeGroup::build));
  for (auto [group, result] : llvm::zip_equal(groups, results))
    group.getMembers().back().anchor->replaceAllUsesWith(ValueRange(result));
  for (const MergeGroup &group : groups)
    for (const Plan &member : llvm::reverse(group.getMembers()))
      member.anchor->erase();
}
