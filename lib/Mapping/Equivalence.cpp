//===- Equivalence.cpp - Evaluating and comparing mappings ----------------===//

#include "logos/Mapping/Mapping.h"

#include "llvm/ADT/STLExtras.h"

#include <cassert>

using namespace logos;
using llvm::ArrayRef;

namespace {
/// Decodes positions without allocating, since a comparison may take very many.
class Decoder {
public:
  /// A number for each of the axes.
  using Coordinates = llvm::SmallVector<int64_t>;

  /// Adds the names of new axes to `axes`.
  Decoder(ArrayRef<Digit> digits, llvm::SmallVectorImpl<llvm::StringRef> &axes);

  /// Adds the index at `position` to `sums`. Returns false for padding.
  bool decode(Count position, Coordinates &sums) const;

private:
  struct Place {
    const Digit *digit;
    int64_t count;
    /// One of these is used.
    size_t axis = 0;
    std::unique_ptr<Decoder> group;
  };
  /// Fastest first.
  std::vector<Place> places;
};
} // namespace

Decoder::Decoder(ArrayRef<Digit> digits,
                 llvm::SmallVectorImpl<llvm::StringRef> &axes) {
  for (const Digit &digit : llvm::reverse(digits)) {
    Place &place = places.emplace_back(Place{&digit, digit.count()});
    if (digit.axis.group && !digit.axis.window) {
      place.group = std::make_unique<Decoder>(digit.axis.group->digits(), axes);
      continue;
    }
    place.axis = llvm::find(axes, digit.axis.name) - axes.begin();
    if (place.axis == axes.size())
      axes.push_back(digit.axis.name);
  }
}

bool Decoder::decode(Count position, Coordinates &sums) const {
  for (const auto &[digit, count, axis, group] : places) {
    if (position == 0)
      break;
    Count value = position % digit->extent;
    position /= digit->extent;
    if (value == 0)
      continue;
    if (value >= count)
      return false;
    int64_t coordinate = int64_t(value) * digit->step;
    if (group ? !group->decode(Count(coordinate), sums)
              : (sums[axis] += coordinate) >= digit->axis.size)
      return false;
  }
  return true;
}

std::optional<Index> Mapping::at(const Count &position) const {
  assert(position >= 0 && position < size() && "position out of range");
  llvm::SmallVector<llvm::StringRef> axes;
  Decoder decoder(normalForm, axes);
  Decoder::Coordinates sums(axes.size());
  if (!decoder.decode(position, sums))
    return std::nullopt;
  Index index;
  for (auto [axis, coordinate] : llvm::zip_equal(axes, sums))
    if (coordinate != 0)
      index[axis.str()] = coordinate;
  return index;
}

/// `mapping` without its memory of ragged cuts, which no position shows.
static Mapping forgetRaggedCuts(const Mapping &mapping) {
  llvm::SmallVector<Digit> digits(mapping.digits());
  for (Digit &digit : digits)
    digit.end = std::min(digit.count() * digit.step, digit.axis.size);
  return Mapping(digits);
}

static bool hasGroup(ArrayRef<Digit> digits) {
  return llvm::any_of(digits, [](const Digit &d) { return d.axis.group; });
}

/// The positions at which a digit first moves, turns to padding or carries. Two
/// different normal forms without groups first differ at one of these.
static void appendEvents(ArrayRef<Digit> digits,
                         llvm::SmallVectorImpl<Count> &events) {
  Count place(1);
  for (const Digit &digit : llvm::reverse(digits)) {
    events.append({place, place * digit.count()});
    place *= digit.extent;
  }
}

/// A position at which the mappings differ, or from which they are taken to.
/// Any is much quicker to find than the first.
static std::optional<Count>
findDifference(const Mapping &one, const Mapping &other, bool mustBeFirst) {
  if (one.digits() == other.digits())
    return std::nullopt;

  // Digits that both have at either end cannot make the first difference.
  Mapping left = forgetRaggedCuts(one), right = forgetRaggedCuts(other);
  ArrayRef<Digit> a = left.digits(), b = right.digits();
  Count place(1), count = one.size();
  while (!a.empty() && a.back() == b.back()) {
    place *= a.consume_back().extent;
    b.consume_back();
  }
  while (!a.empty() && a.front() == b.front()) {
    count /= a.consume_front().extent;
    b.consume_front();
  }
  count /= place;
  Count limit(Mapping::kMaxEnumeratedPositions);
  if (!mustBeFirst && count > limit)
    return limit * place;

  llvm::SmallVector<llvm::StringRef> axes;
  Decoder first(a, axes), second(b, axes);
  Decoder::Coordinates x, y;
  auto differAt = [&](const Count &p) {
    x.assign(axes.size(), 0);
    y.assign(axes.size(), 0);
    bool isLive = first.decode(p, x);
    return isLive != second.decode(p, y) || (isLive && x != y);
  };

  if (!mustBeFirst || (!hasGroup(a) && !hasGroup(b))) {
    llvm::SmallVector<Count> events;
    appendEvents(a, events);
    appendEvents(b, events);
    llvm::sort(events);
    for (const Count &event : events)
      if (event < count && differAt(event))
        return event * place;
  }
  for (Count p(1); p < count; ++p)
    if (p == limit || differAt(p))
      return p * place;
  return std::nullopt;
}

std::optional<Count> Mapping::firstDifference(const Mapping &other) const {
  assert(size() == other.size() && "only mappings of one size line up");
  return findDifference(*this, other, /*mustBeFirst=*/true);
}

bool Mapping::operator==(const Mapping &other) const {
  return size() == other.size() &&
         !findDifference(*this, other, /*mustBeFirst=*/false);
}
