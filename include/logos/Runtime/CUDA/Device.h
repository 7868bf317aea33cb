//===- Device.h - A GPU, real or emulated, with its kernels loaded --------===//

#ifndef LOGOS_RUNTIME_CUDA_DEVICE_H
#define LOGOS_RUNTIME_CUDA_DEVICE_H

#include "logos/Runtime/CUDA/LaunchPlan.h"

#include <memory>
#include <span>
#include <utility>

namespace logos::cuda {

/// Some bytes of device memory.
struct Memory {
  uint64_t address = 0, bytes = 0;
};

/// Keeps the first error, and launches nothing until that has been taken. One
/// thread at a time may use it.
class Device {
public:
  virtual ~Device() = default;

  /// Memory lasts until it is released, or the device is destroyed.
  virtual Memory allocate(uint64_t bytes) = 0;
  virtual void release(Memory memory) = 0;
  /// These are queued on `stream`. The host's memory is free again on return.
  virtual void upload(Memory to, const void *from) = 0;
  virtual void download(void *to, Memory from) = 0;
  virtual void copy(Memory to, uint64_t from) = 0;
  /// Writes `word` to each 32 bits.
  virtual void fill(Memory to, uint32_t word) = 0;
  virtual void launch(const Launch &launch,
                      std::span<const Memory> arguments) = 0;
  /// Waits for what is on `stream`, and for what is on any.
  virtual void finish() {}
  virtual void finishAll() {}
  /// Whether `stream` is being recorded as a graph, and so runs nothing yet.
  virtual bool isCapturing() { return false; }

  /// Says that what `memory` holds must not be read any more.
  virtual void discard(Memory memory) {}
  /// If it counts them: for each launch so far, the bytes of global memory that
  /// any of its threads read.
  virtual std::optional<uint64_t> countBytesRead() const { return {}; }

  /// The handle of CUDA's default stream, which DLPack uses too.
  static constexpr uint64_t kDefaultStream = 1;
  uint64_t stream = kDefaultStream;

  bool hasFailed() const { return !error.empty(); }
  /// Empty if nothing has gone wrong.
  std::string takeError() { return std::exchange(error, {}); }

protected:
  void fail(std::string message) {
    if (error.empty())
      error = std::move(message);
  }

private:
  std::string error;
};

/// Loads NVIDIA's driver, and `ptx` onto its first GPU, which must have the
/// compute capability `capability`, such as 90, or a later one. If there is no
/// such GPU, the device has failed, and says why.
std::unique_ptr<Device> openDriver(const std::string &ptx, int capability);

} // namespace logos::cuda

#endif // LOGOS_RUNTIME_CUDA_DEVICE_H
