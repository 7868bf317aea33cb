//===- Mapping.cpp - The algebra and its normal form ----------------------===//

#include "logos/Mapping/Mapping.h"

#include "llvm/ADT/STLExtras.h"

#include <algorithm>
#include <cassert>

using namespace logos;
using llvm::ArrayRef;
using Digits = llvm::SmallVector<Digit, 0>;

static Count sizeOf(ArrayRef<Digit> digits) {
  Count size(1);
  for (const Digit &digit : digits)
    size *= digit.extent;
  return size;
}

static Digit padding(const Count &extent) { return {{}, extent}; }

/// The first `extent` positions of `digit`, with more padding if it has fewer.
static Digit resizeDigit(Digit digit, const Count &extent) {
  if (extent < digit.count())
    digit.end = int64_t(extent) * digit.step;
  digit.extent = extent;
  return digit;
}

/// Whether `slow` goes on counting where `fast` stops.
static bool continues(const Digit &slow, const Digit &fast) {
  return slow.axis == fast.axis && fast.extent == fast.count() &&
         slow.step == fast.end && fast.end % fast.step == 0;
}

/// The digits of the group that `digit` counts whole, if its padding can be
/// put on the slowest of them.
static std::optional<Digits> unwrap(const Digit &digit) {
  if (!digit.axis.group || digit.axis.window || digit.step != 1 ||
      !digit.reachesAxisEnd())
    return std::nullopt;
  Digits inner(digit.axis.group->digits());
  Count faster = sizeOf(ArrayRef(inner).drop_front());
  if (digit.extent % faster != 0)
    return std::nullopt;
  inner.front().extent = digit.extent / faster;
  return inner;
}

/// Builds the normal form. Parts of an irregular cut merge only on request:
/// decoded separately, they do not add up to what was cut.
static Digits normalize(ArrayRef<Digit> digits, bool rejoin) {
  Digits pending(digits);
  Digits done; // Fastest first.
  while (!pending.empty()) {
    Digit digit = pending.pop_back_val();
    if (digit.extent == 1)
      continue;
    if (digit.isPadding()) {
      digit = padding(digit.extent);
      if (!done.empty()) {
        Digit faster = done.pop_back_val();
        digit = resizeDigit(faster, faster.extent * digit.extent);
      }
    } else if (!done.empty() && continues(digit, done.back()) &&
               (rejoin || (!digit.axis.group && !digit.endsMidBlock()))) {
      Digit faster = done.pop_back_val();
      digit.step = faster.step;
      digit.extent *= faster.extent;
    }
    if (std::optional<Digits> inner = unwrap(digit))
      pending.append(*inner);
    else
      done.push_back(std::move(digit));
  }
  std::ranges::reverse(done);
  return done;
}

/// One digit that counts through all of `digits`.
static Digit wrap(ArrayRef<Digit> digits) {
  auto group = std::make_shared<const Mapping>(Mapping(digits).strip());
  int64_t size = int64_t(std::min(group->size(), Count(kMaxAxisSize)));
  Axis axis{"[" + group->str() + "]", size, group};
  return {{axis, 1, size}, sizeOf(digits)};
}

namespace {
/// A list of digits, parted around the one in which a boundary falls.
struct Boundary {
  Digits slower;
  Digit digit;
  Digits faster;
  /// The boundary, in positions of `digit`.
  Count offset;
};
} // namespace

/// Finds the digit in which position `n` falls. Where `fits` refuses that digit
/// it is grouped with all slower ones, and the boundary falls in the group.
static Boundary
findBoundary(ArrayRef<Digit> digits, Count n,
             llvm::function_ref<bool(const Count &, const Count &)> fits) {
  if (digits.empty())
    return {{}, padding(Count(1)), {}, n};
  size_t at = digits.size() - 1;
  for (; at > 0 && n % digits[at].extent == 0; --at)
    n /= digits[at].extent;
  Digits faster(digits.drop_front(at + 1));
  if (at == 0 || fits(n, digits[at].extent))
    return {Digits(digits.take_front(at)), digits[at], faster, n};
  return {{}, wrap(digits.take_front(at + 1)), faster, n};
}

static Boundary findCut(const Mapping &mapping, const Count &n) {
  assert(n > 0 && mapping.isDivisibleBy(n) && "the cut must divide the size");
  return findBoundary(
      mapping.digits(), n,
      [](const Count &cut, const Count &extent) { return extent % cut == 0; });
}

/// The first `offset` positions of the boundary's digit, and all faster digits.
static Mapping belowBoundary(Boundary boundary) {
  boundary.faster.insert(boundary.faster.begin(),
                         resizeDigit(boundary.digit, boundary.offset));
  return Mapping(boundary.faster);
}

Mapping::Mapping(const Axis &axis)
    : Mapping(Digit{{axis, 1, axis.size}, Count(axis.size)}) {}

Mapping::Mapping(ArrayRef<Digit> digits)
    : normalForm(normalize(digits, /*rejoin=*/false)) {}

Mapping Mapping::of(ArrayRef<Run> runs) {
  Digits digits;
  for (const Run &run : runs)
    digits.push_back({run, Count(run.count())});
  return Mapping(digits);
}

Mapping Mapping::join(ArrayRef<Mapping> parts) {
  Digits digits;
  for (const Mapping &part : parts)
    digits.append(part.normalForm);
  return Mapping(digits);
}

Mapping Mapping::operator/(const Count &n) const {
  Boundary cut = findCut(*this, n);
  Digit upper = padding(cut.digit.extent / cut.offset);
  if (cut.offset < cut.digit.count()) {
    upper.axis = cut.digit.axis;
    upper.step = cut.digit.step * int64_t(cut.offset);
    upper.end = cut.digit.end;
  }
  cut.slower.push_back(upper);
  return Mapping(cut.slower);
}

Mapping Mapping::operator%(const Count &n) const {
  return belowBoundary(findCut(*this, n));
}

Mapping Mapping::resize(const Count &n) const {
  assert(n > 0 && "a mapping has at least one position");
  return belowBoundary(
      findBoundary(normalForm, n, [](const Count &size, const Count &extent) {
        return size < extent;
      }));
}

Mapping Mapping::padToMultiple(int64_t n) const {
  return resize(ceilDiv(size(), Count(n)) * n);
}

Mapping Mapping::strip() const {
  Digits digits = normalForm;
  if (!digits.empty())
    digits.front().extent = Count(digits.front().count());
  return Mapping(digits);
}

Mapping Mapping::rejoin() const {
  return Mapping(normalize(normalForm, /*rejoin=*/true));
}

Count Mapping::size() const { return sizeOf(normalForm); }

bool Mapping::hasWindow() const {
  return llvm::any_of(normalForm, [](const Digit &digit) {
    return digit.axis.window ||
           (digit.axis.group && digit.axis.group->hasWindow());
  });
}

llvm::SmallVector<Run> Mapping::runs() const {
  llvm::SmallVector<Run> live;
  for (const Digit &digit : normalForm) {
    if (digit.axis.window)
      llvm::append_range(live, *digit.axis.window);
    else if (!digit.isPadding())
      live.push_back(digit);
  }
  return live;
}

/// Appends the runs of `digits`, whose positions lie `stride` apart.
static bool appendStrides(ArrayRef<Digit> digits, int64_t stride,
                          llvm::SmallVectorImpl<StridedRun> &runs) {
  for (auto [i, digit] : llvm::enumerate(digits)) {
    int64_t place = stride * int64_t(sizeOf(digits.drop_front(i + 1)));
    if (digit.isPadding())
      continue;
    if (digit.axis.window)
      for (const StridedRun &run : *digit.axis.window)
        runs.push_back({run, run.stride * place});
    else if (!digit.axis.group)
      runs.push_back({digit, place});
    else if (digit.step != 1 || !digit.reachesAxisEnd() ||
             !appendStrides(digit.axis.group->rejoin().digits(), place, runs))
      return false;
  }
  return true;
}

std::optional<llvm::SmallVector<StridedRun>> Mapping::strides() const {
  llvm::SmallVector<StridedRun> runs;
  if (size() > INT64_MAX || !appendStrides(rejoin().digits(), 1, runs))
    return std::nullopt;
  return runs;
}
