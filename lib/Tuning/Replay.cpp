//===- Replay.cpp - Repeats the runs of a ledger --------------------------===//

#include "LedgerReader.h"
#include "Runner.h"
#include "logos/Driver/Arguments.h"
#include "logos/Support/Errors.h"

#include <map>

using namespace llvm;
using namespace logos;

/// Keeps the runs that can be repeated with what was given, and were asked for.
static Error selectRuns(std::vector<RecordedRun> &runs,
                        const RunRequest &request, const Program &program) {
  Error error = Error::success();
  auto keep = [&](function_ref<bool(const RecordedRun &)> wanted,
                  const Twine &otherwise) {
    if (error)
      return;
    erase_if(runs, std::not_fn(wanted));
    if (runs.empty())
      error = makeError("{0} has {1}", request.replay, otherwise.str());
  };

  if (request.line != 0)
    keep(
        [&](const RecordedRun &run) {
          return any_of(run.records, [&](const RecordedRun::Record &record) {
            return record.line == request.line;
          });
        },
        "no row on line " + Twine(request.line));
  std::string hash = hashSource(program);
  keep([&](const RecordedRun &run) { return run.programHash == hash; },
       "no such row for this program, whose SHA-256 is " + hash);
  keep(
      [&](const RecordedRun &run) {
        StringRef entry = program.getEntry();
        return run.entry.empty() || run.entry == entry || !json::isUTF8(entry);
      },
      "no such row for the entry '" + program.getEntry() + "'");
  for (const auto &[name, value] : request.selection)
    keep([&](const RecordedRun &run) { return run.agreesOn(name, value); },
         "no such row with " + name + "=" + value +
             "; in a replay, flags only select rows");
  if (!request.extents.empty())
    keep(
        [&](const RecordedRun &run) {
          return request.extents.size() == 1 && !run.extents.empty()
                     ? all_equal(run.extents) &&
                           run.extents[0] == request.extents[0]
                     : run.extents == request.extents;
        },
        "no such row with these --extents");
  if (request.inputs.empty())
    keep([](const RecordedRun &run) { return run.seed.has_value(); },
         "no such row with a seed; give the --input files that the run had");
  else
    keep([](const RecordedRun &run) { return !run.seed; },
         "only seeded rows; leave out --input");
  return error;
}

/// Returns whether the output's hash is the recorded one.
static Expected<bool> replayRun(const RecordedRun &run, RunRequest request,
                                const Program &source, raw_ostream &out,
                                raw_ostream &diagnostics) {
  Expected<Program> specialized =
      specializeToRequest(source, run.extents, request.inputs);
  if (!specialized)
    return specialized.takeError();
  const Program &program = *specialized;
  CompileOptions options = run.options;
  // A record may lack this field.
  if (!run.records.front().fields.get("stationary"))
    options.stationary = request.options.stationary;
  if (request.fixesThreads)
    options.threads = request.options.threads;
  // Chips change no bit, so a row needs no more processes than the replay has.
  for (Knobs &knobs : options.contractions)
    knobs.chips.reset();
  options.knobs.chips = request.options.knobs.chips.value_or(1);
  request.seed = run.seed.value_or(0);

  Runner runner(request, program);
  if (Error error = runner.compile(options))
    return error;
  if (request.explain)
    out << runner.getKernel().explain();
  auto arguments = loadArguments(program, options.target, request.inputs,
                                 request.seed, diagnostics);
  if (!arguments)
    return arguments.takeError();
  bool hasOtherInputs =
      run.inputHash && *run.inputHash != hashArrays(*arguments);
  if (Error error = runner.execute(*arguments))
    return error;

  std::string hash = hashArrays(runner.getResults());
  out << (hash == run.outputHash ? "LOGOS_REPLAY_MATCH"
                                 : "LOGOS_REPLAY_MISMATCH")
      << " row=" << run.records.front().line;
  printConfiguration(out, runner.record);
  out << " output_sha256=" << hash;
  if (hash != run.outputHash)
    out << " recorded=" << run.outputHash
        << (hasOtherInputs ? " (the inputs differ from the recorded ones)"
                           : "");
  out << "\n";
  if (Error error = runner.finish(out, hash == run.outputHash))
    return error;
  return hash == run.outputHash;
}

/// Leaves out runs on other files, if the ledger also has runs on these.
static Error selectByInputs(std::vector<RecordedRun> &runs,
                            const RunRequest &request, const Program &program) {
  if (request.inputs.empty())
    return Error::success();
  Expected<Program> specialized =
      specializeToRequest(program, request.extents, request.inputs);
  if (!specialized)
    return specialized.takeError();
  auto arguments = loadArguments(*specialized, request.options.target,
                                 request.inputs, 0, nulls());
  if (!arguments)
    return arguments.takeError();
  std::string hash = hashArrays(*arguments);
  auto isOther = [&](const RecordedRun &run) {
    return run.inputHash.value_or(hash) != hash ||
           specialized->getExtents() != ArrayRef(run.extents);
  };
  if (!all_of(runs, isOther))
    erase_if(runs, isOther);
  return Error::success();
}

Error logos::runReplay(const RunRequest &request, const Program &program,
                       raw_ostream &out, raw_ostream &diagnostics) {
  Expected<std::vector<RecordedRun>> runs =
      readLedger(request.replay, diagnostics);
  if (!runs)
    return runs.takeError();
  size_t total = runs->size();
  if (Error error = selectRuns(*runs, request, program))
    return error;
  if (Error error = selectByInputs(*runs, request, program))
    return error;
  if (runs->size() < total && request.line == 0)
    diagnostics << "note: " << total - runs->size() << " of " << total
                << " runs have another program, other flags or other inputs, "
                   "and are not replayed\n";

  std::map<std::vector<int64_t>, size_t> counts;
  erase_if(*runs, [&](const RecordedRun &run) {
    auto [known, isNew] = counts.try_emplace(run.extents);
    // Extents that do not fit are reported when the run is replayed.
    if (isNew)
      if (std::optional<Program> specialized =
              expectedToOptional(specializeToRequest(program, run.extents, {})))
        known->second = findContractions(*specialized).size();
    size_t contractions = known->second;
    if (run.options.contractions.empty() ||
        run.options.contractions.size() >= contractions)
      return false;
    diagnostics << request.replay << ":" << run.records.front().line
                << ": warning: skipped a run with rows for only "
                << run.options.contractions.size() << " of its " << contractions
                << " contractions\n";
    return true;
  });
  if (runs->empty())
    return makeError("{0} has no whole run to replay", request.replay);
  if (runs->size() > 1 &&
      (!request.outputs.empty() || !request.savedIR.empty()))
    return makeError("{0} has {1} runs of this program; choose one with --row "
                     "to get its --output or --save-ir",
                     request.replay, runs->size());

  size_t failures = 0;
  for (const RecordedRun &run : *runs) {
    Expected<bool> matches = replayRun(run, request, program, out, diagnostics);
    failures += !matches || !*matches;
    if (!matches)
      diagnostics << toString(matches.takeError()) << "\n"
                  << request.replay << ":" << run.records.front().line
                  << ": note: while replaying this row\n";
  }
  if (failures > 0)
    return makeError("{0} of {1} run(s) did not give the recorded output",
                     failures, runs->size());
  return Error::success();
}
