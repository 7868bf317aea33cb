//===- Compile.cpp - What logos-compile does ------------------------------===//

#include "logos/Driver/Compile.h"

#include "Backend.h"
#include "logos/Driver/Errors.h"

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
  return makeError("the entry's name '{0}' may hold only ASCII letters, digits "
                   "and underscores, since it names files and functions",
                   name);
}

static Error writeArtifacts(StringRef folder, ArrayRef<Artifact> artifacts,
                            raw_ostream &out) {
  if (std::error_code status = sys::fs::create_directories(folder))
    return makeError("cannot create {0}: {1}", folder, status.message());
  for (const Artifact &artifact : artifacts) {
    SmallString<128> path(folder);
    sys::path::append(path, artifact.name);
    if (Error error = writeToOutput(path, [&](raw_ostream &os) {
          os << artifact.contents;
          return Error::success();
        }))
      return makeError("cannot write {0}", toString(std::move(error)));
    out << path << "\n";
  }
  return Error::success();
}

Error logos::compile(const CompileRequest &request, raw_ostream &out,
                     raw_ostream &diagnostics) {
  Expected<Program> program = Program::load(request.path, request.entry);
  if (!program)
    return program.takeError();
  if (Error error = checkEntryName(program->getEntry()))
    return error;
  CompileOptions options = request.options;
  append_range(options.stationary, program->getMarkedStationary());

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
  if (Error error = withBackend(*program, options, description, emit))
    return error;
  diagnostics << description.remarks;
  if (request.explain)
    out << description.plans;
  return writeArtifacts(request.folder, artifacts, out);
}
