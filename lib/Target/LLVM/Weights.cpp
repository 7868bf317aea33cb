//===- Weights.cpp - One copy of equal weights ----------------------------===//

#include "Weights.h"

#include "logos/Driver/Compiling.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/xxhash.h"

#include <mutex>
#include <unordered_map>

using namespace llvm;
using namespace logos;

/// The live weights that equal `bytes`, or else what `keep` makes of them.
static Expected<Weights> intern(ArrayRef<uint8_t> bytes,
                                function_ref<Expected<Buffer>()> keep) {
  static std::mutex mutex;
  // A thread may prepare a kernel while another exits.
  static auto &live =
      *new std::unordered_map<uint64_t, std::weak_ptr<const Buffer>>;
  static size_t pruneAt = 0;

  uint64_t hash = xxh3_64bits(bytes);
  // No fork may copy the lock.
  Compiling compiling;
  std::scoped_lock lock(mutex);
  if (live.size() > pruneAt) {
    std::erase_if(live, [](auto &entry) { return entry.second.expired(); });
    pruneAt = 2 * live.size();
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
