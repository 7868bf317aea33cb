//===- Backend.cpp - What the driver asks of a target ---------------------===//

#include "logos/Driver/Backend.h"

#include "logos/Driver/Compiling.h"
#include "logos/Pipelines/FrontPipeline.h"
#include "logos/Support/Errors.h"
#include "logos/Transforms/ABI.h"

#include "mlir/IR/Verifier.h"
#include "mlir/Pass/PassManager.h"

using namespace mlir;
using namespace logos;

func::FuncOp Job::getEntry() const {
  return module.lookupSymbol<func::FuncOp>(program.getEntry());
}

InFlightDiagnostic Job::emitError() const {
  return mlir::emitError(UnknownLoc::get(module.getContext()));
}

//===----------------------------------------------------------------------===//
// The hooks' defaults
//===----------------------------------------------------------------------===//

void Backend::buildPlanningPipeline(OpPassManager &pm,
                                    const CompileOptions &) const {
  buildFrontPipeline(pm);
}

LogicalResult Backend::describe(const Job &, ArrayRef<Plan> plans,
                                Description &description) const {
  llvm::raw_string_ostream os(description.plans);
  for (auto [number, plan] : llvm::enumerate(plans)) {
    plan.printHeading(os, number);
    plan.print(os);
  }
  return success();
}

LogicalResult Backend::writeFiles(const Job &job, Description &,
                                  std::vector<OutputFile> &) const {
  return job.emitError() << "the " << info.name
                         << " target only runs, with logos-run";
}

llvm::Expected<std::vector<CompileOptions>>
Backend::listTrials(const Program &, const CompileOptions &options,
                    bool) const {
  return std::vector{options};
}

llvm::Error Backend::search(const SearchJob &job) const {
  return job.confirm({}).takeError();
}

llvm::Error Backend::printProfile(const Program &, const CompileOptions &,
                                  ArrayRef<void *>, ArrayRef<void *>, double,
                                  raw_ostream &) const {
  return llvm::Error::success();
}

//===----------------------------------------------------------------------===//
// The steps of a compilation
//===----------------------------------------------------------------------===//

static llvm::Error checkStationary(const Signature &signature,
                                   ArrayRef<unsigned> stationary) {
  for (unsigned index : stationary) {
    if (index >= signature.arguments.size())
      return makeError("argument {0} cannot be stationary: the entry takes {1}",
                       index, signature.arguments.size());
    if (signature.arguments[index].writable)
      return makeError(
          "argument {0} cannot be stationary: it is {1}, which "
          "the program may write",
          index, signature.arguments[index].isState ? "state" : "a memref");
  }
  return llvm::Error::success();
}

llvm::Error logos::withJob(const Program &program, CompileOptions options,
                           Description &description,
                           function_ref<LogicalResult(Job)> action) {
  Compiling compiling;
  if (llvm::Error error = compiling.check())
    return error;
  const TargetInfo &target = getBackend(options.target).info;
  for (const std::string &asked :
       {spellQuantization(options.knobs), spellNarrowFloats(options.knobs)})
    if (!asked.empty() && !findKnob("weights")->isOwnedBy(target.knobOwner))
      return makeError("the {0} target cannot run {1}", target.name, asked);
  SmallVector<unsigned> &stationary = options.stationary;
  if (llvm::Error error = checkStationary(program.getSignature(), stationary))
    return error;
  llvm::sort(stationary);
  stationary.erase(llvm::unique(stationary), stationary.end());

  OwningOpRef<ModuleOp> module = program.clone(stationary);
  auto entry = module->lookupSymbol<func::FuncOp>(program.getEntry());
  Builder b(entry);
  for (auto [index, narrow] : options.narrowFloats)
    if (narrow != NarrowFloat::None && llvm::binary_search(stationary, index))
      entry.setArgAttr(index, kStationaryAttr,
                       TypeAttr::get(narrow == NarrowFloat::BF16
                                         ? b.getBF16Type()
                                         : b.getF16Type()));
  return program.diagnose(
      [&] {
        return action({getBackend(options.target), *module, program, options});
      },
      &description.remarks);
}

/// Sets the contractions of `description` to those of the job's module, with
/// the knobs of its target.
static void describeContractions(const Job &job, ArrayRef<Plan> plans,
                                 Description &description) {
  description.contractions.clear();
  for (const ContractionSite &site : listContractions(job.module, plans)) {
    Knobs &knobs = description.contractions.emplace_back(site.contraction);
    knobs = knobs.ownedBy(job.backend.info.knobOwner);
  }
}

FailureOr<std::vector<Plan>> logos::planModule(const Job &job,
                                               Description &description) {
  const Backend &backend = job.backend;
  if (backend.info.isOracle)
    return std::vector<Plan>();
  if (failed(runPipeline(job.module, [&](OpPassManager &pm) {
        backend.buildPlanningPipeline(pm, job.options);
      })))
    return failure();
  std::vector<Plan> plans = PlanAnalysis(job.module).getPlans().vec();
  describeContractions(job, plans, description);
  description.outside.readFrom(job.module);
  description.outside = description.outside.ownedBy(backend.info.knobOwner);
  description.isLowered = backend.isLowered(job.module);
  if (failed(backend.describe(job, plans, description)))
    return failure();
  return plans;
}

std::unique_ptr<Artifact> logos::compileModule(const Job &job,
                                               Description &description) {
  FailureOr<std::vector<Plan>> plans = planModule(job, description);
  return failed(plans) ? nullptr
                       : job.backend.compile(job, *plans, description);
}

LogicalResult logos::runPipeline(ModuleOp module,
                                 function_ref<void(OpPassManager &)> build) {
  PassManager pm(module.getContext());
  stopWhenInterrupted(pm);
  build(pm);
  return pm.run(module);
}

LogicalResult
logos::runCodegenPipeline(ModuleOp module,
                          function_ref<void(OpPassManager &)> build) {
  PassManager pm(module.getContext());
  stopWhenInterrupted(pm);
  pm.enableVerifier(false);
  build(pm);
  return failure(failed(pm.run(module)) || failed(verify(module)));
}
