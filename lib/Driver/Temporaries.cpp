//===- Temporaries.cpp - The JIT's malloc and free ------------------------===//

#include "Temporaries.h"

#include "logos/Driver/Array.h"

#include "llvm/ADT/ScopeExit.h"

#include <malloc.h>

using namespace llvm;
using namespace logos;

/// From this size on, the C library may map and unmap a block each time.
constexpr size_t kLargeTemporary = size_t(128) << 10;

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
