//===- Cores.h - How many threads this process can keep busy --------------===//

#ifndef LOGOS_SUPPORT_CORES_H
#define LOGOS_SUPPORT_CORES_H

#include "llvm/Support/Error.h"

#include <optional>

namespace logos {

/// The cores in the calling thread's affinity mask.
int64_t countAllowedCores();

/// The cores' worth of time that the process's control groups grant, rounded
/// up, if any sets a limit. `proc` is the process's folder under /proc.
std::optional<int64_t> findCoreQuota(llvm::StringRef proc = "/proc/self");

/// The lesser of those two.
int64_t countUsableCores();

/// What LOGOS_THREADS says, or else the usable cores, up to `most`.
llvm::Expected<int64_t> findDefaultThreads(int64_t most = INT64_MAX);

} // namespace logos

#endif // LOGOS_SUPPORT_CORES_H
