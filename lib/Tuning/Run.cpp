//===- Run.cpp - What logos-run does --------------------------------------===//

#include "logos/Tuning/Run.h"

#include "Runner.h"
#include "logos/Driver/Arguments.h"
#include "logos/Driver/Ranks.h"
#include "logos/Support/Errors.h"
#include "logos/Support/Npy.h"
#include "logos/Tuning/Choose.h"

using namespace llvm;
using namespace logos;

static Error checkPaths(const RunRequest &request) {
  std::vector<std::string> written = request.outputs;
  if (!request.savedIR.empty())
    written.push_back(request.savedIR);
  for (StringRef path : written) {
    if (nameOneFile(path, request.ledger) || nameOneFile(path, request.replay))
      return makeError("an output would replace the ledger {0}", path);
    if (Error error = Outputs::check(path))
      return error;
  }
  written.push_back(request.ledger);
  std::vector<std::string> read = request.inputs;
  append_range(read, request.checkedFiles);
  return checkOutputsAreDistinct(written, request.path, read);
}

/// The results, then the arguments that the program may write.
static std::vector<logos::ArrayType> listWritten(const Program &program) {
  std::vector<logos::ArrayType> types = program.getSignature().results;
  copy_if(program.getSignature().arguments, std::back_inserter(types),
          std::mem_fn(&logos::ArrayType::writable));
  return types;
}

static Error checkRequest(const RunRequest &request, const Program &program) {
  if (!request.replay.empty() && (request.sweep || request.budget))
    return makeError("--replay takes its knobs from the ledger, and so cannot "
                     "go with --sweep, --max-error or --min-pcc");
  if (request.line != 0 && request.replay.empty())
    return makeError("--row is for --replay, which is not given");
  if (request.sweep && (!request.outputs.empty() || !request.savedIR.empty()))
    return makeError("a sweep has no single --output or --save-ir; --replay "
                     "one --row of its --ledger to get them");
  if (Error error = checkInputCount(program, request.inputs))
    return error;
  size_t results = program.getSignature().results.size();
  if (!request.outputs.empty() && request.outputs.size() != results)
    return makeError(
        "'{0}' needs an --output for each of its {1} result(s), but got {2}",
        program.getEntry(), results, request.outputs.size());
  if (!request.checkedFiles.empty() &&
      (request.sweep || !request.replay.empty()))
    return makeError("--check-file judges by the knobs of one run, and so "
                     "cannot go with --sweep or --replay");
  if (size_t files = request.checkedFiles.size();
      files != 0 && files != results && files != listWritten(program).size())
    return makeError("'{0}' needs a --check-file for each of its {1} "
                     "result(s), but got {2}",
                     program.getEntry(), results, files);
  return getRank() == 0 ? checkPaths(request) : Error::success();
}

static Error readCheckedFiles(const RunRequest &request, const Program &program,
                              std::vector<Array> &arrays, raw_ostream &notes) {
  for (auto [path, type] : zip(request.checkedFiles, listWritten(program)))
    if (Error error =
            readNpy(path, type, notes).moveInto(arrays.emplace_back()))
      return error;
  return Error::success();
}

static Error runOnce(const RunRequest &request, const Program &program,
                     raw_ostream &out, raw_ostream &diagnostics) {
  std::vector<Array> arguments;
  auto load = [&] {
    return loadArguments(program, request.options.target, request.inputs,
                         request.seed, diagnostics)
        .moveInto(arguments);
  };
  std::vector<Array> checkedFiles;
  if (Error error =
          readCheckedFiles(request, program, checkedFiles, diagnostics))
    return error;
  std::optional<ChosenKnobs> choice;
  if (request.budget) {
    if (Error error = load())
      return error;
    if (Error error =
            chooseKnobs(program, request.options, request.budget,
                        getPointers(arguments), request.seed, diagnostics)
                .moveInto(choice))
      return error;
    printChoice(out, *choice, request.budget);
  }

  Runner runner(request, program);
  runner.checkedFiles = std::move(checkedFiles);
  if (Error error = runner.compile(choice ? choice->options : request.options))
    return error;
  diagnostics << runner.getKernel().getRemarks();
  if (request.explain)
    out << runner.getKernel().explain();
  if (choice) {
    runner.record.accuracy = choice->accuracy;
    runner.record.shares = choice->shares;
  } else if (Error error = load()) {
    return error;
  }
  if (Error error = runner.execute(arguments))
    return error;
  return runner.finish(out);
}

Error logos::run(const RunRequest &request, raw_ostream &out,
                 raw_ostream &diagnostics) {
  if (request.options.knobs.chips > 1) {
    if (request.sweep)
      return makeError("a sweep runs in one process; leave out --chips, which "
                       "changes no bit");
    if (request.path == "-" || is_contained(request.inputs, "-"))
      return makeError(
          "only one rank has standard input; with --chips, name files");
  }
  Expected<Program> program = Program::load(request.path, request.entry);
  if (!program)
    return program.takeError();
  if (Error error = checkRequest(request, *program))
    return error;
  if (!request.replay.empty())
    return runReplay(request, *program, out, diagnostics);
  Expected<Program> specialized =
      specializeToRequest(*program, request.extents, request.inputs);
  if (!specialized)
    return specialized.takeError();
  if (Error error = checkMemory(*specialized,
                                request.check || !request.checkedFiles.empty()))
    return error;
  return (request.sweep ? runSweep : runOnce)(request, *specialized, out,
                                              diagnostics);
}
