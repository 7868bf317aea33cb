//===- Driver.cpp - A real GPU, through a driver that is loaded late ------===//
//
// Functions are found by name and called with the types that NVIDIA's driver
// API documents, so that building needs neither its header nor its library.
//
//===----------------------------------------------------------------------===//

#include "logos/Runtime/CUDA/Device.h"

#include <dlfcn.h>
#include <set>

using namespace logos::cuda;

namespace {
class DriverDevice : public Device {
public:
  DriverDevice(const std::string &ptx, int capability) {
    // It is never closed: the driver has threads of its own.
    library = dlopen("libcuda.so.1", RTLD_NOW | RTLD_LOCAL);
    std::string reason = library ? invoke("cuInit", 0U) : dlerror();
    if (reason.empty())
      reason = invoke("cuDeviceGet", &gpu, 0);
    if (!reason.empty()) {
      fail("the cuda target needs an NVIDIA GPU and its driver, and found "
           "none; the target cuda-emulated runs without (" +
           reason + ")");
      return;
    }
    checkCapability(capability);
    call("cuDevicePrimaryCtxRetain", &context, gpu);
    if (!ptx.empty())
      loadModule(ptx);
  }

  ~DriverDevice() override {
    if (!context)
      return;
    Current current(*this);
    for (uint64_t address : allocations)
      invoke("cuMemFree_v2", address);
    if (module)
      invoke("cuModuleUnload", module);
    invoke("cuDevicePrimaryCtxRelease_v2", gpu);
  }

  Memory allocate(uint64_t bytes) override {
    Current current(*this);
    Memory memory{0, bytes};
    if (call("cuMemAlloc_v2", &memory.address, size_t(bytes)))
      allocations.insert(memory.address);
    return memory;
  }

  void release(Memory memory) override {
    Current current(*this);
    if (allocations.erase(memory.address))
      invoke("cuMemFree_v2", memory.address);
  }

  void upload(Memory to, const void *from) override {
    Current current(*this);
    // The driver stages pageable memory at once, but not what is pinned.
    call("cuMemcpyHtoDAsync_v2", to.address, from, size_t(to.bytes), stream);
    finish();
  }

  void download(void *to, Memory from) override {
    Current current(*this);
    call("cuMemcpyDtoHAsync_v2", to, from.address, size_t(from.bytes), stream);
    finish();
  }

  void copy(Memory to, uint64_t from) override {
    Current current(*this);
    call("cuMemcpyDtoDAsync_v2", to.address, from, size_t(to.bytes), stream);
  }

  void fill(Memory to, uint32_t word) override {
    Current current(*this);
    call("cuMemsetD32Async", to.address, word, size_t(to.bytes / sizeof word),
         stream);
  }

  void launch(const Launch &launch,
              std::span<const Memory> arguments) override {
    Current current(*this);
    std::vector<const void *> pointers;
    for (const Memory &argument : arguments)
      pointers.push_back(&argument.address);
    Handle function = nullptr, none = nullptr;
    auto [grid, block] = std::pair(launch.grid, launch.block);
    call("cuModuleGetFunction", &function, module, launch.kernel.c_str());
    call("cuLaunchKernel", function, grid[0], grid[1], grid[2], block[0],
         block[1], block[2], /*sharedMemBytes=*/0U, stream, pointers.data(),
         /*extra=*/none);
  }

  void finish() override {
    Current current(*this);
    call("cuStreamSynchronize", stream);
  }

  void finishAll() override {
    Current current(*this);
    call("cuCtxSynchronize");
  }

  bool isCapturing() override {
    Current current(*this);
    int status = 0;
    call("cuStreamIsCapturing", stream, &status);
    return status != 0;
  }

private:
  using Handle = void *;

  /// Makes the context current, and then gives the thread its own back.
  class Current {
  public:
    explicit Current(DriverDevice &device)
        : device(device),
          pushed(device.context &&
                 device.invoke("cuCtxPushCurrent_v2", device.context).empty()) {
    }
    ~Current() {
      Handle popped = nullptr;
      if (pushed)
        device.invoke("cuCtxPopCurrent_v2", &popped);
    }

  private:
    DriverDevice &device;
    bool pushed;
  };

  template <typename... Arguments>
  auto *find(const char *name) {
    return reinterpret_cast<int (*)(Arguments...)>(dlsym(library, name));
  }

  /// Returns what went wrong, or "".
  template <typename... Arguments>
  std::string invoke(const char *name, Arguments... arguments) {
    auto *function = find<Arguments...>(name);
    if (!function)
      return std::string("the driver has no ") + name;
    int status = function(arguments...);
    if (status == 0)
      return "";
    const char *text = nullptr;
    if (auto *describe = find<int, const char **>("cuGetErrorString"))
      describe(status, &text);
    return std::string(name) +
           " failed: " + (text ? text : "error " + std::to_string(status));
  }

  template <typename... Arguments>
  bool call(const char *name, Arguments... arguments) {
    if (!hasFailed())
      fail(invoke(name, arguments...));
    return !hasFailed();
  }

  void checkCapability(int needed) {
    constexpr int kMajorAttribute = 75, kMinorAttribute = 76;
    int major = 0, minor = 0;
    call("cuDeviceGetAttribute", &major, kMajorAttribute, gpu);
    call("cuDeviceGetAttribute", &minor, kMinorAttribute, gpu);
    if (int found = 10 * major + minor; found < needed)
      fail("the code is for sm_" + std::to_string(needed) +
           ", but the GPU is sm_" + std::to_string(found) +
           "; the oldest arch is sm_80");
  }

  void loadModule(const std::string &ptx) {
    if (hasFailed())
      return;
    constexpr int kLogOption = 5, kLogSizeOption = 6;
    std::array<char, 4096> log{};
    std::array options{kLogOption, kLogSizeOption};
    std::array<uintptr_t, 2> values{reinterpret_cast<uintptr_t>(log.data()),
                                    log.size() - 1};
    Current current(*this);
    std::string reason =
        invoke("cuModuleLoadDataEx", &module, ptx.c_str(),
               unsigned(options.size()), options.data(), values.data());
    fail(reason.empty() || !log[0] ? reason : reason + ": " + log.data());
  }

  Handle library = nullptr, context = nullptr, module = nullptr;
  int gpu = 0;
  std::set<uint64_t> allocations;
};
} // namespace

std::unique_ptr<Device> logos::cuda::openDriver(const std::string &ptx,
                                                int capability) {
  return std::make_unique<DriverDevice>(ptx, capability);
}
