//===- Array.h - Operands and results in memory ---------------------------===//

#ifndef LOGOS_SUPPORT_ARRAY_H
#define LOGOS_SUPPORT_ARRAY_H

#include "llvm/ADT/APFloat.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/Support/Error.h"

#include <cstdint>
#include <cstdlib>
#include <limits>
#include <memory>
#include <string>
#include <vector>

namespace logos {

struct ElementType {
  enum class Kind { Signless, Signed, Unsigned, Float };

  Kind kind = Kind::Signless;
  unsigned width = 8;
  /// The format of a float.
  const llvm::fltSemantics *semantics = nullptr;
  /// As MLIR spells it.
  std::string name = "i8";

  bool isFloat() const { return kind == Kind::Float; }
  bool isBool() const { return width == 1; }
  /// Whether two elements share a byte.
  bool isPacked() const { return width == 4; }
  /// The bytes of one element, or of a packed pair.
  unsigned getStorageBytes() const { return (width + 7) / 8; }

  /// Converts between a float's bits and its value, rounding to nearest even.
  double decode(uint64_t bits) const;
  uint64_t encode(double value) const;
};

/// A row-major array, laid out as at the C boundary.
struct ArrayType {
  /// Stands for `?` in the shape of a program that is yet to be specialised.
  static constexpr int64_t kDynamic = std::numeric_limits<int64_t>::min();

  ElementType element;
  llvm::SmallVector<int64_t> shape;
  /// Set for an argument that the program may write: a memref, or state.
  bool writable = false;
  /// The array is to keep its contents from one call to the next. The result
  /// that replaces them is not in the signature.
  bool isState = false;
  /// The most that each `?` may be, if the program says.
  llvm::SmallVector<int64_t, 2> bounds;

  /// The shape in units of storage: packing halves the last extent.
  llvm::SmallVector<int64_t> getStorageShape() const;
  /// These saturate rather than overflow.
  uint64_t getNumElements() const;
  uint64_t getByteSize() const;
  /// Such as "4x8xf32".
  std::string str() const;
};

/// The `?` in `types`.
size_t countUnknown(llvm::ArrayRef<ArrayType> types);

/// Owns memory that is aligned to a cache line, or to a huge page if large.
class Buffer {
public:
  Buffer() = default;
  static llvm::Expected<Buffer> allocate(uint64_t size);

  uint8_t *data() const { return memory.get(); }
  llvm::MutableArrayRef<uint8_t> bytes() const { return {data(), size}; }
  /// The caller must then `free` the memory.
  void *release() { return memory.release(); }

private:
  struct Free {
    void operator()(uint8_t *pointer) const { std::free(pointer); }
  };
  std::unique_ptr<uint8_t, Free> memory;
  size_t size = 0;
};

struct Array {
  ArrayType type;
  Buffer buffer;

  /// Leaves the elements uninitialised.
  static llvm::Expected<Array> allocate(const ArrayType &type);
  llvm::Expected<Array> clone() const;

  /// The bits of the element at a row-major position, zero-extended.
  uint64_t getBits(uint64_t position) const;
  /// The same element as a number. A signless integer reads as signed.
  double getValue(uint64_t position) const;
};

llvm::Expected<std::vector<Array>>
allocateArrays(llvm::ArrayRef<ArrayType> types);
llvm::SmallVector<void *> getPointers(llvm::ArrayRef<Array> arrays);

/// Returns arrays that depend only on their types, their order and `seed`.
/// Integers cover their whole range, and floats are uniform in [-1, 1].
llvm::Expected<std::vector<Array>>
makeRandomArrays(llvm::ArrayRef<ArrayType> types, uint64_t seed);

} // namespace logos

#endif // LOGOS_SUPPORT_ARRAY_H
