//===- Allowance.cpp - The values that rounding lets a result take --------===//
//
// docs/checking.md explains the rules.
//
//===----------------------------------------------------------------------===//

#include "Allowance.h"

#include "llvm/Support/FormatVariadic.h"

#include <cfloat>
#include <cmath>

using namespace llvm;
using namespace logos;

/// However much rounding might explain, an element passes only within this
/// share of its result's scale: in f32 or f64, and in coarser arithmetic.
constexpr double kFineCeiling = 0.005, kCoarseCeiling = 0.5;
/// The most, where the allowances are too wide to say anything.
constexpr double kBlurredCeiling = 0.1;
/// But for one whose radius is this many times the median, which lies next to a
/// step or a pole.
constexpr double kSingularRadius = 1000;
/// The most of a result that may be so singular, or so wide that its noise no
/// longer exceeds a target's error.
constexpr double kExceptionalShare = 0.25;
/// The most that may pass the ceiling in coarse arithmetic, whose errors are
/// large enough to cross a step now and then.
constexpr double kStrayShare = 0.01;

static bool agree(const Array &a, const Array &b, uint64_t position) {
  if (!a.type.element.isFloat())
    return a.getBits(position) == b.getBits(position);
  double x = a.getValue(position), y = b.getValue(position);
  return x == y || (std::isnan(x) && std::isnan(y));
}

bool logos::haveEqualValues(const Array &a, const Array &b) {
  return a.buffer.bytes() == b.buffer.bytes() ||
         all_of(seq(a.type.getNumElements()),
                [&](uint64_t position) { return agree(a, b, position); });
}

void Allowance::Range::include(double value) {
  if (std::isnan(value)) {
    hasNan = true;
    return;
  }
  isSmooth |= low < high && value != low && value != high;
  low = std::min(low, value);
  high = std::max(high, value);
}

Allowance::Allowance(const Array &reference, double floor)
    : reference(reference), ranges(reference.type.getNumElements()) {
  widen(reference);
  double largest = 0, squares = 0;
  for (uint64_t i : seq(ranges.size()))
    largest = std::max(largest, getMagnitude(i));
  if (largest == 0)
    return;
  for (uint64_t i : seq(ranges.size()))
    squares += std::pow(getMagnitude(i) / largest, 2);
  scale = largest * std::sqrt(squares / double(ranges.size()));
  // A target that has a floor has no subnormals.
  if (reference.type.element.isFloat() && floor > 0)
    slack = std::max<double>(floor * largest, FLT_MIN);
}

void Allowance::include(const Array &sample) {
  widen(sample);
  for (auto [position, range] : enumerate(ranges))
    range.noisyPeak =
        std::fmax(range.noisyPeak, std::abs(sample.getValue(position)));
}

void Allowance::widen(const Array &sample) {
  for (auto [position, range] : enumerate(ranges))
    range.include(locate(sample, position));
}

void Allowance::includeAlternative(Array result) {
  widen(result);
  alternative = std::move(result);
}

double Allowance::locate(const Array &array, uint64_t position) const {
  const ElementType &element = array.type.element;
  if (element.isFloat())
    return array.getValue(position);
  return double(SignExtend64(
      array.getBits(position) - reference.getBits(position), element.width));
}

/// Of the reference's element, or zero if that is not finite.
double Allowance::getMagnitude(uint64_t position) const {
  double value = reference.getValue(position);
  return std::isfinite(value) ? std::abs(value) : 0;
}

/// How far the samples went from the reference.
double Allowance::getRadius(uint64_t position) const {
  const Range &range = ranges[position];
  double centre = locate(reference, position);
  if (!std::isfinite(centre))
    return range.low < range.high || (range.hasNan && range.low == range.high)
               ? INFINITY
               : 0;
  return range.hasNan ? INFINITY
                      : std::max(range.high - centre, centre - range.low);
}

double Allowance::getDistance(const Array &actual, uint64_t position) const {
  double distance = INFINITY;
  for (const Array *right : {&reference, alternative ? &*alternative : nullptr})
    if (right)
      distance = agree(actual, *right, position)
                     ? 0
                     : std::fmin(distance, std::abs(locate(actual, position) -
                                                    locate(*right, position)));
  return distance;
}

/// Whether noise left the element no significant bit. More noise would then
/// move it no further, so a target can land as far out as a sample.
bool Allowance::isWide(uint64_t position) const {
  return ranges[position].isSmooth &&
         getRadius(position) >= std::max(scale, getMagnitude(position)) / 2;
}

/// Whether the reference is nearer a pole, or the edge of a function's domain,
/// than noise can land. A target can be nearer still.
bool Allowance::isAtPole(uint64_t position) const {
  const Range &range = ranges[position];
  return reference.type.element.isFloat() &&
         ((range.hasNan && range.low <= range.high) ||
          (range.isSmooth && range.noisyPeak < getMagnitude(position) / 2));
}

bool Allowance::allows(const Array &actual, uint64_t position) const {
  const Range &range = ranges[position];
  double value = locate(actual, position), centre = locate(reference, position);
  if (std::isnan(value))
    return range.hasNan;
  if (range.low <= value && value <= range.high)
    return true;
  // Between the two sides of a pole lies every number that is larger.
  if (actual.type.element.isFloat() && isWide(position) && range.low < 0 &&
      range.high > 0 && getMagnitude(position) > 4 * scale)
    return true;
  double radius = 0;
  for (double end : {range.low, range.high})
    if (range.isSmooth && std::isfinite(end))
      radius = std::max(radius, std::abs(end - centre));
  return std::isfinite(centre) && std::abs(value - centre) <= radius + slack;
}

bool Allowance::covers(const Array &actual) const {
  return all_of(seq(ranges.size()),
                [&](uint64_t position) { return allows(actual, position); });
}

double Allowance::getMedianRadius() const {
  auto radii = map_to_vector(seq(ranges.size()),
                             [&](uint64_t i) { return getRadius(i); });
  double *middle = radii.begin() + radii.size() / 2;
  std::nth_element(radii.begin(), middle, radii.end());
  return *middle;
}

static std::string formatElement(const Array &array, uint64_t position) {
  const ElementType &element = array.type.element;
  if (element.width == 64 && !element.isFloat())
    return std::to_string(static_cast<int64_t>(array.getBits(position)));
  return formatv("{0}", format("%.10g", array.getValue(position)));
}

static std::string formatIndex(const logos::ArrayType &type,
                               uint64_t position) {
  SmallVector<uint64_t> index;
  for (uint64_t extent : reverse(type.shape)) {
    index.push_back(position % extent);
    position /= extent;
  }
  return formatv("[{0:$[, ]}]", reverse(index));
}

std::string Allowance::describe(const Array &actual, uint64_t position) const {
  std::string text = formatv("{0} is {1}, but the reference has {2}",
                             formatIndex(actual.type, position),
                             formatElement(actual, position),
                             formatElement(reference, position));
  if (double radius = getRadius(position); radius > 0)
    text += formatv(", which rounding can move by {0}", format("%.2g", radius));
  return text;
}

namespace {
/// The elements of some kind: how many there are, and the first.
struct ElementTally {
  uint64_t count = 0, first = 0;

  void add(uint64_t position) { first = count++ == 0 ? position : first; }
};
} // namespace

double Allowance::getCeiling(uint64_t position, double share) const {
  return share * std::max(scale, getMagnitude(position) / 4);
}

Verdict Allowance::judge(const Array &actual, bool isCoarse) const {
  double share = isCoarse ? kCoarseCeiling : kFineCeiling;
  double significant = 0, wide = 0;
  for (uint64_t i : seq(ranges.size())) {
    significant += !(std::abs(reference.getValue(i)) <= getCeiling(i, share));
    wide += isWide(i);
  }
  double exceptions = kExceptionalShare * significant;
  bool isBlurred = wide > exceptions;
  // In a sparse result, such as a softmax, the other elements still tell.
  if (wide > kExceptionalShare * double(ranges.size()))
    share = std::min(share, kBlurredCeiling);

  double singularRadius = kSingularRadius * getMedianRadius();
  ElementTally wrong, doubtful, singular, stray;
  bool isFarOut = false;
  for (uint64_t i : seq(ranges.size())) {
    double distance = getDistance(actual, i), radius = getRadius(i);
    if (!allows(actual, i)) {
      bool isUnknown = isAtPole(i) || (isWide(i) && std::isfinite(distance));
      (isUnknown ? doubtful : wrong).add(i);
      isFarOut |= ranges[i].isSmooth && !isWide(i) && !isAtPole(i) &&
                  distance > 4 * radius;
    } else if (distance > getCeiling(i, share)) {
      (radius > singularRadius ? singular : stray).add(i);
    }
  }

  if (wrong.count > 0 && (!isBlurred || isFarOut))
    return {Verdict::Outcome::Fail,
            formatv("{0} of {1} elements are wrong; {2}", wrong.count,
                    ranges.size(), describe(actual, wrong.first))};
  if (double(singular.count) <= exceptions)
    singular = {};
  if (isCoarse && double(stray.count) <= kStrayShare * significant)
    stray = {};
  uint64_t count = 0, first = 0;
  for (const ElementTally &tally : {wrong, singular, stray, doubtful}) {
    count += tally.count;
    first = tally.count > 0 ? tally.first : first;
  }
  if (count == 0)
    return {};
  return {Verdict::Outcome::Undecided,
          formatv("cannot tell right from wrong, since on these arguments "
                  "rounding alone changes the result too much. {0} of {1} "
                  "elements are in doubt; {2}",
                  count, ranges.size(), describe(actual, first))};
}
