//===- MatrixUnit.cpp - MVMUL, bit for bit --------------------------------===//
//
// Each loop over a tile's columns is free of branches, and becomes vector code.
//
// The hardware rounds every product on its own to a multiple of its group's
// quantum, ties away from zero. A float add does that for us: in units of the
// quantum, the running sum sits where a float's last place is 1. Its ties would
// go to even, so the left operand is made larger by 2^-14, which is enough to
// break a tie and too little to reach one.
//
//===----------------------------------------------------------------------===//

#include "Words.h"
#include "logos/Runtime/Tensix/Arithmetic.h"

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <limits>

using namespace logos::tensix;
using namespace logos::tensix::sim;

#if defined(__x86_64__)
#define LOGOS_VECTOR_CLONES                                                    \
  __attribute__((target_clones("arch=x86-64-v3", "default")))
#else
#define LOGOS_VECTOR_CLONES
#endif

constexpr int kPhases = 4;
/// The values of k that share an exponent. An MVMUL takes two groups.
constexpr int kGroup = 8, kGroups = kTileSide / kGroup;
/// How far below the operands' exponents each phase's products lie.
constexpr int32_t kDrop[kPhases] = {0, 5, 7, 12};
/// Keeps a zero from setting a group's exponent, whatever it is multiplied by.
constexpr int32_t kNoExponent = -1000;
constexpr float kUnitPlace = 0x1.8p23F, kTieBreaker = 1 + 0x1p-14F;

namespace {
/// An operand as the multiplier sees it: signed integers of 7 bits on the left,
/// and of 5 on the right.
struct alignas(64) Slices {
  int32_t exponent[kTileSize];
  float high[kTileSize], low[kTileSize];
};

/// One group of a row, for every column.
struct alignas(64) GroupSums {
  int32_t exponent[kTileSide];
  int32_t sum[kPhases][kTileSide];
};
} // namespace

template <bool IsLeft>
[[gnu::always_inline]] static inline void slice(const Tile &tile, int size,
                                                Slices &out) {
  for (int i = 0; i < size; ++i) {
    uint32_t word = tile[i];
    int32_t bits = getSignificand(word);
    float unit = toFloat(toWord(IsLeft ? kTieBreaker : 1) | (word & kSign));
    out.exponent[i] = bits == 0 ? kNoExponent : getField(word) - kBias;
    out.high[i] = unit * (IsLeft ? bits >> 17 : bits >> 19);
    out.low[i] = unit * (IsLeft ? bits >> 10 & 0x78 : bits >> 14 & 0x1F);
  }
}

/// Sums the products of the left's elements from `a` with the right's rows from
/// `b`. A product is shifted alike in every phase, so they are done together.
template <int Phases>
[[gnu::always_inline]] static inline void sumGroup(const Slices &left, int a,
                                                   const Slices &right, int b,
                                                   GroupSums &__restrict out) {
  for (int column = 0; column < kTileSide; ++column) {
    int32_t exponents[kGroup], top = 2 * kNoExponent;
#pragma GCC unroll 8
    for (int k = 0; k < kGroup; ++k) {
      exponents[k] =
          left.exponent[a + k] + right.exponent[b + k * kTileSide + column];
      top = std::max(top, exponents[k]);
    }
    float sums[kPhases] = {kUnitPlace, kUnitPlace, kUnitPlace, kUnitPlace};
#pragma GCC unroll 8
    for (int k = 0; k < kGroup; ++k) {
      float scale = toFloat(std::max(exponents[k] - (top - kBias), 0) << 23);
      float high = right.high[b + k * kTileSide + column] * scale;
      float low = right.low[b + k * kTileSide + column] * scale;
      sums[0] += left.high[a + k] * high;
      sums[1] += left.high[a + k] * low;
      sums[2] += left.low[a + k] * high;
      sums[3] += left.low[a + k] * low;
    }
    out.exponent[column] = top;
#pragma GCC unroll 4
    for (int phase = 0; phase < Phases; ++phase)
      out.sum[phase][column] = toWord(sums[phase]) - toWord(kUnitPlace);
  }
}

/// Divides by 2^shift, ties upward. A bf16 Dst then drops 13 more bits.
template <bool IsBf16>
[[gnu::always_inline]] static inline int32_t align(int32_t value,
                                                   int32_t shift) {
  shift = std::min(shift, 30);
  value = ((value * 2 >> shift) + 1) >> 1;
  return IsBf16 ? (value + 4096) & -8192 : value;
}

/// The word for `sum * 2^(exponent - 23)`, rounded with ties away from zero.
template <bool IsBf16>
[[gnu::always_inline]] static inline uint32_t normalize(int32_t sum,
                                                        int32_t exponent) {
  constexpr int kPrecision = IsBf16 ? 8 : 24;
  int32_t magnitude = std::abs(sum);
  auto half = static_cast<int32_t>(
      toFloat(toWord(static_cast<float>(magnitude >> kPrecision)) & kInfinity));
  magnitude = (magnitude + half) & -std::max(2 * half, 1);
  uint32_t word = toWord(static_cast<float>(magnitude));
  int32_t field = getField(word) + exponent - 23;
  word = field >= 255 ? kInfinity : (word & kFraction) | uint32_t(field) << 23;
  return sum == 0 || field <= 0 ? 0 : word | (sum & kSign);
}

/// The second half of an MVMUL: adds two groups to a row of Dst.
template <bool IsBf16>
[[gnu::always_inline]] static inline void addToDst(const GroupSums *groups,
                                                   int phase, bool wormhole,
                                                   uint32_t *__restrict dst) {
  int32_t drop = kDrop[phase], minusOne = wormhole ? -(1 << 27) : -1;
  for (int column = 0; column < kTileSide; ++column) {
    uint32_t word = dst[column];
    int32_t own = getField(word) - kBias;
    int32_t first = groups[0].exponent[column] - drop;
    int32_t second = groups[1].exponent[column] - drop;
    int32_t top = std::max({own, first, second});
    int32_t firstSum = groups[0].sum[phase][column] * 8192;
    int32_t secondSum = groups[1].sum[phase][column] * 8192;

    int32_t sum = align<IsBf16>(getSignificand(word), top - own);
    sum = word & kSign ? -sum : sum;
    sum += align<IsBf16>(first > -kBias ? firstSum : 0, top - first);
    sum += align<IsBf16>(second > -kBias ? secondSum : 0, top - second);
    dst[column] = normalize<IsBf16>(sum == -1 ? minusOne : sum, top);
  }
}

LOGOS_VECTOR_CLONES
static void multiplyFloats(const Tile &leftTile, const Tile &rightTile,
                           const MatrixUnit &unit, Tile &dst, int size) {
  Slices left, right;
  slice<true>(leftTile, size, left);
  slice<false>(rightTile, kTileSize, right);
  for (int row = 0; row < size; row += kTileSide) {
    GroupSums groups[kGroups];
    for (int group = 0; group < kGroups; ++group) {
      int a = row + group * kGroup, b = group * kGroup * kTileSide;
      if (unit.lastPhase < 2)
        sumGroup<2>(left, a, right, b, groups[group]);
      else
        sumGroup<kPhases>(left, a, right, b, groups[group]);
    }
    for (int phase = unit.firstPhase; phase <= unit.lastPhase; ++phase) {
      for (int group = 0; group < kGroups; group += 2) {
        if (unit.dst == Format::BF16)
          addToDst<true>(groups + group, phase, unit.wormhole, &dst[row]);
        else
          addToDst<false>(groups + group, phase, unit.wormhole, &dst[row]);
      }
    }
  }
}

/// The low or the high part of an int8's magnitude, with its sign.
[[gnu::always_inline]] static inline int32_t
sliceInteger(uint32_t word, int32_t lowRange, bool isLow) {
  // Whatever the page held, only a byte reaches the multiplier.
  int32_t value = static_cast<int32_t>(word << 24) >> 24,
          low = value % lowRange;
  return isLow ? low : value - low;
}

LOGOS_VECTOR_CLONES
static void multiplyIntegers(const Tile &leftTile, const Tile &rightTile,
                             const MatrixUnit &unit, Tile &dst, int size) {
  constexpr int64_t kLimit = std::numeric_limits<int32_t>::max();
  for (int phase = unit.firstPhase; phase <= unit.lastPhase; ++phase) {
    int32_t left[kTileSize], right[kTileSize];
    for (int i = 0; i < kTileSize; ++i) {
      left[i] = sliceInteger(leftTile[i], 16, phase & 2);
      right[i] = sliceInteger(rightTile[i], 32, phase & 1);
    }
    for (int a = 0; a < size; a += 2 * kGroup) {
      int b = a % kTileSide * kTileSide, row = a - a % kTileSide;
      for (int column = 0; column < kTileSide; ++column) {
        int32_t sum = 0;
#pragma GCC unroll 16
        for (int k = 0; k < 2 * kGroup; ++k)
          sum += left[a + k] * right[b + k * kTileSide + column];
        int64_t old =
            static_cast<int32_t>(fromSignMagnitude(dst[row + column]));
        dst[row + column] =
            toSignMagnitude(std::clamp(old + sum, -kLimit, kLimit));
      }
    }
  }
}

LOGOS_VECTOR_CLONES
static void multiplyPlainly(const Tile &left, const Tile &right, Tile &dst,
                            int size) {
  for (int row = 0; row < size; row += kTileSide) {
    float sums[kTileSide];
    std::memcpy(sums, &dst[row], sizeof(sums));
    for (int k = 0; k < kTileSide; ++k)
      for (int column = 0; column < kTileSide; ++column)
        sums[column] +=
            toFloat(left[row + k]) * toFloat(right[k * kTileSide + column]);
    std::memcpy(&dst[row], sums, sizeof(sums));
  }
}

void sim::multiplyRoughly(const Tile &left, const Tile &right, Tile &dst,
                          int rows) {
  multiplyPlainly(left, right, dst, rows * kTileSide);
}

void sim::multiply(const Tile &left, const Tile &right, const MatrixUnit &unit,
                   Tile &dst, int rows) {
  if (unit.dst == Format::I32)
    multiplyIntegers(left, right, unit, dst, rows * kTileSide);
  else
    multiplyFloats(left, right, unit, dst, rows * kTileSide);
}
