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
static constexpr unsigned kMaxRedoneSteps = 2;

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

unsigned RowGraph::addRead(const RowPlan &member,
                           const Plan::Operand &operand) {
  Node node{.member = &member, .type = operand.getType(), .operand = &operand};
  if (auto inside = results.find(operand.value); inside != results.end()) {
    if (operand.widenings.empty())
      return inside->second;
    node.kind = NodeKind::Widen;
    node.inputs = {inside->second};
    return add(node);
  }
  int64_t stride = member.columns.strideIn(operand);
  node.varies = stride != 0;
  if (!operand.value)
    node.step = stride;
  return add(node);
}

unsigned RowGraph::addOp(Node node) {
  // Narrowing what was just widened gives the element as it is stored.
  if (isa<arith::TruncFOp, arith::TruncIOp>(node.op)) {
    Node wide = nodes[node.inputs.front()];
    if (wide.kind != NodeKind::Op && wide.operand &&
        !hasZeroPoint(*wide.operand) && !node.type.isInteger(4) &&
        toSignless(wide.operand->storedType) == node.type) {
      wide.type = node.type;
      return wide.kind == NodeKind::Widen ? wide.inputs.front() : add(wide);
    }
  }

  // Small numbers, so that a step neither overflows nor hides a wrap-around.
  auto stepOf = [&](unsigned input) {
    std::optional<int64_t> step = nodes[node.inputs[input]].step;
    return step && llvm::isInt<16>(*step) ? step : std::nullopt;
  };
  APInt factor;
  if (isa<arith::AddIOp>(node.op) && stepOf(0) && stepOf(1))
    node.step = *stepOf(0) + *stepOf(1);
  else if (isa<arith::MulIOp>(node.op) && stepOf(0) &&
           matchPattern(node.op->getOperand(1), m_ConstantInt(&factor)) &&
           factor.isSignedIntN(16))
    node.step = *stepOf(0) * factor.getSExtValue();
  return add(std::move(node));
}

unsigned RowGraph::addMap(const RowPlan &member, const Plan::Map &map,
                          unsigned element) {
  DenseMap<Value, unsigned> known{{map.body->getArgument(0), element}};
  for (auto [argument, operand] :
       llvm::zip_equal(map.body->getArguments().drop_front(), map.operands))
    if (!operand.isTable)
      known[argument] = addRead(member, operand);

  for (Operation &op : map.body->without_terminator()) {
    Node node{.kind = NodeKind::Op, .member = &member, .op = &op};
    for (Value input : op.getOperands()) {
      if (isa<TensorType>(input.getType()))
        node.operand =
            &map.operands[cast<BlockArgument>(input).getArgNumber() - 1];
      else
        node.inputs.push_back(known.at(input));
    }
    if (op.getNumResults() == 0) {
      add(node);
      continue;
    }
    node.type = op.getResult(0).getType();
    known[op.getResult(0)] = addOp(node);
  }
  return known.at(map.body->getTerminator()->getOperand(0));
}

unsigned RowGraph::addCast(const RowPlan &member, unsigned element) {
  Type type = toSignless(member.result.storedType);
  // A map gives a narrow value as a wide one. A cast to f8E4M3FN does more than
  // to undo that.
  const Node &wide = nodes[element];
  if (isa_and_present<arith::ExtFOp, arith::ExtSIOp, arith::ExtUIOp>(wide.op) &&
      nodes[wide.inputs.front()].type == type && !isa<Float8E4M3FNType>(type))
    return wide.inputs.front();
  return add({.kind = NodeKind::Cast,
              .member = &member,
              .type = type,
              .inputs = {element}});
}

void RowGraph::addMember(const RowPlan &member) {
  unsigned element = addRead(member, member.input);
  for (const Plan::Stage &stage : member.stages) {
    if (const auto *map = std::get_if<Plan::Map>(&stage))
      element = addMap(member, *map, element);
    else if (std::holds_alternative<Plan::Cast>(stage))
      element = addCast(member, element);
    else
      element = add({.kind = NodeKind::Fold,
                     .member = &member,
                     .type = nodes[element].type,
                     .inputs = {element}});
  }
  results[member.result.value] = element;
}

static bool isCostly(Operation *op) {
  return isa<arith::DivFOp, arith::RemFOp, arith::DivSIOp, arith::DivUIOp,
             arith::RemSIOp, arith::RemUIOp, tensor::ExtractOp>(op) ||
         (isa<math::MathDialect>(op->getDialect()) &&
          !isa<math::AbsFOp, math::FmaOp>(op));
}

void RowGraph::formPasses() {
  SmallVector<unsigned> steps(nodes.size());
  for (auto [index, node] : llvm::enumerate(nodes)) {
    passes.resize(std::max<size_t>(passes.size(), node.pass + 1));
    if (!node.varies)
      passes[node.pass].ahead.push_back(index);
    if (node.kind == NodeKind::Fold)
      passes[node.pass - 1].folded.push_back(index);
    if (!node.varies || node.kind == NodeKind::Load)
      continue;
    unsigned count = node.op && isCostly(node.op) ? kMaxRedoneSteps + 1 : 1;
    for (unsigned input : node.inputs)
      count += steps[input];
    steps[index] = std::min(count, kMaxRedoneSteps + 1);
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
      Type type =
          done[index] && steps[index] > kMaxRedoneSteps ? node.type : Type();
      if (type && type.isIntOrFloat() &&
          type.getIntOrFloatBitWidth() % 8 == 0 &&
          llvm::isPowerOf2_32(type.getIntOrFloatBitWidth())) {
        if (!node.scratch) {
          node.scratch = scratch.size();
          scratch.emplace_back(kernel.shape.columns, type);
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

RowGraph::RowGraph(const RowKernel &kernel, ValueRange stored)
    : kernel(kernel) {
  for (const RowPlan &member : kernel.members)
    addMember(member);
  for (const RowPlan &member : kernel.members)
    if (llvm::is_contained(stored, member.result.value))
      add({.kind = NodeKind::Store,
           .member = &member,
           .inputs = {results.at(member.result.value)},
           .varies = member.hasWideResult()});
  formPasses();
}
