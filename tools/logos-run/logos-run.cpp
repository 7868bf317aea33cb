//===- logos-run.cpp - Compiles, runs, checks and times a program ---------===//

#include "../Common/Tool.h"
#include "logos/Driver/Ranks.h"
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

namespace {
/// The program itself may name its chips, so the rank is asked for each time.
class FirstRankStream : public raw_ostream {
public:
  explicit FirstRankStream(raw_ostream &target)
      : raw_ostream(/*unbuffered=*/true), target(target) {}
  bool is_displayed() const override { return target.is_displayed(); }

private:
  void write_impl(const char *text, size_t size) override {
    if (logos::getRank() == 0)
      target.write(text, size).flush();
  }
  uint64_t current_pos() const override { return target.tell(); }

  raw_ostream &target;
};
} // namespace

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
  if (Error error = logos::prepareToRun(request.options, request.fixesThreads))
    return error;
  if (!replay.empty()) {
    request.selection = shared.settings;
    request.selection.erase("threads");
    if (shared.seed)
      request.selection["seed"] = std::to_string(*shared.seed);
  }
  FirstRankStream out(outs()), diagnostics(errs());
  return logos::run(request, out, diagnostics);
}

int main(int argc, char **argv) {
  return logos::runTool(argc, argv,
                        "Compiles, runs, checks and times a program\n",
                        runFlags, runProgram);
}
