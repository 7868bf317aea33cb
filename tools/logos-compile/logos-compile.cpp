//===- logos-compile.cpp - Compiles a program ahead of time ---------------===//

#include "../Common/Tool.h"
#include "logos/Tuning/Compile.h"

using namespace llvm;

static cl::OptionCategory compileFlags("Compiling");

static cl::opt<std::string> folder("o", cl::Required, cl::cat(compileFlags),
                                   cl::value_desc("folder"),
                                   cl::desc("Where to write the files"));
static cl::opt<std::string>
    libraryName("name", cl::cat(compileFlags), cl::value_desc("name"),
                cl::desc("Names the files and the functions, in place of the "
                         "entry's name"));

int main(int argc, char **argv) {
  auto compile = [](const logos::SharedFlags &shared) {
    return logos::compile({.path = shared.path,
                           .entry = shared.entry,
                           .folder = folder,
                           .options = shared.options,
                           .explain = shared.explain,
                           .budget = shared.budget,
                           .inputs = shared.inputs,
                           .seed = shared.seed.value_or(0),
                           .savedIR = shared.savedIR,
                           .extents = shared.extents,
                           .name = libraryName},
                          outs(), errs());
  };
  return logos::runTool(argc, argv, "Compiles a program ahead of time\n",
                        compileFlags, compile);
}
