//===- Saving.cpp - A program with the knobs that ran written in ----------===//

#include "logos/Driver/Saving.h"

#include "logos/Analysis/ChainAnalysis.h"
#include "logos/Analysis/Contractions.h"
#include "logos/Conversion/LogosToPlan.h"
#include "logos/Driver/Backend.h"
#include "logos/Pipelines/FrontPipeline.h"

#include "mlir/Dialect/Linalg/IR/Linalg.h"

#include <deque>

using namespace mlir;
using namespace logos;

/// The ops that hold the knobs of one contraction or reduction: its contract,
/// if it has one, and then its folds.
using ChainOps = SmallVector<Operation *, 2>;

/// For each contraction of `module`, in the order of a ledger: its op if that
/// is linalg, such as a convolution, and otherwise null.
static FailureOr<SmallVector<Operation *>>
listLinalgContractions(ModuleOp module) {
  IRMapping copies;
  OwningOpRef<ModuleOp> copy = cast<ModuleOp>(module->clone(copies));
  module.walk([&](linalg::LinalgOp op) {
    copies.lookup(op.getOperation())
        ->setLoc(OpaqueLoc::get(op.getOperation(), op.getLoc()));
  });
  if (failed(runPipeline(*copy, [](OpPassManager &pm) {
        buildFrontPipeline(pm, {.takesKernels = true});
      })))
    return failure();
  PlanAnalysis analysis(*copy);
  return llvm::map_to_vector(
      listContractions(*copy, analysis.getPlans()),
      [](const ContractionSite &site) {
        return OpaqueLoc::getUnderlyingLocationOrNull<Operation *>(
            site.op->getLoc());
      });
}

static void writeToLinalg(Operation *op, const Knobs &knobs) {
  for (NamedAttribute knob : knobs.toDictionary(op->getContext()))
    op->setDiscardableAttr(("logos." + knob.getName().getValue()).str(),
                           knob.getValue());
}

/// The contractions are in program order.
static std::vector<ChainOps> findKnobHolders(ModuleOp module) {
  IRMapping copies;
  OwningOpRef<ModuleOp> copy = cast<ModuleOp>(module->clone(copies));
  DenseMap<Operation *, Operation *> originals;
  for (auto [original, own] : copies.getOperationMap())
    originals[own] = original;
  // The program has been compiled, so this cannot fail.
  (void)isolateChains(*copy);
  DenseMap<Operation *, ChainOps> sums;
  std::vector<ChainOps> chains;
  ChainAnalysis analysis(*copy);
  for (const ChainPlan &chain : analysis.plans) {
    ChainOps folds = llvm::map_to_vector<2>(
        chain.folds, [&](Operation *op) { return originals.at(op); });
    if (chain.plan.contraction)
      sums[originals.at(chain.plan.contraction->op)] = folds;
    else if (!folds.empty())
      chains.push_back(folds);
  }
  module.walk([&](ContractOp op) {
    llvm::append_range(chains.emplace_back(1, op), sums.lookup(op));
  });
  return chains;
}

static LogicalResult writeResolved(const Job &job,
                                   const Description &resolved) {
  const TargetInfo &target = job.backend.info;
  KnobRequest request = job.options.getKnobRequest();
  if (llvm::Error error = request.readOptions(target.knobOwner))
    return job.emitError() << llvm::toString(std::move(error));
  request.fallback = request.fallback.ownedBy(target.knobOwner);
  request.contractions.assign(resolved.contractions.begin(),
                              resolved.contractions.end());
  if (failed(runPipeline(job.module, buildSavingPipeline)))
    return failure();

  if (resolved.arch)
    job.module->setAttr(
        kArchAttr, StringAttr::get(job.module.getContext(), *resolved.arch));
  Knobs outside = Knobs::of(job.module);
  outside.overlay(resolved.outside);
  outside.writeTo(job.module);

  FailureOr<SmallVector<Operation *>> inLinalg =
      listLinalgContractions(job.module);
  if (failed(inLinalg))
    return failure();
  if (inLinalg->size() != resolved.contractions.size())
    return job.emitError() << "cannot save the knobs of "
                           << resolved.contractions.size()
                           << " contraction(s) in a program that has "
                           << inLinalg->size();
  std::deque<size_t> ofChains;
  for (auto [position, op] : llvm::enumerate(*inLinalg)) {
    if (op)
      writeToLinalg(op, request.choose(Knobs::fromAttributes(op), position));
    else
      ofChains.push_back(position);
  }

  for (const ChainOps &ops : findKnobHolders(job.module)) {
    // The ops run as one, so what one of them says holds for all.
    Knobs written;
    for (Operation *op : ops) {
      Knobs own = Knobs::of(op);
      written.overlay(own);
    }
    std::optional<size_t> position;
    if (isa<ContractOp>(ops.front()) && !ofChains.empty()) {
      position = ofChains.front();
      ofChains.pop_front();
    }
    Knobs knobs = request.choose(written, position);
    for (Operation *op : ops)
      knobs.writeTo(op);
  }
  return success();
}

llvm::Expected<Program> logos::saveProgram(const Program &program,
                                           const CompileOptions &options,
                                           const Description &resolved) {
  OwningOpRef<ModuleOp> module;
  Description unused;
  if (llvm::Error error = withJob(program, options, unused, [&](Job job) {
        module = job.module = job.module.clone();
        return job.backend.info.isOracle ? success()
                                         : writeResolved(job, resolved);
      }))
    return error;
  return program.derive(std::move(module));
}
