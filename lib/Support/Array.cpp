//===- Array.cpp - Operands and results in memory -------------------------===//

#include "logos/Support/Array.h"

#include "logos/Support/Errors.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/MathExtras.h"

#include <cstring>
#include <numeric>
#include <sys/mman.h>

using namespace llvm;
using namespace logos;

static_assert(endianness::native == endianness::little);

double ElementType::decode(uint64_t bits) const {
  if (width == 64)
    return bit_cast<double>(bits);
  if (width == 32)
    return bit_cast<float>(static_cast<uint32_t>(bits));
  return APFloat(*semantics, APInt(width, bits)).convertToDouble();
}

uint64_t ElementType::encode(double value) const {
  if (width == 64)
    return bit_cast<uint64_t>(value);
  if (width == 32)
    return bit_cast<uint32_t>(static_cast<float>(value));
  APFloat rounded(value);
  bool losesInfo = false;
  rounded.convert(*semantics, APFloat::rmNearestTiesToEven, &losesInfo);
  return rounded.bitcastToAPInt().getZExtValue();
}

SmallVector<int64_t> ArrayType::getStorageShape() const {
  SmallVector<int64_t> storage = shape;
  if (element.isPacked() && !shape.empty() && shape.back() != kDynamic)
    storage.back() = divideCeilSigned(shape.back(), 2);
  return storage;
}

/// A `?` counts as 1.
static uint64_t multiplyExtents(ArrayRef<int64_t> shape) {
  return std::accumulate(
      shape.begin(), shape.end(), uint64_t(1),
      [](uint64_t count, int64_t extent) {
        return extent < 0 ? count : SaturatingMultiply<uint64_t>(count, extent);
      });
}

uint64_t ArrayType::getNumElements() const { return multiplyExtents(shape); }

uint64_t ArrayType::getByteSize() const {
  return SaturatingMultiply<uint64_t>(multiplyExtents(getStorageShape()),
                                      element.getStorageBytes());
}

std::string ArrayType::str() const {
  std::string text;
  for (int64_t extent : shape)
    text += (extent == kDynamic ? "?" : itostr(extent)) + "x";
  return text + element.name;
}

Expected<Buffer> Buffer::allocate(uint64_t size) {
  constexpr size_t kCacheLine = 64;
  constexpr size_t kHugePage = size_t(2) << 20;
  bool large = size >= kHugePage;
  void *memory = nullptr;
  if (posix_memalign(&memory, large ? kHugePage : kCacheLine,
                     std::max<uint64_t>(size, 1)) != 0)
    return makeError("cannot allocate {0} bytes", size);
  // Streaming through weights otherwise misses the TLB every 4 KB. It is only
  // advice, so a refusal does not matter.
  if (large)
    madvise(memory, alignDown(size, kHugePage), MADV_HUGEPAGE);

  Buffer buffer;
  buffer.memory.reset(static_cast<uint8_t *>(memory));
  buffer.size = size;
  return buffer;
}

Expected<Array> Array::allocate(const ArrayType &type) {
  Expected<Buffer> buffer = Buffer::allocate(type.getByteSize());
  if (!buffer)
    return buffer.takeError();
  return Array{type, std::move(*buffer)};
}

Expected<Array> Array::clone() const {
  Expected<Array> copy = allocate(type);
  if (copy)
    llvm::copy(buffer.bytes(), copy->buffer.data());
  return copy;
}

uint64_t Array::getBits(uint64_t position) const {
  uint64_t bits = 0;
  if (type.element.isPacked()) {
    uint64_t columns = type.shape.empty() ? 1 : type.shape.back();
    uint64_t column = position % columns;
    uint64_t rowStart = position / columns * divideCeil(columns, 2);
    bits = buffer.data()[rowStart + column / 2] >> (column % 2 * 4);
  } else {
    size_t bytes = type.element.getStorageBytes();
    std::memcpy(&bits, buffer.data() + position * bytes, bytes);
  }
  return bits & maxUIntN(type.element.width);
}

double Array::getValue(uint64_t position) const {
  const ElementType &element = type.element;
  uint64_t bits = getBits(position);
  if (element.isFloat())
    return element.decode(bits);
  if (element.isBool() || element.kind == ElementType::Kind::Unsigned)
    return bits;
  return SignExtend64(bits, element.width);
}

Expected<std::vector<Array>> logos::allocateArrays(ArrayRef<ArrayType> types) {
  std::vector<Array> arrays(types.size());
  for (auto [array, type] : zip_equal(arrays, types))
    if (Error error = Array::allocate(type).moveInto(array))
      return error;
  return arrays;
}

SmallVector<void *> logos::getPointers(ArrayRef<Array> arrays) {
  SmallVector<void *> pointers;
  for (const Array &array : arrays)
    pointers.push_back(array.buffer.data());
  return pointers;
}

size_t logos::countUnknown(llvm::ArrayRef<logos::ArrayType> types) {
  size_t count = 0;
  for (const logos::ArrayType &type : types)
    count += llvm::count(type.shape, logos::ArrayType::kDynamic);
  return count;
}
