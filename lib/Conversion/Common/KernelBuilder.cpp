//===- KernelBuilder.cpp - Loops, offsets and lanes -----------------------===//

#include "logos/Conversion/Common/KernelBuilder.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"

#include <numeric>

using namespace mlir;

namespace logos {

//===----------------------------------------------------------------------===//
// Offsets
//===----------------------------------------------------------------------===//

Value Offset::materialize(KernelBuilder &b) const {
  if (value && constant == 0)
    return value;
  Value number = arith::ConstantIndexOp::create(b, constant);
  return value ? arith::AddIOp::create(b, value, number) : number;
}

template <typename Op>
Offset Offset::apply(int64_t operand) const {
  Value lhs = materialize(*builder);
  return {*builder,
          Op::create(*builder, lhs, Offset(operand).materialize(*builder))};
}

Offset Offset::opaque() const {
  if (!value)
    return *this;
  KernelBuilder &b = *builder;
  Value frozen = LLVM::FreezeOp::create(
      b, arith::IndexCastOp::create(b, b.getI64Type(), value));
  Offset hidden = *this;
  hidden.value = arith::IndexCastOp::create(b, b.getIndexType(), frozen);
  return hidden;
}

Offset operator+(const Offset &a, const Offset &b) {
  Offset sum = a.value ? a : b;
  if (a.value && b.value) {
    sum.value = arith::AddIOp::create(*a.builder, a.value, b.value);
    sum.factor = std::gcd(a.factor, b.factor);
  }
  sum.constant = a.constant + b.constant;
  return sum;
}

Offset operator*(const Offset &a, int64_t factor) {
  if (!a.value || factor == 0)
    return a.constant * factor;
  if (factor == 1)
    return a;
  Offset product = Offset(*a.builder, a.value).apply<arith::MulIOp>(factor);
  product.factor = a.factor * factor;
  product.constant = a.constant * factor;
  return product;
}

Offset operator/(const Offset &a, int64_t divisor) {
  if (divisor == 1)
    return a;
  if (!a.value)
    return a.constant / divisor;
  // Where it is exact, the constant can stay apart.
  if (llvm::isPowerOf2_64(divisor) && a.isMultipleOf(divisor))
    return Offset(*a.builder, a.value)
               .apply<arith::ShRSIOp>(llvm::Log2_64(divisor)) +
           a.constant / divisor;
  return a.apply<arith::DivUIOp>(divisor);
}

Offset operator%(const Offset &a, int64_t divisor) {
  if (a.isMultipleOf(divisor))
    return 0;
  return a.value ? a.apply<arith::RemUIOp>(divisor) : a.constant % divisor;
}

Offset min(const Offset &a, int64_t b) {
  return a.value ? a.apply<arith::MinSIOp>(b) : std::min(a.constant, b);
}

Offset max(const Offset &a, int64_t b) {
  return a.value ? a.apply<arith::MaxSIOp>(b) : std::max(a.constant, b);
}

Point Point::at(const Dimension &dimension, const Offset &index) const {
  Point moved = *this;
  if (dimension.loop)
    moved.indices[*dimension.loop] = index;
  return moved;
}

Point Point::at(ArrayRef<Dimension> dimensions, Offset index) const {
  Point moved = *this;
  for (; dimensions.size() > 1; dimensions = dimensions.drop_back()) {
    moved = moved.at(dimensions.back(), index % dimensions.back().extent);
    index = index / dimensions.back().extent;
  }
  return dimensions.empty() ? moved : moved.at(dimensions.front(), index);
}

Point Point::along(const Dimension &dimension, const Offset &index,
                   int64_t width) const {
  Point moved = at(dimension, index);
  moved.laneDimension = dimension;
  moved.lanes = width;
  return moved;
}

Offset Point::offsetIn(const Plan::Operand &operand) const {
  Offset offset;
  for (auto [index, stride] : llvm::zip_equal(indices, operand.strides))
    offset = offset + index * stride;
  return offset;
}

//===----------------------------------------------------------------------===//
// Control flow
//===----------------------------------------------------------------------===//

Values KernelBuilder::fold(const Offset &begin, const Offset &end,
                           const Values &initial,
                           function_ref<Values(Offset, const Values &)> body) {
  std::optional<int64_t> first = begin.getConstant(), last = end.getConstant();
  if (first && last && *last - *first <= 1)
    return *last > *first ? body(begin, initial) : initial;
  Value lower = begin.materialize(*this), upper = end.materialize(*this);
  auto loop = scf::ForOp::create(
      *this, lower, upper, Offset(1).materialize(*this), initial,
      [](OpBuilder &, Location, Value, ValueRange) {});
  InsertionGuard guard(*this);
  setInsertionPointToEnd(loop.getBody());
  scf::YieldOp::create(*this, body({*this, loop.getInductionVar()},
                                   Values(loop.getRegionIterArgs())));
  return loop.getResults();
}

void KernelBuilder::forEach(const Offset &begin, const Offset &end,
                            function_ref<void(Offset)> body) {
  fold(begin, end, {}, [&](Offset index, const Values &none) {
    body(index);
    return none;
  });
}

Values KernelBuilder::foldNest(
    ArrayRef<Dimension> dimensions, const Point &start, const Values &initial,
    function_ref<Values(const Point &, const Values &)> body) {
  if (dimensions.empty())
    return body(start, initial);
  return fold(0, dimensions.front().extent, initial,
              [&](Offset index, const Values &carried) {
                return foldNest(dimensions.drop_front(),
                                start.at(dimensions.front(), index), carried,
                                body);
              });
}

void KernelBuilder::forNest(ArrayRef<Dimension> dimensions, const Point &start,
                            function_ref<void(const Point &)> body) {
  foldNest(dimensions, start, {}, [&](const Point &point, const Values &none) {
    body(point);
    return none;
  });
}

void KernelBuilder::forChunks(int64_t extent, int64_t width,
                              function_ref<void(Offset, int64_t)> body) {
  foldChunks(extent, width, {},
             [&](Offset first, int64_t count, const Values &none) {
               body(first, count);
               return none;
             });
}

Values KernelBuilder::foldChunks(
    int64_t extent, int64_t width, const Values &initial,
    function_ref<Values(Offset, int64_t, const Values &)> body) {
  Values whole = fold(0, extent / width, initial,
                      [&](Offset chunk, const Values &carried) {
                        return body(chunk * width, width, carried);
                      });
  int64_t tail = extent % width;
  return tail == 0 ? whole : body(extent - tail, tail, whole);
}

Values KernelBuilder::ifEqual(const Offset &a, int64_t b,
                              function_ref<Values()> equal,
                              function_ref<Values()> otherwise) {
  if (std::optional<int64_t> known = a.getConstant())
    return *known == b ? equal() : otherwise ? otherwise() : Values();
  Value lhs = a.materialize(*this);
  Value condition = arith::CmpIOp::create(*this, arith::CmpIPredicate::eq, lhs,
                                          Offset(b).materialize(*this));
  auto branch = [&](function_ref<Values()> body) {
    return [this, body](OpBuilder &, Location) {
      scf::YieldOp::create(*this, body ? body() : Values());
    };
  };
  return scf::IfOp::create(*this, condition, branch(equal), branch(otherwise))
      .getResults();
}

//===----------------------------------------------------------------------===//
// Vectors
//===----------------------------------------------------------------------===//

static VectorType vectorTypeOf(Value vector) {
  return cast<VectorType>(vector.getType());
}

Value KernelBuilder::splat(int64_t lanes, TypedAttr value) {
  auto type = VectorType::get(lanes, value.getType());
  return arith::ConstantOp::create(*this, DenseElementsAttr::get(type, value));
}

Value KernelBuilder::zeros(int64_t lanes, Type element) {
  return splat(lanes, getZeroAttr(toSignless(element)));
}

Value KernelBuilder::splatLike(Value vector, int64_t value) {
  VectorType type = vectorTypeOf(vector);
  APInt bits = APInt(64, value).trunc(type.getElementTypeBitWidth());
  return splat(type.getNumElements(),
               getIntegerAttr(type.getElementType(), bits));
}

Value KernelBuilder::add(Value lhs, Value rhs) {
  if (vectorTypeOf(lhs).getElementType().isIntOrIndex())
    return arith::AddIOp::create(*this, lhs, rhs);
  return arith::AddFOp::create(*this, lhs, rhs);
}

Value KernelBuilder::applyToLanes(Operation *op, ValueRange vectors) {
  Operation *copy = insert(op->clone());
  copy->setOperands(vectors);
  Value result = copy->getResult(0);
  result.setType(vectorTypeOf(vectors.front()).clone(result.getType()));
  return result;
}

Value KernelBuilder::shuffle(Value lhs, Value rhs, int64_t lanes,
                             function_ref<int64_t(int64_t)> source) {
  return vector::ShuffleOp::create(
      *this, lhs, rhs, llvm::map_to_vector(llvm::seq(lanes), source));
}

void KernelBuilder::swapBlocks(Value &lhs, Value &rhs, int64_t size) {
  int64_t lanes = vectorTypeOf(lhs).getNumElements();
  auto take = [&](int64_t first) {
    return shuffle(lhs, rhs, lanes, [&](int64_t lane) {
      return first + ((lane & size) == 0 ? lane : lanes + lane - size);
    });
  };
  Value even = take(0), odd = take(size);
  lhs = even;
  rhs = odd;
}

Value KernelBuilder::bitcast(Value vector, Type element) {
  VectorType type = vectorTypeOf(vector);
  int64_t bits = type.getNumElements() * type.getElementTypeBitWidth();
  return createOrFold<vector::BitCastOp>(
      VectorType::get(bits / element.getIntOrFloatBitWidth(), element), vector);
}

Value KernelBuilder::pad(Value vector, int64_t lanes, TypedAttr filler) {
  int64_t count = vectorTypeOf(vector).getNumElements();
  if (count == lanes)
    return vector;
  return shuffle(vector, splat(count, filler), lanes,
                 [&](int64_t lane) { return std::min(lane, count); });
}

Value KernelBuilder::slice(Value vector, int64_t first, int64_t lanes) {
  if (lanes == vectorTypeOf(vector).getNumElements())
    return vector;
  return shuffle(vector, vector, lanes,
                 [&](int64_t lane) { return first + lane; });
}

Value KernelBuilder::convert(Value vector, Type from, Type to) {
  VectorType type = vectorTypeOf(vector).clone(toSignless(to));
  if (type == vector.getType())
    return vector;
  bool widens = from.getIntOrFloatBitWidth() < to.getIntOrFloatBitWidth();
  if (isa<FloatType>(from) && widens)
    return arith::ExtFOp::create(*this, type, vector);
  if (isa<FloatType>(from))
    return arith::TruncFOp::create(*this, type, vector);
  if (!widens)
    return arith::TruncIOp::create(*this, type, vector);
  if (isUnsigned(from))
    return arith::ExtUIOp::create(*this, type, vector);
  return arith::ExtSIOp::create(*this, type, vector);
}

//===----------------------------------------------------------------------===//
// Memory
//===----------------------------------------------------------------------===//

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
  int64_t lanes = vectorTypeOf(vector).getNumElements();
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
  constexpr int64_t lineBits = 512;
  int64_t line =
      lineBits / std::max(elementOf(buffer).getIntOrFloatBitWidth(), 8U);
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
    vector = arith::SubIOp::create(*this, vector,
                                   splat(vectorTypeOf(vector).getNumElements(),
                                         getIntegerAttr(wider, zeroPoint)));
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

Value KernelBuilder::read(const Plan::Operand &operand, const Point &point,
                          Type type) {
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

} // namespace logos
