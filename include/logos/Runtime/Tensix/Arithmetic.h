//===- Arithmetic.h - What the units of a core compute --------------------===//
//
// docs/tensix-numerics.md states these rules, and which of them are bit-exact.
//
//===----------------------------------------------------------------------===//

#ifndef LOGOS_RUNTIME_TENSIX_ARITHMETIC_H
#define LOGOS_RUNTIME_TENSIX_ARITHMETIC_H

#include "logos/Runtime/Tensix/Pages.h"

#include <span>

namespace logos::tensix::sim {

/// How a program has set up the matrix unit.
struct MatrixUnit {
  /// F32, BF16 or I32.
  Format dst = Format::F32;
  /// LoFi runs phase 0 alone, and HiFi4 phases 0 to 3.
  int firstPhase = 0, lastPhase = 3;
  /// Wormhole's adder turns a sum of -1 into -2^27.
  bool wormhole = false;
};

/// Cuts a tile to the bits that a Src register holds.
void narrowToSrc(Tile &tile, Format dst);
/// Adds `left * right` to `dst`: two MVMULs for each phase. Rows are
/// independent, and all but the first `rows` are left as they were.
void multiply(const Tile &left, const Tile &right, const MatrixUnit &unit,
              Tile &dst, int rows = kTileSide);
/// The same sum in plain f32, for estimates. It is ten times as quick.
void multiplyRoughly(const Tile &left, const Tile &right, Tile &dst, int rows);
/// What Dst receives from a tile in SrcA.
void moveToDst(const Tile &src, Format format, Tile &dst);
/// Writes a tile of Dst to a page, or adds it to what the page holds.
void pack(const Tile &dst, Format dstFormat, Format pageFormat, bool accumulate,
          uint8_t *page);

enum class Pool { Sum, Max };

/// Folds each row into its first column. Approximate.
void reduceRows(Pool pool, const Tile &src, const Tile &scaler, Format format,
                Tile &dst);

enum class Sfpu {
  Fill,
  Abs,
  Neg,
  Relu,
  Exp,
  Exp2,
  Log,
  Sqrt,
  Rsqrt,
  Tanh,
  Erf,
  Sin,
  Cos,
  RoundBf16,
  AddScalar,
  MulScalar,
  RowSum,
  RowMax,
  Copy,
  Add,
  Sub,
  Mul,
  Div,
  Pow,
  Max,
  Min,
  Lt,
  Le,
  Eq,
  Ne,
  Where,
  FillInt,
  ReluInt,
  MaskInt,
  ShiftInt,
  ShiftLeftInt,
  AddInt,
  SubInt,
  XorInt,
};

constexpr bool isOnIntegers(Sfpu function) { return function >= Sfpu::FillInt; }
/// Whether the result takes the place of the input.
constexpr bool isInPlace(Sfpu function) {
  return (function > Sfpu::Fill && function < Sfpu::Copy) ||
         (function > Sfpu::FillInt && function < Sfpu::AddInt);
}
/// The tiles that a function reads.
constexpr int countInputs(Sfpu function) {
  if (function == Sfpu::Fill || function == Sfpu::FillInt)
    return 0;
  if (isInPlace(function) || function == Sfpu::Copy)
    return 1;
  return function == Sfpu::Where ? 3 : 2;
}
constexpr bool takesInteger(Sfpu function) {
  return function == Sfpu::FillInt || function == Sfpu::MaskInt ||
         function == Sfpu::ShiftInt || function == Sfpu::ShiftLeftInt;
}
constexpr bool takesScalar(Sfpu function) {
  return function == Sfpu::Fill || function == Sfpu::AddScalar ||
         function == Sfpu::MulScalar;
}

/// Whether a card's results may differ from the simulator's in their last bits.
constexpr bool isApproximated(Sfpu function) {
  return (function >= Sfpu::Exp && function <= Sfpu::Cos) ||
         function == Sfpu::Div || function == Sfpu::Pow;
}

/// `scalar` is the bits of an f32, or an integer. `result` may be an input.
void applySfpu(Sfpu function, std::span<const Tile *const> inputs,
               uint32_t scalar, Format format, Tile &result);

} // namespace logos::tensix::sim

#endif // LOGOS_RUNTIME_TENSIX_ARITHMETIC_H
