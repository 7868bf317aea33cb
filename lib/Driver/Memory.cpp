//===- Memory.cpp - The memory of code that runs in this process ----------===//

#include "Memory.h"

#include "llvm/ADT/ScopeExit.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/xxhash.h"

#include <malloc.h>
#include <mutex>
#include <unordered_map>

using namespace llvm;
using namespace logos;

/// From this size on, the C library may map and unmap a block each time.
constexpr size_t kLargeTemporary = size_t(128) << 10;

/// The live weights that equal `bytes`, or else what `keep` makes of them.
static Expected<Weights> intern(ArrayRef<uint8_t> bytes,
                                function_ref<Expected<Buffer>()> keep) {
  static std::mutex mutex;
  static std::unordered_map<uint64_t, std::weak_ptr<const Buffer>> live;
  static size_t sweepAt = 0;

  uint64_t hash = xxh3_64bits(bytes);
  std::scoped_lock lock(mutex);
  if (live.size() > sweepAt) {
    std::erase_if(live, [](auto &entry) { return entry.second.expired(); });
    sweepAt = 2 * live.size();
  }
  if (Weights known = live[hash].lock();
      known && toStringRef(known->bytes()) == toStringRef(bytes))
    return known;
  Expected<Buffer> buffer = keep();
  if (!buffer)
    return buffer.takeError();
  Weights weights = std::make_shared<Buffer>(std::move(*buffer));
  live[hash] = weights;
  return weights;
}

Weights logos::shareWeights(Buffer filled) {
  return cantFail(intern(filled.bytes(), [&] { return std::move(filled); }));
}

Expected<Weights> logos::shareCopy(StringRef bytes) {
  return intern(arrayRefFromStringRef(bytes), [&] {
    Expected<Buffer> buffer = Buffer::allocate(bytes.size());
    if (buffer)
      llvm::copy(bytes, buffer->data());
    return buffer;
  });
}

Expected<Buffer> logos::allocateZeros(uint64_t size) {
  Expected<Buffer> buffer = Buffer::allocate(size);
  if (buffer)
    llvm::fill(buffer->bytes(), 0);
  return buffer;
}

/// A plain pointer, since a static kernel may outlive the thread's objects.
static thread_local void *spareTemporary = nullptr;

void *logos::allocateTemporary(size_t size) {
  if (size < kLargeTemporary)
    return std::malloc(size);
  if (malloc_usable_size(spareTemporary) >= size)
    return std::exchange(spareTemporary, nullptr);
  dropSpareTemporary();
  return expectedToOptional(Buffer::allocate(size))
      .value_or(Buffer())
      .release();
}

void logos::freeTemporary(void *memory) {
  static thread_local scope_exit atThreadExit([] { dropSpareTemporary(); });
  if (malloc_usable_size(memory) >= kLargeTemporary)
    std::swap(memory, spareTemporary);
  std::free(memory);
}

void logos::dropSpareTemporary() {
  std::free(std::exchange(spareTemporary, nullptr));
}
