//===- Ledger.cpp - A record of what each run computed --------------------===//

#include "logos/Driver/Ledger.h"

#include "logos/Driver/Errors.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Errno.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/JSON.h"
#include "llvm/Support/SHA256.h"
#include "llvm/TargetParser/Host.h"

#include <cmath>
#include <sys/file.h>
#include <unistd.h>

using namespace llvm;
using namespace logos;

std::string logos::hashSource(const Program &program) {
  return toHex(SHA256::hash(arrayRefFromStringRef(program.getSource())),
               /*LowerCase=*/true);
}

std::string logos::hashArrays(ArrayRef<Array> arrays) {
  SHA256 hash;
  for (const Array &array : arrays)
    hash.update(array.buffer.bytes());
  return toHex(hash.final(), /*LowerCase=*/true);
}

static std::string spellKnobs(const Knobs &knobs) {
  std::string text;
  raw_string_ostream os(text);
  printKnobs(os, knobs);
  return StringRef(text).ltrim().str();
}

/// Returns the fields that all the rows of a run share.
static json::Object describeRun(const Program &program, ArrayRef<Array> results,
                                const RunRecord &record) {
  StringRef entry = program.getEntry();

  json::Object row{
      {"schema", kLedgerSchema},
      {"program_sha256", hashSource(program)},
      {"input_sha256", record.inputHash},
      {"output_sha256",
       record.outputHash ? *record.outputHash : hashArrays(results)},
      {"entry", json::isUTF8(entry) ? entry.str() : json::fixUTF8(entry)},
      {"seed", record.seed},
      {"machine", sys::getHostCPUName()},
      {"target", stringifyTarget(record.target)},
      {"threads", record.threads},
      {"stationary", formatv("{0:$[ ]}", iterator_range(record.stationary))},
      {"forced", spellKnobs(record.forced)},
      {"swept", spellKnobs(record.swept)},
      {"check", nullptr},
      {"rel_err", nullptr},
      {"rel_err_against", nullptr},
      {"max_error", record.maxError},
      {"compile_seconds", record.compileSeconds},
      {"run_seconds", record.runSeconds},
      {"time_source", "measured"},
  };
  if (record.modelledSeconds) {
    row["run_seconds"] = *record.modelledSeconds;
    row["time_source"] = "modelled";
    row["simulation_seconds"] = record.runSeconds;
  }
  if (!program.getExtents().empty())
    row["extents"] = formatv("{0:$[ ]}", iterator_range(program.getExtents()));
  if (record.arch)
    row["arch"] = *record.arch;
  if (record.verdict)
    row["check"] = record.verdict->getName();
  if (record.error || record.verdict) {
    row["rel_err_against"] = record.error ? "float64" : "reference";
    double error = record.error ? *record.error : record.verdict->relativeError;
    // JSON has no infinity.
    if (std::isfinite(error))
      row["rel_err"] = error;
  }
  return row;
}

static json::Object listFields(size_t index, const Contraction &contraction) {
  json::Object row{
      {"contraction", index},
      {"batch", contraction.batch},
      {"m", contraction.m},
      {"n", contraction.n},
      {"k", contraction.k},
      {"lhs_type", contraction.lhsType},
      {"rhs_type", contraction.rhsType},
      {"result_type", contraction.resultType},
      {"tier", nullptr},
  };
  for (const auto &[name, setting] : contraction.list())
    std::visit([&](auto value) { row[name] = value; }, setting);
  return row;
}

static bool endsInsideLine(StringRef path) {
  uint64_t size = 0;
  if (!sys::fs::is_regular_file(path) || sys::fs::file_size(path, size) ||
      size == 0)
    return false;
  auto last = MemoryBuffer::getFileSlice(path, 1, size - 1);
  return last && (*last)->getBuffer() != "\n";
}

static std::error_code appendLines(StringRef path, std::string lines) {
  int descriptor = STDOUT_FILENO;
  if (path != "-")
    if (std::error_code status = sys::fs::openFileForWrite(
            path, descriptor, sys::fs::CD_OpenAlways, sys::fs::OF_Append))
      return status;
  raw_fd_ostream file(descriptor, /*shouldClose=*/true, /*unbuffered=*/true);
  if (path != "-") {
    // The lock ends with the descriptor, or with a writer that is killed.
    // LLVM's own would end as soon as the file was read. Where there are no
    // locks, the one write to a file opened with O_APPEND still keeps the lines
    // together.
    sys::RetryAfterSignal(-1, flock, descriptor, LOCK_EX);
    if (endsInsideLine(path))
      lines.insert(0, "\n");
  }
  file << lines;
  std::error_code status = file.error();
  file.clear_error();
  return status;
}

Error logos::appendToLedger(StringRef path, const Program &program,
                            ArrayRef<Array> results, const RunRecord &record) {
  std::vector<json::Object> rows;
  for (auto [index, contraction] : enumerate(record.contractions))
    rows.push_back(listFields(index, contraction));
  if (rows.empty())
    for (auto &[name, value] : rows.emplace_back(listFields(0, {})))
      value = nullptr;

  json::Object shared = describeRun(program, results, record);
  std::string lines;
  for (json::Object &row : rows) {
    for (const auto &[name, value] : shared)
      row[name] = value;
    row.try_emplace("fidelity", stringifyFidelity(record.fidelity));
    lines += formatv("{0}\n", json::Value(std::move(row)));
  }

  if (std::error_code status = appendLines(path, lines))
    return makeError("cannot append to {0}: {1}", path, status.message());
  return Error::success();
}
