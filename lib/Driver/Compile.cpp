//===- Compile.cpp - What logos-compile does ------------------------------===//

#include "logos/Driver/Compile.h"

#include "Backend.h"
#include "WriteKnobs.h"
#include "logos/Driver/Arguments.h"
#include "logos/Driver/Errors.h"
#include "logos/Driver/Files.h"
#include "logos/Driver/Search.h"
#include "logos/Transforms/Blocks.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;
using namespace logos;

/// The entry's name becomes part of file names and of generated source.
static Error checkEntryName(StringRef name) {
  if (!name.empty() &&
      all_of(name, [](char c) { return isAlnum(c) || c == '_'; }))
    return Error::success();
  return makeError("the name '{0}' may hold only ASCII letters, digits and "
                   "underscores, since it names files and functions; choose "
                   "another with --name",
                   name);
}

static Error checkExtentsSuitTarget(const Program &program,
                                    logos::Target target) {
  if (target == logos::Target::Cpu)
    return Error::success();
  for (auto [index, type] : enumerate(program.getSignature().arguments))
    if (const int64_t *extent = find(type.shape, logos::ArrayType::kDynamic);
        extent != type.shape.end())
      return program.diagnose([&]() -> LogicalResult {
        return refuseExtent(program.clone()->lookupSymbol<mlir::func::FuncOp>(
                                program.getEntry()),
                            index, extent - type.shape.begin())
               << "only the cpu target loops over a dynamic extent; give the "
                  "--extents";
      });
  return Error::success();
}

static Error writeArtifacts(const CompileRequest &request,
                            ArrayRef<Artifact> artifacts, StringRef resolvedIR,
                            raw_ostream &out) {
  StringRef folder = request.folder;
  std::vector<std::string> paths;
  for (const Artifact &artifact : artifacts) {
    SmallString<128> path(folder);
    sys::path::append(path, artifact.name);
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
  for (auto [path, artifact] : zip_equal(paths, artifacts))
    if (Error error =
            files.add(path, [&](raw_ostream &os) { os << artifact.contents; }))
      return error;
  for (StringRef path : paths)
    out << path << "\n";
  return files.commit();
}

static Expected<Choice> searchAheadOfTime(const CompileRequest &request,
                                          const Program &program,
                                          raw_ostream &diagnostics) {
  // The emulator stands for a GPU, and this machine's tier for a library's.
  CompileOptions options = request.options;
  options.tiers.clear();
  if (options.target == logos::Target::Cuda)
    options.target = logos::Target::CudaEmulated;
  Expected<Program> sized = specializeToRequest(program, {}, request.inputs);
  if (!sized)
    return sized.takeError();
  auto arguments = loadArguments(*sized, options.target, request.inputs,
                                 request.seed, diagnostics);
  if (!arguments)
    return arguments.takeError();
  return searchKnobs(*sized, options, *request.maxError,
                     getPointers(*arguments));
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
  if (!request.maxError && !request.inputs.empty())
    return makeError("--input is for --max-error, which is not given");
  std::optional<Choice> choice;
  if (request.maxError)
    if (Error error =
            searchAheadOfTime(request, program, diagnostics).moveInto(choice))
      return error;
  // Nothing is chosen for a CPU, whose library is to keep all its tiers.
  const Program &chosen = choice && options.target != logos::Target::Cpu
                              ? choice->program
                              : program;

  Description description;
  std::vector<Artifact> artifacts;
  auto emit = [&](const Backend &backend, const Job &job) -> LogicalResult {
    if (backend.emit)
      return backend.emit(job, description, artifacts);
    return mlir::emitError(
               mlir::UnknownLoc::get(mlir::ModuleOp(job.module).getContext()))
           << "the " << stringifyTarget(options.target)
           << " target only runs, with logos-run";
  };
  if (Error error = withBackend(chosen, options, description, emit))
    return error;
  diagnostics << description.remarks;
  if (request.explain)
    out << description.plans;
  if (choice)
    printChoice(out, *choice, *request.maxError);
  if (!choice && request.savedIR.empty())
    return writeArtifacts(request, artifacts, "", out);

  Expected<Program> resolved = options.target == logos::Target::Cpu
                                   ? writeKnobs(chosen, options)
                                   : writeKnobs(chosen, options, description);
  if (!resolved)
    return resolved.takeError();
  std::string text = resolved->print();
  // ENTRY.mlir could be the source itself.
  if (choice)
    artifacts.push_back({(chosen.getEntry() + ".chosen.mlir").str(), text});
  return writeArtifacts(request, artifacts, text, out);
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
