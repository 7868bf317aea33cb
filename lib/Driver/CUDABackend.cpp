//===- CUDABackend.cpp - Compiles a program for a GPU, or its emulator ----===//

#include "Backend.h"

#include "logos/Conversion/Passes.h"
#include "logos/Driver/Emulation.h"
#include "logos/Driver/Errors.h"
#include "logos/Pipelines/CUDAPipeline.h"
#include "logos/Runtime/CUDA/Session.h"
#include "logos/Target/CUDA/Artifacts.h"
#include "logos/Target/CUDA/Passes.h"
#include "logos/Target/CUDA/Tiling.h"

#include "mlir/Pass/PassManager.h"

using namespace mlir;
using namespace logos;

namespace {
class GpuCode : public Runnable {
public:
  GpuCode(cuda::LaunchPlan plan, std::unique_ptr<cuda::Device> device)
      : session(std::move(plan), std::move(device)) {}

  std::string load() { return session.run(cuda::Stage::Load); }
  bool packsStationary() const override { return session.hasStationary(); }

  llvm::Error prepare(ArrayRef<void *> arguments) override {
    return runStage(cuda::Stage::Prepare, arguments);
  }

  llvm::Error run(ArrayRef<void *> arguments,
                  ArrayRef<void *> results) const override {
    SmallVector<void *> arrays(arguments);
    llvm::append_range(arrays, results);
    return runStage(cuda::Stage::Run, arrays);
  }

private:
  llvm::Error runStage(cuda::Stage stage, ArrayRef<void *> arrays) const {
    std::string error = session.run(stage, arrays);
    return error.empty() ? llvm::Error::success() : makeError("{0}", error);
  }

  mutable cuda::Session session;
};
} // namespace

static void describeGpuPlans(ModuleOp module, Description &description) {
  description.arch = cuda::getArch(module).str();
  llvm::raw_string_ostream os(description.plans);
  PlanAnalysis analysis(module);
  for (auto [number, plan] : llvm::enumerate(analysis.getPlans())) {
    plan.printHeading(os, number);
    plan.print(os);
    // The planning pipeline has resolved it once already.
    cuda::Sharing sharing = *cuda::resolveSharing(plan);
    if (!plan.folds.empty())
      os << "  knobs    schedule=" << sharing.schedule
         << " writers=" << sharing.writers << "\n";
    if (cuda::getKernelKind(plan, sharing) == cuda::KernelKind::Product)
      cuda::Tiling(plan, sharing).print(os);
    if (plan.contraction)
      description.contractions.push_back(describeContraction(
          plan, {.schedule = sharing.schedule, .writers = sharing.writers}));
  }
}

static void describeLaunches(const cuda::LaunchPlan &plan,
                             Description &description) {
  llvm::raw_string_ostream os(description.plans);
  os << "launches\n";
  for (auto [name, step] :
       llvm::zip_equal(std::array{"load", "prepare", "run"}, plan.steps)) {
    if (step.launches.empty())
      continue;
    os << "  " << llvm::left_justify(name, 9);
    llvm::interleaveComma(step.launches, os, [&](const cuda::Launch &launch) {
      os << launch.kernel;
    });
    os << "\n";
  }
  os << "  memory   " << plan.constantBytes << " bytes of constants, "
     << plan.packedBytes << " packed, "
     << plan.at(cuda::Stage::Run).workspaceBytes << " of workspace\n";
}

/// Leaves the kernels' code in the job's module.
static FailureOr<cuda::LaunchPlan> lowerForGpu(const Job &job,
                                               Description &description) {
  const Knobs &knobs = job.options.knobs;
  CudaPipelineOptions options{
      .arch = job.options.arch.value_or(""),
      .schedule = knobs.schedule ? stringifyEnum(*knobs.schedule).str() : "",
      .writers = knobs.writers.value_or(0),
      .bitcode = job.options.target == Target::CudaEmulated};
  ModuleOp module = job.module;
  if (failed(runPipeline(module, [&](OpPassManager &pm) {
        buildCudaPlanningPipeline(pm, options);
      })))
    return failure();
  describeGpuPlans(module, description);
  if (failed(runPipeline(module, [](OpPassManager &pm) {
        pm.addPass(createConvertLogosToGPUPass());
      })))
    return failure();
  FailureOr<cuda::LaunchPlan> plan = cuda::readLaunchPlan(
      module.lookupSymbol<func::FuncOp>(job.program.getEntry()));
  if (failed(plan) || failed(runCodegenPipeline(module, [&](OpPassManager &pm) {
        buildCudaCodegenPipeline(pm, options);
      })))
    return failure();
  describeLaunches(*plan, description);
  return plan;
}

static llvm::Expected<std::unique_ptr<cuda::Device>>
openDevice(const Job &job) {
  StringRef code = cuda::getKernelCode(job.module);
  if (job.options.target == Target::Cuda) {
    int capability = 0;
    llvm::to_integer(cuda::getArch(job.module).split('_').second, capability);
    return cuda::openDriver(code.str(), capability);
  }
  llvm::Expected<cuda::emulator::Code> loaded = loadForEmulation(code);
  if (!loaded)
    return loaded.takeError();
  return cuda::emulator::createDevice(std::move(*loaded));
}

static std::unique_ptr<Runnable> loadForGpu(const Job &job,
                                            Description &description) {
  FailureOr<cuda::LaunchPlan> plan = lowerForGpu(job, description);
  if (failed(plan))
    return nullptr;
  // A real tensor core may cut its sum short, once for every 16 terms.
  for (const Contraction &contraction : description.contractions)
    if (job.options.target == Target::Cuda && contraction.lhsType != "f32")
      description.tolerance.include(
          {.drift = double(contraction.k) / 16 * 0x1p-23});
  std::string error;
  if (auto device = openDevice(job)) {
    auto code = std::make_unique<GpuCode>(std::move(*plan), std::move(*device));
    if (error = code->load(); error.empty())
      return code;
  } else {
    error = llvm::toString(device.takeError());
  }
  emitError(UnknownLoc::get(ModuleOp(job.module).getContext()), error);
  return nullptr;
}

static LogicalResult emitForGpu(const Job &job, Description &description,
                                std::vector<Artifact> &artifacts) {
  FailureOr<cuda::LaunchPlan> plan = lowerForGpu(job, description);
  if (failed(plan))
    return failure();
  const Signature &signature = job.program.getSignature();
  SmallVector<std::string> types;
  for (const ArrayType &type :
       llvm::concat<const ArrayType>(signature.arguments, signature.results))
    types.push_back(type.str());
  std::string entry = job.program.getEntry().str();
  cuda::LauncherSource source{entry, *plan, types,
                              cuda::getKernelCode(job.module)};
  artifacts = {{entry + ".ptx", source.ptx.str()},
               {entry + ".h", source.printHeader()},
               {entry + ".c", source.printSource()}};
  return success();
}

const Backend logos::cudaBackend = {loadForGpu, emitForGpu};
const Backend logos::cudaEmulatedBackend = {loadForGpu, nullptr};
