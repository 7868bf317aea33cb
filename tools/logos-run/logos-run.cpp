//===- logos-run.cpp - Compiles, runs, checks and times a program ---------===//

#include "../Common/Tool.h"
#include "logos/Support/Cores.h"
#include "logos/Tuning/Run.h"

using namespace llvm;

static cl::OptionCategory runFlags("Running");

static cl::list<std::string>
    outputs("output", cl::cat(runFlags), cl::value_desc("C.npy"),
            cl::desc("Where to write the next result"));
static cl::opt<bool> check("check", cl::cat(runFlags),
                           cl::desc("Compare with the reference"));
static cl::list<std::string>
    checkedFiles("check-file", cl::cat(runFlags), cl::value_desc("C.npy"),
                 cl::desc("Judge this file as the next result"));
static cl::opt<bool> bench("bench", cl::cat(runFlags),
                           cl::desc("Time repeated runs"));
static cl::opt<std::string>
    ledger("ledger", cl::cat(runFlags), cl::value_desc("file"),
           cl::desc("Append a JSON line for each contraction"));
static cl::opt<bool>
    sweep("sweep", cl::cat(runFlags),
          cl::desc("Run every legal setting, and print errors and times"));
static cl::opt<std::string>
    replay("replay", cl::cat(runFlags), cl::value_desc("ledger"),
           cl::desc("Repeat a ledger's runs, and compare the outputs' hashes"));
static cl::opt<uint64_t> row("row", cl::cat(runFlags), cl::value_desc("line"),
                             cl::desc("Replay only the run on this line"));

static Error runProgram(const logos::SharedFlags &shared) {
  logos::RunRequest request{.path = shared.path,
                            .entry = shared.entry,
                            .ledger = ledger,
                            .options = shared.options,
                            .inputs = shared.inputs,
                            .outputs = outputs,
                            .checkedFiles = checkedFiles,
                            .seed = shared.seed.value_or(0),
                            .check = check,
                            .bench = bench,
                            .explain = shared.explain,
                            .budget = shared.budget,
                            .savedIR = shared.savedIR,
                            .sweep = sweep,
                            .fixesThreads = shared.settings.contains("threads"),
                            .replay = replay,
                            .line = row,
                            .extents = shared.extents};
  if (!request.fixesThreads)
    if (Error error =
            logos::findDefaultThreads().moveInto(request.options.threads))
      return error;
  if (!replay.empty()) {
    request.selection = shared.settings;
    request.selection.erase("threads");
    if (shared.seed)
      request.selection["seed"] = std::to_string(*shared.seed);
  }
  return logos::run(request, outs(), errs());
}

int main(int argc, char **argv) {
  return logos::runTool(argc, argv,
                        "Compiles, runs, checks and times a program\n",
                        runFlags, runProgram);
}
