//===- NarrowFloat.h - Whether 16 bits hold some floats exactly -----------===//

#ifndef LOGOS_SUPPORT_NARROWFLOAT_H
#define LOGOS_SUPPORT_NARROWFLOAT_H

#include "llvm/ADT/ArrayRef.h"

namespace logos {

enum class NarrowFloat : uint8_t { None, BF16, F16 };

/// The first of those types that holds all of `numbers`. Neither counts as
/// holding a NaN, or a number that is subnormal in f32.
NarrowFloat findNarrowFloat(llvm::ArrayRef<float> numbers);

} // namespace logos

#endif // LOGOS_SUPPORT_NARROWFLOAT_H
