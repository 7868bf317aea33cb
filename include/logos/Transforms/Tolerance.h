//===- Tolerance.h - How far a target's arithmetic is from IEEE f32 -------===//

#ifndef LOGOS_TRANSFORMS_TOLERANCE_H
#define LOGOS_TRANSFORMS_TOLERANCE_H

#include <algorithm>

namespace logos {

/// What `--check` allows on top of f32's own rounding. The numbers are relative
/// errors.
struct Tolerance {
  /// Of a sum: times its largest running total, for errors that lean one way.
  double drift = 0;
  /// Of a sum: times the root of its terms' squares, for those that do not. It
  /// is set only where operands are cut short before they are multiplied.
  double noise = 0;
  /// Of any element: times the largest of its result.
  double floor = 0;
  /// Whether a tie may go either way when a value is rounded to bf16.
  bool freesTies = false;
  /// Whether a sum may take subnormal factors and totals for zero. Unless there
  /// is `noise`, that is only a sum of bf16 operands.
  bool dropsSubnormals = false;

  void include(const Tolerance &other) {
    drift = std::max(drift, other.drift);
    noise = std::max(noise, other.noise);
    floor = std::max(floor, other.floor);
    freesTies |= other.freesTies;
    dropsSubnormals |= other.dropsSubnormals;
  }
};

} // namespace logos

#endif // LOGOS_TRANSFORMS_TOLERANCE_H
