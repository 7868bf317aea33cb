//===- Summation.h - How long a float sum may run in one accumulator ------===//

#ifndef LOGOS_TRANSFORMS_SUMMATION_H
#define LOGOS_TRANSFORMS_SUMMATION_H

#include <cstdint>

namespace logos {

/// A reduction adds this many terms into a partial sum, this many of those into
/// the next, and so on. Its error then grows with the logarithm of its length.
inline constexpr int64_t kCascadeRadix = 64;

/// The lanes among which a CPU deals the terms of a row, on every tier.
inline constexpr int64_t kFoldWidth = 16;

/// A contraction starts a new accumulator at each multiple of this along K, and
/// adds the finished ones in order.
inline constexpr int64_t kContractionSpan = 65536;

} // namespace logos

#endif // LOGOS_TRANSFORMS_SUMMATION_H
