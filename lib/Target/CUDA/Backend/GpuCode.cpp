//===- GpuCode.cpp - A compiled program, loaded ---------------------------===//

#include "GpuCode.h"

#include "logos/Runtime/CUDA/Session.h"
#include "logos/Support/Errors.h"
#include "logos/Target/CUDA/Backend/Emulation.h"

using namespace llvm;
using namespace logos;
using namespace logos::cuda;

static Error toError(const std::string &message) {
  return message.empty() ? Error::success() : makeError("{0}", message);
}

/// CUDA has two handles for its default stream.
static uint64_t toHandle(Stream stream) {
  return std::max(to_underlying(stream), Device::kDefaultStream);
}

namespace {
/// It has a hold of its own on the GPU's primary context.
class GpuMemory final : public Accelerator {
public:
  std::pair<int32_t, int32_t> getDLPackDevice() const override {
    constexpr int32_t kDLCUDA = 2;
    return {kDLCUDA, 0};
  }

  Expected<void *> allocate(uint64_t bytes) override {
    Memory memory;
    // Whole words can be filled, and the driver refuses an empty allocation.
    if (Error error =
            use([&] { memory = device->allocate(bytes / 4 * 4 + 4); }))
      return error;
    return std::bit_cast<void *>(memory.address);
  }

  void release(void *memory) override {
    consumeError(use([&] { device->release(toMemory(memory, 0)); }));
  }

  Error upload(void *to, const void *from, uint64_t bytes) override {
    return use([&] {
      device->finishAll();
      if (from && bytes != 0)
        device->upload(toMemory(to, bytes), from);
      else if (bytes != 0)
        device->fill(toMemory(to, alignTo(bytes, 4)), 0);
      device->finish();
    });
  }

  Error download(void *to, const void *from, uint64_t bytes) override {
    return use([&] {
      device->finishAll();
      if (bytes != 0)
        device->download(to, toMemory(from, bytes));
    });
  }

  Error catchUp(Stream stream) override {
    return use([&] {
      device->stream = toHandle(stream);
      // A capture begins only once the earlier work is done.
      if (!device->isCapturing())
        device->finishAll();
      device->stream = Device::kDefaultStream;
    });
  }

private:
  static Memory toMemory(const void *pointer, uint64_t bytes) {
    return {reinterpret_cast<uint64_t>(pointer), bytes};
  }

  Error use(function_ref<void()> action) {
    std::scoped_lock lock(turn);
    if (!device)
      device = openDriver("", 0);
    action();
    return toError(device->takeError());
  }

  std::mutex turn;
  std::unique_ptr<Device> device;
};

class GpuCode final : public Runnable {
public:
  GpuCode(const GpuArtifact &artifact, std::unique_ptr<Device> device,
          std::unique_ptr<Executable> extents)
      : signature(artifact.signature),
        session(artifact.plan, std::move(device)),
        extentsCode(std::move(extents)), extentsName(artifact.extentsName),
        memory(artifact.isEmulated ? nullptr : std::make_shared<GpuMemory>()) {}

  Error load() { return toError(session.run(Phase::Load)); }
  bool packsStationary() const override {
    return session.getPlan().hasStationary();
  }

  Error prepare(ArrayRef<void *> arguments) override {
    std::vector<CallArray> arrays;
    for (auto [pointer, parameter] :
         zip(arguments, session.getPlan().parameters))
      arrays.push_back({pointer, parameter.bytes});
    return toError(session.run(Phase::Prepare, arrays));
  }

  Error run(ArrayRef<void *> arguments,
            ArrayRef<void *> results) const override {
    SmallVector<void *> arrays(arguments);
    append_range(arrays, results);
    size_t count = countUnknown(signature.arguments);
    ArrayRef extents(
        count ? static_cast<int64_t *>(arrays.pop_back_val()) : nullptr, count);
    return enqueue({arrays, SmallVector<bool>(arrays.size()), extents});
  }

  Error enqueue(const QueuedCall &call) const override {
    if (any_of(call.extents, [](int64_t extent) { return extent < 0; }))
      return makeError("an extent is negative");
    SmallVector<int64_t> extents(call.extents);
    extents.resize(extents.size() + countUnknown(signature.results));
    if (extentsCode)
      if (Error error = findExtents(
              call.extents,
              MutableArrayRef(extents).drop_front(call.extents.size())))
        return error;

    ArrayRef<int64_t> unused = extents;
    std::vector<CallArray> arrays;
    for (auto [given, pointer, isOnDevice] : zip_equal(
             concat<const ArrayType>(signature.arguments, signature.results),
             call.arrays, call.isOnDevice)) {
      ArrayType type = given;
      for (int64_t &extent : type.shape)
        extent =
            extent == ArrayType::kDynamic ? unused.consume_front() : extent;
      arrays.push_back({pointer, type.getByteSize(), isOnDevice});
    }
    arrays.push_back({extents.data(), call.extents.size() * sizeof(int64_t)});
    return toError(session.run(Phase::Run, arrays, toHandle(call.stream)));
  }

  Error findExtents(ArrayRef<int64_t> given,
                    MutableArrayRef<int64_t> found) const override {
    SmallVector<int64_t> numbers(given);
    return extentsCode->call(extentsCode->getFunction(extentsName),
                             {numbers.data(), found.data()});
  }

  std::optional<uint64_t> countBytesRead() const override {
    return session.countBytesRead();
  }
  std::shared_ptr<Accelerator> getAccelerator() const override {
    return memory;
  }
  Error wait(Stream stream) const override {
    return toError(session.wait(toHandle(stream)));
  }

private:
  Signature signature;
  mutable Session session;
  std::unique_ptr<Executable> extentsCode;
  std::string extentsName;
  std::shared_ptr<Accelerator> memory;
};
} // namespace

static Expected<std::unique_ptr<Device>>
openDevice(const GpuArtifact &artifact) {
  if (!artifact.isEmulated)
    return openDriver(artifact.kernels, artifact.capability);
  Expected<emulator::Code> loaded = loadForEmulation(artifact.kernels);
  if (!loaded)
    return loaded.takeError();
  return emulator::createDevice(std::move(*loaded));
}

Expected<std::unique_ptr<Runnable>> GpuArtifact::load() const {
  std::unique_ptr<Executable> host;
  if (Error error = extents.code ? Executable::load(extents).moveInto(host)
                                 : Error::success())
    return error;
  Expected<std::unique_ptr<Device>> device = openDevice(*this);
  if (!device)
    return makeError("{0}", toString(device.takeError()));
  auto code =
      std::make_unique<GpuCode>(*this, std::move(*device), std::move(host));
  if (Error error = code->load())
    return error;
  return code;
}
