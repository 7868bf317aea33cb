//===- Source.cpp - A program's text or bytecode, kept out of memory ------===//

#include "Source.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/raw_ostream.h"

#include <sys/mman.h>

using logos::python::Source;

constexpr size_t kLeastSpooledBytes = size_t(1) << 20;

/// Maps a file of `bytes` and a null. Returns null if none can be written.
static std::unique_ptr<llvm::MemoryBuffer> spool(llvm::StringRef bytes) {
  int descriptor = 0;
  llvm::SmallString<128> path;
  if (llvm::sys::fs::createTemporaryFile("logos", "mlir", descriptor, path))
    return nullptr;
  llvm::raw_fd_ostream file(descriptor, /*shouldClose=*/true,
                            /*unbuffered=*/true);
  if (llvm::sys::fs::remove(path))
    return nullptr;
  file << bytes << '\0';
  if (file.has_error()) {
    file.clear_error();
    return nullptr;
  }
  auto mapped = llvm::MemoryBuffer::getOpenFile(
      descriptor, path, bytes.size() + 1, /*RequiresNullTerminator=*/false);
  return mapped ? std::move(*mapped) : nullptr;
}

Source::Source(llvm::StringRef bytes, std::string name)
    : size(bytes.size()), name(std::move(name)) {
  if (size >= kLeastSpooledBytes)
    storage = spool(bytes);
  if (!storage)
    storage = llvm::MemoryBuffer::getMemBufferCopy(bytes);
}

/// LLVM's `dontNeedIfMmap` calls `posix_madvise`, which glibc ignores.
void Source::evict() const {
  if (storage->getBufferKind() == llvm::MemoryBuffer::MemoryBuffer_MMap)
    madvise(const_cast<char *>(storage->getBufferStart()), size, MADV_DONTNEED);
}

std::unique_ptr<llvm::MemoryBuffer> Source::view() const {
  return llvm::MemoryBuffer::getMemBuffer(storage->getBuffer().take_front(size),
                                          name);
}
