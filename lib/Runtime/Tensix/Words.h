//===- Words.h - The fields of an f32 word --------------------------------===//

#ifndef LOGOS_LIB_RUNTIME_TENSIX_WORDS_H
#define LOGOS_LIB_RUNTIME_TENSIX_WORDS_H

#include <bit>
#include <cstdint>

namespace logos::tensix::sim {

constexpr uint32_t kSign = 0x80000000;
constexpr uint32_t kInfinity = 0x7F800000;
constexpr uint32_t kQuietNan = 0x7FC00000;
constexpr uint32_t kFraction = 0x007FFFFF;
constexpr uint32_t kBf16Mask = 0xFFFF0000;
constexpr uint32_t kTf32Mask = 0xFFFFE000;
constexpr int32_t kBias = 127;

constexpr float toFloat(uint32_t word) { return std::bit_cast<float>(word); }
constexpr uint32_t toWord(float value) {
  return std::bit_cast<uint32_t>(value);
}

constexpr int32_t getField(uint32_t word) { return word >> 23 & 0xFF; }
constexpr bool isNan(uint32_t word) { return (word & ~kSign) > kInfinity; }

/// A subnormal becomes the zero of its sign.
constexpr uint32_t flushSubnormal(uint32_t word) {
  return getField(word) == 0 ? word & kSign : word;
}

/// All 24 bits, or zero for a subnormal, which Tensix does not have.
constexpr uint32_t getSignificand(uint32_t word) {
  return getField(word) == 0 ? 0 : (word & kFraction) | (kFraction + 1);
}

/// To two's complement, from a magnitude below the bit `sign`.
constexpr uint32_t fromSignMagnitude(uint32_t bits, uint32_t sign = kSign) {
  return bits & sign ? -(bits ^ sign) : bits;
}

constexpr uint32_t toSignMagnitude(uint32_t word, uint32_t sign = kSign) {
  return word & kSign ? -word | sign : word;
}

} // namespace logos::tensix::sim

#endif // LOGOS_LIB_RUNTIME_TENSIX_WORDS_H
