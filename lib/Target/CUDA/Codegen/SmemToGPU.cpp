//===- SmemToGPU.cpp - The Cyclic and Slots schedules ---------------------===//
//
// A barrier is emitted only where a race would follow without it.
//
//===----------------------------------------------------------------------===//

#include "logos/Dialect/Logos/IR/LogosOps.h"
#include "logos/Dialect/Smem/IR/SmemOps.h"
#include "logos/Target/CUDA/Passes.h"

#include "mlir/Dialect/Affine/Utils.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Arith/Utils/Utils.h"
#include "mlir/Dialect/GPU/IR/GPUDialect.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"

namespace logos::cuda {
#define GEN_PASS_DEF_CONVERTSMEMTOGPUPASS
#include "logos/Target/CUDA/Passes.h.inc"
} // namespace logos::cuda

using namespace mlir;
using namespace logos;
using namespace logos::smem;
using arith::CmpIPredicate;

namespace {
/// Lowers the users of one accumulator, which lives in `storage`.
class AccumulatorLowering {
public:
  AccumulatorLowering(OpenOp open, Value storage)
      : b(open.getLoc(), open), open(open), type(open.getType()),
        storage(storage) {}

  void lower(const Drain &drain) {
    moveTo(drain.op);
    fragment = *drain.getFragmentSize();
    Value thread = gpu::ThreadIdOp::create(b, gpu::Dimension::x);
    lane = apply<arith::RemUIOp>(thread, kWarpSize);
    Value writer = getWriter(drain, apply<arith::DivUIOp>(thread, kWarpSize));
    Value writes =
        llvm::is_contained(drain.writers, -1)
            ? compare(CmpIPredicate::ult, writer, index(type.getWriters()))
            : Value();
    int64_t columns =
        llvm::divideCeilSigned(drain.size.column, fragment.column);

    if (type.getSchedule() == Schedule::Slots)
      return when(writes, [&] {
        for (int64_t column = 0; column < columns; ++column)
          land(drain, column, writer, /*adds=*/false);
      });

    // In round r, writer w lands chunk (w + r) mod W.
    Value firstChunk = apply<arith::DivUIOp>(
        apply<arith::AddIOp>(open.getColumn() ? open.getColumn() : index(0),
                             drain.origin.column),
        fragment.column);
    auto wrap = [&](Value start, int64_t steps) {
      return apply<arith::RemUIOp>(apply<arith::AddIOp>(start, steps),
                                   type.getWriters());
    };
    for (int64_t round = 0; round < type.getWriters(); ++round) {
      if (round != 0)
        gpu::BarrierOp::create(b);
      when(writes, [&] {
        Value chunk = wrap(writer, round);
        for (int64_t column = 0; column < columns; ++column)
          when(compare(CmpIPredicate::eq, chunk, wrap(firstChunk, column)),
               [&] { land(drain, column, index(0), /*adds=*/round != 0); });
      });
    }
  }

  void lower(SourceOp source) {
    moveTo(source);
    Value sum;
    for (int64_t copy = 0; copy < type.getStorageShape()[0]; ++copy) {
      Value partial = memref::LoadOp::create(
          b, storage,
          ValueRange{index(copy), source.getRow(), source.getColumn()});
      sum = sum ? combine(sum, partial) : partial;
    }
    source.replaceAllUsesWith(convert(sum, source.getType()));
  }

private:
  void moveTo(Operation *op) {
    b.setLoc(op->getLoc());
    b.setInsertionPoint(op);
  }

  Value index(int64_t value) {
    return arith::ConstantIndexOp::create(b, value);
  }

  template <typename Op>
  Value apply(Value lhs, int64_t rhs) {
    return b.createOrFold<Op>(lhs, index(rhs));
  }

  Value compare(CmpIPredicate predicate, Value lhs, Value rhs) {
    return arith::CmpIOp::create(b, predicate, lhs, rhs);
  }

  Value convert(Value value, Type to) {
    return convertScalarToDtype(b, b.getLoc(), value, to,
                                /*isUnsignedCast=*/false);
  }

  Value combine(Value sum, Value partial) {
    return arith::getReductionOp(
        toArithKind(type.getKind(), type.getElementType()), b, b.getLoc(), sum,
        partial);
  }

  /// Builds `body` under `condition`, if there is one.
  void when(Value condition, function_ref<void()> body) {
    OpBuilder::InsertionGuard guard(b);
    if (condition)
      b.setInsertionPointToStart(scf::IfOp::create(b, condition).thenBlock());
    body();
  }

  Value getWriter(const Drain &drain, Value warp) {
    Value writer = warp;
    for (auto [number, listed] : llvm::enumerate(drain.writers)) {
      if (listed == int64_t(number))
        continue;
      Value matches = compare(CmpIPredicate::eq, warp, index(number));
      writer = arith::SelectOp::create(b, matches, index(listed), writer);
    }
    return writer;
  }

  /// Lands one column of the grid of fragments in one copy of the box.
  void land(const Drain &drain, int64_t column, Value copy, bool adds) {
    int64_t elements = drain.partial.getType().getDimSize(2);
    for (int64_t row = 0; row * fragment.row < drain.size.row; ++row) {
      for (int64_t element = 0; element < elements; ++element) {
        SmallVector<Value> place{copy};
        Value inside;
        Cell grid{row, column};
        for (auto [expr, axis] :
             llvm::zip_equal(drain.layout.getResults(),
                             std::array{&Cell::row, &Cell::column})) {
          int64_t start = grid.*axis * fragment.*axis;
          Value offset = affine::expandAffineExpr(b, b.getLoc(), expr,
                                                  {lane, index(element)}, {});
          place.push_back(
              apply<arith::AddIOp>(offset, drain.origin.*axis + start));
          if (start + fragment.*axis <= drain.size.*axis)
            continue;
          Value fits = compare(CmpIPredicate::ult, offset,
                               index(drain.size.*axis - start));
          inside = inside ? arith::AndIOp::create(b, inside, fits) : fits;
        }
        when(inside, [&] {
          Value value =
              convert(vector::ExtractOp::create(b, drain.partial,
                                                ArrayRef{row, column, element}),
                      type.getElementType());
          if (adds)
            value = combine(memref::LoadOp::create(b, storage, place), value);
          memref::StoreOp::create(b, value, storage, place);
        });
      }
    }
  }

  ImplicitLocOpBuilder b;
  OpenOp open;
  AccumulatorType type;
  Value storage;
  /// Of the drain at hand.
  Cell fragment;
  Value lane;
};

/// A buffer of shared memory, and the op after which it is free again.
struct Storage {
  Value buffer;
  Operation *lastUse;
  SmallVector<Operation *> opens;
};
} // namespace

static Operation *findLastUse(OpenOp open) {
  Operation *last = open;
  for (Operation *user : open->getUsers())
    if (Operation *place = open->getBlock()->findAncestorOpInBlock(*user);
        last->isBeforeInBlock(place))
      last = place;
  return last;
}

/// Finds each accumulator a buffer, and puts a barrier where it takes over one
/// that other threads may still be reading.
static FailureOr<SmallVector<Value>> assignStorage(gpu::GPUFuncOp kernel,
                                                   ArrayRef<OpenOp> opens) {
  OpBuilder b(kernel);
  Attribute workgroup =
      b.getAttr<gpu::AddressSpaceAttr>(gpu::AddressSpace::Workgroup);
  SmallVector<Storage> pool;
  SmallVector<Value> buffers;
  int64_t bytes = 0;
  for (OpenOp open : opens) {
    auto type = MemRefType::get(open.getType().getStorageShape(),
                                open.getType().getElementType(), AffineMap(),
                                workgroup);
    Storage *storage = llvm::find_if(pool, [&](const Storage &candidate) {
      return candidate.buffer.getType() == type &&
             candidate.lastUse->getBlock() == open->getBlock() &&
             candidate.lastUse->isBeforeInBlock(open);
    });
    b.setInsertionPoint(open);
    if (storage != pool.end() || open->getParentOfType<scf::ForOp>())
      gpu::BarrierOp::create(b, open.getLoc());
    // All threads take the same side of a branch around an accumulator.
    if (storage == pool.end() && !open->getParentOfType<scf::ForOp>())
      storage = llvm::find_if(pool, [&](const Storage &candidate) {
        return candidate.buffer.getType() == type &&
               llvm::all_of(candidate.opens, [&](Operation *other) {
                 return insideMutuallyExclusiveRegions(other, open);
               });
      });
    if (storage == pool.end()) {
      bytes += open.getType().getStorageBytes();
      if (bytes > kMaxSharedBytes)
        return open.emitOpError("brings its kernel to ")
               << bytes << " bytes of shared memory, but the most is "
               << kMaxSharedBytes;
      storage = &pool.emplace_back(
          Storage{kernel.addWorkgroupAttribution(type, open.getLoc())});
    }
    storage->lastUse = findLastUse(open);
    storage->opens.push_back(open);
    buffers.push_back(storage->buffer);
  }
  return buffers;
}

static void lowerAccumulator(OpenOp open, Value storage) {
  SmallVector<Drain> drains = getDrainsBefore(open, &open->getBlock()->back());
  if (!drains.empty()) {
    Operation *last = llvm::max_element(drains, [](auto &a, auto &b) {
                        return a.op->isBeforeInBlock(b.op);
                      })->op;
    OpBuilder b(last->getBlock(), std::next(last->getIterator()));
    gpu::BarrierOp::create(b, last->getLoc());
  }
  AccumulatorLowering lowering(open, storage);
  for (Operation *user : llvm::to_vector(open->getUsers())) {
    if (auto source = dyn_cast<SourceOp>(user))
      lowering.lower(source);
    else
      lowering.lower(*Drain::match(user));
    user->erase();
  }
  open.erase();
}

static LogicalResult lowerKernel(gpu::GPUFuncOp kernel) {
  SmallVector<OpenOp> opens;
  kernel.walk([&](OpenOp open) { opens.push_back(open); });
  for (OpenOp open : opens)
    for (Operation *user : open->getUsers())
      if (!isa<DrainOp, DrainAtOp, SourceOp>(user))
        return user->emitOpError("cannot take an accumulator");
  FailureOr<SmallVector<Value>> buffers = assignStorage(kernel, opens);
  if (failed(buffers))
    return failure();
  for (auto [open, buffer] : llvm::zip_equal(opens, *buffers))
    lowerAccumulator(open, buffer);
  return success();
}

namespace {
struct ConvertSmemToGPU
    : cuda::impl::ConvertSmemToGPUPassBase<ConvertSmemToGPU> {
  void runOnOperation() override {
    getOperation()->walk([&](gpu::GPUFuncOp kernel) {
      if (failed(lowerKernel(kernel)))
        signalPassFailure();
    });
  }
};
} // namespace
