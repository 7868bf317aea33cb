//===- Allowance.h - The values that rounding lets a result take ----------===//

#ifndef LOGOS_LIB_TUNING_ALLOWANCE_H
#define LOGOS_LIB_TUNING_ALLOWANCE_H

#include "logos/Driver/Check.h"

namespace logos {

/// Whether the two have the same value in every element. NaN equals NaN.
bool haveEqualValues(const Array &a, const Array &b);

/// Starts as the reference's values alone, and grows with each run that has
/// noise. The arrays that it is given by reference must outlive it.
class Allowance {
public:
  /// Any float may also be off by `floor` times the largest.
  Allowance(const Array &reference, double floor);

  void include(const Array &sample);
  /// Includes a result that is as right as the reference's.
  void includeAlternative(Array result);

  /// Whether `actual` is allowed in every element.
  bool covers(const Array &actual) const;
  /// Sets only the outcome and the mismatch. `isCoarse` says that the program's
  /// own arithmetic keeps few bits.
  Verdict judge(const Array &actual, bool isCoarse) const;

private:
  /// The values that one element has taken. An integer counts from the
  /// reference's, so that neither its sign nor its width matters.
  struct Range {
    double low = INFINITY, high = -INFINITY;
    /// The largest magnitude in a run with noise.
    double noisyPeak = 0;
    bool hasNan = false;
    /// Whether there were more than two. Two are the sides of a step, such as a
    /// comparison, and nothing beyond them is likely.
    bool isSmooth = false;

    void include(double value);
  };

  void widen(const Array &sample);
  double locate(const Array &array, uint64_t position) const;
  double getRadius(uint64_t position) const;
  double getDistance(const Array &actual, uint64_t position) const;
  double getMagnitude(uint64_t position) const;
  double getCeiling(uint64_t position, double share) const;
  bool isWide(uint64_t position) const;
  bool isAtPole(uint64_t position) const;
  bool allows(const Array &actual, uint64_t position) const;
  double getMedianRadius() const;
  std::string describe(const Array &actual, uint64_t position) const;

  const Array &reference;
  std::optional<Array> alternative;
  std::vector<Range> ranges;
  /// The root mean square of the reference's finite elements.
  double scale = 0;
  double slack = 0;
};

} // namespace logos

#endif // LOGOS_LIB_TUNING_ALLOWANCE_H
