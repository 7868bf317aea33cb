//===- CUDABackend.cpp - Compiles a program for a GPU, or its emulator ----===//

#include "logos/Target/CUDA/Backend/Backend.h"

#include "logos/Pipelines/CUDAPipeline.h"
#include "logos/Runtime/CUDA/Session.h"
#include "logos/Support/Errors.h"
#include "logos/Target/CUDA/Artifacts.h"
#include "logos/Target/CUDA/Backend/Emulation.h"
#include "logos/Target/CUDA/Passes.h"
#include "logos/Target/CUDA/Tiling.h"
#include "logos/Transforms/Phases.h"

#include "mlir/Pass/PassManager.h"

using namespace mlir;
using namespace logos;

namespace {
class GpuCode : public Runnable {
public:
  GpuCode(cuda::LaunchPlan plan, std::unique_ptr<cuda::Device> device)
      : session(std::move(plan), std::move(device)) {}

  std::string load() { return session.run(cuda::Phase::Load); }
  bool packsStationary() const override { return session.hasStationary(); }

  llvm::Error prepare(ArrayRef<void *> arguments) override {
    return runPhase(cuda::Phase::Prepare, arguments);
  }

  llvm::Error run(ArrayRef<void *> arguments,
                  ArrayRef<void *> results) const override {
    SmallVector<void *> arrays(arguments);
    llvm::append_range(arrays, results);
    return runPhase(cuda::Phase::Run, arrays);
  }

private:
  llvm::Error runPhase(cuda::Phase phase, ArrayRef<void *> arrays) const {
    std::string error = session.run(phase, arrays);
    return error.empty() ? llvm::Error::success() : makeError("{0}", error);
  }

  mutable cuda::Session session;
};
} // namespace

static void describeGpuPlans(ModuleOp module, ArrayRef<Plan> plans,
                             Description &description) {
  description.arch = cuda::getArch(module).str();
  llvm::raw_string_ostream os(description.plans);
  for (auto [number, plan] : llvm::enumerate(plans)) {
    plan.printHeading(os, number);
    plan.print(os);
    // The planning pipeline has resolved it once already.
    cuda::Sharing sharing = *cuda::resolveSharing(plan, plan.getKnobs());
    if (plan.folds())
      os << "  knobs    schedule=" << sharing.schedule
         << " writers=" << sharing.writers << "\n";
    if (cuda::getKernelKind(plan, sharing) == cuda::KernelKind::Product)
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

/// Leaves the kernels in the job's module, for `generateGpuCode`.
static FailureOr<cuda::LaunchPlan> lowerForGpu(const Job &job,
                                               Description &description) {
  ModuleOp module = job.module;
  if (failed(runPipeline(module, [](OpPassManager &pm) {
        pm.addPass(cuda::createConvertLogosToGPUPass());
        host::buildDevicePipeline(pm);
      })))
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
  FailureOr<cuda::LaunchPlan> plan = lowerForGpu(job, description);
  if (failed(plan) ||
      failed(generateGpuCode(job.module, /*stopsAtBitcode=*/false)))
    return failure();
  const Signature &signature = job.program.getSignature();
  SmallVector<std::string> types;
  for (const ArrayType &type :
       llvm::concat<const ArrayType>(signature.arguments, signature.results))
    types.push_back(type.str());
  std::string entry = job.program.getEntry().str();
  cuda::LauncherSource source{entry, *plan, types,
                              cuda::getKernelCode(job.module)};
  files = {{entry + ".ptx", source.ptx.str()},
           {entry + ".h", source.printHeader()},
           {entry + ".c", source.printSource()}};
  return success();
}

namespace {
struct GpuArtifact final : Artifact {
  llvm::Expected<std::unique_ptr<Runnable>> load() const override {
    auto device = openDevice();
    if (!device)
      return makeError("{0}", llvm::toString(device.takeError()));
    auto code = std::make_unique<GpuCode>(plan, std::move(*device));
    if (std::string error = code->load(); !error.empty())
      return makeError("{0}", error);
    return code;
  }

  llvm::Expected<std::unique_ptr<cuda::Device>> openDevice() const {
    if (!isEmulated)
      return cuda::openDriver(kernels, capability);
    llvm::Expected<cuda::emulator::Code> loaded = loadForEmulation(kernels);
    if (!loaded)
      return loaded.takeError();
    return cuda::emulator::createDevice(std::move(*loaded));
  }

  cuda::LaunchPlan plan;
  /// PTX, or for the emulator the bitcode from which that is made.
  std::string kernels;
  bool isEmulated = false;
  int capability = 0;
};

class GpuBackend final : public Backend {
public:
  explicit GpuBackend(bool isEmulated)
      : Backend({.name = isEmulated ? kEmulator : "cuda",
                 .knobOwner = cuda::kKnobOwner,
                 .archs = kArchs,
                 .standIn = kEmulator}),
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
    describeGpuPlans(job.module, plans, description);
    // A real tensor core may cut its sum short, once for every 16 terms.
    for (const Contraction &contraction : description.contractions)
      if (!isEmulated && contraction.lhsType != "f32")
        description.tolerance.include(
            {.drift = double(contraction.k) / 16 * 0x1p-23});
    return success();
  }

  std::unique_ptr<Artifact> compile(const Job &job, ArrayRef<Plan>,
                                    Description &description) const override {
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
    auto artifact = std::make_unique<GpuArtifact>();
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
      for (int64_t writers : llvm::seq_inclusive<int64_t>(1, smem::maxWarps)) {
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
  static constexpr StringRef kArchs[] = {cuda::archs[0], cuda::archs[1]};

  bool isEmulated;
};
} // namespace

std::unique_ptr<Backend> logos::createCudaBackend() {
  return std::make_unique<GpuBackend>(/*isEmulated=*/false);
}

std::unique_ptr<Backend> logos::createEmulatedCudaBackend() {
  return std::make_unique<GpuBackend>(/*isEmulated=*/true);
}
