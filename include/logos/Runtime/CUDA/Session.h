//===- Session.h - Runs a launch plan on arrays of the host ---------------===//

#ifndef LOGOS_RUNTIME_CUDA_SESSION_H
#define LOGOS_RUNTIME_CUDA_SESSION_H

#include "logos/Runtime/CUDA/Device.h"

#include <mutex>

namespace logos::cuda {

/// The array of one parameter, in one call.
struct CallArray {
  void *data = nullptr;
  uint64_t bytes = 0;
  bool isOnDevice = false;
};

/// Calls from several threads take turns. Each method returns what went wrong,
/// or "".
class Session {
public:
  Session(LaunchPlan plan, std::unique_ptr<Device> device);

  const LaunchPlan &getPlan() const { return plan; }

  /// Runs one phase on `stream`, after those before it. `arrays` has one for
  /// each parameter, of which the phase uses its own. It waits only to return
  /// an array of the host's, or to read the status.
  std::string run(Phase phase, std::span<const CallArray> arrays = {},
                  uint64_t stream = Device::kDefaultStream);
  /// Waits for `stream`, and reads the status of the latest run.
  std::string wait(uint64_t stream);
  /// As `Device::countBytesRead`, for the latest run.
  std::optional<uint64_t> countBytesRead();

private:
  void reserve(Memory &memory, uint64_t bytes);
  void stage(size_t number, const CallArray &array);
  Memory find(const Place &place, Memory workspace) const;
  void launchAll(Phase phase, Memory workspace);
  std::string readStatus();

  LaunchPlan plan;
  std::unique_ptr<Device> device;
  std::mutex turn;
  /// Where each parameter is in this call, and the session's own copy of one
  /// that kernels cannot use where it is.
  std::vector<Memory> parameters, copies;
  Memory constants, packed, runWorkspace, status;
  std::optional<uint64_t> readBefore;
  bool isPrepared = false;
};

} // namespace logos::cuda

#endif // LOGOS_RUNTIME_CUDA_SESSION_H
