//===- Workgroup.h - Runs the threads of a launch, a group at a time ------===//

#ifndef LOGOS_LIB_RUNTIME_CUDA_WORKGROUP_H
#define LOGOS_LIB_RUNTIME_CUDA_WORKGROUP_H

#include "Fiber.h"
#include "Instructions.h"
#include "Shadow.h"

#include "logos/Runtime/CUDA/Emulator.h"

#include <deque>

namespace logos::cuda::emulator {

/// A kernel's argument, and the allocation that it is a part of.
struct Argument {
  Memory memory;
  Allocation *allocation = nullptr;
};

class Workgroup {
public:
  explicit Workgroup(std::span<const Memory> shared)
      : shared(shared.begin(), shared.end()) {}

  /// Plays each workgroup of `launch` in turn.
  Complaint run(const Launch &launch, Code::Thread code,
                std::span<const Argument> arguments);

  /// The hooks, for the thread that is running.
  void execute(const Instruction &instruction, int32_t site,
               uint32_t *registers);
  void access(const Access &access, int32_t alignment);
  void stop(std::string complaint);

private:
  struct Thread {
    explicit Thread(std::function<void()> body) : fiber(std::move(body)) {}

    Fiber fiber;
    /// What it waits at; null once it has returned.
    const Instruction *instruction = nullptr;
    int32_t site = 0;
    uint32_t *registers = nullptr;
  };

  void runGroup();
  void runWarp(int first);
  /// Complains unless the threads `[first, end)` all wait at one place.
  bool checkTogether(int first, int end);
  Complaint check(const Access &access, int32_t alignment);

  std::vector<SharedShadow> shared;
  std::deque<Thread> threads;
  /// Counts barriers and workgroups.
  uint64_t interval = 0, firstInterval = 0;

  const Launch *launch = nullptr;
  Code::Thread code = nullptr;
  std::span<const Argument> arguments;
  std::vector<uint64_t> addresses;
  uint64_t group = 0;
  int size = 0, current = 0;
  Complaint fault;
};

} // namespace logos::cuda::emulator

#endif // LOGOS_LIB_RUNTIME_CUDA_WORKGROUP_H
