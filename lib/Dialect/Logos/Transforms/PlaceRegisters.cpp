//===- PlaceRegisters.cpp - Linear scan over the register files -----------===//

#include "Registers.h"

#include "logos/Dialect/Logos/Transforms/Passes.h"

#include <map>

namespace logos {
#define GEN_PASS_DEF_PLACEREGISTERSPASS
#include "logos/Dialect/Logos/Transforms/Passes.h.inc"
} // namespace logos

using namespace mlir;
using namespace logos;
using namespace logos::registers;

namespace {
/// The bytes of a file that no placed value holds, as maximal gaps.
class FreeList {
public:
  FreeList(int64_t capacity, int64_t alignment)
      : gaps{{Count(0), Count(capacity)}}, alignment(alignment) {}

  /// Claims the lowest place for `load` that avoids `written`, which is sorted
  /// by address.
  bool claim(Load &load, ArrayRef<const Load *> written) {
    for (const auto &[begin, end] : gaps) {
      Count address = begin, size = align(load.size);
      for (const Load *other : written)
        if (*other->address < address + size && address < other->end())
          address = align(other->end());
      if (address + size > end)
        continue;
      if (address + size < end)
        gaps[address + size] = end;
      if (begin < address)
        gaps[begin] = address;
      else
        gaps.erase(address);
      load.address = address;
      return true;
    }
    return false;
  }

  void release(const Load &load) {
    Count end = align(load.end());
    if (auto above = gaps.extract(end))
      end = above.mapped();
    auto next = gaps.lower_bound(*load.address);
    if (next != gaps.begin() && std::prev(next)->second == *load.address)
      std::prev(next)->second = end;
    else
      gaps[*load.address] = end;
  }

private:
  Count align(const Count &bytes) const {
    return ceilDiv(bytes, Count(alignment)) * alignment;
  }

  std::map<Count, Count> gaps;
  int64_t alignment;
};
} // namespace

static LogicalResult reportNoRoom(const Load &load, ArrayRef<Load> file) {
  InFlightDiagnostic error = load.op->emitOpError()
                             << "needs " << toString(load.size)
                             << " bytes of its register file, which has no "
                                "such place for as long as the value is live";
  for (const Load &other : file)
    if (other.address && other.from < load.until && load.from < other.until)
      error.attachNote(other.op->getLoc())
          << "this operand holds " << toString(other.size) << " bytes at "
          << toString(*other.address);
  return error;
}

/// Finds the addresses that `file` lacks.
static LogicalResult place(MutableArrayRef<Load> file, FreeList free) {
  SmallVector<const Load *> written;
  for (const Load &load : file)
    if (load.address)
      written.push_back(&load);

  ArrayRef<const Load *> upcoming = written;
  // Both by the time at which they die.
  std::multimap<int64_t, const Load *> liveWritten, livePlaced;
  for (Load &load : file) {
    if (load.address) {
      liveWritten.emplace(load.until, upcoming.consume_front());
      continue;
    }
    liveWritten.erase(liveWritten.begin(), liveWritten.lower_bound(load.from));
    for (; !livePlaced.empty() && livePlaced.begin()->first < load.from;
         livePlaced.erase(livePlaced.begin()))
      free.release(*livePlaced.begin()->second);

    auto obstacles = llvm::to_vector(upcoming.take_while(
        [&](const Load *other) { return other->from < load.until; }));
    llvm::append_range(obstacles, llvm::make_second_range(liveWritten));
    llvm::sort(obstacles, [](const Load *a, const Load *b) {
      return *a->address < *b->address;
    });
    if (!free.claim(load, obstacles))
      return reportNoRoom(load, file);
    livePlaced.emplace(load.until, &load);
  }
  return success();
}

namespace {
struct PlaceRegisters : logos::impl::PlaceRegistersPassBase<PlaceRegisters> {
  void runOnOperation() override {
    constexpr int64_t kFlitBytes = 32;
    Loads loads(getOperation());
    if (failed(loads.checkOverwrites()) ||
        failed(place(loads.trf, FreeList(kTrfBytes, kTrfHalfBytes))) ||
        failed(place(loads.vrf, FreeList(INT64_MAX, kFlitBytes))))
      return signalPassFailure();

    for (const Load &load : loads.trf)
      cast<ToTrfOp>(load.op).setAddress(
          load.size == kTrfBytes ? TrfAddress::Full
          : *load.address == 0   ? TrfAddress::FirstHalf
                                 : TrfAddress::SecondHalf);
    for (const Load &load : loads.vrf)
      cast<ToVrfOp>(load.op).setAddress(int64_t(*load.address));
  }
};
} // namespace
