//===- Equivalence.cpp - Evaluating and comparing mappings ----------------===//

#include "logos/Mapping/Mapping.h"

#include "llvm/ADT/STLExtras.h"

#include <cassert>

using namespace logos;
using llvm::ArrayRef;

/// Adds the index at `position` to `index`. Returns false for padding.
static bool decode(ArrayRef<Digit> digits, Count position, Index &index) {
  for (const Digit &digit : llvm::reverse(digits)) {
    Count value = position % digit.extent;
    position /= digit.extent;
    if (value == 0)
      continue;
    if (value >= digit.count())
      return false;
    int64_t coordinate = int64_t(value) * digit.step;
    if (digit.axis.group
            ? !decode(digit.axis.group->digits(), Count(coordinate), index)
            : (index[digit.axis.name] += coordinate) >= digit.axis.size)
      return false;
  }
  return true;
}

static std::optional<Index> indexAt(ArrayRef<Digit> digits,
                                    const Count &position) {
  Index index;
  if (!decode(digits, position, index))
    return std::nullopt;
  return index;
}

std::optional<Index> Mapping::at(const Count &position) const {
  assert(position >= 0 && position < size() && "position out of range");
  return indexAt(normalForm, position);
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

std::optional<Count> Mapping::firstDifference(const Mapping &other) const {
  assert(size() == other.size() && "only mappings of one size line up");
  if (normalForm == other.normalForm)
    return std::nullopt;

  // Digits that both have at either end cannot make the first difference.
  Mapping left = forgetRaggedCuts(*this), right = forgetRaggedCuts(other);
  ArrayRef<Digit> a = left.digits(), b = right.digits();
  Count place(1), count = size();
  while (!a.empty() && a.back() == b.back()) {
    place *= a.consume_back().extent;
    b.consume_back();
  }
  while (!a.empty() && a.front() == b.front()) {
    count /= a.consume_front().extent;
    b.consume_front();
  }
  count /= place;
  auto differAt = [&](const Count &p) {
    return indexAt(a, p) != indexAt(b, p);
  };

  if (!hasGroup(a) && !hasGroup(b)) {
    llvm::SmallVector<Count> events;
    appendEvents(a, events);
    appendEvents(b, events);
    llvm::sort(events);
    for (const Count &event : events)
      if (event < count && differAt(event))
        return event * place;
  }
  for (Count p(1); p < count; ++p)
    if (p == maxEnumeratedPositions || differAt(p))
      return p * place;
  return std::nullopt;
}

bool Mapping::operator==(const Mapping &other) const {
  return size() == other.size() && !firstDifference(other);
}
