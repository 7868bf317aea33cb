//===- RowKernel.cpp - The loops and lanes of a kernel with rows ----------===//
//
// A value that does not vary is a vector of one lane, so that `math` gives the
// same bits on it as on a row.
//
//===----------------------------------------------------------------------===//

#include "RowKernel.h"

#include "Kernels.h"
#include "Reduction.h"

#include "logos/Transforms/Summation.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"

using namespace mlir;
using namespace logos;
using namespace logos::cpu;

namespace {
class RowEmitter {
  using Node = RowGraph::Node;

public:
  RowEmitter(KernelBuilder &b, const RowGraph &graph, const Values &scratch,
             const Offset &row)
      : b(b), graph(graph), shape(graph.kernel.shape), scratch(scratch),
        row(row), values(graph.nodes.size()) {}

  void emit() {
    for (const RowPlan &member : graph.kernel.members)
      starts.try_emplace(&member,
                         b.locate(Point(member), member.getRowLoops(), row));
    for (const RowGraph::Pass &pass : graph.passes) {
      column = 0;
      lanes = 1;
      for (unsigned index : pass.ahead)
        values[index] = compute(index);
      if (!pass.computed.empty() || !pass.folded.empty())
        emitPass(pass);
    }
  }

private:
  static const Plan::Reduce &getReduce(const Node &fold) {
    return std::get<Plan::Reduce>(*fold.member->getReduce());
  }

  void emitPass(const RowGraph::Pass &pass) {
    SmallVector<Reduction> reductions;
    for (unsigned fold : pass.folded) {
      const Plan::Reduce &reduce = getReduce(graph.nodes[fold]);
      reductions.emplace_back(b, reduce.combiner, reduce.identity, kFoldWidth);
    }
    // A long run of dependent steps needs more lanes to fill the pipeline.
    bool hasMath = llvm::any_of(pass.computed, [&](unsigned index) {
      return isa_and_present<math::ExpOp, math::TanhOp, math::ErfOp>(
          graph.nodes[index].op);
    });
    Values sums = Reduction::foldRow(
        b, reductions, {.extent = shape.columns, .limit = shape.columnLimit},
        kFoldWidth * (hasMath ? 2 : 1),
        [&](Offset first, int64_t count, Values carried) {
          column = first;
          lanes = count;
          for (unsigned index : pass.reloaded)
            values[index] =
                b.load(scratch[*graph.nodes[index].scratch], column, lanes);
          for (unsigned index : pass.computed) {
            values[index] = compute(index);
            if (std::optional<unsigned> kept = graph.nodes[index].scratch)
              b.store(values[index], scratch[*kept], column);
          }
          for (auto [sum, reduction, fold] :
               llvm::zip_equal(carried, reductions, pass.folded))
            sum = reduction.add(sum, get(graph.nodes[fold].inputs.front()),
                                first);
          return carried;
        });
    for (auto [sum, reduction, fold] :
         llvm::zip_equal(sums, reductions, pass.folded))
      values[fold] = reduction.finish(sum);
  }

  VectorType lanesOf(Type element) const {
    return VectorType::get(lanes, element);
  }

  /// A node that has been computed, in every lane.
  Value get(unsigned index) {
    Value value = values[index];
    return b.createOrFold<vector::BroadcastOp>(
        lanesOf(getElementTypeOrSelf(value)), value);
  }

  /// The current lanes, in the loops of the node's member.
  Point locate(const Node &node) const {
    return starts.at(node.member).along(node.member->columns, column, lanes);
  }

  Value compute(unsigned index) {
    const Node &node = graph.nodes[index];
    switch (node.kind) {
    case Node::Kind::Load:
      return b.read(*node.operand, locate(node), node.type);
    case Node::Kind::Widen:
    case Node::Kind::Cast:
      return applyNode(b, node, {get(node.inputs.front())});
    case Node::Kind::Op:
      return emitOp(node);
    case Node::Kind::Fold:
      return values[index];
    case Node::Kind::Store:
      b.write(get(node.inputs.front()), node.member->result, locate(node));
      return {};
    }
    llvm_unreachable("every case returns");
  }

  Value emitOp(const Node &node) {
    Values inputs = llvm::map_to_vector(
        node.inputs, [&](unsigned input) { return get(input); });
    if (auto assertion = dyn_cast<cf::AssertOp>(node.op)) {
      b.require(node.op->getLoc(), inputs.front(), assertion.getMsg());
      return {};
    }
    if (!node.operand)
      return applyNode(b, node, inputs);
    auto steps = llvm::map_to_vector(
        node.inputs, [&](unsigned input) { return graph.nodes[input].step; });
    return b.lookUp(node.op->getLoc(), node.operand->value, inputs, steps,
                    lanes);
  }

  KernelBuilder &b;
  const RowGraph &graph;
  RowShape shape;
  const Values &scratch;

  Offset row, column;
  int64_t lanes = 1;
  /// Each member's iteration at the start of the row.
  DenseMap<const RowPlan *, Point> starts;
  /// Each node's latest value.
  Values values;
};
} // namespace

Value cpu::applyNode(KernelBuilder &b, const RowGraph::Node &node,
                     const Values &inputs) {
  if (node.kind == RowGraph::Node::Kind::Widen)
    return b.widen(inputs.front(), *node.operand, node.type);
  if (node.kind == RowGraph::Node::Kind::Cast)
    return emitCast(b, {node.member->result.storedType}, inputs.front());
  if (auto constant = dyn_cast<arith::ConstantOp>(node.op))
    return b.splat(1, constant.getValue());
  return b.applyToLanes(node.op, inputs);
}

void cpu::emitRows(KernelBuilder &b, const RowGraph &graph, const Split &split,
                   const Values &scratch,
                   function_ref<void(const Offset &)> finish) {
  Offset rows = b.count(graph.kernel.members.front().getRowLoops());
  forUnits(b, split, rows, [&](Offset row) {
    RowEmitter(b, graph, scratch, row).emit();
    finish(row);
  });
}
