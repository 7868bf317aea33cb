//===- Softmax.cpp - From the scores of a strip to its weights ------------===//

#include "Attention.h"
#include "Reduction.h"

#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "mlir/IR/TypeUtilities.h"

using namespace mlir;
using namespace logos;
using namespace logos::cpu;

/// A score that is added to this or less is lost in the rounding.
static constexpr float kMasked = -0x1p100F;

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

void Softmax::moveTo(const Offset &key) {
  column = key;
  for (auto [node, value] : llvm::zip_equal(graph.nodes, values))
    if (node.varies)
      value = nullptr;
}

Value Softmax::get(unsigned index) {
  if (!values[index])
    values[index] = compute(index);
  return values[index];
}

Value Softmax::isMasked(const ScoreGraph::Mask &mask) {
  const Node &node = graph.nodes[mask.node];
  Value filler =
      b.convert(get(node.inputs[mask.filler]), node.type, b.getF32Type());
  Value isHuge = strip.broadcast(arith::CmpFOp::create(
      b, arith::CmpFPredicate::OLE, filler,
      b.splat(countLanes(filler), b.getF32FloatAttr(kMasked))));
  if (!isa<arith::SelectOp>(node.op))
    return isHuge;
  Value isChosen = strip.broadcast(get(node.inputs[0]));
  if (mask.filler == 2)
    isChosen = arith::XOrIOp::create(b, isChosen, b.splatLike(isChosen, 1));
  return arith::AndIOp::create(b, isChosen, isHuge);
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
      lanes =
          b.load(buffers[buffer->second], column * strip.width, strip.width);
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
      input = strip.broadcast(input);
  if (node.kind == Node::Kind::Store)
    return b.convert(strip.broadcast(inputs[0]),
                     getElementTypeOrSelf(inputs[0]), b.getF32Type());
  Value result = applyNode(b, node, inputs);
  // A score that is NaN must not get past its mask.
  for (const ScoreGraph::Mask &mask : graph.masks)
    if (mask.node == index && isa<arith::AddFOp>(node.op))
      result = arith::SelectOp::create(b, isMasked(mask), inputs[mask.filler],
                                       result);
  return result;
}

/// Leaves out the keys at either end that are masked for every row. If some row
/// has no other key, what it gets depends on them all.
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
        Value blind = arith::AndIOp::create(b, scan[2], hides(key));
        Value next = (key + 1).materialize(b);
        return {next,
                arith::SelectOp::create(b, reduce(CombiningKind::AND, blind),
                                        next, scan[1]),
                blind};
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

/// A fold deals its terms among `kFoldWidth` sums and cascades, as along a row.
void Softmax::runPass(const RowGraph::Pass &pass) {
  int64_t width = strip.width, leaf = kFoldWidth * kCascadeRadix;
  SmallVector<Reduction> folds;
  Values parts, totals;
  auto forSums =
      [&](function_ref<void(Reduction &, Value, Value, Offset)> body) {
        if (!folds.empty())
          b.forEach(0, kFoldWidth, [&](Offset sum) {
            for (auto [fold, part, total] :
                 llvm::zip_equal(folds, parts, totals))
              body(fold, part, total, sum * width);
          });
      };
  for (unsigned index : pass.folded) {
    const auto &reduce =
        std::get<Plan::Reduce>(*graph.nodes[index].member->getReduce());
    Type type = getElementTypeOrSelf(
        folds.emplace_back(b, reduce.combiner, reduce.identity, width).start());
    parts.push_back(b.allocateOnStack(kFoldWidth * width, type));
    totals.push_back(keys.extent > leaf
                         ? b.allocateOnStack(kFoldWidth * width, type)
                         : parts.back());
  }
  auto runKeys = [&](const Offset &begin, const Offset &end) {
    b.forEach(begin, end, [&](Offset key) {
      moveTo(key);
      for (unsigned index : pass.reloaded)
        values[index] =
            b.load(buffers[graph.bufferOf.at(index)], key * width, width);
      for (unsigned index : pass.computed)
        get(index);
      for (unsigned index : pass.computed)
        if (index == graph.weights || graph.nodes[index].scratch)
          b.store(strip.broadcast(values[index]),
                  buffers[graph.bufferOf.at(index)], key * width);
      for (auto [fold, part, index] :
           llvm::zip_equal(folds, parts, pass.folded)) {
        Offset at = key % kFoldWidth * width;
        Value terms = strip.broadcast(get(graph.nodes[index].inputs[0]));
        b.store(fold.add(b.load(part, at, width), terms, 0), part, at);
      }
    });
  };

  forSums([&](Reduction &fold, Value, Value total, Offset at) {
    b.store(fold.start(), total, at);
  });
  if (keys.extent <= leaf || folds.empty())
    runKeys(firstKey, endKey);
  else
    b.forEach(firstKey / leaf, countParts(endKey, leaf), [&](Offset index) {
      forSums([&](Reduction &fold, Value part, Value, Offset at) {
        b.store(fold.start(), part, at);
      });
      runKeys(max(firstKey, index * leaf), min(endKey, (index + 1) * leaf));
      forSums([&](Reduction &fold, Value part, Value total, Offset at) {
        Value sum = b.load(total, at, width);
        b.store(fold.combine(sum, b.load(part, at, width)), total, at);
      });
    });

  for (auto [fold, total, index] :
       llvm::zip_equal(folds, totals, pass.folded)) {
    Values sums;
    for (int64_t i = 0; i < kFoldWidth; ++i)
      sums.push_back(b.load(total, i * width, width));
    for (int64_t half = kFoldWidth / 2; half > 0; half /= 2)
      for (int64_t i = 0; i < half; ++i)
        sums[i] = fold.combine(sums[i], sums[i + half]);
    values[index] = fold.getLanes(sums[0]);
  }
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
