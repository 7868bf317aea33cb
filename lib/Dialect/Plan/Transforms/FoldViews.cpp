//===- FoldViews.cpp - Moves, as the strides of their readers -------------===//

#include "Fuse.h"

#include "logos/Analysis/Loops.h"
#include "logos/Dialect/Plan/Transforms/NestBuilder.h"
#include "logos/Transforms/Utils.h"

using namespace mlir;
using namespace logos;
using namespace logos::plan;

/// Each reader walks back on its own, so a limit keeps the pass linear.
static constexpr int kMaxViews = 16;

/// The same move, of the `count` parts that are packed in each element.
static void unpackMove(Plan &move, int64_t count) {
  move.loops.push_back({.extent = count});
  for (Plan::Operand *access : move.getAccesses()) {
    for (int64_t &stride : access->strides)
      stride *= count;
    access->strides.push_back(1);
    access->offset *= count;
  }
  normalizeLoops(move);
}

/// Makes operand `number` of `reader` take what `move` reads.
static bool readThrough(Plan &reader, size_t number, Plan move) {
  Plan::Operand &operand = *reader.getOperands()[number];
  const Plan::Operand &source = move.input;
  bool widens = !source.widenings.empty();
  int64_t packed = countPacked(operand.storedType, operand.value.getType());
  Type element = getElementTypeOrSelf(source.value);
  if (hasZeroPoint(source) ||
      (element.isUnsignedInteger() && !widens &&
       operand.storedType != element) ||
      (widens && (packed != 1 || operand.widenings.size() > 1 ||
                  !isExactWidening(source.storedType, operand.storedType))))
    return false;
  if (packed != 1)
    unpackMove(move, packed);
  std::optional<LoopMap> map = follow(reader, operand, move);
  if (!map)
    return false;

  Plan::Operand viewed = map->apply(source);
  if (!widens) {
    viewed.storedType = operand.storedType;
    viewed.packedBits |= operand.packedBits;
  }
  viewed.widenings = operand.widenings;
  if (widens)
    widenTo(viewed, operand.getType());
  operand = viewed;
  return true;
}

/// If `table` is floats that were only widened, widens those that are read.
static bool readNarrowTable(Plan &reader, Plan::Operand &table) {
  auto nest = table.value.getDefiningOp<NestOp>();
  if (!nest)
    return false;
  Plan move = Plan::of(nest);
  Type narrow = move.input.storedType;
  if (!move.moves() || !move.writesAll() || move.isShifted() ||
      !isa<FloatType>(narrow) || move.input.widenings.empty() ||
      move.input.strides != move.result.strides ||
      move.input.value.getType() != move.resultType.clone(narrow))
    return false;
  readNarrow(reader, table, move.input.value);
  return true;
}

/// Whether a dense copy that is read many times would become scattered loads.
static bool wouldGatherAgain(const Plan::Operand &copy,
                             const Plan::Operand &view) {
  return llvm::is_contained(copy.strides, 0) && copy.strides.back() == 1 &&
         view.strides.back() > 1;
}

/// Whether `move` changes the order of the elements that it copies.
static bool reorders(const Plan &move) {
  return !llvm::is_sorted(move.input.strides, std::greater());
}

static bool foldsOneLoop(const Plan &plan) {
  return llvm::count_if(plan.loops, std::mem_fn(&Plan::Loop::folded)) == 1;
}

namespace {
class ViewFolder {
public:
  ViewFolder(Operation *root, bool onlyChains, bool isOfAttention = false)
      : onlyChains(onlyChains), isOfAttention(isOfAttention) {
    root->walk([&](Operation *op) {
      size_t position = positions.size();
      positions[op] = position;
      for (OpOperand &use : op->getOpOperands())
        if (isDestination(use))
          overwritten.try_emplace(stripReshapes(use.get()), position);
    });
  }

  void visit(NestOp nest) {
    Plan plan = Plan::of(nest);
    if (plan.readShift)
      return;
    bool isOpen = isOpenChain(plan);
    if (onlyChains && !isOpen && (plan.folds() || !whyNoChain(plan).empty()))
      return;
    bool changed = false;
    for (size_t number : llvm::seq(plan.getOperands().size()))
      for (int i = 0; i < kMaxViews && stepBack(plan, number); ++i)
        changed = true;
    if (!changed && !isOpen)
      return;

    normalizeLoops(plan);
    if (isOpen && plan.contraction)
      pairSides(plan);
    if (onlyChains) {
      OpBuilder b(nest);
      changed |= computeOnce(b, plan);
    }
    nameLoops(plan);
    if (changed)
      replaceNest(OpBuilder(nest), nest, plan);
  }

private:
  bool stepBack(Plan &plan, size_t number) {
    Plan::Operand &operand = *plan.getOperands()[number];
    if (operand.isTable)
      return readNarrowTable(plan, operand);
    Operation *producer =
        operand.value ? operand.value.getDefiningOp() : nullptr;
    if (Value source = getReshapeSource(producer)) {
      operand.value = source;
      return true;
    }
    auto nest = dyn_cast_if_present<NestOp>(producer);
    if (!nest || !nest.getBefore().empty())
      return false;
    Plan move = Plan::of(nest), viewing = plan;
    if (!move.moves() || !move.writesAll() || move.isShifted() ||
        (plan.writeShift && !move.input.widenings.empty()) ||
        (onlyChains ? !isOpenChain(move) : outlivesSource(plan, move)) ||
        !readThrough(viewing, number, move))
      return false;
    // The layout of a convolution's image is the order of its sum.
    if (number == 0 && sumsAscending(plan) && reorders(move))
      return false;
    if (!onlyChains) {
      if (wouldGatherAgain(operand, *viewing.getOperands()[number]))
        return false;
      normalizeLoops(viewing);
      if (plan.contraction && number < 2 &&
          operand.storedType.getIntOrFloatBitWidth() < 8)
        return false;
      // Attention, and a product with a limit, are summed in ascending order
      // whatever their shape.
      bool isAscending = isOfAttention || plan.isLimited();
      if (plan.contraction && !sumsAlike(plan, viewing) &&
          !(isAscending && foldsOneLoop(plan) && foldsOneLoop(viewing)))
        return false;
    }
    plan = std::move(viewing);
    return true;
  }

  /// Whether the source of `move` is updated before `reader` ends. To keep all
  /// of it would cost more than the move does.
  bool outlivesSource(const Plan &reader, const Plan &move) const {
    auto found = overwritten.find(stripReshapes(move.input.value));
    return found != overwritten.end() &&
           found->second <= positions.at(reader.anchor);
  }

  /// If only the result walks some loops, builds a nest without them, and makes
  /// `plan` the move that repeats it.
  static bool computeOnce(OpBuilder &b, Plan &plan) {
    Plan small = plan;
    for (auto [index, loop] : llvm::enumerate(small.loops))
      if (!loop.folded &&
          llvm::none_of(plan.getOperands(), [&](const Plan::Operand *operand) {
            return operand->strides[index] != 0;
          }))
        loop.extent = 1;
    if (plan.moves() || small.writesAll())
      return false;

    SmallVector<int64_t> strides = getDenseStrides(small.loops);
    for (auto [stride, loop] : llvm::zip_equal(strides, small.loops))
      stride *= loop.extent != 1;
    small.result.strides = strides;
    small.resultType = plan.resultType.clone(small.countWritten());
    normalizeLoops(small);
    nameLoops(small);
    plan.input =
        Plan::Operand::of(small.build(b, plan.anchor->getLoc()), strides);
    plan.contraction.reset();
    plan.stages.clear();
    for (Plan::Loop &loop : plan.loops)
      loop.extent = loop.folded ? 1 : loop.extent;
    normalizeLoops(plan);
    return true;
  }

  bool onlyChains, isOfAttention;
  DenseMap<Operation *, size_t> positions;
  /// The position of the first op that takes each tensor as its destination.
  DenseMap<Value, size_t> overwritten;
};
} // namespace

void plan::foldViews(Operation *root, bool onlyChains) {
  ViewFolder folder(root, onlyChains);
  // Readers come first, so that each goes back one move at a time.
  SmallVector<NestOp> nests = listLoneNests(root);
  for (NestOp nest : llvm::reverse(nests))
    folder.visit(nest);
  eraseUnusedNests(root);
}

void plan::foldViewsIntoSides(Operation *root, ArrayRef<NestOp> products) {
  ViewFolder folder(root, /*onlyChains=*/false, /*isOfAttention=*/true);
  for (NestOp nest : products)
    folder.visit(nest);
  eraseUnusedNests(root);
}
