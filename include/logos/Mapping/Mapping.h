//===- Mapping.h - Positions to tensor indices ----------------------------===//
//
// A mapping sends each position in [0, size) to an index, or to padding. It is
// held as a mixed-radix number, slowest digit first. For A = 8 and B = 6:
//
//   "A / 2, B # 8, A % 2"    axis  step  end  extent
//                              A     2    8     4
//                              B     1    6     8     6 and 7 are padding
//                              A     1    2     2
//
// Position 37 has the digits (2, 2, 1), so its index is A = 2 * 2 + 1, B = 2.
// The list is kept in a normal form, which decides equivalence by comparison.
//
//===----------------------------------------------------------------------===//

#ifndef LOGOS_MAPPING_MAPPING_H
#define LOGOS_MAPPING_MAPPING_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/DynamicAPInt.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace logos {

class Mapping;
struct StridedRun;

/// A number of positions. Three large axes in one mapping overflow 64 bits.
using Count = llvm::DynamicAPInt;

/// The largest size of an axis, which keeps sums of coordinates within 64 bits.
inline constexpr int64_t kMaxAxisSize = int64_t(1) << 56;

/// A named dimension.
struct Axis {
  std::string name;
  int64_t size = 1;
  /// Set when the axis stands for the positions of another mapping. That is how
  /// a cut between digit boundaries, as in `[A, B] / 2` for B = 3, is held.
  std::shared_ptr<const Mapping> group;
  /// Set too if that is a window, such as `$(W:1, F:1)`: where its runs lie.
  /// Several indices may then share a position, so the axis is never cut.
  std::shared_ptr<const std::vector<StridedRun>> window;

  bool operator==(const Axis &other) const {
    return size == other.size && name == other.name;
  }
};

/// The coordinates 0, step, 2 * step, ... of an axis, short of `end`.
struct Run {
  Axis axis;
  int64_t step = 1;
  int64_t end = 1;

  int64_t count() const { return (end - 1) / step + 1; }
  bool reachesAxisEnd() const { return end == axis.size; }
  /// True for the upper part of a ragged cut that stops short of the axis end,
  /// such as `K % 48 # 64 / 32`: only part of its last block exists.
  bool endsMidBlock() const { return !reachesAxisEnd() && end % step != 0; }
  /// True if `other` is made of some of this run's digits.
  bool spans(const Run &other) const {
    return axis == other.axis && other.step % step == 0 && other.end <= end;
  }
  /// The run in mapping syntax.
  std::string str() const;

  bool operator==(const Run &) const = default;
};

/// A run, followed by padding up to `extent` positions. A digit that is only
/// padding has no axis.
struct Digit : Run {
  Count extent{1};

  bool isPadding() const { return count() == 1; }
  bool operator==(const Digit &) const = default;
};

/// A run, and how many positions apart its coordinates lie.
struct StridedRun : Run {
  int64_t stride = 0;

  bool operator==(const StridedRun &) const = default;
};

/// The non-zero coordinates of an element, by axis name.
using Index = std::map<std::string, int64_t>;

class Mapping {
public:
  /// The unit mapping, `1`.
  Mapping() = default;
  /// Every coordinate of `axis`, in order.
  explicit Mapping(const Axis &axis);
  explicit Mapping(llvm::ArrayRef<Digit> digits);

  /// Reads the syntax `A / 8 % 4, [B, C] # 16, $(W:1, F:1)`.
  static llvm::Expected<Mapping> parse(llvm::StringRef text,
                                       llvm::ArrayRef<Axis> axes);

  /// Every coordinate of each run, slowest first.
  static Mapping of(llvm::ArrayRef<Run> runs);
  /// `L, R, ...`, slowest first.
  static Mapping join(llvm::ArrayRef<Mapping> parts);
  /// `E / n` and `E % n`. `n` must divide the size.
  Mapping operator/(const Count &n) const;
  Mapping operator%(const Count &n) const;
  /// `E = n` or `E # n`, whichever applies. `n` must be positive.
  Mapping resize(const Count &n) const;
  Mapping operator/(int64_t n) const { return *this / Count(n); }
  Mapping operator%(int64_t n) const { return *this % Count(n); }
  Mapping resize(int64_t n) const { return resize(Count(n)); }
  /// Pads up to the next multiple of `n`.
  Mapping padToMultiple(int64_t n) const;
  /// Removes the padding outside the slowest live digit.
  Mapping strip() const;
  /// Undoes the irregular cuts whose parts stand side by side, by adding their
  /// positions before decoding them, as a buffer that was cut in two behaves.
  Mapping rejoin() const;

  Count size() const;
  bool isDivisibleBy(const Count &n) const { return size() % n == 0; }
  /// The index at `position`, or nothing for padding. A window counts as one
  /// axis.
  std::optional<Index> at(const Count &position) const;
  llvm::ArrayRef<Digit> digits() const { return normalForm; }

  bool hasWindow() const;
  /// Its live digits, slowest first, with those of a window in its place.
  llvm::SmallVector<Run> runs() const;

  /// Where each run lies in a buffer laid out by this mapping, slowest first.
  /// Fails if an irregular cut remains, or the size exceeds 64 bits.
  std::optional<llvm::SmallVector<StridedRun>> strides() const;

  /// Equivalence: the same size, and the same result at every position.
  bool operator==(const Mapping &other) const;
  /// The first position at which two mappings of one size differ. Irregular
  /// cuts are compared position by position, and only up to
  /// `kMaxEnumeratedPositions`; past that they are taken to differ.
  std::optional<Count> firstDifference(const Mapping &other) const;
  static constexpr int64_t kMaxEnumeratedPositions = int64_t(1) << 19;

  /// The text that was parsed, evenly spaced, or else the normal form.
  std::string str() const;

private:
  llvm::SmallVector<Digit, 0> normalForm;
  std::string spelling;
};

std::string toString(const Count &count);
/// `{A = 1, B = 2}`, or `padding`.
std::string toString(const std::optional<Index> &index);

} // namespace logos

#endif // LOGOS_MAPPING_MAPPING_H
