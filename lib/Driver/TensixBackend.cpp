//===- TensixBackend.cpp - Compiles for Tensix, and simulates it ----------===//

#include "Backend.h"

#include "logos/Driver/Errors.h"
#include "logos/Driver/Ledger.h"
#include "logos/Pipelines/TensixPipeline.h"
#include "logos/Runtime/Tensix/Simulator.h"
#include "logos/Target/Tensix/Assembler.h"
#include "logos/Target/Tensix/Emitter.h"
#include "logos/Target/Tensix/Workload.h"

using namespace mlir;
using namespace logos;
using tensix::HostProgram;

static TensixPipelineOptions getTensixOptions(const CompileOptions &options) {
  auto spell = [](const auto &knob) {
    return knob ? stringifyEnum(*knob).str() : "";
  };
  const Knobs &knobs = options.knobs;
  return {options.arch.value_or(""), spell(knobs.fidelity),
          spell(knobs.packer),       knobs.kBlock.value_or(0),
          spell(knobs.dst),          spell(knobs.partial),
          spell(knobs.reload),       spell(knobs.weights)};
}

static LogicalResult describeForTensix(ModuleOp module,
                                       Description &description) {
  FailureOr<std::vector<Plan>> plans = tensix::getPlans(module);
  if (failed(plans))
    return failure();
  description.arch = tensix::getChip(module).name;
  llvm::raw_string_ostream os(description.plans);
  description.isLowered = !module.getOps<tensix::ProgramOp>().empty();
  for (auto [number, plan] : llvm::enumerate(*plans)) {
    FailureOr<tensix::Workload> workload = tensix::Workload::get(plan);
    if (failed(workload))
      return failure();
    plan.printHeading(os, number);
    workload->print(os);
    description.modelledSeconds = description.modelledSeconds.value_or(0) +
                                  workload->getModelledSeconds();
    description.tolerance.include(workload->getTolerance());
    if (plan.contraction)
      description.contractions.push_back(
          describeContraction(plan, workload->knobs));
  }
  return success();
}

static FailureOr<HostProgram> lowerForTensix(const Job &job,
                                             Description &description) {
  ModuleOp module = job.module;
  auto plan = [&](OpPassManager &pm) {
    buildTensixPlanningPipeline(pm, getTensixOptions(job.options));
  };
  if (failed(runPipeline(module, plan)) ||
      failed(describeForTensix(module, description)) ||
      failed(runPipeline(module, buildTensixCodegenPipeline)))
    return failure();
  for (auto program : module.getOps<tensix::ProgramOp>())
    description.fidelity = program.getFidelity();
  return HostProgram::get(
      module.lookupSymbol<func::FuncOp>(job.program.getEntry()));
}

namespace {
/// The memory of one run, on the host and on the simulated device.
class TensixRun {
public:
  TensixRun(const HostProgram &host, ArrayRef<tensix::sim::Program> programs,
            int64_t threads)
      : host(host), programs(programs), threads(threads) {}

  llvm::Error run(ArrayRef<void *> arguments, ArrayRef<void *> results) {
    if (llvm::Error error = allocate(arguments))
      return error;
    for (const HostProgram::Step &step : host.steps)
      if (llvm::Error error = std::visit(
              [&](const auto &typed) { return perform(typed); }, step))
        return error;
    for (auto [array, result] : llvm::zip_equal(host.results, results))
      std::copy_n(arrays[array], host.arrays[array].bytes,
                  static_cast<uint8_t *>(result));
    return llvm::Error::success();
  }

private:
  llvm::Error allocate(ArrayRef<void *> arguments) {
    for (const HostProgram::Array &array : host.arrays) {
      if (array.argument) {
        arrays.push_back(static_cast<uint8_t *>(arguments[*array.argument]));
        continue;
      }
      if (llvm::Error error =
              Buffer::allocate(array.bytes).moveInto(owned.emplace_back()))
        return error;
      uint8_t *bytes = arrays.emplace_back(owned.back().data());
      for (int64_t at = 0; at < array.bytes; at += array.pattern.size())
        llvm::copy(array.pattern, bytes + at);
    }
    for (const tensix::sim::TensorType &type : host.tensors) {
      if (llvm::Error error =
              Buffer::allocate(type.getBytes()).moveInto(owned.emplace_back()))
        return error;
      tensors.push_back(owned.back().data());
    }
    return llvm::Error::success();
  }

  llvm::Error perform(const HostProgram::Tilize &step) {
    if (tensix::sim::tilize(arrays[step.array], step.view,
                            host.tensors[step.tensor], tensors[step.tensor]))
      return llvm::Error::success();
    std::optional<unsigned> argument = host.arrays[step.array].argument;
    return makeError(
        "{0} holds {1}, which Tensix lacks: its integers are a sign and a "
        "magnitude",
        argument ? "argument " + std::to_string(*argument) : "a constant",
        step.view.element == tensix::sim::HostType::I8 ? INT8_MIN : INT32_MIN);
  }

  llvm::Error perform(const HostProgram::Launch &step) {
    auto pages = llvm::map_to_vector(
        step.tensors, [&](unsigned tensor) { return tensors[tensor]; });
    std::vector<tensix::sim::Fault> faults =
        tensix::sim::simulate(programs[step.program], pages, threads);
    if (faults.empty())
      return llvm::Error::success();
    return makeError("@{0} stopped: {1}", host.programs[step.program],
                     faults.front().message);
  }

  llvm::Error perform(const HostProgram::Untilize &step) {
    tensix::sim::untilize(tensors[step.tensor], host.tensors[step.tensor],
                          step.view, arrays[step.array]);
    return llvm::Error::success();
  }

  const HostProgram &host;
  ArrayRef<tensix::sim::Program> programs;
  int64_t threads;
  std::vector<Buffer> owned;
  std::vector<uint8_t *> arrays, tensors;
};

struct SimulatedCode final : Runnable {
  llvm::Error run(ArrayRef<void *> arguments,
                  ArrayRef<void *> results) const override {
    return TensixRun(host, programs, threads).run(arguments, results);
  }

  HostProgram host;
  std::vector<tensix::sim::Program> programs;
  int64_t threads = 1;
};
} // namespace

static std::unique_ptr<Runnable> loadForTensix(const Job &job,
                                               Description &description) {
  FailureOr<HostProgram> host = lowerForTensix(job, description);
  if (failed(host))
    return nullptr;
  auto code = std::make_unique<SimulatedCode>();
  SymbolTable symbols(job.module);
  for (const std::string &name : host->programs)
    code->programs.push_back(
        tensix::assemble(symbols.lookup<tensix::ProgramOp>(name)));
  code->host = std::move(*host);
  code->threads = job.options.threads;
  return code;
}

static LogicalResult emitForTensix(const Job &job, Description &description,
                                   std::vector<Artifact> &artifacts) {
  if (failed(lowerForTensix(job, description)))
    return failure();
  const Tolerance &tolerance = description.tolerance;
  tensix::LauncherCheck check{.tolerance = tolerance.drift + tolerance.floor};
  llvm::raw_string_ostream os(check.configuration);
  printConfiguration(os,
                     {.target = Target::Tensix,
                      .arch = description.arch,
                      .fidelity = description.fidelity.value_or(kHostFidelity),
                      .contractions = description.contractions});
  auto files = tensix::emitFiles(
      ModuleOp(job.module).lookupSymbol<func::FuncOp>(job.program.getEntry()),
      check);
  if (failed(files))
    return failure();
  for (auto &[name, contents] : *files)
    artifacts.push_back({name, std::move(contents)});
  return success();
}

const Backend logos::tensixBackend = {loadForTensix, emitForTensix};
