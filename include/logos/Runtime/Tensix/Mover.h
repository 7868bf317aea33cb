//===- Mover.h - What readers and writers do to elements ------------------===//
//
// The simulator includes this file, and a kernel that needs it begins with its
// text. So it is C++17 for a small RISC-V core, and needs no library.
//
//===----------------------------------------------------------------------===//

#ifndef LOGOS_RUNTIME_TENSIX_MOVER_H
#define LOGOS_RUNTIME_TENSIX_MOVER_H

#include <cstdint>

namespace logos::tensix::mover {

using Index = std::uint32_t;

constexpr Index kSide = 32, kFaceSide = 16, kSize = kSide * kSide;
/// The pages that a view keeps while it gathers a tile.
constexpr Index kScratchPages = 4;

/// The place in a page of an element of its tile.
constexpr Index locate(Index row, Index column) {
  return (row / kFaceSide * 2 + column / kFaceSide) * kFaceSide * kFaceSide +
         row % kFaceSide * kFaceSide + column % kFaceSide;
}

constexpr Index least(Index x, Index y) { return x < y ? x : y; }

/// Gives each row of `to` the first element of that row of `from`.
template <typename Word>
void spread(const volatile Word *from, volatile Word *to) {
  for (Index row = 0; row < kSide; ++row) {
    Word first = from[locate(row, 0)];
    for (Index column = 0; column < kSide; ++column)
      to[locate(row, column)] = first;
  }
}

/// Makes two pages: the high 16 bits of each word, and then the low ones.
inline void split(const volatile Index *from, volatile Index *to) {
  for (Index i = 0; i < kSize / 2; ++i) {
    Index even = from[2 * i], odd = from[2 * i + 1];
    to[i] = even >> 16 | (odd & 0xFFFF0000);
    to[kSize / 2 + i] = (even & 0xFFFF) | odd << 16;
  }
}

/// Evenly spaced numbers.
struct Run {
  Index start, step, count;

  /// Keeps those that are less than `room` past the first, at a `pace` each.
  void limit(Index room, Index pace) {
    if (pace != 0)
      count = least(count, (room + pace - 1) / pace);
  }
};

/// Reads a run's numbers as digits, and gives the digits other weights. A
/// **recoding** is the old and the new offset, the number of digits, and for
/// each its size, its old weight and its new one. The old weights descend.
///
/// The run is cut to where it stays even. Returns false, and cuts the run to
/// such numbers, if the digits cannot spell the first.
inline bool recode(const Index *recoding, Run &run) {
  if (run.start < recoding[0]) {
    run.limit(recoding[0] - run.start, run.step);
    return false;
  }
  Index rest = run.start - recoding[0], carry = 0, leftOver = run.step;
  Index start = recoding[1], step = 0;
  const Index *digit = recoding + 3;
  for (Index left = recoding[2]; left != 0; --left, digit += 3) {
    Index value = rest / digit[1], pace = leftOver / digit[1];
    if (value >= digit[0])
      break;
    run.limit(digit[0] - value, pace);
    start += value * digit[2];
    step += pace * digit[2];
    carry = digit[1];
    rest %= carry;
    leftOver %= carry;
  }
  if (rest != 0) {
    if (carry != 0)
      run.limit(carry - rest, run.step);
    return false;
  }
  run = {start, step, leftOver == 0 ? run.count : 1};
  return true;
}

/// How the tiles of a view lie in the tensors that it reads.
enum Fit : Index {
  /// Anyhow.
  kElements,
  /// Each is a page, or in none.
  kPages,
  /// Each repeats the first column of a page.
  kFirstColumns,
};

/// A tile of a view. The view is a table: its `Fit`, rows, columns and number
/// of pieces, and then each **piece**. That is its length in words, and the
/// recodings from an element of the view to its place in a tensor's pages.
class Tile {
public:
  Tile(const Index *view, Index page) : view(view) {
    Index across = (view[2] + kSide - 1) / kSide;
    Index down = (view[1] + kSide - 1) / kSide;
    Index top = page / across % down * kSide, left = page % across * kSide;
    first = (page / across / down * view[1] + top) * view[2] + left;
    rows = least(kSide, view[1] - top);
    columns = least(kSide, view[2] - left);
  }

  /// Calls `visit` with a piece's number, a row, a column, and the places of
  /// the elements from there on. Later pieces come later.
  template <typename Visit>
  void forEachRun(Index height, Index width, Visit visit) const {
    const Index *piece = view + 4;
    for (Index number = 0; number < view[3]; ++number, piece += *piece) {
      for (Index row = 0; row < height; ++row) {
        for (Index column = 0; column < width;) {
          Run run{first + row * view[2] + column, 1, width - column};
          const Index *recoding = piece + 1;
          while (recoding != piece + *piece && recode(recoding, run))
            recoding += 3 + 3 * recoding[2];
          if (recoding == piece + *piece)
            visit(number, row, column, run);
          column += run.count;
        }
      }
    }
  }

  /// Fills `to`, and pads it with zeros. `fetch` starts to read a page of a
  /// piece, and `await` waits for all. The last read may be left under way.
  template <typename Word, typename Fetch, typename Await>
  void read(volatile Word *to, volatile Word *scratch, Fetch fetch,
            Await await) const {
    if (view[0] == kElements)
      return gather(to, scratch, fetch, await);
    Index holder = view[3], page = 0;
    forEachRun(1, 1, [&](Index piece, Index, Index, Run run) {
      holder = piece;
      page = run.start / kSize;
    });
    if (holder == view[3])
      return clearPast(0, 0, to);
    fetch(holder, page, to);
    if (view[0] == kPages && rows == kSide && columns == kSide)
      return;
    await();
    if (view[0] == kFirstColumns)
      spread<Word>(to, to);
    clearPast(rows, columns, to);
  }

  /// Those that are not padding.
  Index rows, columns;

private:
  template <typename Word>
  static void clearPast(Index height, Index width, volatile Word *to) {
    for (Index row = 0; row < kSide; ++row)
      for (Index column = row < height ? width : 0; column < kSide; ++column)
        to[locate(row, column)] = 0;
  }

  template <typename Word, typename Fetch, typename Await>
  void gather(volatile Word *to, volatile Word *scratch, Fetch fetch,
              Await await) const {
    Index kept[kScratchPages] = {}, oldest = 0, slot = 0;
    clearPast(0, 0, to);
    forEachRun(rows, columns, [&](Index piece, Index row, Index at, Run run) {
      for (; run.count != 0; --run.count, run.start += run.step) {
        Index wanted = run.start / kSize * view[3] + piece + 1;
        if (kept[slot] != wanted)
          for (slot = 0; slot < kScratchPages && kept[slot] != wanted;)
            ++slot;
        if (slot == kScratchPages) {
          slot = oldest++ % kScratchPages;
          kept[slot] = wanted;
          fetch(piece, run.start / kSize, scratch + slot * kSize);
          await();
        }
        to[locate(row, at++)] = scratch[slot * kSize + run.start % kSize];
      }
    });
  }

  const Index *view;
  /// The number of its first element, in the view's row-major order.
  Index first;
};

} // namespace logos::tensix::mover

#endif // LOGOS_RUNTIME_TENSIX_MOVER_H
