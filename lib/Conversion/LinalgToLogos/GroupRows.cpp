//===- GroupRows.cpp - Gathers the ops between contractions ---------------===//
//
// A block is read in order. A group stays open, and can take more members,
// until an op outside it needs one of its values. So all its members can move
// down to the last.
//
//===----------------------------------------------------------------------===//

#include "Fusion.h"

#include "logos/Analysis/Rows.h"
#include "logos/Conversion/Passes.h"

#include "mlir/IR/Matchers.h"

#include <deque>

namespace logos {
#define GEN_PASS_DEF_GROUPROWSPASS
#include "logos/Conversion/Passes.h.inc"
} // namespace logos

using namespace mlir;
using namespace logos;

/// Bounds a kernel's code, and the work of merging groups.
static constexpr size_t maxMembers = 96;

/// A chain's sum starts from +0.0, and so is never -0.0.
static bool sumsFromNegativeZero(const RowOp &row) {
  return isa_and_present<arith::AddFOp>(row.combiner) &&
         matchPattern(getUniformConstant(row.init->get()), m_NegZeroFloat());
}

namespace {
struct Candidate {
  RowShape shape;
  /// With the reshapes of their results.
  SmallVector<Operation *> ops;
  bool isOpen = true;
  /// Whether chains would do worse: they cannot hold one of its ops, would
  /// need to read its rows again after a reduction, or would lose a sign.
  bool pays = false;
};

class RowGrouper {
public:
  explicit RowGrouper(const DenseSet<Operation *> &epilogues)
      : epilogues(epilogues) {}

  std::deque<Candidate> run(Block &block) {
    for (Operation &op : block)
      visit(&op);
    return std::move(candidates);
  }

private:
  struct Member {
    RowOp row;
    Candidate *group = nullptr;
    bool followsReduction = false;
  };

  Member *findOpenProducer(Value value) {
    auto found = members.find(stripReshapes(value));
    return found != members.end() && found->second.group->isOpen
               ? &found->second
               : nullptr;
  }

  void visit(Operation *op) {
    if (Member *source = getReshapeSource(op)
                             ? findOpenProducer(op->getOperand(0))
                             : nullptr)
      return source->group->ops.push_back(op);
    std::optional<RowOp> row =
        epilogues.contains(op) ? std::nullopt : RowOp::match(op);
    if (!row && !isMemoryEffectFree(op))
      for (; firstOpen < candidates.size(); ++firstOpen)
        candidates[firstOpen].isOpen = false;

    SmallVector<Member *> producers;
    op->walk([&](Operation *user) {
      for (Value operand : user->getOperands()) {
        Member *producer = findOpenProducer(operand);
        if (!producer)
          continue;
        producers.push_back(producer);
        producer->group->isOpen = row && canFollow(*row, producer->row, operand,
                                                   producer->group->shape);
      }
    });
    if (row)
      add(*row, producers);
  }

  /// The open groups that `row` could join: those of its producers, and those
  /// that read the same rows from outside.
  SetVector<Candidate *> findNeighbours(const RowOp &row,
                                        ArrayRef<Member *> producers) {
    SetVector<Candidate *> neighbours;
    for (const Member *producer : producers)
      neighbours.insert(producer->group);
    for (Value tensor : getWideInputs(row))
      if (Value sibling = readers.lookup(tensor))
        if (Candidate *group = members.at(sibling).group;
            row.isWide(group->shape))
          neighbours.insert(group);
    neighbours.remove_if([](Candidate *group) { return !group->isOpen; });
    return neighbours;
  }

  static SmallVector<Value> getWideInputs(const RowOp &row) {
    SmallVector<Value> tensors;
    for (OpOperand *operand : row.reads)
      if (row.readsOwnRow(operand, row.getShape(), /*wide=*/true))
        tensors.push_back(stripReshapes(operand->get()));
    return tensors;
  }

  void add(const RowOp &row, ArrayRef<Member *> producers) {
    Candidate *group = nullptr;
    for (Candidate *other : findNeighbours(row, producers)) {
      if (other->ops.size() + (group ? group->ops.size() : 0) >= maxMembers ||
          (group && group->shape != other->shape))
        other->isOpen = false;
      else if (group)
        merge(*other, *group);
      else
        group = other;
    }
    if (!group)
      group = &candidates.emplace_back(row.getShape());

    bool follows = llvm::any_of(producers, [&](const Member *producer) {
      return producer->group == group &&
             (producer->row.combiner || producer->followsReduction);
    });
    group->ops.push_back(row.op);
    group->pays |= (follows && row.isWide(group->shape)) ||
                   sumsFromNegativeZero(row) ||
                   llvm::errorToBool(from_linalg::match(row.op).takeError());
    members[row.getResult()] = {row, group, follows};
    for (Value tensor : getWideInputs(row))
      readers[tensor] = row.getResult();
  }

  void merge(Candidate &from, Candidate &into) {
    for (Operation *op : from.ops)
      for (Value result : op->getResults())
        if (auto found = members.find(result); found != members.end())
          found->second.group = &into;
    into.ops.append(from.ops);
    into.pays |= from.pays;
    from = {.isOpen = false};
  }

  const DenseSet<Operation *> &epilogues;
  std::deque<Candidate> candidates;
  size_t firstOpen = 0;
  /// By their results.
  DenseMap<Value, Member> members;
  /// The result of the last member that read each tensor row by row.
  DenseMap<Value, Value> readers;
};
} // namespace

/// Moves the group's ops, which are in order, into a region at the last one.
static void enclose(const Candidate &group) {
  SmallPtrSet<Operation *, 16> inside(llvm::from_range, group.ops);
  Block *block = group.ops.front()->getBlock();
  auto isOutside = [&](OpOperand &use) {
    Operation *user = block->findAncestorOpInBlock(*use.getOwner());
    return !inside.contains(user);
  };

  // What a reshape gives to the outside is reshaped there.
  OpBuilder b(block->getParentOp()->getContext());
  SmallVector<Value> results;
  for (Operation *op : llvm::reverse(group.ops)) {
    for (Value result : op->getResults()) {
      if (llvm::none_of(result.getUses(), isOutside))
        continue;
      if (!getReshapeSource(op)) {
        results.insert(results.begin(), result);
        continue;
      }
      b.setInsertionPointAfter(group.ops.back());
      result.replaceUsesWithIf(b.clone(*op)->getResult(0), isOutside);
    }
  }

  b.setInsertionPoint(group.ops.back());
  auto region = scf::ExecuteRegionOp::create(b, group.ops.front()->getLoc(),
                                             ValueRange(results).getTypes(),
                                             /*no_inline=*/true);
  region->setAttr(
      LogosDialect::rowsAttrName,
      b.getDenseI64ArrayAttr({group.shape.rows, group.shape.columns}));
  for (auto [result, given] : llvm::zip_equal(results, region.getResults()))
    result.replaceUsesWithIf(given, isOutside);
  Block *body = b.createBlock(&region.getRegion());
  for (Operation *op : group.ops)
    op->moveBefore(body, body->end());
  scf::YieldOp::create(b, region.getLoc(), results);
}

namespace {
struct GroupRows : logos::impl::GroupRowsPassBase<GroupRows> {
  void runOnOperation() override {
    from_linalg::eraseDeadOps(getOperation());
    DenseSet<Operation *> epilogues;
    from_linalg::findGroups(getOperation(), epilogues, [](const auto &root) {
      return root.kind == from_linalg::Computation::Kind::Contract;
    });

    // Moving an op invalidates its block's order, so the queries come first.
    std::vector<Candidate> groups;
    getOperation().walk([&](Block *block) {
      if (block->getParentOp()->hasAttr(LogosDialect::rowsAttrName))
        return;
      for (Candidate &group : RowGrouper(epilogues).run(*block)) {
        if (!group.pays)
          continue;
        llvm::sort(group.ops, std::mem_fn(&Operation::isBeforeInBlock));
        groups.push_back(std::move(group));
      }
    });
    llvm::for_each(groups, enclose);
  }
};
} // namespace
