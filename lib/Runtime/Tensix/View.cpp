//===- View.cpp - Tiles that a reader makes from other tensors ------------===//

#include "logos/Runtime/Tensix/View.h"

#include <algorithm>
#include <cstring>
#include <functional>
#include <numeric>

using namespace logos::tensix;
using namespace logos::tensix::sim;
using mover::Index;

namespace {
struct Digit {
  int64_t size, from, to;
};
} // namespace

/// From the number of an element to its position, or else back.
static std::vector<Digit> listDigits(const Strided &view, bool isBack) {
  std::vector<Digit> digits;
  int64_t weight = 1;
  for (size_t dim = view.sizes.size(); dim-- > 0; weight *= view.sizes[dim])
    if (view.sizes[dim] > 1)
      digits.push_back(isBack
                           ? Digit{view.sizes[dim], view.strides[dim], weight}
                           : Digit{view.sizes[dim], weight, view.strides[dim]});
  std::ranges::sort(digits, std::greater(), &Digit::from);
  return digits;
}

int64_t Strided::countElements() const {
  return std::reduce(sizes.begin(), sizes.end(), int64_t(1), std::multiplies());
}

int64_t Strided::locate(int64_t element) const {
  int64_t position = offset;
  for (size_t dim = sizes.size(); dim-- > 0; element /= sizes[dim])
    position += element % sizes[dim] * strides[dim];
  return position;
}

bool Strided::isSmall() const {
  auto last = double(offset);
  for (size_t dim = 0; dim < sizes.size(); ++dim)
    last += double(sizes[dim] - 1) * double(strides[dim]);
  return last < INT32_MAX;
}

bool Strided::isNested() const {
  std::vector<Digit> digits = listDigits(*this, /*isBack=*/true);
  int64_t reach = 0;
  for (size_t i = digits.size(); i-- > 0;) {
    if (digits[i].from <= reach)
      return false;
    reach += (digits[i].size - 1) * digits[i].from;
  }
  return true;
}

static void addRecoding(std::vector<Index> &words, int64_t from, int64_t to,
                        std::vector<Digit> digits) {
  std::erase_if(digits, [](const Digit &digit) { return digit.size == 1; });
  words.insert(words.end(), {Index(from), Index(to), Index(digits.size())});
  for (const Digit &digit : digits)
    words.insert(words.end(),
                 {Index(digit.size), Index(digit.from), Index(digit.to)});
}

/// From the number of an element to its place in the tensor's pages.
static void addTiling(std::vector<Index> &words, const TensorType &type) {
  constexpr int64_t kFace = mover::kFaceSide;
  int64_t down = countTiles(type.rows), across = countTiles(type.columns);
  int64_t width = across * kTileSide, strip = across * kTileSize;
  if (type.rows % kTileSide != 0 || type.columns != width)
    addRecoding(words, 0, 0,
                {{type.batch, type.rows * type.columns, down * strip},
                 {type.rows, type.columns, width},
                 {type.columns, 1, 1}});
  addRecoding(words, 0, 0,
              {{type.batch * down, strip, strip},
               {2, kFace * width, 2 * kFace * kFace},
               {kFace, width, kFace},
               {across, kTileSide, kTileSize},
               {2, kFace, kFace * kFace},
               {kFace, 1, 1}});
}

/// Whether every element of a tile is where `fit` says.
static bool hasFit(const mover::Tile &tile, mover::Fit fit) {
  // A piece's number above a place in it, or zero.
  std::array<uint64_t, kTileSize> found{};
  tile.forEachRun(tile.rows, tile.columns,
                  [&](uint64_t piece, Index row, Index at, mover::Run run) {
                    for (; run.count != 0; --run.count, run.start += run.step)
                      found[row * kTileSide + at++] =
                          (piece + 1) << 32 | run.start;
                  });
  uint64_t page = found[0] - found[0] % kTileSize;
  for (Index row = 0; row < tile.rows; ++row)
    for (Index column = 0; column < tile.columns; ++column)
      if (Index place = mover::locate(row, fit == mover::kPages ? column : 0);
          found[row * kTileSide + column] != (page ? page + place : 0))
        return false;
  return true;
}

ViewTable::ViewTable(const TensorType &type, std::span<const ViewPiece> pieces)
    : words{mover::kElements, Index(type.rows), Index(type.columns),
            Index(pieces.size())} {
  for (const ViewPiece &piece : pieces) {
    size_t start = words.size();
    words.push_back(0);
    for (size_t i = 0; i < piece.path.size(); i += 2) {
      const Strided &there = piece.path[i], &back = piece.path[i + 1];
      if (there == back)
        continue;
      addRecoding(words, 0, there.offset, listDigits(there, false));
      addRecoding(words, back.offset, 0, listDigits(back, true));
    }
    addTiling(words, piece.type);
    words[start] = words.size() - start;
  }

  for (mover::Fit fit : {mover::kPages, mover::kFirstColumns}) {
    int64_t page = 0;
    while (page < type.getNumPages() &&
           hasFit({words.data(), Index(page)}, fit))
      ++page;
    if (page == type.getNumPages()) {
      words.front() = fit;
      return;
    }
  }
  mover::Tile first(words.data(), 0);
  first.forEachRun(first.rows, first.columns, [&](auto...) { ++runs; });
  std::vector<uint8_t> pages((1 + mover::kScratchPages) * kTileSize);
  first.read<uint8_t>(
      pages.data(), &pages[kTileSize], [&](auto...) { ++fetches; }, [] {});
}

template <typename Word>
static void readWords(const mover::Tile &tile,
                      std::span<const uint8_t *const> sources, uint8_t *to) {
  constexpr size_t kBytes = sizeof(Word) * kTileSize;
  std::array<Word, mover::kScratchPages * kTileSize> scratch;
  auto fetch = [&](Index piece, Index page, volatile Word *into) {
    std::memcpy(const_cast<Word *>(into), sources[piece] + page * kBytes,
                kBytes);
  };
  tile.read<Word>(reinterpret_cast<Word *>(to), scratch.data(), fetch, [] {});
}

void sim::readView(const ViewTable &table, Format format, int64_t page,
                   std::span<const uint8_t *const> sources, uint8_t *to) {
  (format == Format::BF16
       ? readWords<uint16_t>
       : readWords<uint32_t>)({table.words.data(), Index(page)}, sources, to);
}
