//===- Pages.h - Tiles, and how they lie in memory ------------------------===//
//
// A tile is 32x32 elements. A page holds one as four row-major 16x16 faces, and
// a tensor is its tiles in row-major order.
//
//===----------------------------------------------------------------------===//

#ifndef LOGOS_RUNTIME_TENSIX_PAGES_H
#define LOGOS_RUNTIME_TENSIX_PAGES_H

#include "logos/Runtime/Tensix/Mover.h"

#include <array>
#include <cstdint>
#include <vector>

namespace logos::tensix::sim {

constexpr int kTileSide = 32;
constexpr int kTileSize = kTileSide * kTileSide;

/// I8 and I32 are a sign and a magnitude, as the matrix unit has them, and
/// I32Twos is two's complement, as the SFPU has it. Bfp8B is 64 exponents, each
/// shared by a row of a face, and then a sign and 7 bits for each element.
/// Bfp4B has 3 bits for those 7. U16 is the halves of 32-bit words.
enum class Format { F32, BF16, Bfp8B, I8, I32, I32Twos, Bfp4B, U16 };

constexpr bool isBlockFloat(Format format) {
  return format == Format::Bfp8B || format == Format::Bfp4B;
}

constexpr int64_t getPageBytes(Format format) {
  constexpr int64_t kBytes[] = {4096, 2048, 1088, 1024, 4096, 4096, 576, 2048};
  return kBytes[static_cast<int>(format)];
}

constexpr int64_t countTiles(int64_t elements) {
  return (elements + kTileSide - 1) / kTileSide;
}

/// Row-major words: the bits of an f32, an int8 in two's complement, or a
/// 32-bit integer as its page holds it.
struct alignas(64) Tile : std::array<uint32_t, kTileSize> {};

/// The place in a page of the element at a row-major position of its tile.
constexpr int getFacePosition(int position) {
  return int(mover::locate(position / kTileSide, position % kTileSide));
}

void transposeTile(Tile &tile);

/// The word of the nearest bf16, ties to even.
uint32_t roundToBf16(uint32_t word);

void decodePage(const uint8_t *page, Format format, Tile &tile);
/// Floats that the format cannot hold round to nearest even, as on ttnn's host.
void encodePage(const Tile &tile, Format format, uint8_t *page);
/// The same as the packer rounds, for a block float.
void packBlockFloats(const Tile &tile, Format format, uint8_t *page);

/// A batch of matrices, each padded to whole tiles.
struct TensorType {
  Format format = Format::F32;
  int64_t batch = 1, rows = 1, columns = 1;

  int64_t getNumPages() const {
    return batch * countTiles(rows) * countTiles(columns);
  }
  int64_t getBytes() const { return getNumPages() * getPageBytes(format); }
};

enum class HostType { F32, BF16, F16, I8, I32 };

/// Walks an array of the host in the row-major order of a tensor's elements.
struct HostView {
  HostType element = HostType::F32;
  std::vector<int64_t> sizes, strides;
  /// The position of its first element.
  int64_t offset = 0;
};

/// Lays an array out as pages, padded with zeros. Fails if the format is a sign
/// and a magnitude, and the array holds the least integer of its type.
[[nodiscard]] bool tilize(const void *array, const HostView &view,
                          const TensorType &type, uint8_t *pages);
/// The inverse. It drops the padding.
void untilize(const uint8_t *pages, const TensorType &type,
              const HostView &view, void *array);

} // namespace logos::tensix::sim

#endif // LOGOS_RUNTIME_TENSIX_PAGES_H
