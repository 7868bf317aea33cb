//===- Compile.cpp - What logos-compile does ------------------------------===//

#include "logos/Tuning/Compile.h"

#include "Progress.h"
#include "logos/Dialect/Logos/IR/Names.h"
#include "logos/Driver/Arguments.h"
#include "logos/Driver/Backend.h"
#include "logos/Driver/Saving.h"
#include "logos/Support/Errors.h"
#include "logos/Support/Files.h"
#include "logos/Transforms/Blocks.h"
#include "logos/Tuning/Choose.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;
using namespace logos;

/// The entry's name becomes part of file names and of generated source.
static Error checkEntryName(StringRef name) {
  if (!name.empty() && isWord(name))
    return Error::success();
  return makeError("the name '{0}' may hold only ASCII letters, digits and "
                   "underscores, since it names files and functions; choose "
                   "another with --name",
                   name);
}

static Error checkExtentsSuitTarget(const Program &program,
                                    logos::Target target) {
  const logos::TargetInfo &info = getBackend(target).info;
  if (info.loopsOverExtents || (info.followsBounds && program.hasBounds()))
    return Error::success();
  SmallVector<StringRef> able;
  for (const auto &backend : getBackends())
    if (backend->info.loopsOverExtents)
      able.push_back(backend->info.name);
  for (auto [index, type] : enumerate(program.getSignature().arguments))
    if (const int64_t *extent = find(type.shape, logos::ArrayType::kDynamic);
        extent != type.shape.end())
      return program.diagnose([&]() -> LogicalResult {
        return refuseExtent(program.clone()->lookupSymbol<mlir::func::FuncOp>(
                                program.getEntry()),
                            index, extent - type.shape.begin())
               << "only the " << join(able, " or ")
               << " target loops over a dynamic extent; give the --extents";
      });
  return Error::success();
}

static Error writeOutputFiles(const CompileRequest &request,
                              ArrayRef<OutputFile> made, StringRef resolvedIR,
                              raw_ostream &out) {
  StringRef folder = request.folder;
  std::vector<std::string> paths;
  for (const OutputFile &file : made) {
    SmallString<128> path(folder);
    sys::path::append(path, file.name);
    paths.emplace_back(path);
  }
  paths.push_back(request.savedIR);
  if (std::error_code status = sys::fs::create_directories(folder))
    return makeError("cannot create {0}: {1}", folder, status.message());
  if (Error error =
          checkOutputsAreDistinct(paths, request.path, request.inputs))
    return error;
  Outputs files;
  if (!request.savedIR.empty())
    if (Error error = files.add(request.savedIR,
                                [&](raw_ostream &os) { os << resolvedIR; }))
      return error;
  paths.pop_back();
  for (auto [path, file] : zip_equal(paths, made))
    if (Error error =
            files.add(path, [&](raw_ostream &os) { os << file.contents; }))
      return error;
  for (StringRef path : paths)
    out << path << "\n";
  return files.commit();
}

static Expected<ChosenKnobs> searchAheadOfTime(const CompileRequest &request,
                                               const Program &program,
                                               raw_ostream &diagnostics) {
  // This machine's tier stands for those of a library.
  CompileOptions options = request.options;
  options.tiers.clear();
  options.knobs.chips = 1;
  options.target = findTarget(getBackend(options.target).info.standIn)
                       .value_or(options.target);
  Expected<Program> sized = specializeToRequest(program, {}, request.inputs);
  if (!sized)
    return sized.takeError();
  auto arguments = loadArguments(*sized, options.target, request.inputs,
                                 request.seed, diagnostics);
  if (!arguments)
    return arguments.takeError();
  return chooseKnobs(*sized, options, request.budget, getPointers(*arguments),
                     request.seed, diagnostics);
}

static Error compileProgram(const CompileRequest &request,
                            const Program &program, raw_ostream &out,
                            raw_ostream &diagnostics) {
  if (Error error = checkEntryName(program.getEntry()))
    return error;
  if (Error error = checkExtentsSuitTarget(program, request.options.target))
    return error;
  CompileOptions options = request.options;
  append_range(options.stationary, program.getMarkedStationary());
  if (!request.budget && !request.inputs.empty())
    return makeError(
        "--input is for --max-error or --min-pcc, and neither is given");
  std::optional<ChosenKnobs> choice;
  if (request.budget)
    if (Error error =
            searchAheadOfTime(request, program, diagnostics).moveInto(choice))
      return error;
  if (choice)
    options.contractions = choice->options.contractions;

  Description description;
  std::vector<OutputFile> made;
  if (Error error = withJob(program, options, description, [&](const Job &job) {
        return countSeconds(diagnostics, [&] {
          return job.backend.writeFiles(job, description, made);
        });
      }))
    return error;
  diagnostics << description.remarks;
  if (request.explain)
    out << description.plans;
  if (choice)
    printChoice(out, *choice, request.budget);
  if (!choice && request.savedIR.empty())
    return writeOutputFiles(request, made, "", out);

  Expected<Program> resolved = saveProgram(program, options, description);
  if (!resolved)
    return resolved.takeError();
  std::string text = resolved->print();
  // ENTRY.mlir could be the source itself.
  if (choice)
    made.push_back({(program.getEntry() + ".chosen.mlir").str(), text});
  return writeOutputFiles(request, made, text, out);
}

Error logos::compile(const CompileRequest &request, raw_ostream &out,
                     raw_ostream &diagnostics) {
  Expected<Program> program = Program::load(request.path, request.entry);
  if (program && !request.name.empty())
    program = program->rename(request.name);
  if (!program)
    return program.takeError();
  if (request.extents.empty())
    return compileProgram(request, *program, out, diagnostics);
  Expected<Program> sized = program->specialize(request.extents);
  return sized ? compileProgram(request, *sized, out, diagnostics)
               : sized.takeError();
}
