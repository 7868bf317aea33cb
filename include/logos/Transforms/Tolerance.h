//===- Tolerance.h - How far a target's arithmetic is from IEEE f32 -------===//

#ifndef LOGOS_TRANSFORMS_TOLERANCE_H
#define LOGOS_TRANSFORMS_TOLERANCE_H

#include <algorithm>

namespace logos {

/// What `--check` allows on top of f32's own rounding. All are relative errors.
struct Tolerance {
  /// Of a sum: times its largest running total, for errors that lean one way.
  double drift = 0;
  /// Of a sum: times the root of its terms' squares, for those that do not.
  double noise = 0;
  /// Of each term of a maximum or a minimum.
  double extremum = 0;
  /// Of any element: times the largest of its result.
  double floor = 0;
  /// Of each value before it is rounded to bf16. The least one frees the ties.
  double narrowing = 0;

  void include(const Tolerance &other) {
    for (double Tolerance::*part :
         {&Tolerance::drift, &Tolerance::noise, &Tolerance::extremum,
          &Tolerance::floor, &Tolerance::narrowing})
      this->*part = std::max(this->*part, other.*part);
  }
};

} // namespace logos

#endif // LOGOS_TRANSFORMS_TOLERANCE_H
