//===- RowKernel.cpp - The loops and lanes of a row group -----------------===//
//
// A value that does not vary is a vector of one lane, so that `math` gives the
// same bits on it as on a row.
//
//===----------------------------------------------------------------------===//

#include "RowKernel.h"

#include "Reduction.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/Dialect/Utils/IndexingUtils.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "mlir/IR/Matchers.h"

using namespace mlir;
using namespace logos;
using namespace logos::cpu;

namespace {
class RowEmitter {
  using Node = RowGraph::Node;

public:
  RowEmitter(KernelBuilder &b, const RowGraph &graph, const TierInfo &tier,
             const Values &scratch, const Offset &row)
      : b(b), graph(graph), shape(graph.group.shape), tier(tier),
        scratch(scratch), row(row), values(graph.nodes.size()) {}

  void emit() {
    for (const RowOp &member : graph.group.members)
      locate(member);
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
  /// Finds the indices of the member's loops at the start of the row.
  void locate(const RowOp &member) {
    SmallVector<Offset> &indices = starts[&member];
    indices.resize(member.loops.size());
    Offset rest = row;
    for (size_t i = indices.size() - member.isWide(shape); i-- > 0;) {
      indices[i] = i == 0 ? rest : rest % member.extents[i];
      rest = i == 0 ? 0 : rest / member.extents[i];
    }
  }

  void emitPass(const RowGraph::Pass &pass) {
    SmallVector<Reduction> reductions;
    for (unsigned fold : pass.folded)
      reductions.emplace_back(b, graph.nodes[fold].member->combiner, tier);
    // A long run of dependent steps needs more lanes to fill the pipeline.
    bool hasMath = llvm::any_of(pass.computed, [&](unsigned index) {
      return isa_and_present<math::ExpOp, math::TanhOp, math::ErfOp>(
          graph.nodes[index].op);
    });
    Values sums = Reduction::foldRow(
        b, reductions, shape.columns, getFoldWidth(tier) * (hasMath ? 2 : 1),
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
            sum = reduction.add(sum, get(graph.nodes[fold].inputs.front()));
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

  Value compute(unsigned index) {
    const Node &node = graph.nodes[index];
    switch (node.kind) {
    case Node::Kind::Scalar:
      return emitScalar(node.value);
    case Node::Kind::Load:
      return emitLoad(node);
    case Node::Kind::Op:
      return emitOp(node);
    case Node::Kind::Fold:
      return b.applyToLanes(node.member->combiner,
                            {get(node.inputs.back()), values[index]});
    case Node::Kind::Store:
      b.store(get(node.inputs.front()), b.buffers.at(node.value),
              node.varies ? row * shape.columns + column : row);
      return {};
    }
    llvm_unreachable("every case returns");
  }

  Value emitScalar(Value value) {
    if (!matchPattern(value, m_Constant()))
      return vector::BroadcastOp::create(b, lanesOf(value.getType()),
                                         b.buffers.at(value));
    if (TypedAttr constant = getUniformConstant(value))
      return b.splat(1, constant);
    return vector::BroadcastOp::create(
        b, lanesOf(value.getType()),
        b.clone(*value.getDefiningOp())->getResult(0));
  }

  Value emitLoad(const Node &node) {
    SmallVector<int64_t> strides = node.member->getStrides(node.operand);
    int64_t step = node.varies ? strides.back() : 0;
    Offset at = column * step;
    if (node.member->readsOwnRow(node.operand, shape, /*wide=*/true))
      at = at + row * shape.columns;
    else
      for (auto [index, stride] : llvm::zip(starts[node.member], strides))
        at = at + index * stride;
    return b.load(b.buffers.at(node.value), at, lanes, step);
  }

  Value emitOp(const Node &node) {
    if (auto index = dyn_cast<linalg::IndexOp>(node.op))
      return emitIndex(node, index.getDim());
    if (auto extract = dyn_cast<tensor::ExtractOp>(node.op))
      return emitExtract(node, extract.getTensor().getType().getShape());
    Values inputs = llvm::map_to_vector(
        node.inputs, [&](unsigned input) { return get(input); });
    if (auto assertion = dyn_cast<cf::AssertOp>(node.op)) {
      require(node, inputs.front(), assertion.getMsg());
      return {};
    }
    return b.applyToLanes(node.op, inputs);
  }

  Value emitIndex(const Node &node, unsigned loop) {
    Offset first = node.varies ? column : 0;
    for (auto [each, index] :
         llvm::zip(node.member->loops, starts[node.member]))
      if (each == loop)
        first = first + index;
    VectorType type = lanesOf(b.getIndexType());
    Value base = vector::BroadcastOp::create(b, type, first.materialize(b));
    return b.add(
        base, arith::ConstantOp::create(
                  b, b.getIndexVectorAttr(llvm::to_vector(llvm::seq(lanes)))));
  }

  void require(const Node &node, Value condition, StringRef message) {
    Value all = countLanes(condition) == 1
                    ? getLane(condition, 0)
                    : vector::ReductionOp::create(b, vector::CombiningKind::AND,
                                                  condition);
    cf::AssertOp::create(b, node.op->getLoc(), all, message);
  }

  Value getLane(Value vector, int64_t lane) {
    return vector::ExtractOp::create(b, vector, lane);
  }

  /// Indices that grow evenly along the row are one strided load.
  Value emitExtract(const Node &node, ArrayRef<int64_t> extents) {
    auto check = [&](Value indices, int64_t extent) {
      int64_t count = countLanes(indices);
      require(node,
              arith::CmpIOp::create(b, arith::CmpIPredicate::ult, indices,
                                    b.splat(count, b.getIndexAttr(extent))),
              "out-of-bounds access");
    };
    SmallVector<int64_t> strides = computeSuffixProduct(extents);
    SmallVector<Offset> offsets(lanes);
    std::optional<int64_t> step = 0;
    for (auto [input, extent, stride] :
         llvm::zip_equal(node.inputs, extents, strides)) {
      std::optional<int64_t> own = graph.nodes[input].step;
      Value indices = get(input);
      bool isEven = own && (lanes == 1 || std::abs(*own) < extent);
      check(isEven ? b.slice(indices, 0, 1) : indices, extent);
      if (isEven && own != 0)
        check(b.slice(indices, lanes - 1, 1), extent);
      step =
          step && isEven ? std::optional(*step + *own * stride) : std::nullopt;
      for (auto [lane, offset] : llvm::enumerate(offsets))
        offset = offset + Offset(b, getLane(indices, int64_t(lane))) * stride;
    }
    Value buffer = b.buffers.at(node.value);
    return step ? b.load(buffer, offsets.front(), lanes, *step)
                : b.loadEach(buffer, offsets);
  }

  KernelBuilder &b;
  const RowGraph &graph;
  RowShape shape;
  const TierInfo &tier;
  const Values &scratch;

  Offset row, column;
  int64_t lanes = 1;
  DenseMap<const RowOp *, SmallVector<Offset>> starts;
  /// Each node's latest value.
  Values values;
};
} // namespace

void cpu::emitRows(KernelBuilder &b, const RowGraph &graph,
                   const TierInfo &tier, const Split &split,
                   const Values &scratch) {
  b.forEach(
      b.share.first * split.size,
      min(b.share.second * split.size, graph.group.shape.rows),
      [&](Offset row) { RowEmitter(b, graph, tier, scratch, row).emit(); });
}
