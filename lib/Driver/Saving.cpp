//===- Saving.cpp - A program with the knobs that ran written in ----------===//

#include "logos/Driver/Saving.h"

#include "logos/Analysis/ChainAnalysis.h"
#include "logos/Driver/Backend.h"
#include "logos/Pipelines/FrontPipeline.h"

using namespace mlir;
using namespace logos;

/// The ops that hold the knobs of one contraction or reduction: its contract,
/// if it has one, and then its folds.
using ChainOps = SmallVector<Operation *, 2>;

/// The contractions are in program order.
static std::vector<ChainOps> findKnobHolders(ModuleOp module) {
  ChainAnalysis analysis(module);
  DenseMap<Operation *, ArrayRef<Operation *>> sums;
  std::vector<ChainOps> chains;
  for (const auto &[plan, folds] : analysis.plans) {
    if (plan.contraction)
      sums[plan.contraction->op] = folds;
    else if (!folds.empty())
      chains.emplace_back(folds.begin(), folds.end());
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
        LogosDialect::archAttrName,
        StringAttr::get(job.module.getContext(), *resolved.arch));
  Knobs outside;
  outside.readFrom(job.module);
  outside.overlay(resolved.outside);
  outside.writeTo(job.module);

  size_t count = 0;
  for (const ChainOps &ops : findKnobHolders(job.module)) {
    // The ops run as one, so what one of them says holds for all.
    Knobs written;
    for (Operation *op : ops) {
      Knobs own;
      own.readFrom(op);
      written.overlay(own);
    }
    Knobs knobs = isa<ContractOp>(ops.front())
                      ? request.choose(written, count++)
                      : request.choose(written);
    for (Operation *op : ops)
      knobs.writeTo(op);
  }
  if (count != resolved.contractions.size())
    return job.emitError() << "cannot save the knobs of "
                           << resolved.contractions.size()
                           << " contraction(s) in a program that has " << count;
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
