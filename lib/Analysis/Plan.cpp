//===- Plan.cpp - Queries on a Plan, and its printed form -----------------===//

#include "logos/Analysis/Plan.h"

#include "mlir/IR/Matchers.h"
#include "mlir/Interfaces/FunctionInterfaces.h"
#include "mlir/Transforms/RegionUtils.h"
#include "llvm/ADT/SetVector.h"

using namespace mlir;
using namespace logos;

bool Plan::Operand::isStationary() const {
  auto argument = dyn_cast<BlockArgument>(value);
  if (!argument)
    return matchPattern(value, m_Constant());
  auto function =
      dyn_cast<FunctionOpInterface>(argument.getOwner()->getParentOp());
  return function && argument.getOwner()->isEntryBlock() &&
         function.getArgAttr(argument.getArgNumber(),
                             LogosDialect::stationaryAttrName);
}

bool Plan::Operand::changesRarely() const {
  constexpr size_t maxValues = 128;
  SetVector<Value> sources;
  sources.insert(value);
  for (size_t i = 0; i < sources.size(); ++i) {
    if (Operand{.value = sources[i]}.isStationary())
      continue;
    if (!sources[i].getDefiningOp() || sources.size() > maxValues)
      return false;
    Operation *op = sources[i].getDefiningOp();
    sources.insert_range(op->getOperands());
    getUsedValuesDefinedAbove(op->getRegions(), sources);
  }
  return true;
}

static std::pair<int64_t, int64_t> getRangeOfType(Type type) {
  unsigned bits = type.getIntOrFloatBitWidth();
  if (isUnsigned(type))
    return {0, llvm::maxUIntN(bits)};
  return {llvm::minIntN(bits), llvm::maxIntN(bits)};
}

std::pair<int64_t, int64_t> Plan::Operand::getRange() const {
  auto [low, high] = getRangeOfType(storedType);
  for (auto [type, zeroPoint] : widenings) {
    auto [min, max] = getRangeOfType(type);
    bool wraps = low - zeroPoint < min || high - zeroPoint > max;
    low = wraps ? min : low - zeroPoint;
    high = wraps ? max : high - zeroPoint;
  }
  return {low, high};
}

template <typename PlanType>
static auto collectOperands(PlanType &plan) {
  SmallVector<decltype(&plan.input)> operands{&plan.input};
  if (plan.contraction)
    operands.push_back(&plan.contraction->weights);
  for (auto &stage : plan.stages)
    if (auto *map = std::get_if<Plan::Map>(&stage))
      llvm::append_range(operands, llvm::make_pointer_range(map->operands));
  return operands;
}

SmallVector<Plan::Operand *> Plan::getOperands() {
  return collectOperands(*this);
}

SmallVector<const Plan::Operand *> Plan::getOperands() const {
  return collectOperands(*this);
}

const Plan::Stage *Plan::getReduce() const {
  for (const Stage &stage : stages)
    if (std::holds_alternative<Reduce>(stage))
      return &stage;
  return nullptr;
}

bool Plan::resultHasPadding() const {
  int64_t written = 1;
  for (const Loop &loop : loops)
    if (!loop.folded)
      written *= loop.extent;
  return written != resultType.getNumElements();
}

Plan::Shape Plan::getShape() const {
  Shape shape;
  const Operand &weights = *getOperands()[1];
  for (auto [loop, inInput, inWeights] :
       llvm::zip_equal(loops, input.strides, weights.strides)) {
    int64_t &extent = loop.folded      ? shape.k
                      : inWeights == 0 ? shape.m
                      : inInput == 0   ? shape.n
                                       : shape.batch;
    extent *= loop.extent;
  }
  return shape;
}

static void printOperand(raw_ostream &os, StringRef role,
                         const Plan::Operand &operand) {
  os << "  " << llvm::left_justify(role, 9) << operand.storedType;
  for (const Plan::Widening &widening : operand.widenings) {
    os << " to " << widening.type;
    if (widening.zeroPoint != 0)
      os << " less " << widening.zeroPoint;
  }
  os << ", strides [";
  llvm::interleaveComma(operand.strides, os);
  os << (operand.isStationary() ? "], stationary\n" : "]\n");
}

void Plan::printHeading(raw_ostream &os, size_t number) const {
  os << "plan " << number;
  if (auto place = anchor->getLoc()->findInstanceOf<FileLineColLoc>())
    os << ", line " << place.getLine();
  os << "\n";
}

void Plan::print(raw_ostream &os) const {
  os << "  loops    ";
  llvm::interleave(
      loops, os,
      [&](const Loop &loop) {
        os << loop.digits << ": " << loop.extent
           << (loop.folded ? " (folded)" : "");
      },
      "; ");
  os << (loops.empty() ? "none\n" : "\n");
  printOperand(os, "input", input);
  if (contraction) {
    printOperand(os, "weights", contraction->weights);
    Shape shape = getShape();
    os << "  contract " << stringifyEnum(contraction->product)
       << ", batch=" << shape.batch << " m=" << shape.m << " n=" << shape.n
       << " k=" << shape.k << "\n";
  }
  for (const Stage &stage : stages) {
    if (const auto *map = std::get_if<Map>(&stage)) {
      os << "  map     ";
      for (Operation &op : map->body->without_terminator())
        if (!matchPattern(&op, m_Constant()))
          os << " " << op.getName().stripDialect();
      os << "\n";
      for (const Operand &operand : map->operands)
        printOperand(os, "  with", operand);
    } else if (const auto *reduce = std::get_if<Reduce>(&stage)) {
      os << "  reduce   " << stringifyEnum(reduce->kind) << "\n";
    } else {
      os << "  cast     " << std::get<Cast>(stage).type << "\n";
    }
  }
  printOperand(os, "result", result);
}
