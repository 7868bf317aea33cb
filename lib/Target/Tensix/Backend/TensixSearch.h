//===- TensixSearch.h - The fastest Tensix knobs within a budget ----------===//

#ifndef LOGOS_LIB_TARGET_TENSIX_BACKEND_TENSIXSEARCH_H
#define LOGOS_LIB_TARGET_TENSIX_BACKEND_TENSIXSEARCH_H

#include "logos/Driver/Backend.h"

namespace logos {

/// Each setting in which the contractions agree on every knob that is open.
llvm::Expected<std::vector<CompileOptions>>
listTensixTrials(const Program &program, const CompileOptions &options,
                 bool fixesThreads);

/// Confirms the candidates that a sample of their results does not rule out.
/// The last knobs to meet the budget are the fastest. If none do, the least
/// error is among those confirmed.
llvm::Error searchTensix(const SearchJob &job);

} // namespace logos

#endif // LOGOS_LIB_TARGET_TENSIX_BACKEND_TENSIXSEARCH_H
