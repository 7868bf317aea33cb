//===- logos-run.cpp - Compiles, runs, checks and times a program ---------===//

#include "../Common/Tool.h"
#include "logos/Driver/Run.h"

using namespace llvm;

static cl::OptionCategory runFlags("Running");

static cl::list<std::string>
    inputs("input", cl::cat(runFlags), cl::value_desc("A.npy"),
           cl::desc("The next argument; with none, all are random"));
static cl::list<std::string>
    outputs("output", cl::cat(runFlags), cl::value_desc("C.npy"),
            cl::desc("Where to write the next result"));
static cl::opt<uint64_t> seed("seed", cl::cat(runFlags), cl::value_desc("n"),
                              cl::desc("The seed of random arguments"));
static cl::opt<bool> check("check", cl::cat(runFlags),
                           cl::desc("Compare with the reference"));
static cl::opt<bool> bench("bench", cl::cat(runFlags),
                           cl::desc("Time repeated runs"));
static cl::opt<std::string>
    ledger("ledger", cl::cat(runFlags), cl::value_desc("file"),
           cl::desc("Append a JSON line for each contraction"));

int main(int argc, char **argv) {
  auto run = [](const logos::SharedFlags &shared) {
    return logos::run({.path = shared.path,
                       .entry = shared.entry,
                       .ledger = ledger,
                       .options = shared.options,
                       .inputs = inputs,
                       .outputs = outputs,
                       .seed = seed,
                       .check = check,
                       .bench = bench,
                       .explain = shared.explain},
                      outs(), errs());
  };
  return logos::runTool(argc, argv,
                        "Compiles, runs, checks and times a program\n",
                        runFlags, run);
}
