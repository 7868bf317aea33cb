//===- CPUSearch.h - The fastest quantisation within a budget -------------===//

#ifndef LOGOS_LIB_TARGET_CPU_BACKEND_CPUSEARCH_H
#define LOGOS_LIB_TARGET_CPU_BACKEND_CPUSEARCH_H

#include "logos/Driver/Backend.h"

namespace logos {

/// Each pair of `weights` and `activations` that some layer could be given,
/// where neither the options nor the program say otherwise.
llvm::Expected<std::vector<Knobs>>
listQuantizations(const Program &program, const CompileOptions &options);

llvm::Error searchQuantizations(const SearchJob &job);

} // namespace logos

#endif // LOGOS_LIB_TARGET_CPU_BACKEND_CPUSEARCH_H
