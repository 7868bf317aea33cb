//===- TensixBackend.cpp - Compiles for Tensix, and simulates it ----------===//

#include "logos/Target/Tensix/Backend/Backend.h"

#include "SimulatedCode.h"
#include "TensixSearch.h"
#include "logos/Pipelines/TensixPipeline.h"
#include "logos/Target/Tensix/Agenda.h"
#include "logos/Target/Tensix/Assembler.h"
#include "logos/Target/Tensix/Emitter.h"
#include "logos/Tuning/Ledger.h"

using namespace mlir;
using namespace logos;
using tensix::HostProgram;

static LogicalResult describeForTensix(const Job &job, ArrayRef<Plan> plans,
                                       Description &description) {
  ModuleOp module = job.module;
  description.arch = tensix::getChip(module).name;
  if (plans.empty())
    return success();
  FailureOr<tensix::Agenda> agenda = tensix::Agenda::get(job.getEntry(), plans);
  if (failed(agenda))
    return failure();
  // The nests of a lowered program are the host's, and tell nothing of its
  // time.
  if (agenda->steps.empty() && job.backend.isLowered(module))
    return success();
  llvm::raw_string_ostream os(description.plans);
  agenda->print(os, plans);
  description.modelledSeconds = agenda->getModelledSeconds();
  description.tolerance.include(agenda->getTolerance());
  return success();
}

static FailureOr<HostProgram> lowerForTensix(const Job &job,
                                             Description &description) {
  ModuleOp module = job.module;
  if (failed(runPipeline(module, buildTensixCodegenPipeline)))
    return failure();
  for (auto program : module.getOps<tensix::ProgramOp>())
    description.fidelity = program.getFidelity();
  FailureOr<HostProgram> host = HostProgram::get(
      module.lookupSymbol<func::FuncOp>(job.program.getEntry()));
  llvm::raw_string_ostream os(description.plans);
  if (succeeded(host))
    host->summarize().print(os);
  return host;
}

static LogicalResult printTensixKernels(ModuleOp module, raw_ostream &os) {
  for (auto program : module.getOps<tensix::ProgramOp>()) {
    for (auto kernel : program.getOps<tensix::KernelOp>()) {
      FailureOr<std::string> source = tensix::emitKernel(kernel);
      if (failed(source))
        return failure();
      os << "// The " << stringifyEnum(kernel.getKind()) << " of "
         << FlatSymbolRefAttr::get(program) << "\n"
         << *source << "\n";
    }
  }
  return success();
}

static LogicalResult writeTensixFiles(const Job &job, Description &description,
                                      std::vector<OutputFile> &made) {
  if (failed(planModule(job, description)) ||
      failed(lowerForTensix(job, description)))
    return failure();
  const Tolerance &tolerance = description.tolerance;
  tensix::LauncherCheck check{.tolerance = tolerance.drift + tolerance.floor};
  llvm::raw_string_ostream os(check.configuration);
  printConfiguration(os,
                     {.target = job.options.target,
                      .arch = description.arch,
                      .fidelity = description.fidelity.value_or(kHostFidelity),
                      .contractions = description.contractions});
  auto files = tensix::emitFiles(job.getEntry(), check);
  if (failed(files))
    return failure();
  for (auto &[name, contents] : *files)
    made.push_back({name, std::move(contents)});
  return success();
}

namespace {
struct TensixArtifact final : Artifact {
  llvm::Expected<std::unique_ptr<Runnable>> load() const override {
    return loadSimulatedCode(simulation);
  }

  Simulation simulation;
};

class TensixBackend final : public Backend {
public:
  TensixBackend()
      : Backend({.name = "tensix",
                 .knobOwner = tensix::kKnobOwner,
                 .archs = kArchs,
                 .isSimulated = true,
                 .tradesAccuracy = true}) {}

  void registerDialects(DialectRegistry &registry) const override {
    registry.insert<tensix::TensixDialect>();
  }

  void registerPasses() const override { registerTensixPipeline(); }

  void buildPlanningPipeline(OpPassManager &pm,
                             const CompileOptions &options) const override {
    buildTensixPlanningPipeline(pm, {.arch = options.arch.value_or(""),
                                     .knobs = options.getKnobRequest()});
  }

  LogicalResult describe(const Job &job, ArrayRef<Plan> plans,
                         Description &description) const override {
    return describeForTensix(job, plans, description);
  }

  std::unique_ptr<Artifact> compile(const Job &job, ArrayRef<Plan>,
                                    Description &description) const override {
    FailureOr<HostProgram> host = lowerForTensix(job, description);
    if (failed(host) || (job.finalCode && failed(printTensixKernels(
                                              job.module, *job.finalCode))))
      return nullptr;
    auto artifact = std::make_unique<TensixArtifact>();
    Simulation &simulation = artifact->simulation;
    SymbolTable symbols(job.module);
    for (const std::string &name : host->programs)
      simulation.programs.push_back(
          tensix::assemble(symbols.lookup<tensix::ProgramOp>(name)));
    for (Operation *op : tensix::listHostWork(job.getEntry())) {
      llvm::Expected<Kernel> kernel = compileHostWork(job.program, op);
      if (!kernel) {
        job.emitError() << llvm::toString(kernel.takeError());
        return nullptr;
      }
      simulation.work.push_back(std::make_shared<Kernel>(std::move(*kernel)));
    }
    simulation.host = std::move(*host);
    simulation.threads = job.options.threads;
    return artifact;
  }

  LogicalResult writeFiles(const Job &job, Description &description,
                           std::vector<OutputFile> &files) const override {
    return writeTensixFiles(job, description, files);
  }

  llvm::Expected<std::vector<CompileOptions>>
  listTrials(const Program &program, const CompileOptions &options,
             bool fixesThreads) const override {
    return listTensixTrials(program, options, fixesThreads);
  }

  llvm::Error search(const SearchJob &job) const override {
    return searchTensix(job);
  }

  bool isLowered(ModuleOp module) const override {
    return !module.getOps<tensix::ProgramOp>().empty();
  }

  /// Tensix has no -128, and would refuse nearly every seeded argument.
  void restrictSeeded(Array &argument) const override {
    const ElementType &element = argument.type.element;
    if (!element.isFloat() && element.width == 8)
      std::ranges::replace(argument.buffer.bytes(), 0x80, 0x81);
  }

private:
  static constexpr StringRef kArchs[] = {tensix::kWormhole.name,
                                         tensix::kBlackhole.name};
};
} // namespace

std::unique_ptr<Backend> logos::createTensixBackend() {
  return std::make_unique<TensixBackend>();
}
