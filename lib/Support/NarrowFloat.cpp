//===- NarrowFloat.cpp - Whether 16 bits hold some floats exactly ---------===//

#include "logos/Support/NarrowFloat.h"

#include "llvm/ADT/bit.h"

#include <cmath>

using namespace logos;

// Neither test branches, so the loop over a block is vectorised.
static bool fitsBfloat(float number) {
  float size = std::abs(number);
  return ((llvm::bit_cast<uint32_t>(number) & 0xFFFF) == 0) &
         ((size >= 0x1p-126F) | (size == 0));
}

static bool fitsHalf(float number) {
  constexpr float kGreatest = 65504;
  float size = std::abs(number);
  // A float from 0.5 to 1 is a multiple of 2^-24, as every f16 is.
  return ((llvm::bit_cast<uint32_t>(number) & 0x1FFF) == 0) &
         ((size <= kGreatest) | (size == INFINITY)) &
         ((size >= 0.5F) | ((size + 0.5F) - 0.5F == size));
}

template <bool (*Fits)(float)>
static bool allFit(llvm::ArrayRef<float> numbers) {
  constexpr size_t kBlock = 4096;
  for (size_t start = 0; start < numbers.size(); start += kBlock) {
    unsigned misfits = 0;
    for (float number : numbers.drop_front(start).take_front(kBlock))
      misfits |= unsigned(!Fits(number));
    if (misfits != 0)
      return false;
  }
  return true;
}

NarrowFloat logos::findNarrowFloat(llvm::ArrayRef<float> numbers) {
  if (allFit<fitsBfloat>(numbers))
    return NarrowFloat::BF16;
  return allFit<fitsHalf>(numbers) ? NarrowFloat::F16 : NarrowFloat::None;
}
