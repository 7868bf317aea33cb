//===- Memory.cpp - Loads and stores of a Plan's operands -----------------===//

#include "logos/Target/Common/Codegen/KernelBuilder.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/Utils/IndexingUtils.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"

using namespace mlir;
using namespace logos;

static Type elementOf(Value buffer) {
  return cast<MemRefType>(buffer.getType()).getElementType();
}

/// A buffer spends a byte on a narrower element, but a vector packs them.
static bool isContiguous(Value buffer, int64_t lanes, int64_t stride) {
  return lanes > 1 && stride == 1 &&
         elementOf(buffer).getIntOrFloatBitWidth() >= 8;
}

static SmallVector<Offset> spread(const Offset &first, int64_t lanes,
                                  int64_t stride) {
  Offset base = lanes > 1 ? first.opaque() : first;
  return llvm::map_to_vector(
      llvm::seq(lanes), [&](int64_t lane) { return base + lane * stride; });
}

Value KernelBuilder::loadEach(Value buffer, ArrayRef<Offset> offsets) {
  Values elements;
  for (const Offset &offset : offsets)
    elements.push_back(
        memref::LoadOp::create(*this, buffer, offset.materialize(*this)));
  return vector::FromElementsOp::create(
      *this, VectorType::get(int64_t(offsets.size()), elementOf(buffer)),
      elements);
}

Value KernelBuilder::load(Value buffer, const Offset &offset, int64_t lanes,
                          int64_t stride) {
  auto type = VectorType::get(lanes, elementOf(buffer));
  if (stride == 0)
    return vector::BroadcastOp::create(
        *this, type,
        memref::LoadOp::create(*this, buffer, offset.materialize(*this)));
  if (isContiguous(buffer, lanes, stride))
    return vector::LoadOp::create(*this, type, buffer,
                                  offset.materialize(*this));
  return loadEach(buffer, spread(offset, lanes, stride));
}

void KernelBuilder::store(Value vector, Value buffer, const Offset &offset,
                          int64_t stride) {
  int64_t lanes = countLanes(vector);
  if (isContiguous(buffer, lanes, stride)) {
    vector::StoreOp::create(*this, vector, buffer, offset.materialize(*this));
    return;
  }
  for (auto [lane, place] : llvm::enumerate(spread(offset, lanes, stride))) {
    Value element = vector::ExtractOp::create(*this, vector, int64_t(lane));
    memref::StoreOp::create(*this, element, buffer, place.materialize(*this));
  }
}

void KernelBuilder::prefetch(Value buffer, const Offset &offset, int64_t count,
                             bool nearest) {
  constexpr int64_t kLineBits = 512;
  int64_t line =
      kLineBits / std::max(elementOf(buffer).getIntOrFloatBitWidth(), 8U);
  for (int64_t i = 0; i < count; i += line)
    memref::PrefetchOp::create(*this, buffer, (offset + i).materialize(*this),
                               /*isWrite=*/false,
                               /*localityHint=*/nearest ? 3 : 2,
                               /*isDataCache=*/true);
}

Value KernelBuilder::allocateOnStack(int64_t size, Type element) {
  InsertionGuard guard(*this);
  setInsertionPointToStart(firstBlock);
  return memref::AllocaOp::create(*this, MemRefType::get(size, element));
}

bool KernelBuilder::holdsNibbles(const Plan::Operand &operand) const {
  return operand.storedType.isInteger(4) &&
         elementOf(buffers.at(operand.value)).isInteger(8);
}

Value KernelBuilder::widenNibbles(Value bytes, Plan::Operand operand,
                                  Type type) {
  // LLVM takes a vector of i4 apart, so the sign is extended in bytes.
  Value low = arith::AndIOp::create(*this, bytes, splatLike(bytes, 15));
  Value biased = arith::XOrIOp::create(*this, low, splatLike(bytes, 8));
  operand.storedType = getI8Type();
  return widen(add(biased, splatLike(bytes, -8)), operand, type);
}

Value KernelBuilder::widen(Value stored, const Plan::Operand &operand,
                           Type type) {
  Value vector = stored;
  Type current = operand.storedType;
  // Widenings are exact, so only those that subtract need a step of their own.
  for (auto [wider, zeroPoint] : operand.widenings) {
    if (zeroPoint == 0)
      continue;
    vector = convert(vector, std::exchange(current, wider), wider);
    vector = arith::SubIOp::create(
        *this, vector,
        splat(countLanes(vector), getIntegerAttr(wider, zeroPoint)));
  }
  return convert(vector, current, type);
}

Value KernelBuilder::gather(const Plan::Operand &operand,
                            ArrayRef<Offset> offsets, Type type) {
  Value buffer = buffers.at(operand.value);
  bool nibbles = holdsNibbles(operand);
  if (!operand.packedBits && !nibbles)
    return widen(loadEach(buffer, offsets), operand, type);

  int64_t bits = nibbles ? 4 : 1, perByte = 8 / bits;
  Value bytes =
      loadEach(buffer, llvm::map_to_vector(offsets, [&](const Offset &at) {
                 return at / perByte;
               }));
  Values shifts = llvm::map_to_vector(offsets, [&](const Offset &at) -> Value {
    return arith::IndexCastOp::create(*this, getI8Type(),
                                      (at % perByte * bits).materialize(*this));
  });
  Value shifted = arith::ShRUIOp::create(
      *this, bytes,
      vector::FromElementsOp::create(*this, bytes.getType(), shifts));
  if (nibbles)
    return widenNibbles(shifted, operand, type);
  return widen(convert(shifted, getI8Type(), getI1Type()), operand, type);
}

Value KernelBuilder::readIndices(const Plan::Operand &operand,
                                 const Point &point) {
  int64_t stride = point.laneDimension.strideIn(operand) * point.laneStep;
  Value first = vector::BroadcastOp::create(
      *this, VectorType::get(point.lanes, getIndexType()),
      point.offsetIn(operand).materialize(*this));
  SmallVector<int64_t> steps = llvm::map_to_vector(
      llvm::seq(point.lanes), [&](int64_t lane) { return lane * stride; });
  return add(first,
             arith::ConstantOp::create(*this, getIndexVectorAttr(steps)));
}

void KernelBuilder::require(Location loc, Value condition, StringRef message) {
  Value all =
      countLanes(condition) == 1
          ? Value(vector::ExtractOp::create(*this, condition, int64_t(0)))
          : vector::ReductionOp::create(*this, vector::CombiningKind::AND,
                                        condition);
  cf::AssertOp::create(*this, loc, all, message);
}

Value KernelBuilder::lookUp(Location loc, Value table, ArrayRef<Value> indices,
                            ArrayRef<Step> steps, int64_t lanes) {
  auto check = [&](Value some, int64_t extent) {
    require(
        loc,
        arith::CmpIOp::create(*this, arith::CmpIPredicate::ult, some,
                              splat(countLanes(some), getIndexAttr(extent))),
        "out-of-bounds access");
  };
  ArrayRef<int64_t> extents = cast<ShapedType>(table.getType()).getShape();
  SmallVector<Offset> offsets(lanes);
  Step total = 0;
  for (auto [index, step, extent, stride] : llvm::zip_equal(
           indices, steps, extents, computeSuffixProduct(extents))) {
    bool isEven = step && (lanes == 1 || std::abs(*step) < extent);
    check(isEven ? slice(index, 0, 1) : index, extent);
    if (isEven && step != 0)
      check(slice(index, lanes - 1, 1), extent);
    total = total && isEven ? Step(*total + *step * stride) : std::nullopt;
    for (auto [lane, offset] : llvm::enumerate(offsets))
      offset = offset + Offset(*this, vector::ExtractOp::create(
                                          *this, index, int64_t(lane))) *
                            stride;
  }
  if (auto read = tableReaders.lookup(table)) {
    Values elements =
        llvm::map_to_vector(offsets, [&](const Offset &position) -> Value {
          return vector::ExtractOp::create(*this, read(position), int64_t(0));
        });
    return vector::FromElementsOp::create(
        *this, VectorType::get(lanes, elements.front().getType()), elements);
  }
  Value buffer = buffers.at(table);
  return total ? load(buffer, offsets.front(), lanes, *total)
               : loadEach(buffer, offsets);
}

Value KernelBuilder::read(const Plan::Operand &operand, const Point &point,
                          Type type) {
  if (Value lanes = compute ? compute(operand, point) : nullptr)
    return widen(lanes, operand, type);
  if (!operand.value)
    return readIndices(operand, point);
  Offset offset = point.offsetIn(operand);
  int64_t stride = point.laneDimension.strideIn(operand) * point.laneStep;
  bool nibbles = holdsNibbles(operand);
  if (nibbles && stride == 1 && offset.isMultipleOf(2)) {
    Value bytes =
        load(buffers.at(operand.value), offset / 2, (point.lanes + 1) / 2);
    Value high = arith::ShRUIOp::create(*this, bytes, splatLike(bytes, 4));
    Value both = vector::InterleaveOp::create(*this, bytes, high);
    return widenNibbles(slice(both, 0, point.lanes), operand, type);
  }
  if (nibbles || operand.packedBits)
    return gather(operand, spread(offset, point.lanes, stride), type);
  return widen(load(buffers.at(operand.value), offset, point.lanes, stride),
               operand, type);
}

void KernelBuilder::write(Value vector, const Plan::Operand &result,
                          const Point &point) {
  store(vector, buffers.at(result.value), point.offsetIn(result),
        point.laneDimension.strideIn(result) * point.laneStep);
}
