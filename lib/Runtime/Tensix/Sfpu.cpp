//===- Sfpu.cpp - The vector unit -----------------------------------------===//
//
// It has no subnormals and one NaN, and it adds and multiplies with a single
// fused instruction. libm stands in for its polynomials.
//
//===----------------------------------------------------------------------===//

#include "Words.h"
#include "logos/Runtime/Tensix/Arithmetic.h"

#include <algorithm>
#include <cmath>

using namespace logos::tensix;
using namespace logos::tensix::sim;

/// A store cuts to Dst's format, so a function rounds only if its code does.
static uint32_t toDst(uint32_t word, Sfpu function, Format format) {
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

static float calculate(Sfpu function, float x, float y, float scalar) {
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
    return std::sin(x);
  case Sfpu::Cos:
    return std::cos(x);
  case Sfpu::AddScalar:
    return x + scalar;
  case Sfpu::MulScalar:
    return calculate(Sfpu::Mul, x, scalar, 0);
  case Sfpu::Add:
    return x + y;
  case Sfpu::Sub:
    return x - y;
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

static uint32_t evaluate(Sfpu function, uint32_t x, uint32_t y, uint32_t z = 0,
                         uint32_t scalar = 0) {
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
    float result =
        calculate(function, toFloat(flushSubnormal(x)),
                  toFloat(flushSubnormal(y)), toFloat(flushSubnormal(scalar)));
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

static uint32_t evaluateOnIntegers(Sfpu function, uint32_t x, uint32_t y,
                                   uint32_t scalar) {
  switch (function) {
  case Sfpu::FillInt:
    return scalar;
  case Sfpu::ReluInt:
    return x & kSign ? 0 : x;
  case Sfpu::MaskInt:
    return x & scalar;
  case Sfpu::ShiftInt:
    return static_cast<int32_t>(x) >> std::min(scalar, 31U);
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

void sim::applySfpu(Sfpu function, std::span<const Tile *const> inputs,
                    uint32_t scalar, Format format, Tile &result) {
  if (function == Sfpu::RowSum || function == Sfpu::RowMax) {
    result = *inputs[0];
    return foldRows(function, format, result);
  }
  for (int i = 0; i < kTileSize; ++i) {
    auto word = [&](size_t n) {
      return n < inputs.size() ? (*inputs[n])[i] : 0;
    };
    if (format == Format::I32)
      result[i] = evaluateOnIntegers(function, word(0), word(1), scalar);
    else
      result[i] = toDst(evaluate(function, word(0), word(1), word(2), scalar),
                        function, format);
  }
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
