//===- SmemOps.cpp - The rules of opening, draining and reading -----------===//
//
// Each op is checked against the ones before it, which have been verified.
//
//===----------------------------------------------------------------------===//

#include "logos/Dialect/Smem/IR/SmemOps.h"

#include "Uniformity.h"

#include "mlir/Dialect/GPU/IR/GPUDialect.h"
#include "mlir/IR/Builders.h"

using namespace mlir;
using namespace logos;
using namespace logos::smem;

#define GET_OP_CLASSES
#include "logos/Dialect/Smem/IR/SmemOps.cpp.inc"

std::optional<Drain> Drain::match(Operation *op) {
  auto describe = [](auto drain, Cell origin, Cell size) {
    return Drain{drain,
                 drain.getPartial(),
                 drain.getAccumulator(),
                 drain.getWriters(),
                 drain.getLayout(),
                 origin,
                 size};
  };
  if (auto whole = dyn_cast<DrainOp>(op)) {
    AccumulatorType type = whole.getAccumulator().getType();
    return describe(whole, {}, {type.getRows(), type.getColumns()});
  }
  if (auto part = dyn_cast<DrainAtOp>(op))
    return describe(part, {part.getOrigin()[0], part.getOrigin()[1]},
                    {part.getSize()[0], part.getSize()[1]});
  return std::nullopt;
}

std::optional<Cell> Drain::getFragmentSize() const {
  int64_t elements = partial.getType().getDimSize(2);
  if (layout.getNumDims() != 2 || layout.getNumSymbols() != 0 ||
      layout.getNumResults() != 2 || elements > kMaxSharedBytes / kWarpSize)
    return std::nullopt;
  Builder b(op->getContext());
  int64_t count = kWarpSize * elements;
  DenseSet<std::pair<int64_t, int64_t>> cells;
  Cell extent;
  for (int64_t i = 0; i < count; ++i) {
    SmallVector<Attribute> place;
    if (failed(layout.constantFold(
            {b.getIndexAttr(i / elements), b.getIndexAttr(i % elements)},
            place)))
      return std::nullopt;
    int64_t row = cast<IntegerAttr>(place[0]).getInt();
    int64_t column = cast<IntegerAttr>(place[1]).getInt();
    if (std::min(row, column) < 0 || std::max(row, column) >= count ||
        !cells.insert({row, column}).second)
      return std::nullopt;
    extent = {std::max(extent.row, row + 1),
              std::max(extent.column, column + 1)};
  }
  if (extent.row * extent.column != count)
    return std::nullopt;
  return extent;
}

SmallVector<Drain> smem::getDrainsBefore(OpenOp open, Operation *op) {
  SmallVector<Drain> drains;
  Operation *place = open->getBlock()->findAncestorOpInBlock(*op);
  for (Operation *user : open->getUsers())
    if (place && user->getBlock() == open->getBlock() &&
        user->isBeforeInBlock(place))
      if (std::optional<Drain> drain = Drain::match(user))
        drains.push_back(*drain);
  return drains;
}

static InFlightDiagnostic breaks(Operation *op, StringRef constraint) {
  return op->emitOpError("breaks ") << constraint << ": ";
}

/// The warps of the kernel around `op`, or 0 if that is not known.
static int64_t countWarps(Operation *op) {
  auto kernel = op->getParentOfType<gpu::GPUFuncOp>();
  if (!kernel || !kernel.isKernel())
    return 0;
  ArrayRef<int32_t> size =
      kernel.getKnownBlockSize().value_or(ArrayRef<int32_t>());
  if (size.size() != 3 || size[0] % kWarpSize != 0 || size[1] != 1 ||
      size[2] != 1)
    return 0;
  return size[0] / kWarpSize;
}

static LogicalResult verifyReached(Operation *op, StringRef constraint) {
  Operation *divergence = findDivergence(op);
  if (!divergence)
    return success();
  InFlightDiagnostic error = breaks(op, constraint)
                             << "not every thread is sure to reach it";
  error.attachNote(divergence->getLoc()) << "threads may part ways in here";
  return error;
}

static LogicalResult verifyCast(Operation *op, StringRef constraint, Type from,
                                Type to) {
  if (from == to ||
      (from.isInteger() == to.isInteger() &&
       from.getIntOrFloatBitWidth() != to.getIntOrFloatBitWidth()))
    return success();
  return breaks(op, constraint)
         << from << " neither widens nor narrows to " << to;
}

LogicalResult OpenOp::verify() {
  if (int64_t warps = countWarps(*this); warps < 1 || warps > kMaxWarps)
    return breaks(*this, "open_c1")
           << "it must be in a kernel whose known_block_size is 1 to "
           << kMaxWarps << " whole warps along x";
  if (getColumn() && !isUniform(getColumn()))
    return breaks(*this, "open_c2") << "its column may differ between threads";
  return verifyReached(*this, "open_c2");
}

static LogicalResult verifyWriters(const Drain &drain) {
  auto fail = [&] { return breaks(drain.op, "drain_c2"); };
  int64_t count = drain.accumulator.getType().getWriters();
  if (int64_t warps = countWarps(drain.op);
      int64_t(drain.writers.size()) != warps)
    return fail() << "it lists " << drain.writers.size()
                  << " warps, but the kernel has " << warps;
  for (int64_t writer : drain.writers) {
    if (writer < -1 || writer >= count)
      return fail() << "there is no writer " << writer << " among " << count;
    if (writer != -1 && llvm::count(drain.writers, writer) > 1)
      return fail() << "writer " << writer << " is doubled";
  }
  for (int64_t writer = 0; writer < count; ++writer)
    if (!llvm::is_contained(drain.writers, writer))
      return fail() << "writer " << writer << " is missing";
  return success();
}

static LogicalResult verifyFragments(const Drain &drain) {
  std::optional<Cell> fragment = drain.getFragmentSize();
  if (!fragment)
    return breaks(drain.op, "drain_c3")
           << "the layout must map each lane and element to a cell of its own, "
              "and fill a rectangle";
  ArrayRef<int64_t> grid = drain.partial.getType().getShape();
  if (grid[0] < llvm::divideCeilSigned(drain.size.row, fragment->row) ||
      grid[1] < llvm::divideCeilSigned(drain.size.column, fragment->column))
    return breaks(drain.op, "drain_c4")
           << grid[0] << "x" << grid[1] << " fragments of " << fragment->row
           << "x" << fragment->column << " do not cover " << drain.size.row
           << "x" << drain.size.column << " cells";
  return success();
}

static bool overlap(const Drain &a, const Drain &b) {
  auto along = [&](int64_t Cell::*axis) {
    return a.origin.*axis < b.origin.*axis + b.size.*axis &&
           b.origin.*axis < a.origin.*axis + a.size.*axis;
  };
  return along(&Cell::row) && along(&Cell::column);
}

static LogicalResult verifyDrain(Operation *op) {
  Drain drain = *Drain::match(op);
  auto open = drain.accumulator.getDefiningOp<OpenOp>();
  if (open && op->getParentOfType<gpu::GPUFuncOp>() &&
      failed(verifyReached(op, "drain_c1")))
    return failure();
  if (!open || open->getBlock() != op->getBlock())
    return breaks(op, "drain_c1")
           << "it must run once for each smem.open, in the block of that op";
  if (failed(verifyWriters(drain)) || failed(verifyFragments(drain)))
    return failure();
  for (const Drain &earlier : getDrainsBefore(open, op)) {
    if (!overlap(earlier, drain))
      continue;
    InFlightDiagnostic error = breaks(op, "drain_c5")
                               << "its writers are doubled where it overlaps "
                                  "an earlier drain";
    error.attachNote(earlier.op->getLoc()) << "the earlier drain";
    return error;
  }
  return verifyCast(op, "drain_c6", drain.partial.getType().getElementType(),
                    open.getType().getElementType());
}

LogicalResult DrainOp::verify() { return verifyDrain(*this); }

LogicalResult DrainAtOp::verify() {
  AccumulatorType type = getAccumulator().getType();
  for (auto [origin, size, extent] :
       llvm::zip_equal(getOrigin(), getSize(),
                       std::array{type.getRows(), type.getColumns()}))
    if (origin < 0 || size < 1 || size > extent - origin)
      return breaks(*this, "drain_at_c1")
             << "a window of " << size << " at " << origin
             << " is not a part of " << extent;
  return verifyDrain(*this);
}

LogicalResult SourceOp::verify() {
  AccumulatorType type = getAccumulator().getType();
  int64_t cells = type.getRows() * type.getColumns(), drained = 0;
  if (auto open = getAccumulator().getDefiningOp<OpenOp>())
    for (const Drain &drain : getDrainsBefore(open, *this))
      drained += drain.size.row * drain.size.column;
  if (drained != cells)
    return breaks(*this, "source_c1")
           << "it reads before every writer has drained: " << cells - drained
           << " of " << cells << " cells hold nothing yet";
  return verifyCast(*this, "source_c2", type.getElementType(), getType());
}
