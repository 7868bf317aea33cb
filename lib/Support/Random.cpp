//===- Random.cpp - Seeded arguments --------------------------------------===//

#include "logos/Support/Array.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/MathExtras.h"

#include <cstring>
#include <random>

using namespace llvm;
using namespace logos;

/// Maps the top bits of `random` into [-1, 1). The standard's distributions
/// differ between libraries, which would make a seed unportable.
static double toUniform(uint64_t random) {
  return static_cast<double>(static_cast<int64_t>(random) >> 11) * 0x1p-52;
}

static void setElements(Array &array, function_ref<uint64_t()> next) {
  size_t step = array.type.element.getStorageBytes();
  MutableArrayRef<uint8_t> bytes = array.buffer.bytes();
  for (size_t offset = 0; offset < bytes.size(); offset += step) {
    uint64_t bits = next();
    std::memcpy(&bytes[offset], &bits, step);
  }
}

static void randomize(Array &array, std::mt19937_64 &engine) {
  const ElementType &element = array.type.element;
  if (!element.isFloat())
    return setElements(
        array, [&] { return element.isBool() ? engine() % 2 : engine(); });
  if (element.width >= 32)
    return setElements(array,
                       [&] { return element.encode(toUniform(engine())); });

  // Rounding to a small float is slow, so each of 2^16 levels is rounded once.
  constexpr unsigned kLevelShift = 48;
  std::vector<uint16_t> levels(1 << 16);
  for (auto [level, bits] : enumerate(levels))
    bits = element.encode(toUniform(level << kLevelShift));
  setElements(array, [&] { return levels[engine() >> kLevelShift]; });
}

Expected<std::vector<Array>> logos::makeRandomArrays(ArrayRef<ArrayType> types,
                                                     uint64_t seed) {
  Expected<std::vector<Array>> arrays = allocateArrays(types);
  if (!arrays)
    return arrays;
  for (auto [index, array] : enumerate(*arrays)) {
    std::seed_seq sequence{Lo_32(seed), Hi_32(seed), Lo_32(index)};
    std::mt19937_64 engine(sequence);
    randomize(array, engine);
  }
  return arrays;
}
