//===- SplitOffHost.cpp - Parts a nest's floats from its integers ---------===//

#include "SplitOffHost.h"

#include "logos/Analysis/Loops.h"
#include "logos/Dialect/Plan/Transforms/NestBuilder.h"

#include "mlir/Analysis/SliceAnalysis.h"

using namespace mlir;
using namespace logos;
using namespace logos::tensix;
using plan::NestOp;

static NestOp buildSealed(const Plan &plan) {
  OpBuilder b(plan.anchor);
  NestOp nest = plan.build(b, plan.anchor->getLoc());
  nest.setSealed(true);
  return nest;
}

namespace {
/// Works on a copy of one map.
class Hoister {
public:
  Hoister(Plan &plan, Plan::Map &map, SmallVectorImpl<NestOp> &made)
      : plan(plan), map(map), made(made),
        takesInput(!plan.contraction &&
                   std::get_if<Plan::Map>(&plan.stages.front()) == &map) {
    IRMapping copies;
    map.body->getParent()->cloneInto(&region, copies);
  }

  /// The map then refers to this object. Returns false if it stays as it was.
  bool run() {
    Block &body = region.front();
    SetVector<Value> frontier;
    if (!findFrontier(body, frontier))
      return false;
    ImplicitLocOpBuilder b(plan.anchor->getLoc(), plan.anchor->getContext());
    b.setInsertionPointToStart(&body);
    for (Value value : frontier) {
      map.operands.push_back(hoist(value));
      Value read = body.addArgument(b.getF32Type(), b.getLoc());
      if (value.getType().isInteger(1))
        read = arith::CmpFOp::create(
            b, arith::CmpFPredicate::UNE, read,
            arith::ConstantOp::create(b, b.getF32FloatAttr(0)));
      else if (!value.getType().isF32())
        read = arith::TruncFOp::create(b, value.getType(), read);
      value.replaceUsesWithIf(read, [&](OpOperand &use) {
        return !foreignOps.contains(use.getOwner());
      });
    }
    for (Operation &op : llvm::make_early_inc_range(llvm::reverse(body)))
      if (foreignOps.contains(&op) || isOpTriviallyDead(&op))
        op.erase();
    dropForeignOperands(body);
    map.body = &body;
    return true;
  }

private:
  const Plan::Operand *findOperand(BlockArgument argument) const {
    unsigned number = argument.getArgNumber();
    return number != 0  ? &map.operands[number - 1]
           : takesInput ? &plan.input
                        : nullptr;
  }

  /// The values from foreign operands alone that meet the floats. They must be
  /// fit for the SFPU.
  bool findFrontier(Block &body, SetVector<Value> &frontier) {
    DenseSet<Value> foreign, floats;
    for (BlockArgument argument : body.getArguments()) {
      const Plan::Operand *operand = findOperand(argument);
      (operand && isForeign(operand) ? foreign : floats).insert(argument);
    }
    for (Operation &op : body) {
      auto taken = llvm::filter_to_vector(
          op.getOperands(), [&](Value x) { return foreign.contains(x); });
      if (op.getNumResults() == 0 ||
          llvm::any_of(op.getOperands(),
                       [&](Value x) { return floats.contains(x); })) {
        floats.insert_range(op.getResults());
        frontier.insert_range(taken);
      } else if (!taken.empty()) {
        foreign.insert_range(op.getResults());
        foreignOps.insert(&op);
      }
    }
    return !frontier.empty() && llvm::all_of(frontier, [](Value value) {
      Type type = value.getType();
      return type.isF32() || type.isBF16() || type.isF16() || type.isInteger(1);
    });
  }

  Plan::Operand hoist(Value value) {
    SetVector<Operation *> slice;
    BackwardSliceOptions options;
    options.inclusive = options.omitBlockArguments = true;
    (void)getBackwardSlice(value, &slice, options);

    // Its first operand, which need not be used, cannot be a table.
    plan::NestBuilder b(plan.anchor->getLoc());
    SmallVector<int64_t> walked(plan.loops.size());
    b.read({.storedType = b.getIndexType(), .strides = walked});
    IRMapping values;
    for (BlockArgument argument : region.getArguments()) {
      if (llvm::none_of(argument.getUsers(),
                        [&](Operation *op) { return slice.contains(op); }))
        continue;
      const Plan::Operand &operand = *findOperand(argument);
      values.map(argument, b.read(operand));
      for (auto [any, stride] : llvm::zip_equal(walked, operand.strides))
        any |= stride;
    }
    for (Operation *op : slice)
      b.clone(*op, values);
    Value element = values.lookup(value);
    if (element.getType().isInteger(1))
      element = b.narrow(arith::UIToFPOp::create(b, b.getF32Type(), element),
                         b.getBF16Type());

    SmallVector<Plan::Loop> loops;
    for (auto [loop, any] : llvm::zip_equal(plan.loops, walked))
      loops.push_back({.extent = any ? loop.extent : 1});
    SmallVector<int64_t> strides = getDenseStrides(loops);
    int64_t count = 1;
    for (auto [stride, loop] : llvm::zip_equal(strides, loops)) {
      stride *= loop.extent != 1;
      count *= loop.extent;
    }
    Plan hoisted = b.finish(element, loops, strides,
                            RankedTensorType::get(count, element.getType()));
    hoisted.anchor = plan.anchor;
    auto operand = Plan::Operand::of(share(buildSealed(hoisted)), strides);
    plan::widenTo(operand, b.getF32Type());
    return operand;
  }

  /// Each layer of a model makes the same floats of its mask.
  NestOp share(NestOp nest) {
    for (NestOp other : made) {
      if (other->getBlock() == nest->getBlock() &&
          other->getOperands() == nest->getOperands() &&
          OperationEquivalence::isEquivalentTo(
              other, nest,
              OperationEquivalence::IgnoreLocations |
                  OperationEquivalence::IgnoreDiscardableAttrs)) {
        nest.erase();
        return other;
      }
    }
    return made.emplace_back(nest);
  }

  void dropForeignOperands(Block &body) {
    for (unsigned i = body.getNumArguments(); i-- > 1;) {
      if (!isForeign(&map.operands[i - 1]))
        continue;
      body.eraseArgument(i);
      map.operands.erase(&map.operands[i - 1]);
    }
    if (!takesInput || !isForeign(&plan.input))
      return;
    body.eraseArgument(0);
    plan.input = map.operands.front();
    map.operands.erase(map.operands.begin());
  }

  Plan &plan;
  Plan::Map &map;
  SmallVectorImpl<NestOp> &made;
  bool takesInput;
  Region region;
  DenseSet<Operation *> foreignOps;
};
} // namespace

NestOp tensix::hoistForeignWork(NestOp nest, SmallVectorImpl<NestOp> &made) {
  Plan plan = Plan::of(nest);
  std::list<Hoister> hoisters;
  bool changed = false;
  for (Plan::Stage &stage : plan.stages)
    if (auto *map = std::get_if<Plan::Map>(&stage))
      changed |= hoisters.emplace_back(plan, *map, made).run();
  if (!changed)
    return nest;
  NestOp rest = buildSealed(plan);
  IRRewriter(nest).replaceOp(nest, rest);
  return rest;
}

std::array<NestOp, 2> tensix::splitAtFold(NestOp nest, bool isBefore) {
  Plan first = Plan::of(nest), second = first;
  size_t split = first.contraction
                     ? 0
                     : first.getReduce() - first.stages.data() + !isBefore;
  first.stages.truncate(split);
  second.stages.erase(second.stages.begin(), second.stages.begin() + split);
  second.contraction.reset();
  for (Plan::Loop &loop : (isBefore ? first : second).loops)
    loop = {.extent = loop.folded && !isBefore ? 1 : loop.extent};

  Type f32 = Float32Type::get(nest.getContext());
  SmallVector<int64_t> strides = getDenseStrides(first.loops);
  first.destination = nullptr;
  first.result = {.storedType = f32, .strides = strides};
  first.resultType = RankedTensorType::get(first.countWritten(), f32);
  if (isBefore) {
    normalizeLoops(first);
    nameLoops(first);
  }
  NestOp earlier = buildSealed(first);
  second.input = Plan::Operand::of(earlier, strides);
  if (!isBefore) {
    normalizeLoops(second);
    nameLoops(second);
  }
  NestOp later = buildSealed(second);
  IRRewriter(nest).replaceOp(nest, later);
  return {earlier, later};
}
