//===- Run.cpp - What logos-run does --------------------------------------===//

#include "logos/Driver/Run.h"

#include "logos/Driver/Errors.h"
#include "logos/Driver/Ledger.h"
#include "logos/Driver/Npy.h"
#include "logos/Driver/Timing.h"

using namespace llvm;
using namespace logos;

constexpr double kBenchSeconds = 0.3;

static Error checkFileCounts(const RunRequest &request,
                             const Program &program) {
  const Signature &signature = program.getSignature();
  if (!request.inputs.empty() &&
      request.inputs.size() != signature.arguments.size())
    return makeError(
        "'{0}' needs an --input for each of its {1} argument(s), but got {2}",
        program.getEntry(), signature.arguments.size(), request.inputs.size());
  if (!request.outputs.empty() &&
      request.outputs.size() != signature.results.size())
    return makeError(
        "'{0}' needs an --output for each of its {1} result(s), but got {2}",
        program.getEntry(), signature.results.size(), request.outputs.size());
  return Error::success();
}

static double countOperations(const Contraction &c) {
  return 2.0 * c.batch * c.m * c.n * c.k;
}

void logos::printConfiguration(raw_ostream &out, const RunRecord &record) {
  out << " target=" << stringifyTarget(record.target);
  if (record.contractions.size() != 1)
    out << " contractions=" << record.contractions.size();
  Knobs knobs;
  if (!record.contractions.empty()) {
    const Contraction &largest =
        *std::ranges::max_element(record.contractions, {}, countOperations);
    if (largest.batch != 1)
      out << " batch=" << largest.batch;
    out << " m=" << largest.m << " n=" << largest.n << " k=" << largest.k;
    knobs = static_cast<const Knobs &>(largest);
  }
  knobs.fidelity = knobs.fidelity.value_or(record.fidelity);
  for (const auto &[name, setting] : knobs.list())
    std::visit([&](auto value) { out << " " << name << "=" << value; },
               setting);
  if (record.arch)
    out << " arch=" << *record.arch;
}

static void printVerdict(raw_ostream &out, const RunRecord &record) {
  out << (record.verdict->passed() ? "LOGOS_MM_PASS" : "LOGOS_MM_FAIL");
  printConfiguration(out, record);
  if (record.verdict->normwise)
    out << " bound=normwise";
  out << format(" rel_err=%.1e\n", record.verdict->relativeError);
}

static void printTimes(raw_ostream &out, const RunRecord &record) {
  double operations = 0;
  for (const Contraction &contraction : record.contractions)
    operations += countOperations(contraction);
  double seconds = record.modelledSeconds.value_or(record.runSeconds);
  out << format("compile time: %.0f ms\n", record.compileSeconds * 1e3)
      << format("run time: %.4g ms", seconds * 1e3);
  if (operations > 0)
    out << format(", %.1f Gop/s", operations / seconds * 1e-9);
  if (record.modelledSeconds) {
    out << " (modelled, on " << *record.arch << ")\n"
        << format("simulation time: %.4g ms (measured)\n",
                  record.runSeconds * 1e3);
    return;
  }
  out << (record.target == logos::Target::Tensix ? " (the simulator's)\n"
                                                 : "\n");
  if (record.verdict)
    out << format("speed-up over the reference: %.1fx (%.4g ms)\n",
                  record.verdict->referenceSeconds / record.runSeconds,
                  record.verdict->referenceSeconds * 1e3);
}

/// Tensix has no -128, and would refuse nearly every seeded argument.
static void avoidLeastInt8(Array &array) {
  const ElementType &element = array.type.element;
  if (!element.isFloat() && element.width == 8)
    std::ranges::replace(array.buffer.bytes(), 0x80, 0x81);
}

namespace {
/// The steps of one run, in order.
class Runner {
public:
  Runner(const RunRequest &request, const Program &program, raw_ostream &out,
         raw_ostream &diagnostics)
      : request(request), program(program), out(out), diagnostics(diagnostics) {
  }

  Error run() {
    for (auto step :
         {&Runner::compile, &Runner::loadArguments, &Runner::execute,
          &Runner::writeOutputs, &Runner::verify, &Runner::bench, &Runner::log})
      if (Error error = (this->*step)())
        return error;
    if (record.verdict && !record.verdict->passed())
      return makeError("{0}", record.verdict->mismatch);
    return Error::success();
  }

private:
  Error compile();
  Error loadArguments();
  Error execute();
  Error writeOutputs();
  Error verify();
  Error bench();
  Error log();

  ArrayRef<Array> getResults() const {
    return ArrayRef(written).take_front(program.getSignature().results.size());
  }

  const RunRequest &request;
  const Program &program;
  raw_ostream &out, &diagnostics;
  RunRecord record;
  std::optional<Kernel> kernel;
  std::vector<Array> arguments;
  /// The results, then a copy of each writable argument if the check will need
  /// the original.
  std::vector<Array> written;
  SmallVector<void *> argumentPointers, resultPointers;
};
} // namespace

Error Runner::compile() {
  CompileOptions options = request.options;
  append_range(options.stationary, program.getMarkedStationary());
  Stopwatch stopwatch;
  if (Error error = Kernel::compile(program, options).moveInto(kernel))
    return error;
  record.compileSeconds = stopwatch.seconds();
  record.target = options.target;
  const Description &description = kernel->getDescription();
  if (request.check && description.isLowered)
    return makeError("a lowered program has no reference to --check against; "
                     "compare its --output with that of its source");
  record.arch = description.arch;
  record.fidelity = description.fidelity.value_or(kHostFidelity);
  record.modelledSeconds = description.modelledSeconds;
  if (is_contained({logos::Target::Cpu, logos::Target::Tensix}, options.target))
    record.threads = options.threads;
  record.contractions = options.target == logos::Target::Reference
                            ? findContractions(program)
                            : kernel->getContractions().vec();
  diagnostics << kernel->getRemarks();
  if (request.explain)
    out << kernel->explain();
  return Error::success();
}

Error Runner::loadArguments() {
  ArrayRef<ArrayType> types = program.getSignature().arguments;
  if (request.inputs.empty()) {
    record.seed = request.seed;
    Error error = makeRandomArrays(types, request.seed).moveInto(arguments);
    if (record.target == logos::Target::Tensix)
      for_each(arguments, avoidLeastInt8);
    return error;
  }
  for (auto [path, type] : zip_equal(request.inputs, types))
    if (Error error =
            readNpy(path, type, diagnostics).moveInto(arguments.emplace_back()))
      return error;
  return Error::success();
}

Error Runner::execute() {
  if (Error error =
          allocateArrays(program.getSignature().results).moveInto(written))
    return error;
  argumentPointers = getPointers(arguments);
  resultPointers = getPointers(written);
  for (auto [argument, pointer] : zip_equal(arguments, argumentPointers)) {
    if (!request.check || !argument.type.writable)
      continue;
    if (Error error = argument.clone().moveInto(written.emplace_back()))
      return error;
    pointer = written.back().buffer.data();
  }

  if (Error error = kernel->prepare(argumentPointers))
    return error;
  Stopwatch stopwatch;
  Error error = kernel->run(argumentPointers, resultPointers);
  record.runSeconds = stopwatch.seconds();
  return error;
}

Error Runner::writeOutputs() {
  for (auto [path, result] : zip(request.outputs, written))
    if (Error error = writeNpy(path, result))
      return error;
  return Error::success();
}

Error Runner::verify() {
  if (!request.check)
    return Error::success();
  if (Error error =
          check(program, arguments, written, kernel->getDescription().tolerance)
              .moveInto(record.verdict))
    return error;
  printVerdict(out, record);
  return Error::success();
}

Error Runner::bench() {
  if (!request.bench)
    return Error::success();
  Error error = Error::success();
  // One run of a simulator says all that there is to say.
  if (!record.modelledSeconds)
    record.runSeconds = timeFastest(
        [&] {
          if (!error)
            error = kernel->run(argumentPointers, resultPointers);
        },
        kBenchSeconds);
  if (error)
    return error;
  printTimes(out, record);
  return Error::success();
}

Error Runner::log() {
  if (request.ledger.empty())
    return Error::success();
  return appendToLedger(request.ledger, program, getResults(), record);
}

Error logos::run(const RunRequest &request, raw_ostream &out,
                 raw_ostream &diagnostics) {
  Expected<Program> program = Program::load(request.path, request.entry);
  if (!program)
    return program.takeError();
  if (Error error = checkFileCounts(request, *program))
    return error;
  return Runner(request, *program, out, diagnostics).run();
}
