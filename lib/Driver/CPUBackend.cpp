//===- CPUBackend.cpp - Compiles a program for the CPU --------------------===//

#include "Backend.h"

#include "logos/Pipelines/CPUPipeline.h"
#include "logos/Target/CPU/Report.h"

using namespace mlir;
using namespace logos;

static LogicalResult planForCpu(ModuleOp module, std::optional<Tier> tier,
                                Description &description) {
  CpuPipelineOptions options;
  if (tier)
    options.tier = stringifyTier(*tier);
  if (failed(runPipeline(module, [&](OpPassManager &pm) {
        buildCpuPlanningPipeline(pm, options);
      })))
    return failure();
  cpu::Report report = cpu::describe(module);
  description.plans += report.explanation;
  for (const cpu::ContractionInfo &info : report.contractions)
    description.contractions.push_back({{.tier = info.tier},
                                        info.batch,
                                        info.m,
                                        info.n,
                                        info.k,
                                        info.lhsType,
                                        info.rhsType,
                                        info.resultType});
  return success();
}

std::vector<Contraction> logos::findContractions(const Program &program) {
  OwningOpRef<ModuleOp> module = program.clone();
  Description description;
  // Every machine has this tier, whichever one the program asks for.
  llvm::consumeError(program.diagnose(
      [&] { return planForCpu(*module, Tier::Scalar, description); }));
  for (Contraction &contraction : description.contractions)
    contraction.tier.reset();
  return description.contractions;
}

static std::unique_ptr<Runnable> loadForCpu(const Job &job,
                                            Description &description) {
  if (failed(planForCpu(job.module, job.options.knobs.tier, description)) ||
      failed(cpu::checkHostRuns(job.module)) ||
      failed(runCodegenPipeline(job.module, buildCpuCodegenPipeline)))
    return nullptr;
  if (job.options.threads > 1)
    description.remarks += llvm::formatv(
        "remark: running on one thread, not {0}: kernels are single-threaded\n",
        job.options.threads);
  return loadHostCode(job);
}

const Backend logos::cpuBackend = {loadForCpu, nullptr};
