//===- Tool.cpp - The flags and the main that the tools share -------------===//

#include "Tool.h"

#include "logos/Driver/Ranks.h"
#include "logos/Support/Errors.h"
#include "logos/Support/Files.h"

#include "llvm/Support/Signals.h"

#include <csignal>
#include <cstdlib>
#include <deque>

using namespace llvm;

/// Some input is beyond any check, such as endless recursion. LLVM calls this
/// on a stack of its own.
static void exitOnCrash(void *) {
  errs() << "error: the compiler or the program crashed\n";
  std::_Exit(EXIT_FAILURE);
}

static void exitOnBadAlloc(void *, const char *, bool) {
  errs() << "error: the compiler ran out of memory\n";
  sys::RunInterruptHandlers();
  std::_Exit(EXIT_FAILURE);
}

void logos::turnSignalsIntoErrors() {
  sys::AddSignalHandler(exitOnCrash, nullptr);
  install_bad_alloc_error_handler(exitOnBadAlloc);
  install_out_of_memory_new_handler();
  // A closed pipe or a full quota then shows as a failed write.
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
}

int logos::report(Error error) {
  error = leaveRanks(joinErrors(std::move(error), flushStandardOutput()));
  if (!error)
    return EXIT_SUCCESS;
  // Rank 0 has been told of any other's failure.
  (getRank() == 0 ? errs() : nulls()) << toString(std::move(error)) << "\n";
  return EXIT_FAILURE;
}

/// LLVM has already printed those of its complaints that are about a value.
static int reportBadFlags(StringRef complaint) {
  errs() << complaint << "error: invalid command line";
  if (complaint.contains("Unknown command line argument")) {
    errs() << "; the target and knobs are";
    for (const logos::Setting &setting : logos::getSettings())
      errs() << " --" << setting.name;
  }
  errs() << "\n";
  return EXIT_FAILURE;
}

static Error parseBudget(const cl::opt<std::string> &flag, StringRef example,
                         std::optional<double> &value) {
  if (!flag.getNumOccurrences() ||
      !StringRef(flag).getAsDouble(value.emplace()))
    return Error::success();
  return logos::makeError("invalid {0} '{1}': expected a number, such as {2}",
                          flag.ArgStr, flag.getValue(), example);
}

int logos::runTool(int argc, char **argv, StringRef overview,
                   cl::OptionCategory &own,
                   function_ref<Error(const SharedFlags &)> action) {
  turnSignalsIntoErrors();
  reportEarlyFailures();
  cl::opt<std::string> path(cl::Positional, cl::Required, cl::cat(own),
                            cl::desc("<FILE.mlir, or - for standard input>"));
  cl::opt<std::string> entry("entry", cl::cat(own), cl::value_desc("name"),
                             cl::desc("The function, if several are public"));
  cl::list<unsigned> stationary(
      "stationary", cl::cat(own), cl::value_desc("index"), cl::CommaSeparated,
      cl::desc("An argument to pack before the run, counting from 0"));
  cl::opt<bool> explain("explain", cl::cat(own),
                        cl::desc("Print each Plan, and each op left alone"));
  cl::list<std::string> inputs(
      "input", cl::cat(own), cl::value_desc("A.npy"),
      cl::desc("The next argument; with none, all are random"));
  cl::list<int64_t> extents(
      "extents", cl::cat(own), cl::value_desc("n"), cl::CommaSeparated,
      cl::desc("A number for each ? of the arguments, or one for them all"));
  cl::opt<uint64_t> seed("seed", cl::cat(own), cl::value_desc("n"),
                         cl::desc("The seed of random arguments"));
  cl::opt<std::string> maxError(
      "max-error", cl::cat(own), cl::value_desc("E"),
      cl::desc("Choose the fastest knobs whose relative error is at most E"));
  cl::opt<std::string> minPcc(
      "min-pcc", cl::cat(own), cl::value_desc("P"),
      cl::desc("Likewise, with a Pearson correlation of at least P"));
  cl::opt<std::string> savedIR(
      "save-ir", cl::cat(own), cl::value_desc("file"),
      cl::desc("Save the program with its knobs written in"));

  // libLLVM has a hidden flag of this name, for link-time optimisation.
  if (cl::Option *taken = cl::getRegisteredOptions().lookup("threads"))
    taken->removeArgument();
  cl::OptionCategory knobFlags("Target and knobs");
  StringMap<std::string> settings;
  std::deque<cl::opt<std::string>> knobs;
  for (const Setting &setting : getSettings())
    knobs
        .emplace_back(StringRef(setting.name), cl::desc(setting.help),
                      cl::cat(knobFlags), cl::value_desc("value"))
        .setCallback(
            [&](const std::string &text) { settings[setting.name] = text; });
  cl::HideUnrelatedOptions({&own, &knobFlags});
  std::string complaint;
  raw_string_ostream complaints(complaint);
  if (!cl::ParseCommandLineOptions(argc, argv, overview, &complaints))
    return reportBadFlags(complaint);

  auto run = [&]() -> Error {
    SharedFlags flags{.path = path,
                      .entry = entry,
                      .explain = explain,
                      .inputs = inputs,
                      .savedIR = savedIR,
                      .extents = extents,
                      .settings = settings};
    if (seed.getNumOccurrences())
      flags.seed = seed;
    if (Error error = parseBudget(maxError, "5e-3", flags.budget.maxError))
      return error;
    if (Error error = parseBudget(minPcc, "0.999", flags.budget.minPcc))
      return error;
    if (Error error = flags.budget.check())
      return error;
    if (Error error = parseSettings(settings).moveInto(flags.options))
      return error;
    flags.options.stationary.assign(stationary.begin(), stationary.end());
    return action(flags);
  };
  return report(run());
}
