//===- KeepChannelsLast.cpp - One layout from convolution to convolution --===//
//
// A convolution is converted with its channels last, between two transposes.
// This step moves the second down past what reads it, until it meets the next
// convolution's first and both become copies of a tensor as it lies. Shapes
// play no part in a nest, so a tensor keeps its type and only strides change.
//
// No choice here depends on an extent of the batch, so neither do any bits.
//
//===----------------------------------------------------------------------===//

#include "Fuse.h"

#include "logos/Analysis/Loops.h"
#include "logos/Transforms/Utils.h"

#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/Dialect/Utils/IndexingUtils.h"

using namespace mlir;
using namespace logos;
using namespace logos::plan;

namespace {
/// A tensor `[outer][channels][inner]`, stored as `[outer][inner][channels]`.
struct Turn {
  int64_t outer = 1, channels = 1, inner = 1;
  bool operator==(const Turn &) const = default;

  /// The copy from `stored` to the tensor that the program means.
  Plan undo(Value stored) const {
    Plan move{
        .loops = {{.extent = outer}, {.extent = channels}, {.extent = inner}},
        .input = Plan::Operand::of(stored, {channels * inner, 1, channels}),
        .result = Plan::Operand::of(stored, {channels * inner, inner, 1}),
        .resultType = cast<RankedTensorType>(stored.getType())};
    normalizeLoops(move);
    return move;
  }

  /// Makes `access`, of `plan`, walk a tensor that is stored so.
  bool apply(Plan &plan, Plan::Operand &access) const {
    Plan move = undo(access.value);
    std::optional<LoopMap> map = follow(plan, access, move);
    if (!map)
      return false;
    Plan::Operand stored = map->apply(move.input);
    access.strides = stored.strides;
    access.offset = stored.offset;
    return true;
  }
};

struct Turned {
  Value stored;
  Turn turn;
};
} // namespace

/// The turn of `plan`'s result that makes it contiguous where `lead` is.
static std::optional<Turn> findTurn(const Plan &plan,
                                    const Plan::Operand &lead) {
  const auto *fastest = llvm::find(lead.strides, 1);
  if (fastest == lead.strides.end())
    return std::nullopt;
  Turn turn{.inner = plan.result.strides[fastest - lead.strides.begin()]};
  if (turn.inner <= 1)
    return std::nullopt;
  // Groups of channels are loops of their own.
  for (int64_t before = 0; before != turn.channels;) {
    before = turn.channels;
    for (auto [loop, read, written] :
         llvm::zip_equal(plan.loops, lead.strides, plan.result.strides))
      if (read == turn.channels && written == turn.channels * turn.inner)
        turn.channels *= loop.extent;
  }
  // A part of a concatenation has only some of the channels.
  int64_t size = plan.resultType.getNumElements(), top = size;
  for (int64_t pitch : computeSuffixProduct(plan.resultType.getShape()))
    if (pitch >= turn.channels * turn.inner)
      top = pitch;
  if (plan.countWritten() == size)
    top = turn.channels * turn.inner;
  if (top % turn.inner != 0 || size % top != 0)
    return std::nullopt;
  return Turn{size / top, top / turn.inner, turn.inner};
}

/// Nothing else asks for its order before the knobs are resolved.
static bool isConvolution(NestOp nest) {
  return nest.getProduct() && !nest.getSealed() &&
         sumsAscending(Plan::of(nest));
}

static bool hasWholeElements(const Plan::Operand &access) {
  return access.value && !access.isTable &&
         access.storedType.getIntOrFloatBitWidth() >= 8;
}

namespace {
class Turner {
public:
  void visit(NestOp nest) {
    Plan plan = Plan::of(nest);
    if (plan.contraction || plan.isShifted())
      return;
    std::optional<size_t> lead = readStored(plan);
    std::optional<Turn> turn;
    if (const Turned *destination = find(plan.destination))
      turn = destination->turn;
    else if (lead)
      turn = findTurn(plan, *plan.getOperands()[*lead]);
    if ((!turn || !writeStored(plan, *turn)) && lead)
      rebuild(plan);
  }

private:
  const Turned *find(Value tensor) const {
    auto found = tensor ? turned.find(stripReshapes(tensor)) : turned.end();
    return found == turned.end() ? nullptr : &found->second;
  }

  /// Makes `plan` read each tensor as it is stored. Returns the operand with
  /// the most elements among those that have their channels last.
  std::optional<size_t> readStored(Plan &plan) const {
    std::optional<size_t> lead;
    int64_t most = 0;
    for (size_t number : llvm::seq(plan.getOperands().size())) {
      Plan reading = plan;
      Plan::Operand &operand = *reading.getOperands()[number];
      if (!hasWholeElements(operand))
        continue;
      auto source = operand.value.getDefiningOp<NestOp>();
      if (const Turned *known = find(operand.value)) {
        if (!known->turn.apply(reading, operand))
          continue;
        operand.value = known->stored;
      } else if (!source || !isConvolution(source)) {
        continue;
      }
      int64_t size = cast<TensorType>(operand.value.getType()).getNumElements();
      if (size > most) {
        lead = number;
        most = size;
      }
      plan = std::move(reading);
    }
    return lead;
  }

  /// Replaces the nest of `plan` by one that writes with `turn`, and a copy
  /// that undoes that for any reader which cannot follow.
  bool writeStored(Plan plan, const Turn &turn) {
    Plan meant = plan;
    if (!hasWholeElements(plan.result) || !turn.apply(plan, plan.result))
      return false;
    if (plan.destination &&
        !(plan.destination = getStored(plan.destination, turn)))
      return false;
    Plan move = turn.undo(plan.result.value);
    // The copy must not run to the bounds, so it takes the nest's own loops.
    if (plan.isLimited() && plan.writesAll() &&
        follow(meant, meant.result, move)) {
      move.loops = plan.loops;
      move.input.strides = plan.result.strides;
      move.result.strides = meant.result.strides;
      for (Plan::Loop &loop : move.loops)
        loop = loop.folded ? Plan::Loop() : loop;
      normalizeLoops(move);
    }
    NestOp stored = rebuild(plan);
    OpBuilder b(stored.getContext());
    b.setInsertionPointAfter(stored);
    move.input.value = stored;
    nameLoops(move);
    NestOp copy = move.build(b, stored.getLoc());
    stored.getResult().replaceAllUsesExcept(copy, copy);
    turned[copy] = {stored, turn};
    return true;
  }

  /// The elements of `destination`, stored with `turn`; or null.
  Value getStored(Value destination, const Turn &turn) {
    if (destination.getDefiningOp<tensor::EmptyOp>() ||
        lookThroughFill(destination) != destination)
      return destination;
    if (const Turned *known = find(destination)) {
      ImplicitLocOpBuilder b(destination.getLoc(), destination.getContext());
      b.setInsertionPointAfterValue(destination);
      return known->turn == turn
                 ? buildReshape(
                       b, known->stored,
                       cast<TensorType>(destination.getType()).getShape())
                 : nullptr;
    }
    auto writer = destination.getDefiningOp<NestOp>();
    if (!writer || !writer->hasOneUse())
      return nullptr;
    Plan earlier = Plan::of(writer);
    OpOperand &use = *writer->use_begin();
    return !earlier.contraction && !earlier.isShifted() &&
                   writeStored(earlier, turn)
               ? find(use.get())->stored
               : nullptr;
  }

  static NestOp rebuild(Plan &plan) {
    normalizeLoops(plan);
    nameLoops(plan);
    return replaceNest(OpBuilder(plan.anchor), cast<NestOp>(plan.anchor), plan);
  }

  /// For the result of each copy that undoes a turn.
  DenseMap<Value, Turned> turned;
};
} // namespace

void plan::keepChannelsLast(Operation *root) {
  SmallVector<NestOp> nests = listLoneNests(root);
  if (llvm::none_of(nests, isConvolution))
    return;
  Turner turner;
  for (NestOp nest : nests)
    turner.visit(nest);
  eraseUnusedNests(root);
}
