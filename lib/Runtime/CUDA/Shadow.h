//===- Shadow.h - Who last touched each byte ------------------------------===//

#ifndef LOGOS_LIB_RUNTIME_CUDA_SHADOW_H
#define LOGOS_LIB_RUNTIME_CUDA_SHADOW_H

#include "logos/Runtime/CUDA/Device.h"

#include <cstdlib>

namespace logos::cuda::emulator {

struct Access {
  uint64_t address = 0, bytes = 0;
  bool writes = false;

  bool isWithin(Memory memory) const {
    return address >= memory.address && bytes <= memory.bytes &&
           address - memory.address <= memory.bytes - bytes;
  }
};

/// What is wrong with an access, as the end of a sentence about its thread.
using Complaint = std::optional<std::string>;

/// One variable in shared memory. Time is counted in intervals between
/// barriers.
class SharedShadow {
public:
  explicit SharedShadow(Memory memory) : memory(memory), cells(memory.bytes) {}

  /// The workgroup began in interval `start`.
  Complaint record(const Access &access, int thread, uint64_t now,
                   uint64_t start);

  Memory memory;

private:
  struct Cell {
    uint64_t writtenAt = 0, readAt = 0;
    /// Two readers are enough for one of them to differ from any writer.
    int16_t writer = 0, reader = 0, otherReader = 0;
  };
  std::vector<Cell> cells;
};

/// Global memory, and its shadow.
class Allocation {
public:
  /// Its address is 0 if the host has too little memory.
  explicit Allocation(uint64_t bytes);

  Memory getMemory() const {
    return {reinterpret_cast<uint64_t>(data.get()), size};
  }
  char *at(uint64_t address) const { return data.get() + offsetOf(address); }

  /// `thread` is a number, other than 0, that no other in the launch has.
  Complaint record(const Access &access, uint32_t thread);
  void markWritten(Memory part, bool isWritten = true);
  bool isWritten(Memory part) const;
  /// Returns how many of its bytes the launch has read.
  uint64_t endLaunch();

private:
  struct Free {
    void operator()(void *pointer) const { std::free(pointer); }
  };
  uint64_t offsetOf(uint64_t address) const {
    return address - getMemory().address;
  }

  uint64_t size;
  std::unique_ptr<char[], Free> data, written;
  /// The thread that wrote each byte in this launch, once any has written.
  std::unique_ptr<uint32_t[], Free> writers;
  /// Whether each has been read in it, once any has, and their number.
  std::unique_ptr<char[], Free> read;
  uint64_t bytesRead = 0;
};

} // namespace logos::cuda::emulator

#endif // LOGOS_LIB_RUNTIME_CUDA_SHADOW_H
