//===- Temporaries.cpp - The JIT's malloc and free ------------------------===//

#include "Temporaries.h"

#include "logos/Support/Array.h"

#include "llvm/ADT/ScopeExit.h"

#include <atomic>
#include <malloc.h>

using namespace llvm;
using namespace logos;

/// From this size on, the C library may map and unmap a block each time.
constexpr size_t kLargeTemporary = size_t(128) << 10;

/// Any thread may empty any of these, with no lock that a fork could copy.
/// Threads that share one only reuse less.
static std::atomic<void *> spareTemporaries[512];

template <bool IsSparse>
static std::atomic<void *> &getSpareTemporary() {
  static std::atomic<size_t> threads = 0;
  static thread_local std::atomic<void *> &spare =
      spareTemporaries[(2 * threads++ + IsSparse) %
                       std::size(spareTemporaries)];
  static thread_local scope_exit atThreadExit(
      [] { std::free(spare.exchange(nullptr)); });
  return spare;
}

template <bool IsSparse>
void *logos::allocateTemporary(size_t size) {
  if (size < kLargeTemporary)
    return std::malloc(size);
  void *spare = getSpareTemporary<IsSparse>().exchange(nullptr);
  if (malloc_usable_size(spare) >= size)
    return spare;
  std::free(spare);
  if (IsSparse)
    return std::malloc(size);
  return expectedToOptional(Buffer::allocate(size))
      .value_or(Buffer())
      .release();
}

template <bool IsSparse>
void logos::freeTemporary(void *memory) {
  if (malloc_usable_size(memory) >= kLargeTemporary)
    memory = getSpareTemporary<IsSparse>().exchange(memory);
  std::free(memory);
}

template void *logos::allocateTemporary<false>(size_t);
template void *logos::allocateTemporary<true>(size_t);
template void logos::freeTemporary<false>(void *);
template void logos::freeTemporary<true>(void *);

void logos::dropSpareTemporaries() {
  for (std::atomic<void *> &spare : spareTemporaries)
    std::free(spare.exchange(nullptr));
}
