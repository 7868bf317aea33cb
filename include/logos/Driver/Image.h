//===- Image.h - A compiled program as bytes ------------------------------===//
//
// An image is a cache. Only the build of Logos that wrote it reads it, and only
// where compiling again would give code that does the same. So its layout is
// free to change.
//
//===----------------------------------------------------------------------===//

#ifndef LOGOS_DRIVER_IMAGE_H
#define LOGOS_DRIVER_IMAGE_H

#include "logos/Driver/Kernel.h"

namespace logos {

class ImageWriter {
public:
  /// It gives up on an image that would be larger than `limit`.
  explicit ImageWriter(uint64_t limit) : limit(limit) {}

  void writeNumber(int64_t number);
  void writeText(llvm::StringRef text);
  template <typename Range>
  void writeNumbers(const Range &numbers) {
    writeNumber(numbers.size());
    for (int64_t number : numbers)
      writeNumber(number);
  }

  /// Nothing if it gave up.
  std::optional<std::string> bytes = "";

private:
  void append(llvm::StringRef more);
  uint64_t limit;
};

/// Past the end it gives zeros and empty text, and is no longer `intact`.
class ImageReader {
public:
  explicit ImageReader(llvm::StringRef image) : rest(image) {}

  int64_t readNumber();
  /// The number of items that follow.
  size_t readCount();
  /// A view of the image.
  llvm::StringRef readText();
  llvm::SmallVector<int64_t> readNumbers();

  bool intact = true;

private:
  llvm::StringRef rest;
};

/// Writes what was compiled with `options`. Of its description, only what
/// `Kernel::explain` prints is kept. Returns false if the target has no images.
bool writeImage(const CompiledProgram &compiled, const CompileOptions &options,
                ImageWriter &writer);

/// Returns the program, which views `image`; or nothing if that is of another
/// build, machine or options. Its code will run, so it must be trusted.
std::optional<CompiledProgram> readImage(llvm::StringRef image,
                                         const CompileOptions &options);

} // namespace logos

#endif // LOGOS_DRIVER_IMAGE_H
