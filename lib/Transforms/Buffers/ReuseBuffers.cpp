//===- ReuseBuffers.cpp - One allocation for a function's temporaries -----===//

#include "logos/Transforms/Passes.h"
#include "logos/Transforms/Utils.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Interfaces/DataLayoutInterfaces.h"

#include <map>

namespace logos {
#define GEN_PASS_DEF_REUSEBUFFERSPASS
#include "logos/Transforms/Passes.h.inc"
} // namespace logos

using namespace mlir;
using namespace logos;

constexpr int64_t kArenaAlignment = 64;
/// No sum of sizes below this overflows.
constexpr uint64_t kMaxSharedElements = uint64_t(1) << 36;

namespace {
struct Temporary {
  memref::AllocOp alloc;
  memref::DeallocOp dealloc;
  /// Its life, as positions in the block.
  int64_t birth = 0, death = 0;
  int64_t bytes = 0, offset = 0;
};
} // namespace

static std::optional<int64_t> getSharedBytes(memref::AllocOp alloc) {
  MemRefType type = alloc.getType();
  if (!type.hasStaticShape() || !type.getLayout().isIdentity() ||
      type.getMemorySpace() || !type.getElementType().isIntOrIndexOrFloat() ||
      alloc.getAlignment().value_or(1) > kArenaAlignment)
    return std::nullopt;
  uint64_t count = countElements(type.getShape());
  if (count == 0 || count > kMaxSharedElements)
    return std::nullopt;
  // LLVM pads an element to a power of two.
  uint64_t size = llvm::PowerOf2Ceil(
      DataLayout::closest(alloc).getTypeSize(type.getElementType()));
  return llvm::alignTo(count * size, kArenaAlignment);
}

/// In the order of their deaths.
static std::vector<Temporary> findTemporaries(Block &block) {
  DenseMap<Value, Temporary> live;
  std::vector<Temporary> temporaries;
  for (auto [position, op] : llvm::enumerate(block)) {
    if (auto alloc = dyn_cast<memref::AllocOp>(op))
      if (std::optional<int64_t> bytes = getSharedBytes(alloc))
        live[alloc] = {
            .alloc = alloc, .birth = int64_t(position), .bytes = *bytes};
    auto dealloc = dyn_cast<memref::DeallocOp>(op);
    auto found = dealloc ? live.find(dealloc.getMemref()) : live.end();
    if (found == live.end())
      continue;
    found->second.dealloc = dealloc;
    found->second.death = int64_t(position);
    temporaries.push_back(found->second);
    live.erase(found);
  }
  return temporaries;
}

/// Gives each the lowest offset that is free when it is born, which is also the
/// likeliest to be in a cache. Returns the bytes that they need.
static int64_t placeTemporaries(MutableArrayRef<Temporary> temporaries) {
  llvm::sort(temporaries, [](const Temporary &a, const Temporary &b) {
    return a.birth < b.birth;
  });
  std::map<int64_t, const Temporary *> taken;
  int64_t size = 0;
  for (Temporary &temporary : temporaries) {
    for (auto next = taken.begin(); next != taken.end();) {
      const Temporary &other = *next->second;
      if (other.death < temporary.birth) {
        next = taken.erase(next);
        continue;
      }
      if (temporary.offset + temporary.bytes <= other.offset)
        break;
      temporary.offset = other.offset + other.bytes;
      ++next;
    }
    taken[temporary.offset] = &temporary;
    size = std::max(size, temporary.offset + temporary.bytes);
  }
  return size;
}

static void shareArena(Block &block) {
  std::vector<Temporary> temporaries = findTemporaries(block);
  if (temporaries.size() < 2)
    return;
  Operation *last = temporaries.back().dealloc;
  int64_t size = placeTemporaries(temporaries);

  IRRewriter b(temporaries.front().alloc);
  Location loc = temporaries.front().alloc.getLoc();
  Value arena =
      memref::AllocOp::create(b, loc, MemRefType::get(size, b.getI8Type()),
                              b.getI64IntegerAttr(kArenaAlignment));
  b.setInsertionPoint(last);
  memref::DeallocOp::create(b, loc, arena);
  for (Temporary &temporary : temporaries) {
    b.eraseOp(temporary.dealloc);
    b.setInsertionPoint(temporary.alloc);
    Value offset = arith::ConstantIndexOp::create(b, loc, temporary.offset);
    b.replaceOpWithNewOp<memref::ViewOp>(temporary.alloc,
                                         temporary.alloc.getType(), arena,
                                         offset, ValueRange());
  }
}

namespace {
struct ReuseBuffers : logos::impl::ReuseBuffersPassBase<ReuseBuffers> {
  void runOnOperation() override {
    llvm::for_each(getOperation().getBody(), shareArena);
  }
};
} // namespace
