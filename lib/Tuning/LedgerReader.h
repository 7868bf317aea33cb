//===- LedgerReader.h - The runs that a ledger records --------------------===//

#ifndef LOGOS_LIB_TUNING_LEDGERREADER_H
#define LOGOS_LIB_TUNING_LEDGERREADER_H

#include "logos/Driver/Options.h"

#include "llvm/Support/JSON.h"

#include <vector>

namespace logos {

/// What it takes to repeat a run.
struct RecordedRun {
  /// Each record with its line, which counts from 1.
  struct Record {
    uint64_t line = 0;
    llvm::json::Object fields;
  };
  std::vector<Record> records;
  std::string programHash, outputHash, entry;
  std::optional<std::string> inputHash;
  /// Empty if the arguments came from files.
  std::optional<uint64_t> seed;
  /// Those of the program's `?`, if it has any.
  std::vector<int64_t> extents;
  /// With the knobs that were forced, those that were swept as the fallback,
  /// and those of each contraction. The environment has no say.
  CompileOptions options{.readsEnvironment = false};

  /// Whether some record has `value` in a field, or no record has that field.
  bool agreesOn(llvm::StringRef name, llvm::StringRef value) const;
};

/// A line that holds no whole record draws a warning, and a record with a bad
/// field is an error.
llvm::Expected<std::vector<RecordedRun>>
readLedger(llvm::StringRef path, llvm::raw_ostream &warnings);

} // namespace logos

#endif // LOGOS_LIB_TUNING_LEDGERREADER_H
