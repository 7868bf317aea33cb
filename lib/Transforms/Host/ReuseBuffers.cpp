//===- ReuseBuffers.cpp - One allocation for a function's temporaries -----===//

#include "logos/Transforms/Passes.h"
#include "logos/Transforms/Phases.h"
#include "logos/Transforms/Utils.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Interfaces/DataLayoutInterfaces.h"
#include "mlir/Interfaces/DestinationStyleOpInterface.h"
#include "llvm/ADT/MapVector.h"

#include <map>

namespace logos {
#define GEN_PASS_DEF_REUSEBUFFERSPASS
#include "logos/Transforms/Passes.h.inc"
} // namespace logos

using namespace mlir;
using namespace logos;
using namespace logos::host;

/// A cache line.
constexpr uint64_t kArenaAlignment = 64;
/// That of an allocation by a device's own driver.
constexpr uint64_t kDeviceAlignment = 256;
/// No sum of sizes below these overflows, or exceeds what a device can have.
constexpr uint64_t kMaxSharedElements = uint64_t(1) << 36;
constexpr uint64_t kMaxDeviceBytes = uint64_t(1) << 50;
/// The death of a value that lasts until its arena is freed.
constexpr int64_t kNever = INT64_MAX;

namespace {
struct Temporary {
  Value value;
  /// Its life, as positions in the block.
  int64_t birth = 0, death = 0;
  uint64_t bytes = 0, offset = 0;
  /// Orders those that are born together.
  size_t number = 0;
};
} // namespace

/// The size of a plain buffer, or of a value whose type knows its own.
static std::optional<uint64_t> countBytes(Type type, const DataLayout &layout) {
  auto buffer = dyn_cast<MemRefType>(type);
  if (!buffer && isa<DataLayoutTypeInterface>(type))
    return layout.getTypeSize(type).getFixedValue();
  if (!buffer || !buffer.hasStaticShape() || !buffer.getLayout().isIdentity() ||
      !buffer.getElementType().isIntOrIndexOrFloat())
    return std::nullopt;
  // LLVM pads an element to a power of two.
  return llvm::SaturatingMultiply(
      countElements(buffer.getShape()),
      llvm::PowerOf2Ceil(layout.getTypeSize(buffer.getElementType())));
}

/// Gives each the lowest offset that is free when it is born, which is also the
/// likeliest to be in a cache. Returns the bytes that they need.
static uint64_t placeTemporaries(MutableArrayRef<Temporary> temporaries,
                                 uint64_t alignment) {
  for (auto [number, temporary] : llvm::enumerate(temporaries))
    temporary.number = number;
  llvm::sort(temporaries, [](const Temporary &a, const Temporary &b) {
    return std::tie(a.birth, a.number) < std::tie(b.birth, b.number);
  });
  std::map<uint64_t, const Temporary *> taken;
  // All below the floor is taken for good, and is not searched again.
  uint64_t size = 0, floor = 0;
  for (Temporary &temporary : temporaries) {
    if (temporary.bytes == 0)
      continue;
    temporary.offset = floor;
    for (auto next = taken.begin(); next != taken.end();) {
      const Temporary &other = *next->second;
      if (other.death < temporary.birth) {
        next = taken.erase(next);
        continue;
      }
      if (temporary.offset + temporary.bytes <= other.offset)
        break;
      temporary.offset = llvm::alignTo(other.offset + other.bytes, alignment);
      ++next;
    }
    uint64_t end = temporary.offset + temporary.bytes;
    if (temporary.death == kNever && temporary.offset == floor)
      floor = llvm::alignTo(end, alignment);
    else
      taken[temporary.offset] = &temporary;
    size = std::max(size, end);
  }
  return size;
}

//===----------------------------------------------------------------------===//
// The host's buffers
//===----------------------------------------------------------------------===//

static uint64_t countSharedBytes(memref::AllocOp alloc,
                                 const DataLayout &layout) {
  MemRefType type = alloc.getType();
  if (type.getMemorySpace() ||
      alloc.getAlignment().value_or(1) > kArenaAlignment ||
      countElements(type.getShape()) > kMaxSharedElements)
    return 0;
  return llvm::alignTo(countBytes(type, layout).value_or(0), kArenaAlignment);
}

/// Makes the buffers that `block` allocates and frees views of one.
static void shareArena(Block &block, const DataLayout &layout) {
  DenseMap<Value, Temporary> live;
  std::vector<Temporary> temporaries;
  SmallVector<Operation *> deallocs;
  for (auto [position, op] : llvm::enumerate(block)) {
    if (auto alloc = dyn_cast<memref::AllocOp>(op))
      if (uint64_t bytes = countSharedBytes(alloc, layout))
        live[alloc] = {alloc, int64_t(position), kNever, bytes};
    auto dealloc = dyn_cast<memref::DeallocOp>(op);
    auto found = dealloc ? live.find(dealloc.getMemref()) : live.end();
    if (found == live.end())
      continue;
    temporaries.emplace_back(found->second).death = int64_t(position);
    deallocs.push_back(dealloc);
    live.erase(found);
  }
  if (temporaries.size() < 2)
    return;
  auto size = int64_t(placeTemporaries(temporaries, kArenaAlignment));

  IRRewriter b(temporaries.front().value.getDefiningOp());
  Location loc = temporaries.front().value.getLoc();
  Value arena =
      memref::AllocOp::create(b, loc, MemRefType::get(size, b.getI8Type()),
                              b.getI64IntegerAttr(kArenaAlignment));
  b.setInsertionPoint(deallocs.back());
  memref::DeallocOp::create(b, loc, arena);
  for (Operation *dealloc : deallocs)
    b.eraseOp(dealloc);
  for (const Temporary &temporary : temporaries) {
    auto alloc = temporary.value.getDefiningOp<memref::AllocOp>();
    b.setInsertionPoint(alloc);
    Value offset =
        arith::ConstantIndexOp::create(b, loc, int64_t(temporary.offset));
    b.replaceOpWithNewOp<memref::ViewOp>(alloc, alloc.getType(), arena, offset,
                                         ValueRange());
  }
}

//===----------------------------------------------------------------------===//
// A device's buffers
//===----------------------------------------------------------------------===//

namespace {
/// Finds how long each value of a host program lives, and marks its memory.
class DeviceMemory {
public:
  DeviceMemory(Block &block, const DataLayout &layout) : layout(layout) {
    for (Value argument : block.getArguments())
      lives[argument].birth = kAtEntry;
    for (auto [position, op] : llvm::enumerate(block))
      visit(op, int64_t(position));
  }

  void mark() {
    // For each phase, its temporaries and what it keeps.
    std::array<std::array<std::vector<Temporary>, 2>, kPhases.size()> arenas;
    for (const auto &[value, life] : lives) {
      Phase phase = getPhase(value);
      // A constant buffer is a part of what is loaded, whoever reads it.
      bool isGlobal = bool(value.getDefiningOp<memref::GetGlobalOp>());
      bool isKept = isGlobal || life.lastPhase > phase;
      std::optional<uint64_t> bytes = countBytes(value.getType(), layout);
      if (bytes && *bytes <= kMaxDeviceBytes &&
          (isKept || isa<OpResult>(value)))
        arenas[llvm::to_underlying(phase)][isKept].push_back(
            {value, isGlobal ? kAtEntry : life.birth.value_or(life.death),
             isKept ? kNever : life.death, *bytes});
      else
        setMemory(value, {isKept, canOverwrite(value, life)});
    }
    for (auto &ofPhase : arenas) {
      for (auto [isKept, arena] : llvm::enumerate(ofPhase)) {
        placeTemporaries(arena, kDeviceAlignment);
        for (const Temporary &placed : arena)
          setMemory(placed.value,
                    {.isKept = isKept != 0, .offset = placed.offset});
      }
    }
  }

private:
  static constexpr int64_t kAtEntry = -1;

  struct Life {
    /// An allocation is born only when it is first used.
    std::optional<int64_t> birth;
    int64_t death = 0;
    Phase lastPhase = Phase::Load;
  };

  Value getOwner(Value value) const { return owners.lookup_or(value, value); }

  void visit(Operation &op, int64_t position) {
    // A buffer that an op passes on is used in ways that cannot be seen here.
    bool passesOn =
        llvm::any_of(op.getResultTypes(), llvm::IsaPred<BaseMemRefType>);
    op.walk([&](Operation *user) {
      for (Value operand : user->getOperands()) {
        auto *found = lives.find(getOwner(operand));
        if (found == lives.end())
          continue;
        Life &life = found->second;
        life.birth = life.birth.value_or(position);
        life.death = passesOn ? kNever : std::max(life.death, position);
        life.lastPhase =
            std::max(life.lastPhase, passesOn ? Phase::Run : getPhase(&op));
      }
    });
    for (Value result : op.getResults()) {
      if (result.getType().isIndex())
        continue;
      if (isAlias(&op))
        owners[result] = getOwner(op.getOperand(0));
      else if (isa<memref::AllocOp>(op))
        lives[result] = {.death = position};
      else if (!passesOn || isa<memref::GetGlobalOp>(op))
        lives[result] = {.birth = position, .death = position};
    }
  }

  /// Whether the op of `result` is the last to use its destination, which
  /// belongs to the same phase and is neither an argument nor a constant.
  bool canOverwrite(Value result, const Life &life) const {
    auto op = result.getDefiningOp<DestinationStyleOpInterface>();
    if (!op || op.getNumDpsInits() != 1)
      return false;
    Value old = getOwner(op.getDpsInits().front());
    Operation *maker = old.getDefiningOp();
    const auto *found = lives.find(old);
    return maker && !maker->hasTrait<OpTrait::ConstantLike>() &&
           found != lives.end() && found->second.death == life.birth &&
           found->second.lastPhase == getPhase(maker) &&
           llvm::none_of(op.getDpsInputs(),
                         [&](Value input) { return getOwner(input) == old; });
  }

  const DataLayout &layout;
  llvm::MapVector<Value, Life> lives;
  /// For an alias, the value whose bytes it names.
  DenseMap<Value, Value> owners;
};

struct ReuseBuffers : logos::impl::ReuseBuffersPassBase<ReuseBuffers> {
  using Base::Base;

  void runOnOperation() override {
    Region &body = getOperation().getBody();
    DataLayout layout = DataLayout::closest(getOperation());
    if (!device)
      for (Block &block : body)
        shareArena(block, layout);
    else if (body.hasOneBlock())
      DeviceMemory(body.front(), layout).mark();
  }
};
} // namespace
