//===- Runner.cpp - The steps of one run, and their record ----------------===//

#include "Runner.h"

#include "Summary.h"
#include "logos/Driver/Backend.h"
#include "logos/Driver/Ranks.h"
#include "logos/Driver/Saving.h"
#include "logos/Support/Errors.h"
#include "logos/Support/Npy.h"
#include "logos/Support/Timing.h"

using namespace llvm;
using namespace logos;

constexpr double kBenchSeconds = 0.3;

Error Runner::compile(CompileOptions options) {
  append_range(options.stationary, program.getMarkedStationary());
  sort(options.stationary);
  options.stationary.erase(unique(options.stationary),
                           options.stationary.end());
  compiledWith = options;
  Stopwatch stopwatch;
  if (Error error = Kernel::compile(program, options).moveInto(kernel))
    return error;
  record.compileSeconds = stopwatch.seconds();
  record.target = options.target;
  const Description &description = kernel->getDescription();
  if ((request.check || !request.checkedFiles.empty()) && description.isLowered)
    return makeError("a lowered program has no reference to --check against; "
                     "compare its --output with that of its source");
  record.arch = description.arch;
  record.fidelity = description.fidelity.value_or(kHostFidelity);
  record.modelledSeconds = description.modelledSeconds;
  const TargetInfo &target = getBackend(options.target).info;
  if (target.hasThreads || target.isSimulated)
    record.threads = options.threads;
  record.contractions = target.isOracle ? findContractions(program)
                                        : kernel->getContractions().vec();
  record.stationary = options.stationary;
  record.forced = options.knobs;
  record.swept = options.fallback;
  record.budget = request.budget;
  return Error::success();
}

Error Runner::execute(ArrayRef<Array> given) {
  arguments = given;
  if (request.inputs.empty())
    record.seed = request.seed;
  else if (!request.ledger.empty())
    record.inputHash = hashArrays(arguments);
  if (Error error =
          allocateArrays(program.getSignature().results).moveInto(written))
    return error;
  // What a program leaves unwritten must not change its results' hash.
  for (const Array &result : written)
    fill(result.buffer.bytes(), 0);
  argumentPointers = getPointers(arguments);
  resultPointers = getPointers(written);
  for (auto [argument, pointer] : zip_equal(arguments, argumentPointers)) {
    if (!argument.type.writable || (!request.check && checkedFiles.empty()))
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
  if (!error || !request.inputs.empty() || arguments.empty())
    return error;
  return joinErrors(
      std::move(error),
      createStringError(
          "note: the arguments were random; --input gives your own"));
}

Expected<Verdict> Runner::judge(ArrayRef<Array> results) const {
  const Description &description = kernel->getDescription();
  if (!description.isRewritten)
    return check(program, arguments, results, description.tolerance);
  Expected<Program> meaning = rewriteProgram(program, compiledWith);
  if (!meaning)
    return meaning.takeError();
  return check(*meaning, arguments, results, description.tolerance);
}

Error Runner::verify() {
  if (!request.check || getRank() != 0)
    return Error::success();
  return judge(written).moveInto(record.verdict);
}

Error Runner::time() {
  // A program that writes a memref may give other results when it runs again.
  if (!request.ledger.empty())
    record.outputHash = hashArrays(getResults());
  Error error = Error::success();
  // One run of a simulator says all that there is to say.
  if (!record.modelledSeconds)
    record.runSeconds = timeFastest(
        [&] {
          if (!error)
            error = kernel->run(argumentPointers, resultPointers);
        },
        request.bench ? kBenchSeconds : kBenchSeconds / 10, adoptChoice);
  return error;
}

Error Runner::log() {
  if (request.ledger.empty() || getRank() != 0)
    return Error::success();
  return appendToLedger(request.ledger, program, getResults(), record);
}

Error Runner::save(Outputs &files, ArrayRef<Array> results) {
  for (auto [path, result] : zip(request.outputs, results))
    if (Error error =
            files.add(path, [&](raw_ostream &os) { printNpy(os, result); }))
      return error;
  if (request.savedIR.empty())
    return Error::success();
  Expected<Program> resolved =
      saveProgram(program, compiledWith, kernel->getDescription());
  if (!resolved)
    return resolved.takeError();
  return files.add(request.savedIR,
                   [&](raw_ostream &os) { os << resolved->print(); });
}

Error Runner::finish(raw_ostream &out, bool savesFiles) {
  // A benchmark writes over the results. They wait in memory, since a process
  // that is killed meanwhile could not remove the draft of a file.
  std::vector<Array> copies;
  for (const Array &result :
       getResults().take_front(request.bench ? request.outputs.size() : 0))
    if (Error error = result.clone().moveInto(copies.emplace_back()))
      return error;
  if (Error error = verify())
    return error;
  if (record.verdict)
    printVerdict(out, record, *record.verdict);
  // The ledger is of this run's results, so it does not get this verdict.
  Verdict ofFiles;
  if (!checkedFiles.empty() && getRank() == 0) {
    if (Error error = judge(checkedFiles).moveInto(ofFiles))
      return error;
    printVerdict(out, record, ofFiles);
  }
  if (request.bench) {
    if (Error error = time())
      return error;
    printTimes(out, record);
    if (request.explain)
      if (Error error =
              getBackend(record.target)
                  .printProfile(program, compiledWith, argumentPointers,
                                resultPointers, kBenchSeconds, out))
        return error;
  }
  out.flush();
  Outputs files;
  if (savesFiles && getRank() == 0)
    if (Error error =
            save(files, request.bench ? ArrayRef(copies) : getResults()))
      return error;
  if (Error error = log())
    return error;
  if (record.verdict && !record.verdict->passed())
    return makeError("{0}", record.verdict->mismatch);
  if (!ofFiles.passed())
    return makeError("--check-file: {0}", ofFiles.mismatch);
  return files.commit();
}
