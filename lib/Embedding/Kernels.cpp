//===- Kernels.cpp - Which of the host's ops become a kernel --------------===//

#include "logos/Embedding/Kernels.h"

#include "Bounds.h"
#include "Calls.h"

#include "logos/Dialect/Logos/IR/LogosOps.h"

#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"

using namespace mlir;
using namespace logos;
using namespace logos::embedding;

using Group = SmallVector<Operation *>;

void KernelCompiler::getDependentDialects(DialectRegistry &registry) const {
  OpPassManager pm(ModuleOp::getOperationName());
  buildLowering(pm);
  pm.getDependentDialects(registry);
  getCallDialects(registry);
}

static LogicalResult runPasses(const Outline &outline,
                               function_ref<void(OpPassManager &)> build) {
  ModuleOp module = *outline.module;
  auto pm = PassManager::on<ModuleOp>(module.getContext());
  build(pm);
  return pm.run(module);
}

static bool isComputation(Operation *op) {
  return isa<linalg::LinalgOp, linalg::SoftmaxOp>(op) ||
         (isa_and_present<LogosDialect>(op->getDialect()) &&
          op->getNumResults() != 0 &&
          llvm::all_of(op->getResultTypes(),
                       llvm::IsaPred<RankedTensorType>)) ||
         (OpTrait::hasElementwiseMappableTraits(op) &&
          llvm::any_of(op->getResultTypes(), llvm::IsaPred<RankedTensorType>));
}

/// Such an op is not worth a call, but need not come between two that share
/// one.
static bool isRearrangement(Operation *op) {
  return isa<tensor::CollapseShapeOp, tensor::ExpandShapeOp,
             tensor::ExtractSliceOp, tensor::PadOp, tensor::ConcatOp>(op) &&
         isOnStaticTensors(op) &&
         llvm::all_of(op->getOperandTypes(), llvm::IsaPred<RankedTensorType>);
}

/// Whether `op` runs on the CPU, in a function from which a kernel can be
/// called.
static bool isHostCode(Operation *op) {
  for (Operation *parent = op->getParentOp(); parent && !isComputation(parent);
       parent = parent->getParentOp()) {
    if (parent->getName().getDialectNamespace() == "gpu")
      return false;
    if (isa<FunctionOpInterface>(parent))
      return isa_and_present<ModuleOp>(parent->getParentOp());
  }
  return false;
}

static bool hasKernel(Operation *op, const KernelCompiler &compiler) {
  std::optional<Outline> outline =
      llvm::expectedToOptional(Outline::of(op, /*isTrial=*/true));
  ScopedDiagnosticHandler silence(op->getContext(), [](Diagnostic &) {});
  if (!outline || failed(runPasses(*outline, compiler.buildFront)))
    return false;
  auto findPlainLoops = [](Operation *left) {
    return isa<linalg::LinalgOp>(left) && !isa<linalg::FillOp>(left)
               ? WalkResult::interrupt()
               : WalkResult::advance();
  };
  return !outline->module->walk(findPlainLoops).wasInterrupted();
}

/// Reports why `op` cannot be compiled, if it cannot.
static LogicalResult checkRequired(Operation *op) {
  auto refuse = [&](StringRef reason) {
    return op->emitOpError("cannot become a kernel: ") << reason;
  };
  if (!isComputation(op) && !isRearrangement(op))
    return refuse("it is not a structured op of linalg, a softmax, or an op of "
                  "arith, math or logos on tensors");
  if (!isHostCode(op))
    return refuse("it is not in a CPU function of a builtin module");
  if (llvm::Error error = Outline::of(op, /*isTrial=*/true).takeError())
    return refuse(llvm::toString(std::move(error)));
  return success();
}

/// The ops that `roots` stand for. The kernels that use a fill have their own
/// copies of it.
static FailureOr<SetVector<Operation *>>
select(ArrayRef<Operation *> roots, const KernelCompiler &compiler) {
  SetVector<Operation *> selected, required;
  for (Operation *root : roots) {
    if (isComputation(root) || isRearrangement(root) ||
        root->getNumRegions() == 0) {
      required.insert(root);
      continue;
    }
    root->walk([&](Operation *op) {
      if (!isHostCode(op) || !(isComputation(op) || isRearrangement(op)))
        return;
      // The host could not lower these itself.
      if (isa<LogosDialect>(op->getDialect()))
        required.insert(op);
      else if (!isa<linalg::FillOp>(op) && hasKernel(op, compiler))
        selected.insert(op);
    });
  }
  for (Operation *op : required) {
    if (failed(checkRequired(op)))
      return failure();
    if (!isAbsorbed(op))
      selected.insert(op);
  }
  return selected;
}

/// Gathers the selected ops of `block` into groups. A group runs in the place
/// of its last op, so it ends before any op that uses its results or has a side
/// effect.
static void formGroups(Block &block, const SetVector<Operation *> &selected,
                       SmallVectorImpl<Group> &groups) {
  SetVector<Operation *> open;
  auto close = [&] {
    // A view that nothing in the group reads is better left to the host.
    while (!open.empty() && isRearrangement(open.back()))
      open.pop_back();
    if (!open.empty())
      groups.emplace_back(open.takeVector());
  };
  for (Operation &op : block) {
    bool follows = op.walk([&](Operation *user) {
                       auto isMade = [&](Value value) {
                         return open.contains(value.getDefiningOp());
                       };
                       return llvm::any_of(user->getOperands(), isMade)
                                  ? WalkResult::interrupt()
                                  : WalkResult::advance();
                     }).wasInterrupted();
    if (selected.contains(&op) && isOnStaticTensors(&op) &&
        (follows || !isRearrangement(&op))) {
      open.insert(&op);
      continue;
    }
    if (follows || !isMemoryEffectFree(&op) ||
        (selected.contains(&op) && isComputation(&op)))
      close();
    if (selected.contains(&op) && isComputation(&op))
      groups.push_back({&op});
  }
  close();
}

static FailureOr<func::CallOp> replaceGroup(RewriterBase &rewriter, Group group,
                                            const KernelCompiler &compiler) {
  FailureOr<Operation *> bounded = boundByTiling(rewriter, group.back());
  if (failed(bounded))
    return failure();
  group.back() = *bounded;
  llvm::Expected<Outline> outline = Outline::of(group);
  if (!outline)
    return group.back()->emitOpError("cannot become a kernel: ")
           << llvm::toString(outline.takeError());
  if (failed(runPasses(*outline, compiler.buildLowering)))
    return failure();
  FailureOr<func::CallOp> call = linkAndCall(rewriter, *outline, group.back());
  if (failed(call))
    return failure();
  for (Operation *op : llvm::reverse(group))
    rewriter.eraseOp(op);
  for (Operation *op : llvm::reverse(outline->absorbed))
    if (op->use_empty())
      rewriter.eraseOp(op);
  return call;
}

FailureOr<SmallVector<func::CallOp>>
logos::callKernels(RewriterBase &rewriter, ArrayRef<Operation *> ops,
                   const KernelCompiler &compiler) {
  FailureOr<SetVector<Operation *>> selected = select(ops, compiler);
  if (failed(selected))
    return failure();
  SetVector<Block *> blocks;
  for (Operation *op : *selected)
    blocks.insert(op->getBlock());
  SmallVector<Group> groups;
  for (Block *block : blocks)
    formGroups(*block, *selected, groups);

  SmallVector<func::CallOp> calls;
  for (const Group &group : groups) {
    FailureOr<func::CallOp> call = replaceGroup(rewriter, group, compiler);
    if (failed(call))
      return failure();
    calls.push_back(*call);
  }
  return calls;
}
