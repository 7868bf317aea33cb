//===- Pages.cpp - Tiles, and how they lie in memory ----------------------===//

#include "logos/Runtime/Tensix/Pages.h"

#include "Words.h"

#include <algorithm>
#include <cstring>

using namespace logos::tensix;
using namespace logos::tensix::sim;

constexpr int kFaceSide = logos::tensix::mover::kFaceSide;
constexpr int kSharedExponents = kTileSize / kFaceSide;

template <typename T>
static T loadElement(const void *array, int64_t index) {
  T value;
  std::memcpy(&value, static_cast<const char *>(array) + index * sizeof(T),
              sizeof(T));
  return value;
}

template <typename T>
static void storeElement(void *array, int64_t index, T value) {
  std::memcpy(static_cast<char *>(array) + index * sizeof(T), &value,
              sizeof(T));
}

void sim::transposeTile(Tile &tile) {
  for (int row = 0; row < kTileSide; ++row)
    for (int column = 0; column < row; ++column)
      std::swap(tile[row * kTileSide + column], tile[column * kTileSide + row]);
}

uint32_t sim::roundToBf16(uint32_t word) {
  // The matrix unit takes a NaN for a number, so one that fits keeps its bits.
  if (isNan(word) && (word & ~kBf16Mask) != 0)
    return (word | kQuietNan) & kBf16Mask;
  return (word + 0x7FFF + (word >> 16 & 1)) & kBf16Mask;
}

static uint32_t decodeBfp8(uint8_t byte, uint8_t shared) {
  uint32_t sign = (byte & 0x80U) << 24, magnitude = byte & 0x7FU;
  if (magnitude == 0)
    return sign ? sign | kInfinity : 0;
  int top = std::bit_width(magnitude) - 1;
  uint32_t field = (shared + top - 6) & 0xFF;
  return field == 0
             ? 0
             : sign | field << 23 | (magnitude << (23 - top) & kFraction);
}

/// The magnitude, of so many bits, that the host gives a word.
static uint32_t roundOnHost(uint32_t word, int shared, int bits) {
  uint32_t aligned =
      getSignificand(word) >> std::min(shared - getField(word), 31);
  int cut = 24 - bits;
  uint32_t rounded = aligned + (1 << (cut - 1)) - 1 + (aligned >> cut & 1);
  return std::min(rounded >> cut, (1U << bits) - 1);
}

/// The packer's ties go away from zero, and it cuts 7 bits down to 3.
static uint32_t roundInPacker(uint32_t word, int shared, int bits) {
  uint32_t doubled =
      getSignificand(word) >> std::min(16 + shared - getField(word), 31);
  return std::min((doubled + 1) >> 1, 127U) >> (7 - bits);
}

/// Calls `visit` with each element's position in the tile and in the page.
template <typename Visit>
static void forEachElement(Visit visit) {
  for (int start = 0; start < kTileSize; start += kFaceSide)
    for (int i = 0, face = getFacePosition(start); i < kFaceSide; ++i)
      visit(start + i, face + i);
}

template <typename Round>
static void encodeBlocks(const Tile &tile, Format format, uint8_t *page,
                         Round round) {
  std::fill_n(page, getPageBytes(format), 0);
  forEachElement([&](int position, int at) {
    uint8_t &shared = page[at / kFaceSide];
    shared = std::max<int>(shared, getField(tile[position]));
  });
  int bits = format == Format::Bfp8B ? 7 : 3, width = bits + 1;
  forEachElement([&](int position, int at) {
    uint32_t word = tile[position];
    if (uint32_t magnitude = round(word, page[at / kFaceSide], bits))
      page[kSharedExponents + at * width / 8] |=
          (word >> 31 << bits | magnitude) << (at * width % 8);
  });
}

void sim::packBlockFloats(const Tile &tile, Format format, uint8_t *page) {
  encodeBlocks(tile, format, page, roundInPacker);
}

void sim::decodePage(const uint8_t *page, Format format, Tile &tile) {
  auto decode = [&](auto read) {
    forEachElement([&](int position, int at) { tile[position] = read(at); });
  };
  switch (format) {
  case Format::F32:
  case Format::I32:
  case Format::I32Twos:
    return decode([&](int at) { return loadElement<uint32_t>(page, at); });
  case Format::BF16:
    return decode([&](int at) {
      return uint32_t{loadElement<uint16_t>(page, at)} << 16;
    });
  case Format::Bfp8B:
    return decode([&](int at) {
      return decodeBfp8(page[kSharedExponents + at], page[at / kFaceSide]);
    });
  case Format::Bfp4B:
    return decode([&](int at) {
      return decodeBfp8(page[kSharedExponents + at / 2] >> (at % 2 * 4) << 4,
                        page[at / kFaceSide]);
    });
  case Format::U16:
    return decode([&](int at) { return loadElement<uint16_t>(page, at); });
  case Format::I8:
    return decode([&](int at) { return fromSignMagnitude(page[at], 0x80); });
  }
}

void sim::encodePage(const Tile &tile, Format format, uint8_t *page) {
  auto encode = [&](auto write) {
    forEachElement([&](int position, int at) { write(tile[position], at); });
  };
  switch (format) {
  case Format::F32:
  case Format::I32:
  case Format::I32Twos:
    return encode([&](uint32_t word, int at) { storeElement(page, at, word); });
  case Format::BF16:
    return encode([&](uint32_t word, int at) {
      storeElement<uint16_t>(page, at, roundToBf16(word) >> 16);
    });
  case Format::Bfp8B:
  case Format::Bfp4B:
    return encodeBlocks(tile, format, page, roundOnHost);
  case Format::U16:
    return encode(
        [&](uint32_t word, int at) { storeElement<uint16_t>(page, at, word); });
  case Format::I8:
    return encode(
        [&](uint32_t word, int at) { page[at] = toSignMagnitude(word, 0x80); });
  }
}

/// A cast would make a NaN quiet. These two keep its bits, as far as they fit.
static uint32_t widenF16(uint16_t half) {
  uint32_t word = toWord(std::bit_cast<_Float16>(half));
  return isNan(word) ? (word & ~kFraction) | (half & 0x3FFU) << 13 : word;
}

static uint16_t narrowToF16(uint32_t word) {
  auto half = std::bit_cast<uint16_t>(static_cast<_Float16>(toFloat(word)));
  uint32_t payload = (word & kFraction) >> 13;
  return isNan(word) && payload != 0 ? (half & 0xFC00) | payload : half;
}

static uint32_t readHost(const void *array, HostType type, int64_t index) {
  switch (type) {
  case HostType::BF16:
    return uint32_t{loadElement<uint16_t>(array, index)} << 16;
  case HostType::F16:
    return widenF16(loadElement<uint16_t>(array, index));
  case HostType::I8:
    return static_cast<uint32_t>(int32_t{loadElement<int8_t>(array, index)});
  default:
    return loadElement<uint32_t>(array, index);
  }
}

static void writeHost(void *array, HostType type, int64_t index,
                      uint32_t word) {
  switch (type) {
  case HostType::BF16:
    return storeElement<uint16_t>(array, index, roundToBf16(word) >> 16);
  case HostType::F16:
    return storeElement(array, index, narrowToF16(word));
  case HostType::I8:
    return storeElement<uint8_t>(array, index, word);
  default:
    return storeElement(array, index, word);
  }
}

namespace {
/// Visits a tensor by strips, each a row of tiles.
class StripWalker {
public:
  StripWalker(const HostView &view, const TensorType &type)
      : tiles(countTiles(type.columns)), view(view), type(type),
        index(view.sizes.size()) {}

  int64_t countStrips() const { return type.batch * countTiles(type.rows); }

  /// Gives `visit` each word of the next strip, and its offset in the array.
  template <typename Visit>
  void walk(Visit visit) {
    int64_t first = strip++ % countTiles(type.rows) * kTileSide;
    int64_t rows = std::min<int64_t>(kTileSide, type.rows - first);
    for (int64_t row = 0; row < rows; ++row) {
      for (int64_t column = 0; column < type.columns; ++column) {
        visit(tiles[column / kTileSide][row * kTileSide + column % kTileSide],
              offset);
        advance();
      }
    }
  }

  std::vector<Tile> tiles;

private:
  void advance() {
    for (size_t dim = index.size(); dim-- > 0;) {
      if (++index[dim] < view.sizes[dim]) {
        offset += view.strides[dim];
        return;
      }
      offset -= view.strides[dim] * (view.sizes[dim] - 1);
      index[dim] = 0;
    }
  }

  const HostView &view;
  const TensorType &type;
  std::vector<int64_t> index;
  int64_t strip = 0, offset = view.offset;
};
} // namespace

bool sim::tilize(const void *array, const HostView &view,
                 const TensorType &type, uint8_t *pages) {
  bool lacksLeast = type.format == Format::I8 || type.format == Format::I32;
  uint32_t least = type.format == Format::I8 ? -128U : kSign;
  bool fits = true;
  StripWalker walker(view, type);
  for (int64_t strip = 0; strip < walker.countStrips(); ++strip) {
    std::ranges::fill(walker.tiles, Tile{});
    walker.walk([&](uint32_t &word, int64_t offset) {
      word = readHost(array, view.element, offset);
      fits &= !lacksLeast || word != least;
      if (type.format == Format::I32)
        word = toSignMagnitude(word);
    });
    for (const Tile &tile : walker.tiles) {
      encodePage(tile, type.format, pages);
      pages += getPageBytes(type.format);
    }
  }
  return fits;
}

void sim::untilize(const uint8_t *pages, const TensorType &type,
                   const HostView &view, void *array) {
  StripWalker walker(view, type);
  for (int64_t strip = 0; strip < walker.countStrips(); ++strip) {
    for (Tile &tile : walker.tiles) {
      decodePage(pages, type.format, tile);
      pages += getPageBytes(type.format);
    }
    walker.walk([&](uint32_t word, int64_t offset) {
      writeHost(array, view.element, offset,
                type.format == Format::I32 ? fromSignMagnitude(word) : word);
    });
  }
}
