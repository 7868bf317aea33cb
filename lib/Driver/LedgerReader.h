//===- LedgerReader.h - The runs that a ledger records --------------------===//

#ifndef LOGOS_LIB_DRIVER_LEDGERREADER_H
#define LOGOS_LIB_DRIVER_LEDGERREADER_H

#include "logos/Driver/Options.h"

#include "llvm/Support/JSON.h"

#include <vector>

namespace logos {

/// What it takes to repeat a run.
struct RecordedRun {
  /// Each row with its line, which counts from 1.
  struct Row {
    uint64_t line = 0;
    llvm::json::Object fields;
  };
  std::vector<Row> rows;
  std::string programHash, outputHash, entry;
  std::optional<std::string> inputHash;
  /// Empty if the arguments came from files.
  std::optional<uint64_t> seed;
  /// Those of the program's `?`, if it has any.
  std::vector<int64_t> extents;
  /// Its knobs are those that were forced.
  CompileOptions options;
  Knobs swept;
  std::vector<Knobs> contractions;

  /// Whether some row has `value` in a field, or no row has that field.
  bool agreesOn(llvm::StringRef name, llvm::StringRef value) const;
};

/// A line that holds no whole row draws a warning, and a row with a bad field
/// is an error.
llvm::Expected<std::vector<RecordedRun>>
readLedger(llvm::StringRef path, llvm::raw_ostream &warnings);

} // namespace logos

#endif // LOGOS_LIB_DRIVER_LEDGERREADER_H
