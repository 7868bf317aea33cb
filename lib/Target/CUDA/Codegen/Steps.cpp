//===- Steps.cpp - Which ops of a function become launches ----------------===//

#include "Steps.h"

#include "logos/Target/CUDA/Sharing.h"
#include "logos/Transforms/ABI.h"
#include "logos/Transforms/Utils.h"

#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"

using namespace mlir;
using namespace logos;
using namespace logos::cuda;

static bool isTensor(Value value) { return isa<TensorType>(value.getType()); }

static bool hasUnknownExtent(Value value) {
  return isTensor(value) && !cast<TensorType>(value.getType()).hasStaticShape();
}

static bool hasUnknownExtents(Operation *op) {
  return llvm::any_of(op->getOperands(), hasUnknownExtent) ||
         llvm::any_of(op->getResults(), hasUnknownExtent);
}

bool cuda::sharesBuffer(Operation *op) {
  auto getElement = [](Value value) {
    return toSignless(getElementTypeOrSelf(value));
  };
  return (isa<tensor::ExpandShapeOp, tensor::CollapseShapeOp, tensor::CastOp,
              tensor::BitcastOp>(op) ||
          (isa<tensor::ReshapeOp>(op) && !hasUnknownExtents(op))) &&
         getElement(op->getOperand(0)) == getElement(op->getResult(0));
}

Value cuda::getRoot(Value tensor) {
  while (tensor.getDefiningOp() && sharesBuffer(tensor.getDefiningOp()))
    tensor = tensor.getDefiningOp()->getOperand(0);
  return tensor;
}

std::optional<int64_t> cuda::findCapacity(Value value) {
  if (!isTensor(value))
    return value.getType().isIntOrIndexOrFloat() ? std::optional(1)
                                                 : std::nullopt;
  auto type = dyn_cast<RankedTensorType>(value.getType());
  if (!type || !type.getElementType().isIntOrIndexOrFloat())
    return std::nullopt;
  SmallVector<int64_t> shape(type.getShape());
  if (Operation *op = value.getDefiningOp(); op && !type.hasStaticShape()) {
    if (Value old = getDestination(op))
      return findCapacity(old);
    return sharesBuffer(op) || isa<tensor::ExtractSliceOp>(op)
               ? findCapacity(op->getOperand(0))
               : std::nullopt;
  }
  if (!type.hasStaticShape()) {
    auto argument = cast<BlockArgument>(value);
    auto function = cast<func::FuncOp>(argument.getOwner()->getParentOp());
    auto given = function.getArgAttrOfType<DenseI64ArrayAttr>(
        argument.getArgNumber(), kBoundsAttr);
    if (!given)
      return std::nullopt;
    ArrayRef<int64_t> bounds = given;
    for (int64_t &extent : shape)
      extent = ShapedType::isDynamic(extent) ? bounds.consume_front() : extent;
  }
  uint64_t count = countElements(shape);
  return count <= kMaxAddressable ? std::optional(count) : std::nullopt;
}

std::pair<Value, ValueRange> cuda::findElement(Operation *op) {
  if (auto extract = dyn_cast<tensor::ExtractOp>(op))
    return {extract.getTensor(), extract.getIndices()};
  if (auto insert = dyn_cast<tensor::InsertOp>(op))
    return {insert.getDest(), insert.getIndices()};
  return {};
}

bool cuda::needsCheck(Operation *op) {
  if (auto [tensor, indices] = findElement(op); tensor)
    return !llvm::all_of_zip(
        indices, cast<ShapedType>(tensor.getType()).getShape(),
        [](Value index, int64_t extent) {
          std::optional<int64_t> known = getConstantIntValue(index);
          return known >= 0 && known < extent;
        });
  if (isa<tensor::ExtractSliceOp, tensor::InsertSliceOp>(op))
    return hasUnknownExtents(op) || !llvm::all_of(op->getOperands(), isTensor);
  return isa<cf::AssertOp>(op) ||
         (isa<tensor::ExpandShapeOp, tensor::CastOp>(op) &&
          hasUnknownExtent(op->getOperand(0)));
}

bool cuda::isStep(Operation *op) {
  return isa<plan::NestOp, plan::KernelOp, plan::SortOp, plan::UpdateOp,
             tensor::ExtractSliceOp, tensor::InsertSliceOp, tensor::InsertOp>(
      op);
}

Value cuda::getDestination(Operation *op) {
  if (auto nest = dyn_cast<plan::NestOp>(op))
    return Plan::of(nest).writesAll() ? nullptr : nest.getDestination();
  if (auto update = dyn_cast<plan::UpdateOp>(op))
    return update.getDestination();
  return isa<tensor::InsertSliceOp, tensor::InsertOp>(op) ? op->getOperand(1)
                                                          : nullptr;
}

static bool canRun(Operation *op) {
  if (!isa<plan::KernelOp>(op) && !llvm::all_of(op->getResults(), findCapacity))
    return false;
  if (auto constant = dyn_cast<arith::ConstantOp>(op))
    return isa<IntegerAttr, FloatAttr, DenseElementsAttr,
               DenseResourceElementsAttr>(constant.getValue());
  if (auto dim = dyn_cast<tensor::DimOp>(op))
    return isa<RankedTensorType>(dim.getSource().getType()) &&
           uint64_t(dim.getConstantIndex().value_or(-1)) <
               uint64_t(dim.getSource().getType().getRank());
  return isStep(op) || sharesBuffer(op) ||
         isa<tensor::EmptyOp, tensor::SplatOp, tensor::FromElementsOp,
             tensor::ExtractOp, cf::AssertOp, func::ReturnOp>(op) ||
         (isa_and_present<arith::ArithDialect, math::MathDialect>(
              op->getDialect()) &&
          llvm::none_of(op->getResults(), isTensor));
}

LogicalResult cuda::checkOps(func::FuncOp function) {
  DenseSet<Value> needed;
  Operation *refused = nullptr;
  for (Operation &op : llvm::reverse(function.front())) {
    // What only gives a reshape its shape is not needed.
    if (!isStep(&op) && wouldOpBeTriviallyDead(&op) &&
        llvm::none_of(op.getResults(),
                      [&](Value result) { return needed.contains(result); }))
      continue;
    if (!canRun(&op))
      refused = &op;
    else if (isa<tensor::ReshapeOp>(op))
      needed.insert(op.getOperand(0));
    else
      op.walk(
          [&](Operation *user) { needed.insert_range(user->getOperands()); });
  }
  if (!refused)
    return success();
  return refused->emitOpError(
      "cannot run on a GPU: only nests, sorts, updates, slices, fills, dense "
      "constants, reshapes, assertions and scalar arithmetic can, on tensors "
      "whose extents are static or have bounds");
}

//===----------------------------------------------------------------------===//
// Steps
//===----------------------------------------------------------------------===//

Steps::Steps(func::FuncOp function) : function(function) {
  findRecomputed();
  classifyScalars();
  findReadings();
  findStateWriters();
  findZeroed();
}

const Plan *Steps::findRecomputed(Value tensor) const {
  auto found = recomputed.find(getRoot(tensor).getDefiningOp());
  return found == recomputed.end() ? nullptr : found->second.get();
}

/// The uses of `tensor` and of its reshapes.
static SmallVector<OpOperand *> listUses(Value tensor) {
  SmallVector<OpOperand *> uses;
  for (SmallVector<Value> pending{tensor}; !pending.empty();)
    for (OpOperand &use : pending.pop_back_val().getUses())
      if (sharesBuffer(use.getOwner()) && use.getOperandNumber() == 0)
        pending.push_back(use.getOwner()->getResult(0));
      else
        uses.push_back(&use);
  return uses;
}

/// Whether it does no harm to compute some of its elements often, and some
/// never.
static bool isRepeatable(const Plan &plan) {
  return !plan.isShifted() && Span::folded(plan).size <= kReductionRun &&
         llvm::none_of(plan.getMapOps(), mayFail);
}

/// Whether each operand of `reader` that is `tensor` takes whole elements.
static bool readsElements(const Plan &reader, Value tensor) {
  return llvm::all_of(reader.getOperands(), [&](const Plan::Operand *operand) {
    return operand->value != tensor ||
           (!operand->isTable &&
            plan::countPacked(operand->storedType, tensor.getType()) == 1);
  });
}

void Steps::findRecomputed() {
  // How often a nest's code may be repeated, and the operands in one launch.
  constexpr size_t kMostCopies = 3, kMostOperands = 48;
  struct MapNest {
    Plan plan;
    /// The step of each copy of its code.
    SmallVector<Operation *, kMostCopies> steps;
    size_t operands = 0;
  };
  DenseMap<Operation *, MapNest> maps;
  // A kernel holds each limit to one bound.
  DenseMap<Value, std::optional<int64_t>> bounds;
  for (auto nest : function.getOps<plan::NestOp>()) {
    Plan plan = Plan::of(nest);
    for (const Plan::Loop &loop : plan.loops)
      if (auto &bound =
              bounds.try_emplace(loop.limit, loop.extent).first->second;
          bound != loop.extent)
        bound.reset();
    if (getKernelKind(plan) == KernelKind::Map)
      maps[nest] = {plan, {nest}, plan.getOperands().size()};
  }

  for (Operation &op : llvm::reverse(function.front())) {
    auto own = maps.find(&op);
    if (own == maps.end())
      continue;
    const Plan &plan = own->second.plan;
    auto elements = double(plan.resultType.getNumElements()), reads = 0.0;
    SmallVector<Operation *, kMostCopies> steps;
    auto admits = [&](OpOperand *use) {
      auto reader = maps.find(use->getOwner());
      if (reader == maps.end())
        return false;
      const Plan &other = reader->second.plan;
      bool isDestination = other.destination == use->get();
      steps.append(reader->second.steps);
      reads += double(reader->second.steps.size()) *
               double(other.countWritten()) * double(Span::folded(other).size);
      return (!isDestination || recomputed.contains(other.anchor)) &&
             readsElements(other, use->get()) && steps.size() <= kMostCopies;
    };
    if (!isRepeatable(plan) ||
        !llvm::all_of(listUses(op.getResult(0)), admits) || steps.empty() ||
        reads > kMostCopies * elements ||
        llvm::any_of(plan.loops,
                     [&](const Plan::Loop &loop) {
                       return loop.limit && !bounds[loop.limit];
                     }) ||
        llvm::any_of(steps, [&](Operation *step) {
          const MapNest &reader = maps.at(step);
          return reader.operands + own->second.operands > kMostOperands ||
                 reader.plan.result.changesRarely() !=
                     plan.result.changesRarely();
        }))
      continue;
    for (Operation *step : steps)
      maps.find(step)->second.operands += own->second.operands;
    own->second.steps = steps;
    recomputed[&op] = std::make_unique<Plan>(plan);
  }
}

void Steps::classifyScalars() {
  constexpr unsigned kMostDepth = 64;
  DenseMap<Value, unsigned> depths;
  for (Operation &op : function.front()) {
    unsigned depth = 0;
    bool isLate = isa<tensor::ExtractOp>(op) &&
                  !isa<BlockArgument>(getRoot(op.getOperand(0)));
    for (Value operand : op.getOperands()) {
      depth = std::max(depth, depths.lookup(operand) + 1);
      if (!isTensor(operand) || hasUnknownExtent(operand))
        isLate |= late.contains(operand.getDefiningOp());
    }
    if (isLate)
      late.insert(&op);
    for (Value result : op.getResults()) {
      if (!isTensor(result) && depth >= kMostDepth)
        stored.insert(result);
      else if (!isTensor(result))
        depths[result] = depth;
    }
  }
}

void Steps::findReadings() {
  Block &block = function.front();
  size_t position = block.getOperations().size();
  for (Operation &op : llvm::reverse(block)) {
    size_t time = --position;
    if (!isStep(&op) || recomputed.contains(&op))
      for (Operation *user : op.getUsers())
        // Whoever asks for an extent computes it again.
        time = std::max(time,
                        llvm::any_of(user->getResults(), hasUnknownExtent) &&
                                !isTensor(op.getResult(0))
                            ? SIZE_MAX
                            : times.lookup(block.findAncestorOpInBlock(*user)));
    times[&op] = time;
    if (sharesBuffer(&op) || isa<tensor::DimOp>(op))
      continue;
    op.walk<WalkOrder::PreOrder>([&](Operation *user) {
      for (Value tensor :
           llvm::make_filter_range(user->getOperands(), isTensor))
        readings[getRoot(tensor)].push_back(time);
      return isa<plan::NestOp>(user) ? WalkResult::skip()
                                     : WalkResult::advance();
    });
  }
}

bool Steps::isLastToNeed(Operation *writer) const {
  Operation *parent = writer->getParentOp();
  size_t now = times.at(isa<plan::KernelOp>(parent) ? parent : writer);
  return llvm::count_if(readings.at(getRoot(getDestination(writer))),
                        [&](size_t time) { return time >= now; }) == 1;
}

/// The op that gives `tensor` its elements, or null for an argument.
static Operation *findWriter(Value tensor) {
  return plan::lookIntoKernel(getRoot(tensor)).getDefiningOp();
}

void Steps::findZeroed() {
  // The first writer of each buffer that may have gaps.
  DenseMap<Operation *, Operation *> origins;
  function.walk([&](Operation *op) {
    if (!isStep(op) || recomputed.contains(op))
      return;
    Value old = getDestination(op);
    Operation *earlier = old ? findWriter(old) : nullptr;
    Operation *origin = origins.lookup(earlier);
    if (origin && !isLastToNeed(op))
      zeroed.insert(origin);
    bool isLimited =
        llvm::any_of(op->getOperandTypes(), llvm::IsaPred<IndexType>);
    origins[op] = (old ? isa_and_present<tensor::EmptyOp>(earlier) : isLimited)
                      ? op
                      : origin;
  });
}

void Steps::findStateWriters() {
  Operation *exit = function.front().getTerminator();
  for (BlockArgument state : function.getArguments()) {
    std::optional<unsigned> next =
        abi::findNextState(function, state.getArgNumber());
    if (!next || findCapacity(state) <= abi::kMostCopiedState)
      continue;
    SmallVector<Operation *> writers;
    Value tensor = exit->getOperand(*next);
    while (tensor && findWriter(tensor))
      tensor = getDestination(writers.emplace_back(findWriter(tensor)));
    if (tensor && getRoot(tensor) == state)
      stateWriters.insert_range(writers);
  }
}
