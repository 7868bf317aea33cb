//===- SimulatedCode.cpp - Runs a Tensix host program on the simulator ----===//

#include "SimulatedCode.h"

#include "logos/Conversion/Passes.h"
#include "logos/Driver/Backend.h"
#include "logos/Runtime/Tensix/Simulator.h"
#include "logos/Support/Errors.h"

#include "mlir/Pass/PassManager.h"

using namespace mlir;
using namespace logos;
using tensix::HostProgram;

namespace {
/// What the phases so far have left on the host and on the simulated device.
struct TensixMemory {
  /// By position. Only those that are kept outlast their phase.
  std::vector<uint8_t *> arrays, tensors;
  /// What the last of those phases keeps.
  std::vector<Buffer> kept;
};

/// One pass through one phase. It only reads what earlier phases keep, so
/// several may go on at once.
class TensixRun {
public:
  TensixRun(const Simulation &simulation, const TensixMemory &before)
      : memory{before.arrays, before.tensors}, simulation(simulation),
        host(simulation.host) {
    memory.arrays.resize(host.arrays.size());
    memory.tensors.resize(host.tensors.size());
  }

  llvm::Error run(host::Phase phase, ArrayRef<void *> arguments) {
    if (llvm::Error error = allocateArrays(phase, arguments))
      return error;
    if (llvm::Error error = allocateTensors(phase))
      return error;
    for (const HostProgram::Step &step : host.at(phase).steps)
      if (llvm::Error error = std::visit(
              [&](const auto &typed) { return perform(typed); }, step))
        return error;
    return llvm::Error::success();
  }

  TensixMemory memory;

private:
  llvm::Error allocate(uint64_t bytes, bool isKept, uint8_t *&address) {
    Buffer &buffer = (isKept ? memory.kept : temporaries).emplace_back();
    llvm::Error error = Buffer::allocate(bytes).moveInto(buffer);
    address = buffer.data();
    return error;
  }

  llvm::Error allocateArrays(host::Phase phase, ArrayRef<void *> arguments) {
    for (auto [array, bytes] : llvm::zip_equal(host.arrays, memory.arrays)) {
      if (array.phase != phase)
        continue;
      auto *given = array.argument
                        ? static_cast<uint8_t *>(arguments[*array.argument])
                        : nullptr;
      if (array.argument && !array.isKept) {
        bytes = given;
        continue;
      }
      if (llvm::Error error = allocate(array.bytes, array.isKept, bytes))
        return error;
      if (array.argument)
        std::copy_n(given, array.bytes, bytes);
      else if (!array.pattern.empty())
        for (int64_t at = 0; at < array.bytes; at += array.pattern.size())
          llvm::copy(array.pattern, bytes + at);
    }
    return llvm::Error::success();
  }

  llvm::Error allocateTensors(host::Phase phase) {
    const HostProgram::Part &part = host.at(phase);
    uint8_t *kept = nullptr, *workspace = nullptr;
    if (llvm::Error error = allocate(part.keptBytes, /*isKept=*/true, kept))
      return error;
    if (llvm::Error error =
            allocate(part.workspaceBytes, /*isKept=*/false, workspace))
      return error;
    for (auto [tensor, pages] : llvm::zip_equal(host.tensors, memory.tensors))
      if (tensor.phase == phase)
        pages = (tensor.isKept ? kept : workspace) + tensor.offset;
    return llvm::Error::success();
  }

  llvm::Error perform(const HostProgram::Tilize &step) {
    if (tensix::sim::tilize(memory.arrays[step.array], step.view,
                            host.tensors[step.tensor].type,
                            memory.tensors[step.tensor]))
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
        step.tensors, [&](unsigned tensor) { return memory.tensors[tensor]; });
    std::vector<tensix::sim::Fault> faults = tensix::sim::simulate(
        simulation.programs[step.program], pages, simulation.threads);
    if (faults.empty())
      return llvm::Error::success();
    return makeError("@{0} stopped: {1}", host.programs[step.program],
                     faults.front().message);
  }

  llvm::Error perform(const HostProgram::Untilize &step) {
    tensix::sim::untilize(memory.tensors[step.tensor],
                          host.tensors[step.tensor].type, step.view,
                          memory.arrays[step.array]);
    return llvm::Error::success();
  }

  llvm::Error perform(const HostProgram::Copy &step) {
    for (int64_t i = 0, count = step.source.countElements(); i < count; ++i)
      std::copy_n(memory.arrays[step.from] + step.source.locate(i) * step.bytes,
                  step.bytes,
                  memory.arrays[step.to] + step.target.locate(i) * step.bytes);
    return llvm::Error::success();
  }

  llvm::Error perform(const HostProgram::Compute &step) {
    auto inputs =
        llvm::map_to_vector(step.inputs, [&](unsigned array) -> void * {
          return memory.arrays[array];
        });
    return simulation.work[step.work]->run(inputs,
                                           {memory.arrays[step.output]});
  }

  const Simulation &simulation;
  const HostProgram &host;
  std::vector<Buffer> temporaries;
};

class SimulatedCode final : public Runnable {
public:
  explicit SimulatedCode(Simulation given)
      : simulation(std::move(given)),
        hasStationary(!simulation.host.getStationary().empty()) {}

  llvm::Error load() {
    TensixRun loading(simulation, {});
    if (llvm::Error error = loading.run(host::Phase::Load, {}))
      return error;
    loaded = std::move(loading.memory);
    // The constants are now on the device, or in arrays that are kept.
    for (HostProgram::Array &array : simulation.host.arrays)
      if (array.phase == host::Phase::Load)
        std::string().swap(array.pattern);
    return llvm::Error::success();
  }

  bool packsStationary() const override { return hasStationary; }

  llvm::Error prepare(ArrayRef<void *> arguments) override {
    if (!hasStationary)
      return llvm::Error::success();
    prepared.reset();
    TensixRun preparing(simulation, loaded);
    if (llvm::Error error = preparing.run(host::Phase::Prepare, arguments))
      return error;
    prepared = std::move(preparing.memory);
    return llvm::Error::success();
  }

  llvm::Error run(ArrayRef<void *> arguments,
                  ArrayRef<void *> results) const override {
    if (hasStationary && !prepared)
      return makeError("the stationary arguments have not been prepared");
    TensixRun running(simulation, prepared ? *prepared : loaded);
    if (llvm::Error error = running.run(host::Phase::Run, arguments))
      return error;
    const HostProgram &host = simulation.host;
    for (auto [array, result] : llvm::zip_equal(host.results, results))
      std::copy_n(running.memory.arrays[array], host.arrays[array].bytes,
                  static_cast<uint8_t *>(result));
    return llvm::Error::success();
  }

private:
  Simulation simulation;
  bool hasStationary;
  TensixMemory loaded;
  std::optional<TensixMemory> prepared;
};
} // namespace

llvm::Expected<Kernel> logos::compileHostWork(const Program &program,
                                              Operation *op) {
  OwningOpRef<ModuleOp> module =
      tensix::outlineHostWork(op, program.getEntry());
  if (llvm::Error error = program.diagnose([&] {
        return runPipeline(*module, [](OpPassManager &pm) {
          pm.addPass(createConvertPlanToLinalgPass());
        });
      }))
    return error;
  llvm::Expected<Program> work = program.derive(std::move(module));
  if (!work)
    return work.takeError();
  return Kernel::compile(*work, {.target = getOracle()});
}

llvm::Expected<std::unique_ptr<Runnable>>
logos::loadSimulatedCode(Simulation simulation) {
  auto code = std::make_unique<SimulatedCode>(std::move(simulation));
  if (llvm::Error error = code->load())
    return makeError("{0}", llvm::toString(std::move(error)));
  return code;
}
