//===- Summary.h - What the console says of a run -------------------------===//

#ifndef LOGOS_LIB_TUNING_SUMMARY_H
#define LOGOS_LIB_TUNING_SUMMARY_H

#include "logos/Tuning/Ledger.h"

namespace logos {

/// The line of `--check`.
void printVerdict(llvm::raw_ostream &out, const RunRecord &record,
                  const Verdict &verdict);
/// The lines of `--bench`.
void printTimes(llvm::raw_ostream &out, const RunRecord &record);

} // namespace logos

#endif // LOGOS_LIB_TUNING_SUMMARY_H
