//===- Fuse.cpp - The one fuser, for every front end and target -----------===//

#include "Fuse.h"

#include "logos/Analysis/Loops.h"
#include "logos/Transforms/Utils.h"

#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "llvm/Support/FormatVariadic.h"

namespace logos::plan {
#define GEN_PASS_DEF_FUSEPASS
#include "logos/Dialect/Plan/Transforms/Passes.h.inc"
} // namespace logos::plan

using namespace mlir;
using namespace logos;
using namespace logos::plan;

/// Leaves out the extent to which the first `windows` operands are read.
static std::string objectToChain(const Plan &plan, size_t windows) {
  for (const Plan::Operand *operand : plan.getOperands())
    if (!operand->value)
      return "it reads a loop's index, or no tensor";
  for (Operation *op : plan.getMapOps())
    if (!isScalarComputation(op))
      return llvm::formatv("its body has {0}, which is no arith or math op on "
                           "integers or floats",
                           op->getName());
  for (auto [number, operand] : llvm::enumerate(plan.getOperands())) {
    if (!isElementType(operand->storedType))
      return llvm::formatv("a stream cannot hold {0}",
                           operand->value.getType());
    if (number >= windows && !coversTensor(plan, *operand))
      return "it reads a part of a tensor";
    if (operand->widenings.size() > 1 ||
        (hasZeroPoint(*operand) && !plan.contraction))
      return "it widens an operand in steps";
  }
  if (!isElementType(plan.result.storedType) ||
      plan.result.storedType.isUnsignedInteger())
    return llvm::formatv("a stream cannot hold {0}", plan.resultType);
  if (!plan.writesAll() || plan.isShifted())
    return "it writes a part of a tensor";
  for (const Plan::Stage &stage : plan.stages) {
    const auto *reduce = std::get_if<Plan::Reduce>(&stage);
    if (reduce && !reduce->isOfChain())
      return llvm::formatv("it folds by {0} from {1}, which no chain does",
                           stringifyEnum(reduce->combiner), reduce->identity);
  }
  return "";
}

std::string plan::whyNoChain(const Plan &plan) {
  return objectToChain(plan, 0);
}

bool plan::isOpenChain(const Plan &plan) {
  return !cast<NestOp>(plan.anchor).getSealed() &&
         objectToChain(plan, plan.contraction ? 2 : plan.folds()).empty();
}

bool plan::sumsAscending(const Plan &plan) {
  return plan.contraction && plan.contraction->knobs.order == Order::Ascending;
}

bool plan::sumsAlike(const Plan &before, const Plan &after) {
  auto describe = [](const Plan &plan) {
    SmallVector<int64_t> facts;
    for (auto [index, loop] : llvm::enumerate(plan.loops)) {
      if (plan.getRole(index) == Plan::Role::Batch)
        continue;
      facts.push_back(loop.extent);
      for (const Plan::Operand *side :
           {&plan.input, &plan.contraction->weights, &plan.result})
        facts.push_back(std::min<int64_t>(side->strides[index], 2));
    }
    return std::tuple(facts, plan.input.storedType,
                      plan.contraction->weights.storedType);
  };
  return describe(before) == describe(after);
}

bool plan::computesBeyondChains(const Plan &plan) {
  const Plan::Stage *reduce = plan.getReduce();
  auto isWide = [](const Plan::Operand *operand) {
    return !isElementType(operand->storedType);
  };
  return !llvm::all_of(plan.getMapOps(), isScalarComputation) ||
         (reduce && !std::get<Plan::Reduce>(*reduce).isOfChain()) ||
         llvm::any_of(plan.getOperands(), isWide) || isWide(&plan.result);
}

SmallVector<NestOp> plan::listLoneNests(Operation *root) {
  SmallVector<NestOp> nests;
  root->walk<WalkOrder::PreOrder>([&](Operation *op) {
    if (auto nest = dyn_cast<NestOp>(op))
      nests.push_back(nest);
    return isa<NestOp, KernelOp>(op) ? WalkResult::skip()
                                     : WalkResult::advance();
  });
  return nests;
}

SmallVector<NestOp> plan::listGathers(Value tensor) {
  SmallVector<NestOp> nests;
  for (Operation *user : tensor.getUsers())
    if (auto nest = dyn_cast<NestOp>(user);
        nest && llvm::any_of(nest.getAccesses(), [&](const auto &read) {
          return read.second == tensor && read.first.getIsTable();
        }))
      nests.push_back(nest);
  return nests;
}

bool plan::isDestination(OpOperand &use) {
  if (auto nest = dyn_cast<NestOp>(use.getOwner()))
    return nest.getDestination() == use.get();
  auto writer = dyn_cast<DestinationStyleOpInterface>(use.getOwner());
  return writer && writer.isDpsInit(&use);
}

NestOp plan::replaceNest(OpBuilder b, NestOp old, const Plan &plan) {
  NestOp nest = plan.build(b, plan.anchor->getLoc());
  nest.setSealed(old.getSealed());
  nest->setDiscardableAttrs(old->getDiscardableAttrDictionary());
  old.replaceAllUsesWith(nest.getResult());
  old.erase();
  return nest;
}

void plan::eraseUnusedNests(Operation *root) {
  // A contraction that nothing uses still has its place in a ledger.
  eraseUnusedOps(root, [](Operation *op) {
    auto nest = dyn_cast<NestOp>(op);
    return nest ? !nest.getProduct() && !isa<KernelOp>(op->getParentOp())
                : isa_and_present<tensor::TensorDialect>(op->getDialect());
  });
}

KernelOp plan::enclose(ArrayRef<NestOp> nests, std::optional<int64_t> rows) {
  SmallPtrSet<Operation *, 16> inside(llvm::from_range, nests);
  auto isOutside = [&](OpOperand &use) {
    return !inside.contains(use.getOwner());
  };
  SmallVector<Value> results;
  for (NestOp nest : nests)
    if (llvm::any_of(nest->getUses(), isOutside))
      results.push_back(nest);

  OpBuilder b(nests.back());
  Location loc = nests.front()->getLoc();
  auto kernel = KernelOp::create(b, loc, ValueRange(results).getTypes(),
                                 rows ? b.getI64IntegerAttr(*rows) : nullptr);
  for (auto [result, given] : llvm::zip_equal(results, kernel.getResults()))
    result.replaceUsesWithIf(given, isOutside);
  Block *body = b.createBlock(&kernel.getRegion());
  for (NestOp nest : nests)
    nest->moveBefore(body, body->end());
  plan::YieldOp::create(b, loc, results);
  return kernel;
}

namespace {
struct Fuse : plan::impl::FusePassBase<Fuse> {
  using Base::Base;

  void runOnOperation() override {
    ModuleOp module = getOperation();
    if (!onlyChains)
      keepChannelsLast(module);
    mergeConsumers(module);
    foldViews(module, /*onlyChains=*/true);
    for (NestOp nest : listLoneNests(module))
      nest.setSealed(true);
    if (onlyChains)
      return;
    foldViews(module, /*onlyChains=*/false);
    writeInPlace(module);
    if (attention)
      groupAttention(module);
    groupRows(module);
    groupCodes(module);
  }
};
} // namespace
