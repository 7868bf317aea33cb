//===- logos-run.cpp - Compiles, runs, checks and times a program ---------===//

#include "logos/Driver/Run.h"

#include "llvm/Support/CommandLine.h"
#include "llvm/Support/Signals.h"

#include <csignal>
#include <cstdlib>
#include <deque>

using namespace llvm;

static cl::OptionCategory runFlags("Running"), knobFlags("Target and knobs");

static cl::opt<std::string>
    path(cl::Positional, cl::Required, cl::cat(runFlags),
         cl::desc("<FILE.mlir, or - for standard input>"));
static cl::opt<std::string>
    entry("entry", cl::cat(runFlags), cl::value_desc("name"),
          cl::desc("The function to run, if several are public"));
static cl::list<std::string>
    inputs("input", cl::cat(runFlags), cl::value_desc("A.npy"),
           cl::desc("The next argument; with none, all are random"));
static cl::list<std::string>
    outputs("output", cl::cat(runFlags), cl::value_desc("C.npy"),
            cl::desc("Where to write the next result"));
static cl::list<unsigned>
    stationary("stationary", cl::cat(runFlags), cl::value_desc("index"),
               cl::CommaSeparated,
               cl::desc("An argument to pack before the run, counting from 0"));
static cl::opt<uint64_t> seed("seed", cl::cat(runFlags), cl::value_desc("n"),
                              cl::desc("The seed of random arguments"));
static cl::opt<bool> check("check", cl::cat(runFlags),
                           cl::desc("Compare with the reference"));
static cl::opt<bool> bench("bench", cl::cat(runFlags),
                           cl::desc("Time repeated runs"));
static cl::opt<bool>
    explain("explain", cl::cat(runFlags),
            cl::desc("Print each Plan, and each op left alone"));
static cl::opt<std::string>
    ledger("ledger", cl::cat(runFlags), cl::value_desc("file"),
           cl::desc("Append a JSON line for each contraction"));

/// Some input is beyond any check, such as endless recursion. LLVM calls this
/// on a stack of its own.
static void exitOnCrash(void *) {
  errs() << "error: the compiler or the program crashed\n";
  std::_Exit(EXIT_FAILURE);
}

static Error run(const StringMap<std::string> &settings) {
  logos::RunRequest request{.path = path,
                            .entry = entry,
                            .ledger = ledger,
                            .inputs = inputs,
                            .outputs = outputs,
                            .seed = seed,
                            .check = check,
                            .bench = bench,
                            .explain = explain};
  if (Error error = logos::parseSettings(settings).moveInto(request.options))
    return error;
  request.options.stationary.assign(stationary.begin(), stationary.end());
  return logos::run(request, outs(), errs());
}

int main(int argc, char **argv) {
  sys::AddSignalHandler(exitOnCrash, nullptr);
  // A closed pipe or a full quota then shows as a failed write.
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);

  // libLLVM has a hidden flag of this name, for link-time optimisation.
  if (cl::Option *taken = cl::getRegisteredOptions().lookup("threads"))
    taken->removeArgument();
  StringMap<std::string> settings;
  std::deque<cl::opt<std::string>> knobs;
  for (const logos::Setting &setting : logos::getSettings())
    knobs
        .emplace_back(StringRef(setting.name), cl::desc(setting.help),
                      cl::cat(knobFlags), cl::value_desc("value"))
        .setCallback(
            [&](const std::string &text) { settings[setting.name] = text; });
  cl::HideUnrelatedOptions({&runFlags, &knobFlags});
  cl::ParseCommandLineOptions(argc, argv,
                              "Compiles, runs, checks and times a program\n");

  if (Error error = run(settings)) {
    outs().flush();
    errs() << toString(std::move(error)) << "\n";
    return EXIT_FAILURE;
  }
  return EXIT_SUCCESS;
}
