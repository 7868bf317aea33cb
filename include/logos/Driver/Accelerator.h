//===- Accelerator.h - A device with memory of its own --------------------===//

#ifndef LOGOS_DRIVER_ACCELERATOR_H
#define LOGOS_DRIVER_ACCELERATOR_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"

namespace logos {

/// A queue of work on the device, as the device's own API knows it.
enum class Stream : uint64_t {};

/// Any number of threads may use it, and it may outlive its kernel.
class Accelerator {
public:
  virtual ~Accelerator() = default;

  /// Its type and its number in DLPack.
  virtual std::pair<int32_t, int32_t> getDLPackDevice() const = 0;

  virtual llvm::Expected<void *> allocate(uint64_t bytes) = 0;
  /// Waits until the device has done with it.
  virtual void release(void *memory) = 0;

  /// These two come after all earlier work on the device, and return when they
  /// are done. Without `from`, an upload writes zeros.
  virtual llvm::Error upload(void *to, const void *from, uint64_t bytes) = 0;
  virtual llvm::Error download(void *to, const void *from, uint64_t bytes) = 0;
  /// Makes what `stream` is given next come after all earlier work.
  virtual llvm::Error catchUp(Stream stream) = 0;
};

/// The arrays of one call, each of which may be the host's or the device's.
struct QueuedCall {
  /// The arguments, then the results.
  llvm::ArrayRef<void *> arrays;
  llvm::ArrayRef<bool> isOnDevice;
  /// A number for each `?` of the arguments.
  llvm::ArrayRef<int64_t> extents;
  Stream stream{};
};

} // namespace logos

#endif // LOGOS_DRIVER_ACCELERATOR_H
