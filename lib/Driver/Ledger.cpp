//===- Ledger.cpp - A record of what each run computed --------------------===//

#include "logos/Driver/Ledger.h"

#include "logos/Driver/Errors.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/JSON.h"
#include "llvm/Support/SHA256.h"
#include "llvm/TargetParser/Host.h"

#include <cmath>

using namespace llvm;
using namespace logos;

/// Rises when a field is removed or changes its meaning.
constexpr int kSchema = 1;

/// Returns the fields that all the rows of a run share.
static json::Object describeRun(const Program &program, ArrayRef<Array> results,
                                const RunRecord &record) {
  SHA256 output;
  for (const Array &result : results)
    output.update(result.buffer.bytes());
  auto source = SHA256::hash(arrayRefFromStringRef(program.getSource()));
  StringRef entry = program.getEntry();

  json::Object row{
      {"schema", kSchema},
      {"program_sha256", toHex(source, /*LowerCase=*/true)},
      {"output_sha256", toHex(output.final(), /*LowerCase=*/true)},
      {"entry", json::isUTF8(entry) ? entry.str() : json::fixUTF8(entry)},
      {"seed", record.seed},
      {"machine", sys::getHostCPUName()},
      {"target", stringifyTarget(record.target)},
      {"threads", record.threads},
      {"check", nullptr},
      {"rel_err", nullptr},
      {"compile_seconds", record.compileSeconds},
      {"run_seconds", record.runSeconds},
      {"time_source", "measured"},
  };
  if (record.modelledSeconds) {
    row["run_seconds"] = *record.modelledSeconds;
    row["time_source"] = "modelled";
    row["simulation_seconds"] = record.runSeconds;
  }
  if (record.arch)
    row["arch"] = *record.arch;
  if (record.verdict) {
    row["check"] = record.verdict->passed() ? "pass" : "fail";
    // JSON has no infinity.
    if (std::isfinite(record.verdict->relativeError))
      row["rel_err"] = record.verdict->relativeError;
  }
  return row;
}

static json::Object describeContraction(size_t index,
                                        const Contraction &contraction) {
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

Error logos::appendToLedger(StringRef path, const Program &program,
                            ArrayRef<Array> results, const RunRecord &record) {
  std::vector<json::Object> rows;
  for (auto [index, contraction] : enumerate(record.contractions))
    rows.push_back(describeContraction(index, contraction));
  if (rows.empty())
    for (auto &[name, value] : rows.emplace_back(describeContraction(0, {})))
      value = nullptr;

  json::Object shared = describeRun(program, results, record);
  std::string lines;
  for (json::Object &row : rows) {
    for (const auto &[name, value] : shared)
      row[name] = value;
    row.try_emplace("fidelity", stringifyFidelity(record.fidelity));
    lines += formatv("{0}\n", json::Value(std::move(row)));
  }

  // Unbuffered, the lines reach a file opened with O_APPEND in one write.
  std::error_code status;
  raw_fd_ostream file(path, status, sys::fs::OF_Append);
  if (!status) {
    file.SetUnbuffered();
    file << lines;
    status = file.error();
    file.clear_error();
  }
  if (status)
    return makeError("cannot append to {0}: {1}", path, status.message());
  return Error::success();
}
