//===- logos-compile.cpp - Compiles a program ahead of time ---------------===//

#include "../Common/Tool.h"
#include "Progress.h"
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
    // Nothing may be printed over the line that shows progress.
    std::string said, warned;
    raw_string_ostream out(said), err(warned);
    auto result = logos::showProgress([&] {
      return logos::compile({.path = shared.path,
                             .entry = shared.entry,
                             .folder = folder,
                             .options = shared.options,
                             .explain = shared.explain,
                             .maxError = shared.maxError,
                             .inputs = shared.inputs,
                             .seed = shared.seed.value_or(0),
                             .savedIR = shared.savedIR,
                             .extents = shared.extents,
                             .name = libraryName},
                            out, err);
    });
    errs() << warned;
    outs() << said;
    return result;
  };
  return logos::runTool(argc, argv, "Compiles a program ahead of time\n",
                        compileFlags, compile);
}
