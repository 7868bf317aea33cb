//===- Sfpu.cpp - The vector unit -----------------------------------------===//
//
// It has no subnormals and one NaN, and it adds and multiplies with a single
// fused instruction. libm stands in for most of its polynomials.
//
//===----------------------------------------------------------------------===//

#include "Words.h"
#include "logos/Runtime/Tensix/Arithmetic.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <utility>

using namespace logos::tensix;
using namespace logos::tensix::sim;

/// A store cuts to Dst's format, so a function rounds only if its code does.
[[gnu::always_inline]] static inline uint32_t
toDst(uint32_t word, Sfpu function, Format format) {
  // It alone moves the bits as integers.
  if (function == Sfpu::Where)
    return word;
  if (format != Format::BF16)
    return flushSubnormal(word);
  bool cuts = function == Sfpu::Fill || function == Sfpu::AddScalar ||
              function == Sfpu::MulScalar || function == Sfpu::Erf ||
              function == Sfpu::RowSum;
  return flushSubnormal(cuts ? word & kBf16Mask : roundToBf16(word));
}

/// Maxima compare signs and magnitudes, so a NaN lies beyond the infinity of
/// its sign, and -0 is less than +0.
static bool precedes(uint32_t x, uint32_t y) {
  auto rank = [](uint32_t word) { return word & kSign ? ~word : word | kSign; };
  return rank(x) < rank(y);
}

/// Both terms keep 26 bits below the larger exponent, and the last tells of the
/// others. That shows only where they cancel.
static float multiplyAdd(float x, float y, float z) {
  constexpr int kKeptBits = 26;
  double product = double(x) * y;
  if (!std::isnormal(product) || !std::isnormal(z))
    return float(product + z);
  double unit = std::ldexp(
      1.0, std::max(std::ilogb(x) + std::ilogb(y), std::ilogb(z)) - kKeptBits);
  auto cut = [&](double term) {
    double even = 2 * unit * std::trunc(term / (2 * unit));
    return even == term ? even : even + std::copysign(unit, term);
  };
  return float(cut(product) + cut(z));
}

/// A card takes whole half turns off the angle, with pi in four parts, and then
/// has a polynomial. Past 2^22 half turns it miscounts them, and so does this.
static float calculateSine(float x, bool isCosine, Format format) {
  constexpr float kRounder = 0x1.8p23F,
                  kInversePi = std::numbers::inv_pi_v<float>;
  // NOLINTNEXTLINE(modernize-use-std-numbers): the parts add up to pi.
  constexpr float kPi[] = {0x1.92p+1F, 0x1.fbp-11F, 0x1.51p-21F,
                           0x1.0b4612p-33F};
  constexpr float kWide[] = {0x1.5dc908p-19F, -0x1.9f70fp-13F, 0x1.110edap-7F,
                             -0x1.55554cp-3F};
  constexpr float kNarrow[] = {0, -0x1.8b10a4p-13F, 0x1.10c2a2p-7F,
                               -0x1.5554a4p-3F};
  float rounded = isCosine ? multiplyAdd(x, kInversePi, 0.5F) + kRounder
                           : multiplyAdd(x, kInversePi, kRounder);
  float turns = rounded - kRounder - (isCosine ? 0.5F : 0);
  for (float part : kPi)
    x = multiplyAdd(turns, -part, x);
  float square = x * x, sum = 0;
  x = toWord(rounded) & 1 ? -x : x;
  for (float term : format == Format::BF16 ? kNarrow : kWide)
    sum = sum == 0 ? term : multiplyAdd(sum, square, term);
  return multiplyAdd(sum, x * square + 0.0F, x);
}

[[gnu::always_inline]] static inline float
calculate(Sfpu function, float x, float y, float scalar, Format format) {
  switch (function) {
  case Sfpu::Exp:
    return std::exp(x);
  case Sfpu::Exp2:
    return std::exp2(x);
  case Sfpu::Log:
    return std::log(x);
  case Sfpu::Sqrt:
    return std::sqrt(x);
  case Sfpu::Rsqrt:
    return 1 / std::sqrt(x);
  case Sfpu::Tanh:
    return std::tanh(x);
  case Sfpu::Erf:
    return std::erf(x);
  case Sfpu::Sin:
  case Sfpu::Cos:
    return calculateSine(x, function == Sfpu::Cos, format);
  case Sfpu::AddScalar:
    return x + scalar;
  case Sfpu::Add:
    return x + y;
  case Sfpu::Sub:
    return x - y;
  case Sfpu::MulScalar:
    y = scalar;
    [[fallthrough]];
  case Sfpu::Mul:
    // The instruction adds +0.
    return x == 0 || y == 0 ? x * y + 0.0F : x * y;
  case Sfpu::Div:
    return x / y;
  case Sfpu::Pow:
    return std::pow(x, y);
  case Sfpu::Lt:
    return x < y;
  case Sfpu::Le:
    return x <= y;
  case Sfpu::Eq:
    return x == y;
  case Sfpu::Ne:
    return x != y;
  default:
    // The verifier allows the rest only on an int32 Dst.
    return x;
  }
}

[[gnu::always_inline]] static inline uint32_t
evaluate(Sfpu function, uint32_t x, uint32_t y, uint32_t z = 0,
         uint32_t scalar = 0, Format format = Format::F32) {
  switch (function) {
  case Sfpu::Fill:
    return scalar;
  case Sfpu::Copy:
    return x;
  case Sfpu::Abs:
    return isNan(x) ? x : x & ~kSign;
  case Sfpu::Neg:
    return x ^ kSign;
  case Sfpu::Relu:
    return x & kSign ? 0 : x;
  case Sfpu::RoundBf16:
    // It rounds the bits of a NaN too, which may then be none.
    return (x + 0x7FFF + (x >> 16 & 1)) & kBf16Mask;
  case Sfpu::Max:
    return precedes(x, y) ? y : x;
  case Sfpu::Min:
    return precedes(x, y) ? x : y;
  case Sfpu::Where:
    return x != 0 ? y : z;
  default:
    float result = calculate(function, toFloat(flushSubnormal(x)),
                             toFloat(flushSubnormal(y)),
                             toFloat(flushSubnormal(scalar)), format);
    return std::isnan(result) ? kQuietNan : flushSubnormal(toWord(result));
  }
}

/// A row lies in eight lanes, each with two neighbours from either face. A lane
/// folds its own four, and the lanes are then folded by halves.
static void foldRows(Sfpu function, Format format, Tile &tile) {
  constexpr int kLanes = 8;
  auto fold = [&](uint32_t x, uint32_t y) {
    return evaluate(function == Sfpu::RowSum ? Sfpu::Add : Sfpu::Max, x, y);
  };
  for (int row = 0; row < kTileSize; row += kTileSide) {
    uint32_t lanes[kLanes];
    for (int lane = 0; lane < kLanes; ++lane) {
      const uint32_t *left = &tile[row + 2 * lane];
      const uint32_t *right = left + kTileSide / 2;
      lanes[lane] = fold(left[0], fold(left[1], fold(right[0], right[1])));
    }
    for (int half = kLanes / 2; half > 0; half /= 2)
      for (int lane = 0; lane < half; ++lane)
        lanes[lane] = fold(lanes[lane], lanes[lane + half]);
    for (int lane = 0; lane < kLanes; ++lane)
      tile[row + 2 * lane] = toDst(lanes[0], function, format);
  }
}

[[gnu::always_inline]] static inline uint32_t
evaluateOnIntegers(Sfpu function, uint32_t x, uint32_t y, uint32_t scalar) {
  switch (function) {
  case Sfpu::FillInt:
    return scalar;
  case Sfpu::ReluInt:
    return x & kSign ? 0 : x;
  case Sfpu::MaskInt:
    return x & scalar;
  case Sfpu::ShiftInt:
    return static_cast<int32_t>(x) >> std::min(scalar, 31U);
  case Sfpu::ShiftLeftInt:
    return scalar < 32 ? x << scalar : 0;
  case Sfpu::AddInt:
    return x + y;
  case Sfpu::SubInt:
    return x - y;
  case Sfpu::XorInt:
    return x ^ y;
  default:
    // Of the rest, the verifier allows only Copy on an int32 Dst.
    return x;
  }
}

/// Each function has a loop of its own, which is then free of branches.
template <Sfpu Function>
static Tile applyToEach(const Tile &x, const Tile &y, const Tile &z,
                        uint32_t scalar, Format format) {
  Tile result;
  if (isOnIntegers(Function) || format == Format::I32)
    for (int i = 0; i < kTileSize; ++i)
      result[i] = evaluateOnIntegers(Function, x[i], y[i], scalar);
  else
    for (int i = 0; i < kTileSize; ++i)
      result[i] = toDst(evaluate(Function, x[i], y[i], z[i], scalar, format),
                        Function, format);
  return result;
}

void sim::applySfpu(Sfpu function, std::span<const Tile *const> inputs,
                    uint32_t scalar, Format format, Tile &result) {
  if (function == Sfpu::RowSum || function == Sfpu::RowMax) {
    result = *inputs[0];
    return foldRows(function, format, result);
  }
  static constexpr auto kLoops = []<size_t... I>(std::index_sequence<I...>) {
    return std::array{applyToEach<Sfpu(I)>...};
  }(std::make_index_sequence<size_t(Sfpu::XorInt) + 1>());
  auto input = [&](size_t n) -> const Tile & {
    return n < inputs.size() ? *inputs[n] : result;
  };
  result =
      kLoops[size_t(function)](input(0), input(1), input(2), scalar, format);
}

void sim::reduceRows(Pool pool, const Tile &src, const Tile &scaler,
                     Format format, Tile &dst) {
  Sfpu fold = pool == Pool::Sum ? Sfpu::Add : Sfpu::Max;
  for (int row = 0; row < kTileSize; row += kTileSide) {
    uint32_t value = src[row];
    for (int column = 1; column < kTileSide; ++column)
      value = evaluate(fold, value, src[row + column]);
    dst[row] = toDst(evaluate(Sfpu::Mul, value, scaler[0]), fold, format);
  }
}
