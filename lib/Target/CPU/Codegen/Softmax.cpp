//===- Softmax.cpp - From the scores of a strip to its weights ------------===//

#include "Attention.h"
#include "Reduction.h"

#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "mlir/IR/TypeUtilities.h"

using namespace mlir;
using namespace logos;
using namespace logos::cpu;

/// A score that is added to this or less is lost in the rounding.
static constexpr float kMasked = -0x1p100F;
/// Numbers within this of zero neither undo such a mask nor come near one.
static constexpr float kModest = 0x1p64F;

Softmax::Softmax(const Strip &strip, const ScoreGraph &graph,
                 ArrayRef<Value> buffers)
    : strip(strip), b(strip.b), graph(graph), buffers(buffers),
      keys(graph.kernel.members.front().columns), values(graph.nodes.size()),
      starts(graph.nodes.size()) {
  readOperands();
  for (unsigned index : graph.passes.front().ahead)
    get(index);
  endKey = b.count(keys);
  if (!graph.masks.empty())
    findKeys();
}

void Softmax::readOperands() {
  for (const RowPlan &member : graph.kernel.members)
    corners.try_emplace(&member, strip.locate(member, member.getRowLoops(), 0));
  for (auto [index, node] : llvm::enumerate(graph.nodes)) {
    if (node.kind != Node::Kind::Load || graph.isScores(node) ||
        graph.isShared(node))
      continue;
    const RowPlan &member = *node.member;
    const Plan::Operand &operand = *node.operand;
    if (node.varies && operand.value) {
      strip.turnIn(member, member.getRowLoops(), member.columns, operand,
                   operand.getType(), buffers[graph.bufferOf.at(index)]);
      continue;
    }
    starts[index] = strip.gather(operand.getType(), [&](Offset lane) {
      return b.read(operand, strip.locate(member, member.getRowLoops(), lane),
                    operand.getType());
    });
  }
}

void Softmax::moveTo(const Offset &key, int64_t count) {
  column = key;
  span = count;
  for (auto [node, value] : llvm::zip_equal(graph.nodes, values))
    if (node.varies)
      value = nullptr;
}

/// Repeats one lane, or one for each row, to fill a vector of the current keys.
Value Softmax::spread(Value vector) {
  int64_t own = countLanes(vector);
  if (own == span * strip.width || span == 1)
    return own == 1 ? strip.broadcast(vector) : vector;
  return b.shuffle(vector, vector, span * strip.width,
                   [&](int64_t lane) { return lane % own; });
}

Value Softmax::get(unsigned index) {
  if (!values[index])
    values[index] = compute(index);
  return values[index];
}

/// Tests the number that `mask` adds or selects.
Value Softmax::compare(const ScoreGraph::Mask &mask, arith::CmpFPredicate test,
                       float limit) {
  const Node &node = graph.nodes[mask.node];
  Value filler =
      b.convert(get(node.inputs[mask.filler]), node.type, b.getF32Type());
  if (isa<arith::SubFOp>(node.op))
    filler = arith::NegFOp::create(b, filler);
  return spread(arith::CmpFOp::create(
      b, test, filler, b.splat(countLanes(filler), b.getF32FloatAttr(limit))));
}

Value Softmax::isMasked(const ScoreGraph::Mask &mask) {
  const Node &node = graph.nodes[mask.node];
  Value masked = compare(mask, arith::CmpFPredicate::OLE, kMasked);
  for (const ScoreGraph::Mask &bias : graph.biases)
    if (bias.node != mask.node)
      masked = arith::AndIOp::create(
          b, masked, compare(bias, arith::CmpFPredicate::ULE, kModest));
  if (!isa<arith::SelectOp>(node.op))
    return masked;
  Value isChosen = spread(get(node.inputs[0]));
  if (mask.filler == 2)
    isChosen = arith::XOrIOp::create(b, isChosen, b.splatLike(isChosen, 1));
  return arith::AndIOp::create(b, isChosen, masked);
}

/// Whether the key's score stays far above that of any masked one.
Value Softmax::isVisible() {
  Value visible = b.splat(strip.width, b.getBoolAttr(true));
  for (const ScoreGraph::Mask &mask :
       llvm::concat<const ScoreGraph::Mask>(graph.masks, graph.biases)) {
    const Node &node = graph.nodes[mask.node];
    Value passes = compare(mask, arith::CmpFPredicate::OGE, -kModest);
    if (isa<arith::SelectOp>(node.op)) {
      Value keeps = spread(get(node.inputs[0]));
      if (mask.filler == 1)
        keeps = arith::XOrIOp::create(b, keeps, b.splatLike(keeps, 1));
      passes = arith::OrIOp::create(b, passes, keeps);
    }
    visible = arith::AndIOp::create(b, visible, passes);
  }
  return visible;
}

/// What is the same for all the rows stays one lane, until it meets what is
/// not.
Value Softmax::compute(unsigned index) {
  const Node &node = graph.nodes[index];
  if (node.kind == Node::Kind::Load) {
    const Plan::Operand &operand = *node.operand;
    Value lanes = starts[index];
    if (auto buffer = graph.bufferOf.find(index);
        buffer != graph.bufferOf.end()) {
      lanes = b.load(buffers[buffer->second], column * strip.width,
                     span * strip.width);
    } else if (!lanes) {
      return b.read(operand,
                    corners.at(node.member)
                        .at(node.member->columns, node.varies ? column : 0),
                    node.type);
    } else if (node.varies) {
      Value step =
          (column * node.member->columns.strideIn(operand)).materialize(b);
      lanes =
          b.add(lanes, vector::BroadcastOp::create(b, lanes.getType(), step));
    }
    return b.convert(lanes, operand.getType(), node.type);
  }

  Values inputs = llvm::map_to_vector(
      node.inputs, [&](unsigned input) { return get(input); });
  if (llvm::any_of(inputs, [](Value input) { return countLanes(input) != 1; }))
    for (Value &input : inputs)
      input = spread(input);
  if (node.kind == Node::Kind::Store)
    return b.convert(spread(inputs[0]), getElementTypeOrSelf(inputs[0]),
                     b.getF32Type());
  Value result = applyNode(b, node, inputs);
  // A score that is NaN must not get past its mask.
  for (const ScoreGraph::Mask &mask : graph.masks)
    if (mask.node == index && !isa<arith::SelectOp>(node.op))
      result = arith::SelectOp::create(b, isMasked(mask),
                                       isa<arith::SubFOp>(node.op)
                                           ? arith::NegFOp::create(b, inputs[1])
                                           : inputs[mask.filler],
                                       result);
  return result;
}

/// Leaves out the keys at either end that are masked for every row. If some row
/// has no key that is clearly visible, what it gets depends on them all.
void Softmax::findKeys() {
  using vector::CombiningKind;
  auto reduce = [&](CombiningKind kind, Value flags) -> Value {
    return vector::ReductionOp::create(b, kind, flags);
  };
  auto hides = [&](const Offset &key) {
    moveTo(key);
    Value hidden = isMasked(graph.masks.front());
    for (const ScoreGraph::Mask &mask : llvm::drop_begin(graph.masks))
      hidden = arith::OrIOp::create(b, hidden, isMasked(mask));
    return hidden;
  };
  auto isBefore = [&](Value key, Value other, Value condition) -> Value {
    return arith::AndIOp::create(
        b, arith::CmpIOp::create(b, arith::CmpIPredicate::slt, key, other),
        condition);
  };
  Value zero = Offset(0).materialize(b), end = endKey.materialize(b);

  // It carries the next key, the first that any row sees, and the rows that see
  // none.
  Values found = b.repeat(
      {zero, zero, b.splat(strip.width, b.getBoolAttr(true))},
      [&](const Values &scan) {
        return isBefore(scan[0], end, reduce(CombiningKind::OR, scan[2]));
      },
      [&](const Values &scan) -> Values {
        Offset key(b, scan[0]);
        Value skips = arith::AndIOp::create(
            b, reduce(CombiningKind::AND, hides(key)),
            arith::CmpIOp::create(b, arith::CmpIPredicate::eq, scan[0],
                                  scan[1]));
        Value blind = arith::SelectOp::create(b, isVisible(),
                                              b.splatLike(scan[2], 0), scan[2]);
        Value next = (key + 1).materialize(b);
        return {next, arith::SelectOp::create(b, skips, next, scan[1]), blind};
      });
  Value needsAll = reduce(CombiningKind::OR, found[2]);
  Value last = b.repeat(
      {end},
      [&](const Values &scan) {
        return isBefore(
            found[0], scan[0],
            reduce(CombiningKind::AND, hides(max(Offset(b, scan[0]) - 1, 0))));
      },
      [&](const Values &scan) -> Values {
        return {(Offset(b, scan[0]) - 1).materialize(b)};
      })[0];
  firstKey = Offset(b, arith::SelectOp::create(b, needsAll, zero, found[1]));
  endKey = Offset(b, last);
}

/// A function such as exp is a long chain of steps, and it takes four
/// registers' worth of them to keep a core busy.
int64_t Softmax::countKeysAtOnce(const RowGraph::Pass &pass) const {
  bool hasMath = false;
  for (unsigned index : pass.computed) {
    const Node &node = graph.nodes[index];
    if (node.kind == Node::Kind::Load && !graph.isScores(node))
      return 1;
    hasMath |= node.op && isa<math::MathDialect>(node.op->getDialect());
  }
  return hasMath ? std::clamp<int64_t>(4 * strip.tier.lanes / strip.width, 1, 4)
                 : 1;
}

/// Moves through the keys in order, `most` at a time from each multiple of
/// that.
void Softmax::forKeys(const Offset &begin, const Offset &end, int64_t most,
                      function_ref<void()> body) {
  auto visit = [&](const Offset &from, const Offset &to, int64_t count) {
    b.forEach(from, to, [&](Offset index) {
      moveTo(index * count, count);
      body();
    });
    span = 1;
  };
  if (most == 1)
    return visit(begin, end, 1);
  Offset first = countParts(begin, most), last = max(end / most, first);
  // The keys at the two ends share their code.
  b.forEach(0, 2, [&](Offset side) {
    Offset head = min(first * most, end);
    visit(begin + side * (last * most - begin), head + side * (end - head), 1);
    visit(first, last - side * (last - first), most);
  });
}

namespace {
/// A fold over the keys. As along a row, a sum deals its terms among
/// `kFoldWidth` slots, and cascades. One slot will do for integers, as which a
/// maximum is folded too.
class KeyFold {
public:
  KeyFold(KernelBuilder &b, const Plan::Reduce &reduce, int64_t width,
          int64_t leaves)
      : b(b), reduction(b, reduce.combiner, reduce.identity, width),
        width(width) {
    Type type = getElementTypeOrSelf(reduction.start());
    slots = isa<IntegerType>(type) ? 1 : kFoldWidth;
    for (;; leaves = divideUp(leaves, kCascadeRadix)) {
      clear(levels.emplace_back(b.allocateOnStack(slots * width, type)));
      if (leaves == 1 || slots == 1)
        break;
    }
  }

  /// `terms` are those of the keys from `key` on, which share a run of slots.
  void add(Value terms, const Offset &key) {
    for (int64_t i = 0; i < countLanes(terms) / width; ++i) {
      Value part = levels.front();
      Offset at = slots == 1 ? 0 : (key % slots + i) * width;
      b.store(reduction.add(b.load(part, at, width),
                            b.slice(terms, i * width, width), 0),
              part, at);
    }
  }

  /// `count` leaves lie behind, counting those that were skipped.
  void endLeaf(const Offset &count) {
    for (int64_t level = 1, leaves = 1; level < int64_t(levels.size());
         ++level, leaves *= kCascadeRadix)
      b.ifEqual(count % leaves, 0, [&] {
        pass(level);
        return Values();
      });
  }

  Value finish() {
    for (size_t level = 2; level < levels.size(); ++level)
      pass(level);
    Values sums;
    for (int64_t i = 0; i < slots; ++i)
      sums.push_back(b.load(levels.back(), i * width, width));
    for (int64_t half = slots / 2; half > 0; half /= 2)
      for (int64_t i = 0; i < half; ++i)
        sums[i] = reduction.combine(sums[i], sums[i + half]);
    return reduction.getLanes(sums[0]);
  }

private:
  /// Moves the sums of the level below into those of `level`.
  void pass(size_t level) {
    b.forEach(0, slots, [&](Offset slot) {
      Value total = b.load(levels[level], slot * width, width);
      Value part = b.load(levels[level - 1], slot * width, width);
      b.store(reduction.combine(total, part), levels[level], slot * width);
    });
    clear(levels[level - 1]);
  }

  void clear(Value buffer) {
    b.forEach(0, slots, [&](Offset slot) {
      b.store(reduction.start(), buffer, slot * width);
    });
  }

  KernelBuilder &b;
  Reduction reduction;
  int64_t width, slots = 1;
  /// The slots of a leaf, then those of each level of the cascade.
  Values levels;
};
} // namespace

void Softmax::runPass(const RowGraph::Pass &pass) {
  int64_t width = strip.width, leaf = kFoldWidth * kCascadeRadix;
  bool cascades = keys.extent > leaf && !pass.folded.empty();
  SmallVector<KeyFold> folds;
  for (unsigned index : pass.folded)
    folds.emplace_back(
        b, std::get<Plan::Reduce>(*graph.nodes[index].member->getReduce()),
        width, divideUp(keys.extent, leaf));
  auto runKeys = [&](const Offset &begin, const Offset &end) {
    forKeys(begin, end, countKeysAtOnce(pass), [&] {
      for (unsigned index : pass.reloaded)
        values[index] = b.load(buffers[graph.bufferOf.at(index)],
                               column * width, span * width);
      for (unsigned index : pass.computed)
        get(index);
      for (unsigned index : pass.computed)
        if (index == graph.weights || graph.nodes[index].scratch)
          b.store(spread(values[index]), buffers[graph.bufferOf.at(index)],
                  column * width);
      for (auto [fold, index] : llvm::zip_equal(folds, pass.folded))
        fold.add(spread(get(graph.nodes[index].inputs[0])), column);
    });
  };

  if (cascades)
    b.forEach(firstKey / leaf, countParts(endKey, leaf), [&](Offset index) {
      runKeys(max(firstKey, index * leaf), min(endKey, (index + 1) * leaf));
      for (KeyFold &fold : folds)
        fold.endLeaf(index + 1);
    });
  else
    runKeys(firstKey, endKey);
  for (auto [fold, index] : llvm::zip_equal(folds, pass.folded))
    values[index] = fold.finish();
}

Value Softmax::run() {
  for (const RowGraph::Pass &pass : graph.passes) {
    for (unsigned index : pass.ahead)
      get(index);
    if (!pass.computed.empty() || !pass.folded.empty())
      runPass(pass);
  }
  return buffers[graph.bufferOf.at(graph.weights)];
}
