//===- Ledger.cpp - A record of what each run computed --------------------===//

#include "logos/Tuning/Ledger.h"

#include "logos/Support/Errors.h"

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

/// Returns the fields that all the records of a run share.
static json::Object describeRun(const Program &program, ArrayRef<Array> results,
                                const RunRecord &run) {
  StringRef entry = program.getEntry();

  json::Object record{
      {"schema", kLedgerSchema},
      {"program_sha256", hashSource(program)},
      {"input_sha256", run.inputHash},
      {"output_sha256", run.outputHash ? *run.outputHash : hashArrays(results)},
      {"entry", json::isUTF8(entry) ? entry.str() : json::fixUTF8(entry)},
      {"seed", run.seed},
      {"machine", sys::getHostCPUName()},
      {"target", stringifyTarget(run.target)},
      {"threads", run.threads},
      {"stationary", formatv("{0:$[ ]}", iterator_range(run.stationary))},
      {"forced", spellKnobs(run.forced)},
      {"swept", spellKnobs(run.swept)},
      {"check", nullptr},
      {"rel_err", nullptr},
      {"rel_err_against", nullptr},
      {"max_error", run.budget.maxError},
      {"compile_seconds", run.compileSeconds},
      {"run_seconds", run.runSeconds},
      {"time_source", "measured"},
  };
  if (run.modelledSeconds) {
    record["run_seconds"] = *run.modelledSeconds;
    record["time_source"] = "modelled";
    record["simulation_seconds"] = run.runSeconds;
  }
  if (!program.getExtents().empty())
    record["extents"] =
        formatv("{0:$[ ]}", iterator_range(program.getExtents()));
  if (run.arch)
    record["arch"] = *run.arch;
  if (run.verdict)
    record["check"] = run.verdict->getName();
  if (run.accuracy)
    record["pcc"] = run.accuracy->pcc;
  if (run.budget.minPcc)
    record["min_pcc"] = *run.budget.minPcc;
  if (run.accuracy || run.verdict) {
    record["rel_err_against"] = run.accuracy ? "float64" : "reference";
    double error =
        run.accuracy ? run.accuracy->error : run.verdict->relativeError;
    // JSON has no infinity.
    if (std::isfinite(error))
      record["rel_err"] = error;
  }
  return record;
}

static json::Object listFields(size_t index, const Contraction &contraction) {
  json::Object record{
      {"contraction", index},
      {"batch", contraction.batch},
      {"m", contraction.m},
      {"n", contraction.n},
      {"k", contraction.k},
      {"lhs_type", contraction.lhsType},
      {"rhs_type", contraction.rhsType},
      {"result_type", contraction.resultType},
      {"tier", nullptr},
      {"order", nullptr},
  };
  for (const auto &[name, setting] : contraction.list())
    std::visit([&](auto value) { record[name] = value; }, setting);
  if (contraction.fidelity)
    record["fidelity_passes"] = countPasses(*contraction.fidelity);
  return record;
}

std::string logos::spellContractions(ArrayRef<Contraction> contractions) {
  json::Array all;
  for (auto [index, contraction] : enumerate(contractions))
    all.push_back(listFields(index, contraction));
  return formatv("{0}", json::Value(std::move(all)));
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
                            ArrayRef<Array> results, const RunRecord &run) {
  std::vector<json::Object> records;
  for (auto [index, contraction] : enumerate(run.contractions))
    records.push_back(listFields(index, contraction));
  for (auto [record, share] : zip(records, run.shares))
    record["error_share"] = share;
  if (records.empty())
    for (auto &[name, value] : records.emplace_back(listFields(0, {})))
      value = nullptr;

  json::Object shared = describeRun(program, results, run);
  std::string lines;
  for (json::Object &record : records) {
    for (const auto &[name, value] : shared)
      record[name] = value;
    record.try_emplace("fidelity", stringifyFidelity(run.fidelity));
    record.try_emplace("fidelity_passes", countPasses(run.fidelity));
    lines += formatv("{0}\n", json::Value(std::move(record)));
  }

  if (std::error_code status = appendLines(path, lines))
    return makeError("cannot append to {0}: {1}", path, status.message());
  return Error::success();
}
