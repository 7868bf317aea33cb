//===- Session.h - Runs a launch plan on arrays of the host ---------------===//

#ifndef LOGOS_RUNTIME_CUDA_SESSION_H
#define LOGOS_RUNTIME_CUDA_SESSION_H

#include "logos/Runtime/CUDA/Device.h"

#include <mutex>

namespace logos::cuda {

/// Calls from several threads take turns.
class Session {
public:
  Session(LaunchPlan plan, std::unique_ptr<Device> device);

  bool hasStationary() const { return plan.hasStationary(); }

  /// Runs one phase, after those before it, and returns what went wrong or "".
  /// `arrays` has a pointer for each parameter, of which the phase uses its
  /// own.
  std::string run(Phase phase, std::span<void *const> arrays = {});

private:
  void allocateOnce(Memory &memory, uint64_t bytes);
  Memory find(const Place &place, Memory workspace) const;
  void launchAll(Phase phase, Memory workspace);

  LaunchPlan plan;
  std::unique_ptr<Device> device;
  std::mutex turn;
  std::vector<Memory> parameters;
  Memory constants, packed, runWorkspace;
  bool isPrepared = false;
};

} // namespace logos::cuda

#endif // LOGOS_RUNTIME_CUDA_SESSION_H
