//===- LaunchPlan.h - A program as kernels launched on buffers ------------===//

#ifndef LOGOS_RUNTIME_CUDA_LAUNCHPLAN_H
#define LOGOS_RUNTIME_CUDA_LAUNCHPLAN_H

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace logos::cuda {

/// When a launch runs: as early as what it reads is known.
enum class Phase : uint8_t {
  /// Once, on constants alone.
  Load,
  /// Whenever the stationary arguments change.
  Prepare,
  Run,
};

/// A kernel's argument: some bytes of device memory.
struct Place {
  enum class Arena : uint8_t {
    /// One of the entry's own buffers.
    Parameter,
    /// The constants, and what `Load` leaves for later phases.
    Constants,
    /// What `Prepare` leaves for `Run`.
    Packed,
    /// Temporaries, which no later phase reads.
    Workspace,
    /// The 32 bits that say whether a phase failed.
    Status,
  };
  Arena arena = Arena::Parameter;
  unsigned parameter = 0;
  uint64_t offset = 0, bytes = 0;
};

struct Launch {
  std::string kernel;
  std::array<uint32_t, 3> grid{1, 1, 1}, block{1, 1, 1};
  std::vector<Place> arguments;
};

struct LaunchPlan {
  /// An argument or a result of the entry, or the numbers of its `?`. The bytes
  /// of one that has `?` are those at its bounds.
  struct Parameter {
    uint64_t bytes = 0;
    bool isResult = false, isStationary = false, isWritten = false;
    bool isExtents = false;
    /// Where `Prepare` copies a stationary one that `Run` reads as it is.
    std::optional<uint64_t> packedAt;
  };
  struct Step {
    std::vector<Launch> launches;
    uint64_t workspaceBytes = 0;
    bool canFail = false;
  };

  std::vector<Parameter> parameters;
  /// What the arena of constants starts with.
  std::string constants;
  uint64_t constantBytes = 0, packedBytes = 0;
  std::array<Step, 3> steps;
  /// What each status from 1 on means.
  std::vector<std::string> failures;

  Step &at(Phase phase) { return steps[unsigned(phase)]; }
  const Step &at(Phase phase) const { return steps[unsigned(phase)]; }
  bool hasStationary() const {
    for (const Parameter &parameter : parameters)
      if (parameter.isStationary)
        return true;
    return false;
  }
};

} // namespace logos::cuda

#endif // LOGOS_RUNTIME_CUDA_LAUNCHPLAN_H
