//===- Summary.h - What the console says of a run -------------------------===//

#ifndef LOGOS_LIB_DRIVER_SUMMARY_H
#define LOGOS_LIB_DRIVER_SUMMARY_H

#include "logos/Driver/Ledger.h"

namespace logos {

/// The line of `--check`. The record must have a verdict.
void printVerdict(llvm::raw_ostream &out, const RunRecord &record);
/// The lines of `--bench`.
void printTimes(llvm::raw_ostream &out, const RunRecord &record);

} // namespace logos

#endif // LOGOS_LIB_DRIVER_SUMMARY_H
