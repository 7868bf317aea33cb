//===- GroupRows.cpp - Gathers the nests between contractions -------------===//
//
// A block is read in order. A group stays open, and can take more members,
// until an op outside it needs one of its values. So all its members can move
// down to the last.
//
//===----------------------------------------------------------------------===//

#include "Fuse.h"

#include "logos/Analysis/Rows.h"
#include "logos/Transforms/Utils.h"

#include <deque>

using namespace mlir;
using namespace logos;
using namespace logos::plan;

/// Bounds a kernel's code, and the work of joining groups.
static constexpr size_t kMaxRowMembers = 96;

static bool isReadElsewhere(Value destination) {
  return destination &&
         !(destination.hasOneUse() && stripReshapes(destination).hasOneUse());
}

namespace {
struct RowGroup {
  RowShape shape;
  SmallVector<NestOp> nests;
  bool isOpen = true;
  /// Whether its nests would do worse alone.
  bool pays = false;
};

class RowGrouper {
public:
  std::deque<RowGroup> run(Block &block) {
    for (Operation &op : block)
      visit(&op);
    return std::move(groups);
  }

private:
  struct Member {
    RowPlan plan;
    RowGroup *group = nullptr;
    bool followsReduction = false;
  };

  const Member *findOpen(Value value) const {
    auto found = members.find(value);
    return found != members.end() && found->second.group->isOpen
               ? &found->second
               : nullptr;
  }

  std::optional<RowPlan> fit(const Plan &plan, const RowGroup &group) const {
    return RowPlan::fit(plan, group.shape, [&](Value value) {
      const Member *member = findOpen(value);
      return member && member->group == &group ? &member->plan : nullptr;
    });
  }

  void visit(Operation *op) {
    std::optional<Plan> plan;
    // A kernel that also read its destination would have to copy all of it.
    if (auto nest = dyn_cast<NestOp>(op);
        nest && !nest.getProduct() && !nest->hasAttr(kOnHostAttr) &&
        !isReadElsewhere(nest.getDestination()))
      plan = Plan::of(nest);
    SetVector<RowGroup *> neighbours;
    op->walk([&](Operation *user) {
      for (Value operand : user->getOperands())
        if (const Member *producer = findOpen(operand))
          neighbours.insert(producer->group);
    });
    for (RowGroup *group : neighbours)
      group->isOpen = plan && fit(*plan, *group);
    if (!(plan && add(*plan, neighbours)) && !isMemoryEffectFree(op))
      for (; firstOpen < groups.size(); ++firstOpen)
        groups[firstOpen].isOpen = false;
  }

  /// The tensors that each row of `member` reads a whole row of.
  static SmallVector<Value> getWideInputs(const RowPlan &member) {
    SmallVector<Value> tensors;
    for (const Plan::Operand *operand : member.getOperands())
      if (operand->value && member.columns.loop &&
          member.walksInOrder(*operand))
        tensors.push_back(operand->value);
    return tensors;
  }

  /// Adds the groups that read the same rows from outside as `plan` would.
  void findSiblings(const Plan &plan, SetVector<RowGroup *> &neighbours) const {
    for (const Plan::Operand *operand : plan.getOperands()) {
      const Member *sibling = findOpen(readers.lookup(operand->value));
      std::optional<RowPlan> member =
          sibling ? fit(plan, *sibling->group) : std::nullopt;
      if (member && llvm::is_contained(getWideInputs(*member), operand->value))
        neighbours.insert(sibling->group);
    }
  }

  /// Joins as many of the open `neighbours` as it can, and closes the rest.
  RowGroup *join(ArrayRef<RowGroup *> neighbours) {
    RowGroup *group = nullptr;
    for (RowGroup *other : neighbours) {
      if (!other->isOpen)
        continue;
      if (other->nests.size() + (group ? group->nests.size() : 0) >=
              kMaxRowMembers ||
          (group && group->shape != other->shape)) {
        other->isOpen = false;
      } else if (group) {
        for (NestOp nest : other->nests)
          members.find(nest)->second.group = group;
        group->nests.append(other->nests);
        group->pays |= other->pays;
        *other = {.isOpen = false};
      } else {
        group = other;
      }
    }
    return group;
  }

  bool add(const Plan &plan, SetVector<RowGroup *> neighbours) {
    findSiblings(plan, neighbours);
    RowGroup *group = join(neighbours.getArrayRef());
    // It may fit each of several groups, but not all at once.
    if (group && !fit(plan, *group))
      std::exchange(group, nullptr)->isOpen = false;
    if (!group)
      group = &groups.emplace_back(RowShape::of(plan));
    std::optional<RowPlan> member = fit(plan, *group);
    if (!member)
      return false;

    bool follows =
        llvm::any_of(plan.getOperands(), [&](const Plan::Operand *operand) {
          const Member *producer = findOpen(operand->value);
          return producer &&
                 (producer->plan.folds() || producer->followsReduction);
        });
    group->nests.push_back(cast<NestOp>(plan.anchor));
    group->pays |=
        (follows && member->columns.loop) || computesBeyondChains(plan);
    for (Value tensor : getWideInputs(*member))
      readers[tensor] = plan.result.value;
    members.try_emplace(plan.result.value, std::move(*member), group, follows);
    return true;
  }

  std::deque<RowGroup> groups;
  size_t firstOpen = 0;
  /// By their results.
  DenseMap<Value, Member> members;
  /// The result of the last member that read each tensor row by row.
  DenseMap<Value, Value> readers;
};
} // namespace

std::vector<std::pair<SmallVector<NestOp>, int64_t>>
plan::findRowGroups(Operation *root) {
  std::vector<std::pair<SmallVector<NestOp>, int64_t>> groups;
  SetVector<Block *> blocks;
  for (NestOp nest : listLoneNests(root))
    blocks.insert(nest->getBlock());
  for (Block *block : blocks) {
    for (RowGroup &group : RowGrouper().run(*block)) {
      if (!group.pays)
        continue;
      llvm::sort(group.nests,
                 [](NestOp a, NestOp b) { return a->isBeforeInBlock(b); });
      groups.emplace_back(std::move(group.nests), group.shape.rows);
    }
  }
  return groups;
}

void plan::groupRows(Operation *root) {
  // Moving an op invalidates its block's order, so the queries come first.
  for (const auto &[nests, rows] : findRowGroups(root))
    enclose(nests, rows);
}
