//===- Entries.h - Sorts elements together with their positions -----------===//
//
// An *entry* is an unsigned integer that is less than those of the elements
// which come later. From its highest bit down:
//
//   key | zeros | position | whether the element is -0.0
//
// The key has the element's width, and gives the element back.
//
//===----------------------------------------------------------------------===//

#ifndef LOGOS_LIB_TARGET_CPU_CODEGEN_ENTRIES_H
#define LOGOS_LIB_TARGET_CPU_CODEGEN_ENTRIES_H

#include "logos/Target/CPU/Lines.h"
#include "logos/Target/Common/Codegen/KernelBuilder.h"

namespace logos::cpu {

/// Consecutive entries of a buffer.
struct EntrySpan {
  mlir::Value buffer;
  Offset start, count;
};

class Entries {
public:
  Entries(KernelBuilder &b, const Sorting &sorting);

  mlir::Value encode(mlir::Value element, const Offset &position);
  /// The element, and its position as an i64.
  std::pair<mlir::Value, mlir::Value> decode(mlir::Value entry);

  mlir::Value load(const EntrySpan &run, const Offset &index);
  void store(mlir::Value entry, const EntrySpan &run, const Offset &index);

  /// A heap has the least entries that it was offered, the greatest first.
  /// Until it is full, the rest are greater than any.
  void clearHeap(const EntrySpan &heap);
  /// Offers elements whose positions are `step` apart.
  void offer(const EntrySpan &heap, mlir::Value lanes, const Offset &position,
             int64_t step);

  /// Gives `take` the entries of two sorted runs in order, `count` of them
  /// after the first `skipped`. `second` follows `first`, and their buffer
  /// goes on for at least one more entry.
  void merge(const EntrySpan &first, const EntrySpan &second,
             const Offset &skipped, const Offset &count,
             llvm::function_ref<void(const Offset &, mlir::Value)> take);

  /// Each of these sorts a run at the start of a buffer, which has room for
  /// twice as many entries and one more, and returns where they then are.
  EntrySpan sortByMerging(const EntrySpan &run);
  /// The positions must be ascending.
  EntrySpan sortByDigits(const EntrySpan &run);

private:
  mlir::Value constant(mlir::Type type, const llvm::APInt &bits);
  mlir::Value compare(mlir::arith::CmpIPredicate test, mlir::Value x,
                      mlir::Value y);
  mlir::Value isLess(const Offset &x, const Offset &y);
  mlir::Value select(mlir::Value condition, mlir::Value x, mlir::Value y);
  Offset asIndex(mlir::Value integer);

  /// Of an element, or of a vector of them.
  mlir::Value getBits(mlir::Value elements);
  mlir::Value getKeys(mlir::Value bits);
  mlir::Value getKey(mlir::Value entry);
  void replaceGreatest(const EntrySpan &heap, mlir::Value entry);
  Offset countFromFirst(const EntrySpan &first, const EntrySpan &second,
                        const Offset &total);

  KernelBuilder &b;
  mlir::Type element;
  mlir::IntegerType keyType, entryType;
  unsigned keyBits, entryBits;
  bool descends;
};

} // namespace logos::cpu

#endif // LOGOS_LIB_TARGET_CPU_CODEGEN_ENTRIES_H
