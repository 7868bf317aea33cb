//===- Fusion.cpp - Which ops become one chain ----------------------------===//
//
// Consumers are taken in program order, so an operand from outside the group
// never depends on one inside. A value may branch, as in `x * sigmoid(x)`; the
// group ends at the last op after which only one value is still in use.
//
//===----------------------------------------------------------------------===//

#include "Fusion.h"

#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "llvm/ADT/StringMap.h"

using namespace mlir;
using namespace logos;
using namespace logos::from_linalg;
using Kind = Computation::Kind;

/// Bounds a kernel's operands, and the work that a dead end throws away.
static constexpr size_t maxSteps = 48;

/// B, M, N and K for a contraction; D, and R where reduced, for the rest.
static StringRef roleOf(const Computation &root, unsigned loop) {
  linalg::LinalgOp op = root.op;
  auto indexes = [&](OpOperand *operand) {
    return op.getMatchingIndexingMap(operand).isFunctionOfDim(loop);
  };
  if (root.kind != Kind::Contract)
    return indexes(root.init) ? "D" : "R";
  if (!indexes(root.init))
    return "K";
  if (!indexes(root.factors[1].input))
    return "M";
  return indexes(root.factors[0].input) ? "B" : "N";
}

static Group startGroup(const Computation &root) {
  linalg::LinalgOp op = root.op;
  SmallVector<int64_t> extents = op.getStaticLoopRanges();
  llvm::StringMap<unsigned> total, seen;
  for (unsigned loop = 0; loop < extents.size(); ++loop)
    ++total[roleOf(root, loop)];

  bool countsBits =
      root.product == Product::Xor &&
      getElementTypeOrSelf(root.factors[0].input->get()).isInteger(8);
  std::vector<Axis> axes;
  Loops loops;
  for (auto [loop, extent] : llvm::enumerate(extents)) {
    StringRef role = roleOf(root, loop);
    unsigned number = seen[role]++;
    axes.push_back(
        {role.str() + (total[role] > 1 ? std::to_string(number) : ""), extent});
    loops.emplace_back(axes.back());
  }
  if (countsBits)
    axes.push_back({"Bit", 8});
  Step step{op, root, loops, root.getResult(), layoutOf(op, root.init, loops)};
  return {AxesAttr::get(op.getContext(), axes), {step}};
}

/// `op` as the next step, if it can read the group's values where they are.
static std::optional<Step> makeStep(Operation *op, Group &group) {
  auto producerOf = [&](Value value) -> const Step * {
    const auto *step = llvm::find_if(
        group.steps, [&](const Step &s) { return s.result == value; });
    return step == group.steps.end() ? nullptr : step;
  };
  if (const Step *source = producerOf(getReshapeSource(op)))
    return Step{.op = op, .result = op->getResult(0), .layout = source->layout};

  auto consumer = dyn_cast<linalg::LinalgOp>(op);
  std::optional<Computation> c =
      consumer ? llvm::expectedToOptional(match(consumer)) : std::nullopt;
  if (!c || c->kind == Kind::Contract ||
      (c->kind == Kind::Reduce && producerOf(c->init->get())))
    return std::nullopt;

  std::optional<Loops> loops;
  for (OpOperand *operand : Slice(consumer, c->term).operands) {
    const Step *source = producerOf(operand->get());
    if (!source)
      continue;
    if (!loops && coversAllLoops(consumer, operand))
      loops = group.cuts.inferLoops(consumer, operand, source->layout);
    if (!loops || layoutOf(consumer, operand, *loops) != source->layout)
      return std::nullopt;
  }
  if (!loops)
    return std::nullopt;
  return Step{op, c, *loops, c->getResult(),
              layoutOf(consumer, c->init, *loops)};
}

static Group fuse(const Computation &root, DenseSet<Operation *> &taken) {
  Group group = startGroup(root);
  Block *block = root.op->getBlock();
  size_t closed = 1;
  // The ops outside the group that use one of its values.
  SmallVector<Operation *> users;
  while (group.steps.size() < maxSteps) {
    llvm::append_range(users, group.steps.back().result.getUsers());
    if (users.empty() || llvm::any_of(users, [&](Operation *user) {
          return user->getBlock() != block;
        }))
      break;
    Operation *next = *llvm::min_element(users, [](Operation *a, Operation *b) {
      return a->isBeforeInBlock(b);
    });
    llvm::erase(users, next);
    std::optional<Step> step =
        taken.contains(next) ? std::nullopt : makeStep(next, group);
    // What a reduction has passed over is gone from the stream.
    if (!step || (!users.empty() && step->computation &&
                  step->computation->kind == Kind::Reduce))
      break;
    group.steps.push_back(std::move(*step));
    if (users.empty())
      closed = group.steps.size();
  }
  group.steps.truncate(closed);
  for (const Step &step : group.steps)
    taken.insert(step.op);
  return group;
}

std::vector<Group>
from_linalg::findGroups(ModuleOp module, DenseSet<Operation *> &taken,
                        function_ref<bool(const Computation &)> isRoot) {
  std::vector<Group> groups;
  module.walk([&](linalg::LinalgOp op) {
    if (taken.contains(op) || isInRowGroup(op))
      return;
    std::optional<Computation> root = llvm::expectedToOptional(match(op));
    if (root && isRoot(*root))
      groups.push_back(fuse(*root, taken));
  });
  return groups;
}

void from_linalg::eraseDeadOps(ModuleOp module) {
  module.walk([](linalg::LinalgOp op) {
    if (op.hasPureTensorSemantics() &&
        llvm::is_contained(op.getStaticLoopRanges(), 0))
      op->replaceAllUsesWith(op.getDpsInits());
  });
  eraseUnusedOps(module, [](Operation *op) {
    return isa_and_present<arith::ArithDialect, linalg::LinalgDialect,
                           tensor::TensorDialect>(op->getDialect());
  });
}
