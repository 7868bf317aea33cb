//===- Packer.cpp - The ways into and out of Dst, bit for bit -------------===//

#include "Words.h"
#include "logos/Runtime/Tensix/Arithmetic.h"

using namespace logos::tensix;
using namespace logos::tensix::sim;

static uint32_t nanToInfinity(uint32_t word) {
  return isNan(word) ? word & ~kFraction : word;
}

static uint32_t flushToPlusZero(uint32_t word) {
  return getField(word) == 0 ? 0 : word;
}

void sim::narrowToSrc(Tile &tile, Format dst) {
  if (dst == Format::I32)
    return;
  for (uint32_t &word : tile)
    word &= dst == Format::BF16 ? kBf16Mask : kTf32Mask;
}

void sim::moveToDst(const Tile &src, Format format, Tile &dst) {
  // An f32 Dst is reached through the adder, which knows no NaN.
  for (int i = 0; i < kTileSize; ++i)
    dst[i] = format == Format::I32    ? src[i]
             : format == Format::BF16 ? flushToPlusZero(src[i])
                                      : flushToPlusZero(nanToInfinity(src[i]));
}

/// Unlike the rest of the core, the adder at L1 is nearly IEEE.
static uint32_t addInL1(uint32_t page, uint32_t addend, Format format) {
  if (format == Format::BF16 && isNan(page))
    return (addend & ~kSign) == kInfinity ? addend : nanToInfinity(page);
  uint32_t sum = flushSubnormal(
      toWord(toFloat(flushSubnormal(page)) + toFloat(flushSubnormal(addend))));
  // The page's encoding rounds a bf16 sum, to nearest even.
  return isNan(sum) ? kQuietNan : sum;
}

void sim::pack(const Tile &dst, Format dstFormat, Format pageFormat,
               bool accumulate, uint8_t *page) {
  Tile words = dst;
  if (isBlockFloat(pageFormat)) {
    // As in ttnn.typecast, only bfp8_b skips a first rounding to 7 bits.
    if (pageFormat == Format::Bfp4B)
      for (uint32_t &word : words)
        word = (nanToInfinity(word) + 0x10000) & 0xFFFE0000;
    return packBlockFloats(words, pageFormat, page);
  }
  // Ties go away from zero. A bf16 Dst has nothing to round.
  if (dstFormat == Format::BF16 || pageFormat == Format::BF16)
    for (uint32_t &word : words)
      word = flushToPlusZero((nanToInfinity(word) + 0x8000) & kBf16Mask);
  if (accumulate) {
    Tile held;
    decodePage(page, pageFormat, held);
    for (int i = 0; i < kTileSize; ++i)
      words[i] = addInL1(held[i], words[i], pageFormat);
  }
  encodePage(words, pageFormat, page);
}
