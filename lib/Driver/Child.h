//===- Child.h - Tries what may crash or hang in a child process ----------===//

#ifndef LOGOS_LIB_DRIVER_CHILD_H
#define LOGOS_LIB_DRIVER_CHILD_H

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/Support/raw_ostream.h"

namespace logos {

struct ChildRun {
  enum Outcome : uint8_t {
    Passed,
    Failed,
    Crashed,
    TimedOut,
    Interrupted,
    /// The system would not start a process.
    NotRun,
  };

  Outcome outcome = NotRun;
  /// All that the action wrote, even if it then crashed.
  std::string output;
};

/// What the child may take, beyond the memory that it starts with.
struct ChildLimits {
  unsigned cpuSeconds;
  uint64_t bytes;
};

/// Runs `action` in a copy of this process. It returns whether it passed.
ChildRun runInChild(llvm::function_ref<bool(llvm::raw_ostream &)> action,
                    ChildLimits limits);

} // namespace logos

#endif // LOGOS_LIB_DRIVER_CHILD_H
