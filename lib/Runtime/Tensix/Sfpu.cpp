//===- Sfpu.cpp - The operations that are approximated --------------------===//

#include "Words.h"
#include "logos/Runtime/Tensix/Arithmetic.h"

#include <algorithm>
#include <cmath>

using namespace logos::tensix;
using namespace logos::tensix::sim;

static uint32_t toDst(float value, Format format) {
  return format == Format::BF16 ? roundToBf16(toWord(value)) : toWord(value);
}

static float evaluate(Sfpu function, float x, float y, float z, float scalar) {
  switch (function) {
  case Sfpu::Fill:
    return scalar;
  case Sfpu::Abs:
    return std::abs(x);
  case Sfpu::Neg:
    return -x;
  case Sfpu::Relu:
    return x <= 0 ? 0 : x;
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
  case Sfpu::RoundBf16:
    return toFloat(roundToBf16(toWord(x)));
  case Sfpu::AddScalar:
    return x + scalar;
  case Sfpu::MulScalar:
    return x * scalar;
  case Sfpu::Copy:
    return x;
  case Sfpu::Add:
    return x + y;
  case Sfpu::Sub:
    return x - y;
  case Sfpu::Mul:
    return x * y;
  case Sfpu::Div:
    return x / y;
  case Sfpu::Pow:
    return std::pow(x, y);
  case Sfpu::Max:
    return x > y || std::isnan(x) ? x : y;
  case Sfpu::Min:
    return x < y || std::isnan(x) ? x : y;
  case Sfpu::Lt:
    return x < y;
  case Sfpu::Le:
    return x <= y;
  case Sfpu::Eq:
    return x == y;
  case Sfpu::Ne:
    return x != y;
  case Sfpu::Where:
    return x != 0 ? y : z;
  default:
    // The verifier allows the rest only on an int32 Dst.
    return x;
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
  for (int i = 0; i < kTileSize; ++i) {
    auto word = [&](size_t n) {
      return n < inputs.size() ? (*inputs[n])[i] : 0;
    };
    if (format == Format::I32)
      result[i] = evaluateOnIntegers(function, word(0), word(1), scalar);
    else
      result[i] = toDst(evaluate(function, toFloat(word(0)), toFloat(word(1)),
                                 toFloat(word(2)), toFloat(scalar)),
                        format);
  }
}

void sim::reduceRows(Pool pool, const Tile &src, const Tile &scaler,
                     Format format, Tile &dst) {
  Sfpu fold = pool == Pool::Sum ? Sfpu::Add : Sfpu::Max;
  for (int row = 0; row < kTileSize; row += kTileSide) {
    float value = toFloat(src[row]);
    for (int column = 1; column < kTileSide; ++column)
      value = evaluate(fold, value, toFloat(src[row + column]), 0, 0);
    dst[row] = toDst(value * toFloat(scaler[0]), format);
  }
}
