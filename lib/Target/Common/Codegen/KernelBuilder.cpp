//===- KernelBuilder.cpp - Loops and lanes --------------------------------===//

#include "logos/Target/Common/Codegen/KernelBuilder.h"

#include "logos/Transforms/Summation.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"

using namespace mlir;
using namespace logos;

//===----------------------------------------------------------------------===//
// Control flow
//===----------------------------------------------------------------------===//

void KernelBuilder::bindLimits(const Plan &plan,
                               function_ref<Value(Value)> read) {
  for (const Plan::Loop &loop : plan.loops) {
    if (!loop.limit)
      continue;
    // One limit may stand on loops of several extents.
    Offset limit(*this, buffers.lookup_or(loop.limit, read(loop.limit)));
    buffers[loop.limit] = min(max(limit, 0), loop.extent).materialize(*this);
  }
}

Offset KernelBuilder::clampShift(Value shift, const Plan &plan,
                                 const Plan::Operand &access,
                                 const Offset &start) {
  Offset room =
      cast<ShapedType>(access.value.getType()).getNumElements() - 1 - start;
  for (unsigned loop : llvm::seq<unsigned>(plan.loops.size()))
    room = room - (count(Dimension::of(plan, loop)) - 1) * access.strides[loop];
  return min(max(Offset(*this, shift), 0), room);
}

Offset KernelBuilder::count(const Dimension &dimension) {
  return dimension.limit ? Offset(*this, buffers.at(dimension.limit))
                         : dimension.extent;
}

Offset KernelBuilder::count(ArrayRef<Dimension> dimensions) {
  Offset points = 1;
  for (const Dimension &dimension : dimensions)
    points = points * count(dimension);
  return points;
}

Point KernelBuilder::locate(const Point &start, ArrayRef<Dimension> dimensions,
                            Offset index) {
  Point moved = start;
  for (; dimensions.size() > 1; dimensions = dimensions.drop_back()) {
    moved = moved.at(dimensions.back(), index % count(dimensions.back()));
    index = index / count(dimensions.back());
  }
  return dimensions.empty() ? moved : moved.at(dimensions.front(), index);
}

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
  return fold(0, count(dimensions.front()), initial,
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

void KernelBuilder::forChunks(const Offset &extent, int64_t width,
                              function_ref<void(Offset, int64_t)> body) {
  foldChunks(extent, width, {},
             [&](Offset first, int64_t count, const Values &none) {
               body(first, count);
               return none;
             });
}

using ChunkBody = function_ref<Values(Offset, int64_t, const Values &)>;

/// Visits what is left of `extent` after its whole chunks.
static Values foldTail(KernelBuilder &b, const Offset &extent, int64_t width,
                       const Values &initial, ChunkBody body) {
  Offset tail = extent % width;
  if (std::optional<int64_t> lanes = tail.getConstant())
    return *lanes == 0 ? initial : body(extent - tail, *lanes, initial);
  return b.fold(extent - tail, extent, initial,
                [&](Offset index, const Values &carried) {
                  return body(index, 1, carried);
                });
}

Values KernelBuilder::foldChunks(const Offset &extent, int64_t width,
                                 const Values &initial, ChunkBody body) {
  Values whole = fold(0, extent / width, initial,
                      [&](Offset chunk, const Values &carried) {
                        return body(chunk * width, width, carried);
                      });
  return foldTail(*this, extent, width, whole, body);
}

Values KernelBuilder::cascade(
    const Dimension &dimension, int64_t width, int64_t leaf,
    const Values &start, ChunkBody body,
    function_ref<Values(const Values &, const Values &)> merge) {
  Offset extent = count(dimension);
  if (dimension.extent <= leaf)
    return foldChunks(extent, width, start, body);
  auto foldLeaf = [&](const Offset &index) {
    Offset first = index * (leaf / width);
    Values whole = fold(first, min(first + leaf / width, extent / width), start,
                        [&](Offset chunk, const Values &carried) {
                          return body(chunk * width, width, carried);
                        });
    if (extent.isMultipleOf(width))
      return whole;
    return ifEqual(
        index, extent / leaf,
        [&] { return foldTail(*this, extent, width, whole, body); },
        [&] { return whole; });
  };
  // Merges the parts of one node, each of which holds `part` elements.
  auto foldNode = [&](auto &self, const Offset &index, int64_t part) -> Values {
    Offset first = index * kCascadeRadix;
    return fold(first, min(first + kCascadeRadix, countParts(extent, part)),
                start, [&](Offset child, const Values &carried) {
                  return merge(carried,
                               part == leaf
                                   ? foldLeaf(child)
                                   : self(self, child, part / kCascadeRadix));
                });
  };
  int64_t part = leaf;
  while ((dimension.extent - 1) / part >= kCascadeRadix)
    part *= kCascadeRadix;
  return foldNode(foldNode, 0, part);
}

Values KernelBuilder::repeat(const Values &initial,
                             function_ref<Value(const Values &)> test,
                             function_ref<Values(const Values &)> body) {
  // The callbacks' builder is this one, placed in each region.
  return scf::WhileOp::create(
             *this, ValueRange(initial).getTypes(), initial,
             [&](OpBuilder &, Location, ValueRange carried) {
               scf::ConditionOp::create(*this, test(Values(carried)), carried);
             },
             [&](OpBuilder &, Location, ValueRange carried) {
               scf::YieldOp::create(*this, body(Values(carried)));
             })
      .getResults();
}

void KernelBuilder::when(Value condition, function_ref<void()> body) {
  InsertionGuard guard(*this);
  setInsertionPointToStart(scf::IfOp::create(*this, condition).thenBlock());
  body();
}

Values KernelBuilder::ifEqual(const Offset &a, const Offset &b,
                              function_ref<Values()> equal,
                              function_ref<Values()> otherwise) {
  if (a.getConstant() && b.getConstant())
    return a.getConstant() == b.getConstant() ? equal()
           : otherwise                        ? otherwise()
                                              : Values();
  Value lhs = a.materialize(*this);
  Value condition = arith::CmpIOp::create(*this, arith::CmpIPredicate::eq, lhs,
                                          b.materialize(*this));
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
  int64_t lanes = countLanes(lhs);
  auto take = [&](int64_t first) {
    return shuffle(lhs, rhs, lanes, [&](int64_t lane) {
      return first + ((lane & size) == 0 ? lane : lanes + lane - size);
    });
  };
  Value even = take(0), odd = take(size);
  lhs = even;
  rhs = odd;
}

void KernelBuilder::transpose(Values &square) {
  for (size_t size = 1; size < square.size(); size *= 2)
    for (size_t i = 0; i < square.size(); ++i)
      if ((i & size) == 0)
        swapBlocks(square[i], square[i + size], int64_t(size));
}

Value KernelBuilder::bitcast(Value vector, Type element) {
  VectorType type = vectorTypeOf(vector);
  int64_t bits = type.getNumElements() * type.getElementTypeBitWidth();
  return createOrFold<vector::BitCastOp>(
      VectorType::get(bits / element.getIntOrFloatBitWidth(), element), vector);
}

Value KernelBuilder::pad(Value vector, int64_t lanes, TypedAttr filler) {
  int64_t count = countLanes(vector);
  if (count == lanes)
    return vector;
  return shuffle(vector, splat(count, filler), lanes,
                 [&](int64_t lane) { return std::min(lane, count); });
}

Value KernelBuilder::slice(Value vector, int64_t first, int64_t lanes) {
  if (lanes == countLanes(vector))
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
