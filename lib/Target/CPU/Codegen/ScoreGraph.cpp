//===- ScoreGraph.cpp - The masks and the buffers of attention ------------===//

#include "Attention.h"

#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/IR/Matchers.h"

using namespace mlir;
using namespace logos;
using namespace logos::cpu;

namespace {
/// What a node is at a key that is masked, in a row that has one which is not.
/// The last four are the steps from a huge float to an integer of its order.
enum class AtMaskedKey : uint8_t {
  Unknown,
  Huge,
  Zero,
  Bits,
  Sign,
  Flip,
  Rank
};
} // namespace

/// Follows what `buildOrderedKey` builds, by which a `maxnumf` is folded.
static AtMaskedKey followInteger(const RowGraph &graph,
                                 const RowGraph::Node &node,
                                 ArrayRef<AtMaskedKey> known) {
  using enum AtMaskedKey;
  auto is = [&](unsigned i, AtMaskedKey what) {
    return known[node.inputs[i]] == what;
  };
  auto equals = [&](unsigned i, int32_t wanted) {
    APInt number;
    Operation *op = graph.nodes[node.inputs[i]].op;
    return op && matchPattern(op, m_ConstantInt(&number)) &&
           number.getSExtValue() == wanted;
  };
  Operation *op = node.op;
  if (isa<arith::BitcastOp>(op) && is(0, Huge))
    return Bits;
  if (isa<arith::ShRSIOp>(op) && is(0, Bits) && equals(1, 31))
    return Sign;
  if (isa<arith::ShRUIOp>(op) && is(0, Sign) && equals(1, 1))
    return Flip;
  if ((isa<arith::XOrIOp>(op) && is(0, Bits) && is(1, Flip)) ||
      (isa<arith::SelectOp>(op) && equals(1, INT32_MIN) && is(2, Rank)))
    return Rank;
  return Unknown;
}

/// Whether a fold by `combiner` takes no notice of such a term.
static bool isIgnored(AtMaskedKey term, arith::AtomicRMWKind combiner) {
  using enum arith::AtomicRMWKind;
  return (term == AtMaskedKey::Huge &&
          (combiner == maximumf || combiner == maxnumf)) ||
         (term == AtMaskedKey::Rank && combiner == maxs) ||
         (term == AtMaskedKey::Zero && combiner == addf);
}

static AtMaskedKey followOp(const RowGraph &graph, const RowGraph::Node &node,
                            ArrayRef<AtMaskedKey> known) {
  using enum AtMaskedKey;
  auto input = [&](unsigned i) { return known[node.inputs[i]]; };
  auto isOfRow = [&](unsigned i) {
    return !graph.nodes[node.inputs[i]].varies;
  };
  auto getConstant = [&](unsigned i) {
    FloatAttr number;
    Operation *op = graph.nodes[node.inputs[i]].op;
    return op && matchPattern(op, m_Constant(&number))
               ? number.getValueAsDouble()
               : NAN;
  };
  Operation *op = node.op;
  if (isa<arith::ExtFOp, arith::TruncFOp>(op))
    return node.type.getIntOrFloatBitWidth() < 16 ? Unknown : input(0);
  if (isa<math::ExpOp, math::Exp2Op>(op))
    return input(0) == Huge ? Zero : Unknown;
  if (isa<arith::SubFOp>(op) && input(0) == Huge && isOfRow(1) &&
      node.pass != 0)
    return Huge;
  if (isa<arith::DivFOp>(op) && input(0) == Zero && isOfRow(1))
    return Zero;
  if (isa<arith::MulFOp>(op)) {
    for (unsigned i : {0, 1})
      if ((input(i) == Zero && isOfRow(1 - i)) ||
          (input(i) == Huge && getConstant(1 - i) > 0x1p-20))
        return input(i);
  }
  auto isZero = [&](unsigned i) {
    return input(i) == Zero || getConstant(i) == 0;
  };
  return isa<arith::SelectOp>(op) && isZero(1) && isZero(2) ? Zero : Unknown;
}

/// Whether a key at which node `start` is huge and negative adds nothing to any
/// fold, and gets the weight zero.
static bool vanishes(const ScoreGraph &graph, unsigned start) {
  using enum AtMaskedKey;
  using Kind = RowGraph::Node::Kind;
  SmallVector<AtMaskedKey> known(graph.nodes.size());
  for (auto [index, node] : llvm::enumerate(graph.nodes)) {
    AtMaskedKey first = node.inputs.empty() ? Unknown : known[node.inputs[0]];
    if (index == graph.weights)
      return first == Zero;
    if (node.kind == Kind::Fold) {
      auto combiner =
          std::get<Plan::Reduce>(*node.member->getReduce()).combiner;
      if (!isIgnored(first, combiner))
        return false;
    } else if (index == start) {
      known[index] = Huge;
    } else if (const auto *bias =
                   llvm::find_if(graph.biases,
                                 [&](const ScoreGraph::Mask &each) {
                                   return each.node == index;
                                 });
               bias != graph.biases.end()) {
      // The kernel checks that the number is too small to undo a mask.
      known[index] =
          known[node.inputs[1 - bias->filler]] == Huge ? Huge : Unknown;
    } else if (node.kind == Kind::Op) {
      known[index] = node.type && node.type.isInteger(32)
                         ? followInteger(graph, node, known)
                         : followOp(graph, node, known);
    } else if (isa_and_present<FloatType>(node.type) &&
               node.type.getIntOrFloatBitWidth() >= 16) {
      known[index] = first;
    }
  }
  return false;
}

void ScoreGraph::findMasks() {
  llvm::BitVector needsScores(nodes.size());
  SmallVector<Mask> candidates;
  for (auto [index, node] : llvm::enumerate(nodes)) {
    auto needs = [&](unsigned input) { return needsScores.test(input); };
    needsScores[index] =
        isScores(node) || node.pass != 0 || llvm::any_of(node.inputs, needs);
    if (!isa_and_present<arith::AddFOp, arith::SubFOp, arith::SelectOp>(
            node.op) ||
        node.pass != 0 || llvm::count_if(node.inputs, needs) != 1 ||
        !(node.type.isF32() || node.type.isBF16()))
      continue;
    unsigned last = node.inputs.size() - 1;
    unsigned filler = needs(node.inputs[last]) ? last - 1 : last;
    if (!needs(node.inputs[2 * last - 1 - filler]) ||
        (isa<arith::SubFOp>(node.op) && filler == 0))
      continue;
    candidates.push_back({unsigned(index), filler});
    if (!isa<arith::SelectOp>(node.op))
      biases.push_back(candidates.back());
  }
  masks = llvm::filter_to_vector(
      candidates, [&](const Mask &mask) { return vanishes(*this, mask.node); });
}

bool ScoreGraph::isShared(const Node &load) const {
  int64_t inner = 1;
  SmallVector<Dimension> loops = load.member->getRowLoops();
  for (const Dimension &loop : llvm::reverse(loops))
    if (std::exchange(inner, inner * loop.extent) < attention.groupRows &&
        loop.strideIn(*load.operand) != 0)
      return false;
  return true;
}

void ScoreGraph::assignBuffers() {
  SmallVector<unsigned> lastReads;
  auto add = [&](unsigned index, Type type, std::optional<unsigned> written) {
    unsigned lastRead = index == weights ? passes.size() : 0;
    for (auto [number, pass] : llvm::enumerate(passes))
      if (llvm::is_contained(written ? pass.reloaded : pass.computed, index))
        lastRead = number;
    // A pass reads all that it needs of a key before it writes any.
    unsigned buffer = 0;
    while (buffer < buffers.size() && !(written && buffers[buffer] == type &&
                                        lastReads[buffer] <= *written))
      ++buffer;
    if (buffer == buffers.size()) {
      buffers.push_back(type);
      lastReads.emplace_back();
    }
    lastReads[buffer] = lastRead;
    bufferOf[index] = buffer;
  };
  Type f32 = Float32Type::get(attention.scores.anchor->getContext());
  for (auto [index, node] : llvm::enumerate(nodes))
    if (node.kind == Node::Kind::Load && node.varies && node.operand->value &&
        (isScores(node) || !isShared(node)))
      add(index, node.operand->getType(), std::nullopt);
  for (auto [number, pass] : llvm::enumerate(passes))
    for (unsigned index : pass.computed)
      if (index == weights ||
          (nodes[index].scratch && !bufferOf.contains(index)))
        add(index, index == weights ? f32 : nodes[index].type, number);
}

unsigned ScoreGraph::findStore(Value tensor) const {
  auto stores = [&](const Node &node) {
    return node.kind == Node::Kind::Store &&
           node.member->result.value == tensor;
  };
  return llvm::find_if(nodes, stores) - nodes.begin();
}

static Values listStored(const Attention &attention) {
  Values stored(attention.rowValues.begin(), attention.rowValues.end());
  stored.push_back(attention.output.input.value);
  return stored;
}

ScoreGraph::ScoreGraph(const Attention &attention)
    : RowGraph(attention.middle, listStored(attention)), attention(attention),
      weights(findStore(attention.output.input.value)) {
  findMasks();
  assignBuffers();
}
