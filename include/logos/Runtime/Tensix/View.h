//===- View.h - Tiles that a reader makes from other tensors --------------===//

#ifndef LOGOS_RUNTIME_TENSIX_VIEW_H
#define LOGOS_RUNTIME_TENSIX_VIEW_H

#include "logos/Runtime/Tensix/Mover.h"
#include "logos/Runtime/Tensix/Pages.h"

#include <span>

namespace logos::tensix::sim {

/// Gives each element of a tiled tensor, in row-major order, a position.
struct Strided {
  std::vector<int64_t> sizes, strides;
  int64_t offset = 0;

  /// The positions from 0 to `count - 1`.
  static Strided of(int64_t count) {
    return count == 1 ? Strided() : Strided{{count}, {1}};
  }

  bool operator==(const Strided &) const = default;
  int64_t countElements() const;
  int64_t locate(int64_t element) const;
  /// Whether every position fits a kernel's index.
  bool isSmall() const;
  /// Whether each stride is past all that the smaller ones reach, so that a
  /// position tells its element.
  bool isNested() const;
};

/// A tensor that has some of a view's elements.
struct ViewPiece {
  TensorType type;
  /// From the view to the tensor, in pairs: an element has a position by the
  /// first, and is the element that has that position by the second.
  std::vector<Strided> path;
};

/// Whether a kernel's index can count a tensor's elements and padding.
constexpr bool isViewable(const TensorType &type) {
  return type.getNumPages() <= INT32_MAX / kTileSize;
}

/// The table that `mover::Tile` reads, and what reading a tile takes.
struct ViewTable {
  ViewTable(const TensorType &type, std::span<const ViewPiece> pieces);

  mover::Fit getFit() const { return mover::Fit(words.front()); }

  std::vector<mover::Index> words;
  /// Where elements are gathered: the runs and the pages of one tile.
  int64_t runs = 0, fetches = 0;
};

/// `sources` has the pages of each piece.
void readView(const ViewTable &table, Format format, int64_t page,
              std::span<const uint8_t *const> sources, uint8_t *to);

} // namespace logos::tensix::sim

#endif // LOGOS_RUNTIME_TENSIX_VIEW_H
