//===- Emulator.cpp - A device whose memory is the host's -----------------===//

#include "logos/Runtime/CUDA/Emulator.h"

#include "Workgroup.h"

#include <cstring>

using namespace logos::cuda;
using namespace logos::cuda::emulator;

namespace {
class EmulatedDevice : public Device {
public:
  explicit EmulatedDevice(Code loaded)
      : code(std::move(loaded)), workgroup(code.shared) {}

  Memory allocate(uint64_t bytes) override {
    Allocation allocation(bytes);
    Memory memory = allocation.getMemory();
    if (memory.address == 0)
      fail("the emulator cannot allocate " + std::to_string(bytes) + " bytes");
    else
      allocations.emplace(memory.address, std::move(allocation));
    return memory;
  }

  void release(Memory memory) override { allocations.erase(memory.address); }

  void upload(Memory to, const void *from) override {
    if (Allocation *allocation = find(to)) {
      std::memcpy(allocation->at(to.address), from, to.bytes);
      allocation->markWritten(to);
    }
  }

  void download(void *to, Memory from) override {
    Allocation *allocation = find(from);
    if (allocation && allocation->isWritten(from))
      std::memcpy(to, allocation->at(from.address), from.bytes);
    else
      fail("a part of a result is uninitialised: no kernel wrote it");
  }

  void copy(Memory to, uint64_t from) override {
    std::vector<char> bytes(to.bytes);
    download(bytes.data(), {from, to.bytes});
    upload(to, bytes.data());
  }

  void fill(Memory to, uint32_t word) override {
    upload(to, std::vector(to.bytes / sizeof word + 1, word).data());
  }

  void discard(Memory memory) override {
    if (Allocation *allocation = memory.bytes ? find(memory) : nullptr)
      allocation->markWritten(memory, false);
  }

  std::optional<uint64_t> countBytesRead() const override { return bytesRead; }

  void launch(const Launch &launch, std::span<const Memory> buffers) override {
    auto kernel = code.kernels.find(launch.kernel);
    if (kernel == code.kernels.end() ||
        kernel->second.arguments != buffers.size())
      return fail("there is no kernel " + launch.kernel + " of " +
                  std::to_string(buffers.size()) + " buffers");
    std::vector<Argument> arguments;
    for (Memory buffer : buffers)
      arguments.push_back({buffer, buffer.bytes ? find(buffer) : nullptr});
    if (hasFailed())
      return;
    if (Complaint complaint =
            workgroup.run(launch, kernel->second.thread, arguments))
      fail("in kernel " + launch.kernel + ", " + *complaint);
    for (const Argument &argument : arguments)
      if (argument.allocation)
        bytesRead += argument.allocation->endLaunch();
  }

private:
  /// Null after an error.
  Allocation *find(Memory part) {
    auto after = allocations.upper_bound(part.address);
    if (after == allocations.begin() ||
        !Access{part.address, part.bytes}.isWithin(
            std::prev(after)->second.getMemory()))
      fail("a buffer is not within an allocation");
    return hasFailed() ? nullptr : &std::prev(after)->second;
  }

  Code code;
  Workgroup workgroup;
  std::map<uint64_t, Allocation> allocations;
  uint64_t bytesRead = 0;
};
} // namespace

std::unique_ptr<Device> emulator::createDevice(Code code) {
  return std::make_unique<EmulatedDevice>(std::move(code));
}
