//===- Storage.cpp - What saved kernels need that Python lacks ------------===//

#include "Bindings.h"
#include "Unlocked.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/xxhash.h"

#include <nanobind/ndarray.h>

namespace nb = nanobind;
using namespace logos;

static uint64_t hashBytes(
    const nb::ndarray<const uint8_t, nb::c_contig, nb::device::cpu> &bytes) {
  python::Unlocked unlocked;
  return llvm::xxh3_64bits(llvm::ArrayRef(bytes.data(), bytes.size()));
}

/// Python's own `mmap` keeps a descriptor open, of which a process has few.
static nb::ndarray<nb::numpy, const uint8_t> mapFile(int descriptor,
                                                     size_t size) {
  using Region = llvm::sys::fs::mapped_file_region;
  std::error_code status;
  auto region = std::make_unique<Region>(descriptor, Region::readonly, size,
                                         /*offset=*/0, status);
  if (status)
    throw python::Error(status.message());
  const char *start = region->const_data();
  nb::capsule owner(region.release(), [](void *held) noexcept {
    delete static_cast<Region *>(held);
  });
  return {start, {size}, owner};
}

void python::bindStorage(nb::module_ &module) {
  module.def("hash_bytes", hashBytes);
  module.def("map_file", mapFile);
}
