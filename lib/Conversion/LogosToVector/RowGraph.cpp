//===- RowGraph.cpp - What each pass over a row computes ------------------===//

#include "RowKernel.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/IR/Matchers.h"

using namespace mlir;
using namespace logos;
using namespace logos::cpu;
using NodeKind = RowGraph::Node::Kind;

/// A value of more steps than this is kept for a later pass, and not redone.
static constexpr unsigned maxRedoneSteps = 2;

unsigned RowGraph::add(Node node) {
  for (unsigned input : node.inputs) {
    node.varies |= nodes[input].varies;
    node.pass = std::max(node.pass, nodes[input].pass);
  }
  if (node.kind == NodeKind::Fold) {
    node.varies = false;
    ++node.pass;
  }
  if (!node.varies)
    node.step = 0;
  nodes.push_back(std::move(node));
  return nodes.size() - 1;
}

unsigned RowGraph::addScalar(Value value) {
  if (!matchPattern(value, m_Constant()))
    arguments.insert(value);
  return add({.kind = NodeKind::Scalar, .value = value});
}

unsigned RowGraph::nodeOf(Value value) {
  if (auto found = known.find(value); found != known.end())
    return found->second;
  return known[value] = addScalar(value);
}

unsigned RowGraph::addRead(const RowOp &member, OpOperand *operand) {
  Value source = lookThroughFill(stripReshapes(operand->get()));
  SplatElementsAttr splat;
  if (!isa<TensorType>(source.getType()) || group.findProducer(source) ||
      matchPattern(source, m_Constant(&splat)))
    return nodeOf(source);
  arguments.insert(source);
  return add({.kind = NodeKind::Load,
              .member = &member,
              .value = source,
              .operand = operand,
              .varies = member.isWide(group.shape) &&
                        member.getStrides(operand).back() != 0});
}

unsigned RowGraph::addOp(const RowOp &member, Operation *op) {
  Node node{.kind = NodeKind::Op, .member = &member, .op = op};
  OperandRange operands = op->getOperands();
  if (auto extract = dyn_cast<tensor::ExtractOp>(op)) {
    node.value = stripReshapes(extract.getTensor());
    arguments.insert(node.value);
    operands = extract.getIndices();
  }
  for (Value operand : operands)
    node.inputs.push_back(nodeOf(operand));

  // Small numbers, so that a step neither overflows nor hides a wrap-around.
  auto stepOf = [&](unsigned input) {
    std::optional<int64_t> step = nodes[node.inputs[input]].step;
    return step && llvm::isInt<16>(*step) ? step : std::nullopt;
  };
  APInt factor;
  if (auto index = dyn_cast<linalg::IndexOp>(op)) {
    node.varies =
        member.isWide(group.shape) && member.loops.back() == index.getDim();
    node.step = 1;
  } else if (isa<arith::AddIOp>(op) && stepOf(0) && stepOf(1)) {
    node.step = *stepOf(0) + *stepOf(1);
  } else if (isa<arith::MulIOp>(op) && stepOf(0) &&
             matchPattern(op->getOperand(1), m_ConstantInt(&factor)) &&
             factor.isSignedIntN(16)) {
    node.step = *stepOf(0) * factor.getSExtValue();
  }
  return add(std::move(node));
}

void RowGraph::addMember(const RowOp &member) {
  linalg::LinalgOp op = member.op;
  for (OpOperand *operand : member.reads) {
    unsigned read = addRead(member, operand);
    known[op.getMatchingBlockArgument(operand)] = read;
  }
  for (Operation *inner : member.body) {
    unsigned node = isa<arith::ConstantOp>(inner)
                        ? addScalar(inner->getResult(0))
                        : addOp(member, inner);
    for (Value result : inner->getResults())
      known[result] = node;
  }
  unsigned result = nodeOf(member.term);
  if (member.combiner)
    result = add(
        {.kind = NodeKind::Fold,
         .member = &member,
         .inputs = {result, nodeOf(op.getMatchingBlockArgument(member.init))}});
  known[member.getResult()] = result;
}

static bool isCostly(Operation *op) {
  return isa<arith::DivFOp, arith::RemFOp, arith::DivSIOp, arith::DivUIOp,
             arith::RemSIOp, arith::RemUIOp, tensor::ExtractOp>(op) ||
         (isa<math::MathDialect>(op->getDialect()) &&
          !isa<math::AbsFOp, math::FmaOp>(op));
}

void RowGraph::schedule() {
  SmallVector<unsigned> steps(nodes.size());
  for (auto [index, node] : llvm::enumerate(nodes)) {
    passes.resize(std::max<size_t>(passes.size(), node.pass + 1));
    if (!node.varies)
      passes[node.pass].ahead.push_back(index);
    if (node.kind == NodeKind::Fold)
      passes[node.pass - 1].folded.push_back(index);
    if (!node.varies || node.kind != NodeKind::Op)
      continue;
    unsigned count = isCostly(node.op) ? maxRedoneSteps + 1 : 1;
    for (unsigned input : node.inputs)
      count += steps[input];
    steps[index] = std::min(count, maxRedoneSteps + 1);
  }

  llvm::BitVector done(nodes.size());
  for (auto [number, pass] : llvm::enumerate(passes)) {
    llvm::BitVector needed(nodes.size());
    for (unsigned fold : pass.folded)
      needed.set(nodes[fold].inputs.front());
    for (unsigned index : llvm::reverse(llvm::seq<unsigned>(nodes.size()))) {
      Node &node = nodes[index];
      bool acts =
          node.pass == number && (node.kind == NodeKind::Store ||
                                  isa_and_present<cf::AssertOp>(node.op));
      if (!node.varies || (!needed[index] && !acts))
        continue;
      Type type = done[index] && steps[index] > maxRedoneSteps
                      ? node.op->getResult(0).getType()
                      : Type();
      if (type && type.isIntOrFloat() &&
          type.getIntOrFloatBitWidth() % 8 == 0 &&
          llvm::isPowerOf2_32(type.getIntOrFloatBitWidth())) {
        if (!node.scratch) {
          node.scratch = scratch.size();
          scratch.emplace_back(group.shape.columns, type);
        }
        pass.reloaded.push_back(index);
        continue;
      }
      pass.computed.push_back(index);
      done.set(index);
      for (unsigned input : node.inputs)
        needed.set(input);
    }
    std::ranges::reverse(pass.computed);
  }
}

RowGraph::RowGraph(const RowGroup &group) : group(group) {
  for (const RowOp &member : group.members)
    addMember(member);
  scf::ExecuteRegionOp op = group.op;
  for (auto [given, result] : llvm::zip_equal(
           op.getRegion().front().back().getOperands(), op.getResults())) {
    const RowOp *member = group.findProducer(given);
    add({.kind = NodeKind::Store,
         .member = member,
         .value = result,
         .inputs = {nodeOf(member->getResult())},
         .varies = member->isWide(group.shape) && !member->combiner});
  }
  schedule();
}
