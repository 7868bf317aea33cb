//===- Plan.cpp - Queries on a Plan, and its printed form -----------------===//

#include "logos/Analysis/Plan.h"

#include "mlir/IR/Matchers.h"
#include "mlir/Interfaces/FunctionInterfaces.h"
#include "mlir/Transforms/RegionUtils.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Support/InterleavedRange.h"

using namespace mlir;
using namespace logos;

bool Plan::Operand::isStationary() const {
  if (!value)
    return false;
  auto argument = dyn_cast<BlockArgument>(value);
  if (!argument)
    return matchPattern(value, m_Constant());
  auto function =
      dyn_cast<FunctionOpInterface>(argument.getOwner()->getParentOp());
  return function && argument.getOwner()->isEntryBlock() &&
         function.getArgAttr(argument.getArgNumber(), kStationaryAttr);
}

bool Plan::Operand::changesRarely() const {
  constexpr size_t kMaxValues = 128;
  SetVector<Value> sources;
  if (value)
    sources.insert(value);
  for (size_t i = 0; i < sources.size(); ++i) {
    if (Operand{.value = sources[i]}.isStationary())
      continue;
    if (!sources[i].getDefiningOp() || sources.size() > kMaxValues)
      return false;
    Operation *op = sources[i].getDefiningOp();
    // What other chips send does not follow from its operands.
    if (isa<plan::ExchangeOp>(op))
      return false;
    sources.insert_range(op->getOperands());
    if (!op->hasTrait<OpTrait::IsIsolatedFromAbove>())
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

SmallVector<Plan::Operand *> Plan::getAccesses() {
  SmallVector<Operand *> accesses = getOperands();
  accesses.push_back(&result);
  return accesses;
}

bool Plan::dequantizes() const {
  return !folds() && !isLimited() && !isShifted() && writesAll() &&
         isa<FloatType>(result.storedType) &&
         llvm::any_of(getOperands(), std::mem_fn(&Operand::holdsCodes)) &&
         llvm::all_of(getOperands(),
                      [](const Operand *operand) {
                        return !operand->isTable &&
                               isElementType(operand->storedType);
                      }) &&
         llvm::all_of(getMapOps(), isScalarComputation);
}

bool Plan::reducesRows() const {
  return getReduce() &&
         llvm::count_if(loops, std::mem_fn(&Loop::folded)) == 1 &&
         llvm::any_of(getOperands(), [](const Operand *operand) {
           return operand->value && operand->strides.back() == 1;
         });
}

SmallVector<Operation *> Plan::getMapOps() const {
  SmallVector<Operation *> ops;
  for (const Stage &stage : stages)
    if (const auto *map = std::get_if<Map>(&stage))
      for (Operation &op : map->body->without_terminator())
        ops.push_back(&op);
  return ops;
}

Knobs Plan::getKnobs() const {
  if (const Stage *reduce = getReduce())
    return std::get<Reduce>(*reduce).knobs;
  return contraction ? contraction->knobs : Knobs();
}

int64_t Plan::countWritten() const {
  int64_t written = 1;
  for (const Loop &loop : loops)
    if (!loop.folded)
      written *= loop.extent;
  return written;
}

bool Plan::isLimited() const {
  return llvm::any_of(loops, [](const Loop &loop) { return bool(loop.limit); });
}

bool Plan::writesAll() const {
  return countWritten() == resultType.getNumElements() &&
         !(destination && (isLimited() || writeShift));
}

Plan::Role Plan::getRole(size_t loop) const {
  if (loops[loop].folded)
    return Role::K;
  if (getOperands()[1]->strides[loop] == 0)
    return Role::M;
  return input.strides[loop] == 0 ? Role::N : Role::Batch;
}

Plan::Shape Plan::getShape() const {
  std::array<int64_t, 4> extents{1, 1, 1, 1};
  for (auto [index, loop] : llvm::enumerate(loops))
    extents[llvm::to_underlying(getRole(index))] *= loop.extent;
  return {extents[0], extents[1], extents[2], extents[3]};
}

Plan::Reduce Plan::Reduce::get(arith::AtomicRMWKind combiner, Type type,
                               const Knobs &knobs) {
  OpBuilder b(type.getContext());
  Reduce reduce{.combiner = combiner,
                .identity = arith::getIdentityValueAttr(combiner, type, b,
                                                        b.getUnknownLoc()),
                .knobs = knobs};
  for (ReduceKind kind : {ReduceKind::Max, ReduceKind::Min, ReduceKind::Mul})
    if (toArithKind(kind, type) == combiner)
      reduce.kind = kind;
  return reduce;
}

bool Plan::Reduce::isOfChain() const {
  Type type = identity.getType();
  return isElementType(type) && identity == get(combiner, type).identity &&
         combiner == toArithKind(kind, type);
}

static void printOperand(raw_ostream &os, StringRef role,
                         const Plan::Operand &operand) {
  os << "  " << llvm::left_justify(role, 9) << operand.storedType;
  for (const Plan::Widening &widening : operand.widenings) {
    os << " to " << widening.type;
    if (widening.zeroPoint != 0)
      os << " less " << widening.zeroPoint;
  }
  if (operand.isTable)
    os << ", a table";
  else
    os << ", strides " << llvm::interleaved_array(operand.strides);
  if (operand.offset != 0)
    os << " from " << operand.offset;
  os << (operand.isStationary() ? ", stationary\n" : "\n");
}

void Plan::printHeading(raw_ostream &os, size_t number) const {
  os << "plan " << number;
  if (auto place = anchor->getLoc()->findInstanceOf<FileLineColLoc>())
    os << ", line " << place.getLine();
  os << "\n";
}

void Plan::print(raw_ostream &os, const Stage &stage) {
  if (const auto *map = std::get_if<Map>(&stage)) {
    os << "  map     ";
    for (Operation &op : map->body->without_terminator())
      if (!matchPattern(&op, m_Constant()))
        os << " " << op.getName().stripDialect();
  } else if (const auto *reduce = std::get_if<Reduce>(&stage)) {
    os << "  reduce   ";
    if (reduce->isOfChain())
      os << stringifyEnum(reduce->kind);
    else
      os << stringifyEnum(reduce->combiner) << " from " << reduce->identity;
  } else {
    os << "  cast     " << std::get<Cast>(stage).type;
  }
  os << "\n";
}

void Plan::print(raw_ostream &os) const {
  os << "  loops    ";
  llvm::interleave(
      loops, os,
      [&](const Loop &loop) {
        os << loop.digits << (loop.limit ? ": up to " : ": ") << loop.extent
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
    print(os, stage);
    if (const auto *map = std::get_if<Map>(&stage))
      for (const Operand &operand : map->operands)
        printOperand(os, "  with", operand);
  }
  printOperand(os, destination ? "into" : "result", result);
}

int64_t logos::countPoints(ArrayRef<Dimension> dimensions) {
  int64_t count = 1;
  for (const Dimension &dimension : dimensions)
    count *= dimension.extent;
  return count;
}
