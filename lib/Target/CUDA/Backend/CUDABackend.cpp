//===- CUDABackend.cpp - Compiles a program for a GPU, or its emulator ----===//

#include "logos/Target/CUDA/Backend/Backend.h"

#include "GpuCode.h"

#include "logos/Dialect/Plan/Transforms/Passes.h"
#include "logos/Pipelines/CUDAPipeline.h"
#include "logos/Pipelines/LowerToLLVM.h"
#include "logos/Target/CUDA/Artifacts.h"
#include "logos/Target/CUDA/Passes.h"
#include "logos/Target/CUDA/Sharing.h"
#include "logos/Transforms/ABI.h"
#include "logos/Transforms/Phases.h"

#include "mlir/Pass/PassManager.h"

using namespace mlir;
using namespace logos;

static void describeGpuPlans(ArrayRef<Plan> plans, Description &description) {
  llvm::raw_string_ostream os(description.plans);
  // Those that round or narrow weights are many, and say nothing of a call.
  auto isListed = [](const Plan &plan) {
    return !plan.anchor->hasAttr(plan::kPreparesAttr) &&
           !plan.anchor->hasAttr(plan::kNarrowsAttr);
  };
  size_t number = 0;
  for (const Plan &plan : llvm::make_filter_range(plans, isListed)) {
    plan.printHeading(os, number++);
    plan.print(os);
    cuda::Sharing sharing = cuda::getSharing(plan);
    if (plan.folds())
      os << "  knobs    schedule=" << sharing.schedule
         << " writers=" << sharing.writers << "\n";
    auto kernel = dyn_cast<plan::KernelOp>(plan.anchor->getParentOp());
    if (kernel && kernel.getRows())
      os << "  kernel   " << (cuda::isInAttention(plan) ? "attention" : "rows")
         << ", " << *kernel.getRows() << " workgroups\n";
    else if (cuda::getKernelKind(plan) == cuda::KernelKind::Product)
      cuda::Tiling(plan, sharing).print(os);
  }
}

static void describeLaunches(const cuda::LaunchPlan &plan,
                             Description &description) {
  host::Summary summary{.constantBytes = plan.constantBytes,
                        .packedBytes = plan.packedBytes,
                        .workspaceBytes =
                            plan.at(cuda::Phase::Run).workspaceBytes};
  for (auto [names, step] : llvm::zip_equal(summary.steps, plan.steps))
    for (const cuda::Launch &launch : step.launches)
      names.push_back(launch.kernel);
  llvm::raw_string_ostream os(description.plans);
  summary.print(os);
}

static LogicalResult generateGpuCode(ModuleOp module, bool stopsAtBitcode) {
  return runCodegenPipeline(module, [&](OpPassManager &pm) {
    buildCudaCodegenPipeline(pm, {.bitcode = stopsAtBitcode});
  });
}

/// Takes the function that gives the results' extents out of the job's module.
/// Returns it in a module of its own, or null if there is none.
static OwningOpRef<ModuleOp> takeExtentsFunction(const Job &job) {
  Operation *function = job.module.lookupSymbol(
      (job.program.getEntry() + abi::kExtentsSuffix).str());
  if (!function || !job.program.hasBounds())
    return nullptr;
  OwningOpRef<ModuleOp> module = ModuleOp::create(function->getLoc());
  function->moveBefore(module->getBody(), module->end());
  return module;
}

static LogicalResult compileExtents(const Job &job,
                                    cuda::GpuArtifact &artifact) {
  OwningOpRef<ModuleOp> module = takeExtentsFunction(job);
  if (!module)
    return success();
  // It is no stage of the program, so no one watches its passes.
  PassManager pm(module->getContext());
  buildLowerToLLVMPipeline(pm);
  if (failed(pm.run(*module)))
    return failure();
  FailureOr<HostObject> object = HostObject::compile(*module);
  if (failed(object))
    return failure();
  artifact.extents = std::move(*object);
  artifact.extentsName = (job.program.getEntry() + abi::kExtentsSuffix).str();
  return success();
}

/// Leaves the kernels in the job's module, for `generateGpuCode`.
static FailureOr<cuda::LaunchPlan> lowerForGpu(const Job &job,
                                               Description &description) {
  ModuleOp module = job.module;
  if (failed(runPipeline(module, buildCudaLaunchPipeline)))
    return failure();
  FailureOr<cuda::LaunchPlan> plan = cuda::readLaunchPlan(
      module.lookupSymbol<func::FuncOp>(job.program.getEntry()));
  if (failed(plan))
    return failure();
  describeLaunches(*plan, description);
  return plan;
}

static LogicalResult writeLauncher(const Job &job, Description &description,
                                   std::vector<OutputFile> &files) {
  if (failed(planModule(job, description)))
    return failure();
  takeExtentsFunction(job);
  FailureOr<cuda::LaunchPlan> plan = lowerForGpu(job, description);
  if (failed(plan) ||
      failed(generateGpuCode(job.module, /*stopsAtBitcode=*/false)))
    return failure();
  const Signature &signature = job.program.getSignature();
  std::vector<ArrayType> types = signature.arguments;
  llvm::append_range(types, signature.results);
  SmallVector<StringRef> names(types.size());
  for (unsigned index : llvm::seq<unsigned>(signature.arguments.size()))
    names[index] = job.program.getArgumentName(index);
  std::string entry = job.program.getEntry().str();
  cuda::LauncherSource source{entry, *plan, types, names,
                              cuda::getKernelCode(job.module)};
  files = {{entry + ".ptx", source.ptx.str()},
           {entry + ".h", source.printHeader()},
           {entry + ".c", source.printSource()}};
  return success();
}

namespace {
class GpuBackend final : public Backend {
public:
  explicit GpuBackend(bool isEmulated)
      : Backend({.name = isEmulated ? kEmulator : "cuda",
                 .knobOwner = cuda::kKnobOwner,
                 .archs = cuda::kArchs,
                 .standIn = kEmulator,
                 .followsBounds = true}),
        isEmulated(isEmulated) {}

  void registerDialects(DialectRegistry &registry) const override {
    registry.insert<smem::SmemDialect>();
  }

  void registerPasses() const override {
    if (!isEmulated)
      registerCudaPipeline();
  }

  void buildPlanningPipeline(OpPassManager &pm,
                             const CompileOptions &options) const override {
    buildCudaPlanningPipeline(pm, {.arch = options.arch.value_or(""),
                                   .knobs = options.getKnobRequest()});
  }

  LogicalResult describe(const Job &job, ArrayRef<Plan> plans,
                         Description &description) const override {
    description.arch = cuda::getArch(job.module).str();
    description.isRewritten = plan::asksToQuantize(job.module);
    if (description.isRewritten ||
        llvm::any_of(description.contractions, [](const Knobs &knobs) {
          return knobs.splits.has_value();
        })) {
      OwningOpRef<ModuleOp> module = job.module.clone();
      if (failed(runPipeline(*module, buildCudaRewritingPipeline)))
        return failure();
      describeGpuPlans(PlanAnalysis(*module).getPlans(), description);
    } else {
      describeGpuPlans(plans, description);
    }
    // A real tensor core may cut its sum short, once for every 16 terms.
    for (const Contraction &contraction : description.contractions)
      if (!isEmulated && contraction.lhsType != "f32")
        description.tolerance.include(
            {.drift = double(contraction.k) / 16 * 0x1p-23});
    return success();
  }

  void buildRewritingPipeline(OpPassManager &pm) const override {
    pm.addPass(plan::createQuantizePass());
  }

  std::unique_ptr<Artifact> compile(const Job &job, ArrayRef<Plan>,
                                    Description &description) const override {
    auto artifact = std::make_unique<cuda::GpuArtifact>();
    if (failed(compileExtents(job, *artifact)))
      return nullptr;
    FailureOr<cuda::LaunchPlan> plan = lowerForGpu(job, description);
    if (failed(plan))
      return nullptr;
    // The final code is PTX even for the emulator, which stops short of it.
    if (job.finalCode) {
      OwningOpRef<ModuleOp> copy = job.module.clone();
      if (failed(generateGpuCode(*copy, /*stopsAtBitcode=*/false)))
        return nullptr;
      *job.finalCode << cuda::getKernelCode(*copy);
    }
    if (failed(generateGpuCode(job.module, isEmulated)))
      return nullptr;
    artifact->signature = job.program.getSignature();
    artifact->plan = std::move(*plan);
    artifact->kernels = cuda::getKernelCode(job.module);
    artifact->isEmulated = isEmulated;
    llvm::to_integer(cuda::getArch(job.module).split('_').second,
                     artifact->capability);
    return artifact;
  }

  LogicalResult writeFiles(const Job &job, Description &description,
                           std::vector<OutputFile> &files) const override {
    return isEmulated ? Backend::writeFiles(job, description, files)
                      : writeLauncher(job, description, files);
  }

  /// Each schedule with each number of writers.
  llvm::Expected<std::vector<CompileOptions>>
  listTrials(const Program &, const CompileOptions &options,
             bool) const override {
    std::vector<CompileOptions> trials;
    for (Schedule schedule : {Schedule::Slots, Schedule::Cyclic}) {
      for (int64_t writers : llvm::seq_inclusive<int64_t>(1, smem::kMaxWarps)) {
        CompileOptions trial = options;
        trial.fallback = {.schedule = schedule, .writers = writers};
        trial.fallback.overlay(options.knobs.ownedBy(info.knobOwner));
        trials.push_back(std::move(trial));
      }
    }
    return trials;
  }

private:
  static constexpr StringRef kEmulator = "cuda-emulated";

  bool isEmulated;
};
} // namespace

std::unique_ptr<Backend> logos::createCudaBackend() {
  return std::make_unique<GpuBackend>(/*isEmulated=*/false);
}

std::unique_ptr<Backend> logos::createEmulatedCudaBackend() {
  return std::make_unique<GpuBackend>(/*isEmulated=*/true);
}
