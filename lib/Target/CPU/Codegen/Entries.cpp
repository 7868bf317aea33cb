//===- Entries.cpp - Sorts elements together with their positions ---------===//

#include "Entries.h"

#include "mlir/Dialect/Arith/Utils/Utils.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"

using namespace mlir;
using namespace logos;
using namespace logos::cpu;
using arith::CmpIPredicate;

Entries::Entries(KernelBuilder &b, const Sorting &sorting)
    : b(b), element(sorting.plan.input.storedType),
      keyType(b.getIntegerType(element.getIntOrFloatBitWidth())),
      entryType(sorting.entryType), keyBits(keyType.getWidth()),
      entryBits(entryType.getWidth()),
      descends(plan::SortOp(sorting.op).getDescending()) {}

Value Entries::constant(Type type, const APInt &bits) {
  return createScalarOrSplatConstant(b, b.getLoc(), type, bits);
}

Value Entries::compare(CmpIPredicate test, Value x, Value y) {
  return arith::CmpIOp::create(b, test, x, y);
}

Value Entries::isLess(const Offset &x, const Offset &y) {
  Value first = x.materialize(b);
  return compare(CmpIPredicate::slt, first, y.materialize(b));
}

Value Entries::select(Value condition, Value x, Value y) {
  return arith::SelectOp::create(b, condition, x, y);
}

Offset Entries::asIndex(Value integer) {
  return {b, arith::IndexCastUIOp::create(b, b.getIndexType(), integer)};
}

Value Entries::load(const EntrySpan &run, const Offset &index) {
  return memref::LoadOp::create(b, run.buffer,
                                (run.start + index).materialize(b));
}

void Entries::store(Value entry, const EntrySpan &run, const Offset &index) {
  memref::StoreOp::create(b, entry, run.buffer,
                          (run.start + index).materialize(b));
}

//===----------------------------------------------------------------------===//
// Keys
//===----------------------------------------------------------------------===//

Value Entries::getBits(Value elements) {
  if (!isa<FloatType>(element))
    return elements;
  auto lanes = dyn_cast<VectorType>(elements.getType());
  return arith::BitcastOp::create(
      b, lanes ? Type(lanes.clone(keyType)) : keyType, elements);
}

Value Entries::getKeys(Value bits) {
  auto like = [&](const APInt &value) {
    return constant(bits.getType(), value);
  };
  APInt sign = APInt::getSignMask(keyBits);
  if (auto real = dyn_cast<FloatType>(element)) {
    // A float's size with its sign, as an integer, has the float's order.
    const llvm::fltSemantics &format = real.getFloatSemantics();
    Value size = arith::AndIOp::create(b, bits, like(~sign));
    Value zero = like(APInt::getZero(keyBits));
    Value isNegative = compare(CmpIPredicate::slt, bits, zero);
    Value number =
        select(isNegative, arith::SubIOp::create(b, zero, size), size);
    Value isNan = compare(CmpIPredicate::sgt, size,
                          like(APFloat::getInf(format).bitcastToAPInt()));
    bits =
        select(isNan, like(APFloat::getQNaN(format).bitcastToAPInt()), number);
  }
  return arith::XOrIOp::create(b, bits, like(descends ? ~sign : sign));
}

Value Entries::getKey(Value entry) {
  Value shift = constant(entryType, APInt(entryBits, entryBits - keyBits));
  return arith::TruncIOp::create(b, keyType,
                                 arith::ShRUIOp::create(b, entry, shift));
}

Value Entries::encode(Value value, const Offset &position) {
  Value bits = getBits(value);
  Value entry = arith::ExtUIOp::create(b, entryType, getKeys(bits));
  entry = arith::ShLIOp::create(
      b, entry, constant(entryType, APInt(entryBits, entryBits - keyBits)));
  Offset low = position * 2;
  if (isa<FloatType>(element))
    low =
        low + asIndex(compare(CmpIPredicate::eq, bits,
                              constant(keyType, APInt::getSignMask(keyBits))));
  return arith::OrIOp::create(
      b, entry, arith::IndexCastUIOp::create(b, entryType, low.materialize(b)));
}

std::pair<Value, Value> Entries::decode(Value entry) {
  APInt sign = APInt::getSignMask(keyBits);
  Value value = getKey(entry);
  value = arith::XOrIOp::create(b, value,
                                constant(keyType, descends ? ~sign : sign));
  if (isa<FloatType>(element)) {
    Value signBit = constant(keyType, sign);
    Value isNegative = compare(CmpIPredicate::slt, value,
                               constant(keyType, APInt::getZero(keyBits)));
    isNegative = arith::OrIOp::create(
        b, isNegative, arith::TruncIOp::create(b, b.getI1Type(), entry));
    value = select(isNegative, arith::SubIOp::create(b, signBit, value), value);
    value = arith::BitcastOp::create(b, element, value);
  }
  Value low =
      arith::TruncIOp::create(b, b.getIntegerType(entryBits / 2), entry);
  return {value, arith::IndexCastOp::create(b, b.getI64Type(),
                                            (asIndex(low) / 2).materialize(b))};
}

//===----------------------------------------------------------------------===//
// Heaps
//===----------------------------------------------------------------------===//

void Entries::clearHeap(const EntrySpan &heap) {
  Value none = constant(entryType, APInt::getAllOnes(entryBits));
  b.forEach(0, heap.count, [&](Offset index) { store(none, heap, index); });
}

void Entries::replaceGreatest(const EntrySpan &heap, Value entry) {
  // A hole, and the place and the entry of its greater child.
  auto findChild = [&](Value hole) -> Values {
    Offset first = Offset(b, hole) * 2 + 1;
    Offset left = min(first, heap.count - 1),
           right = min(first + 1, heap.count - 1);
    Value x = load(heap, left), y = load(heap, right);
    Value child =
        (left + asIndex(compare(CmpIPredicate::ult, x, y))).materialize(b);
    Value exists = isLess(first, heap.count);
    return {hole, child,
            select(exists, arith::MaxUIOp::create(b, x, y), entry)};
  };
  Values end = b.repeat(
      findChild(Offset(0).materialize(b)),
      [&](const Values &at) {
        return compare(CmpIPredicate::ugt, at[2], entry);
      },
      [&](const Values &at) {
        store(at[2], heap, {b, at[0]});
        return findChild(at[1]);
      });
  store(entry, heap, {b, end[0]});
}

void Entries::offer(const EntrySpan &heap, Value lanes, const Offset &position,
                    int64_t step) {
  auto offerOne = [&](Value value, const Offset &lane) {
    Value entry = encode(value, position + lane * step);
    b.when(compare(CmpIPredicate::ult, entry, load(heap, 0)),
           [&] { replaceGreatest(heap, entry); });
  };
  int64_t count = countLanes(lanes);
  if (count == 1)
    return offerOne(vector::ExtractOp::create(b, lanes, int64_t(0)), 0);
  // Nearly every vector of a long line stops here.
  Value keys = getKeys(getBits(lanes));
  Value worst =
      vector::BroadcastOp::create(b, keys.getType(), getKey(load(heap, 0)));
  Value mayEnter = vector::ReductionOp::create(
      b, vector::CombiningKind::OR, compare(CmpIPredicate::ule, keys, worst));
  b.when(mayEnter, [&] {
    EntrySpan aside{b.allocateOnStack(count, element)};
    b.store(lanes, aside.buffer, 0);
    b.forEach(0, count,
              [&](Offset lane) { offerOne(load(aside, lane), lane); });
  });
}

//===----------------------------------------------------------------------===//
// Sorts
//===----------------------------------------------------------------------===//

/// How many of the `total` least entries of both runs are in the first.
Offset Entries::countFromFirst(const EntrySpan &first, const EntrySpan &second,
                               const Offset &total) {
  if (total.getConstant() == 0)
    return 0;
  Values range{max(total - second.count, 0).materialize(b),
               min(total, first.count).materialize(b)};
  range = b.repeat(
      range,
      [&](const Values &ends) {
        return compare(CmpIPredicate::slt, ends[0], ends[1]);
      },
      [&](const Values &ends) -> Values {
        Offset middle = (Offset(b, ends[0]) + Offset(b, ends[1])) / 2;
        Value own = load(first, middle);
        Value isAmong =
            compare(CmpIPredicate::ult, own, load(second, total - middle - 1));
        return {select(isAmong, (middle + 1).materialize(b), ends[0]),
                select(isAmong, ends[1], middle.materialize(b))};
      });
  return {b, range[0]};
}

void Entries::merge(const EntrySpan &first, const EntrySpan &second,
                    const Offset &skipped, const Offset &count,
                    function_ref<void(const Offset &, Value)> take) {
  Value none = constant(entryType, APInt::getAllOnes(entryBits));
  auto peek = [&](const EntrySpan &run, const Offset &index) {
    Value entry = load(run, index);
    return select(isLess(index, run.count), entry, none);
  };
  Offset taken = countFromFirst(first, second, skipped);
  Values start{taken.materialize(b), (skipped - taken).materialize(b)};
  // It has no branch, since which run is next cannot be predicted.
  b.fold(0, count, start, [&](Offset index, const Values &heads) -> Values {
    Offset i(b, heads[0]), j(b, heads[1]);
    Value x = peek(first, i), y = peek(second, j);
    take(index, arith::MinUIOp::create(b, x, y));
    Offset isSecond = asIndex(compare(CmpIPredicate::ult, y, x));
    return {(i + 1 - isSecond).materialize(b), (j + isSecond).materialize(b)};
  });
}

EntrySpan Entries::sortByMerging(const EntrySpan &run) {
  if (run.count.getConstant() == 1)
    return run;
  // The width of the sorted runs, and where they start.
  Values end = b.repeat(
      {Offset(1).materialize(b), Offset(0).materialize(b)},
      [&](const Values &pass) { return isLess({b, pass[0]}, run.count); },
      [&](const Values &pass) -> Values {
        Offset width(b, pass[0]), from(b, pass[1]), to = run.count - from;
        b.forEach(0, countParts(run.count, width * 2), [&](Offset pair) {
          Offset at = pair * width * 2, both = min(run.count - at, width * 2);
          EntrySpan first{run.buffer, from + at, min(both, width)};
          merge(first,
                {run.buffer, first.start + first.count, both - first.count}, 0,
                both, [&](const Offset &index, Value entry) {
                  store(entry, {run.buffer, to + at}, index);
                });
        });
        return {(width * 2).materialize(b), to.materialize(b)};
      });
  return {run.buffer, {b, end[1]}, run.count};
}

EntrySpan Entries::sortByDigits(const EntrySpan &run) {
  constexpr int64_t kDigitBits = 8, kRadix = 1 << kDigitBits;
  EntrySpan places{b.allocateOnStack(kRadix, b.getIndexType())};
  auto sortByDigit = [&](Offset pass, const Values &start) {
    EntrySpan from{run.buffer, {b, start[0]}},
        to{run.buffer, run.count - from.start};
    Value shift = arith::IndexCastUIOp::create(
        b, b.getI64Type(), (pass * kDigitBits).materialize(b));
    auto getDigit = [&](Value entry) {
      Value key = asIndex(getKey(entry)).materialize(b);
      key = arith::IndexCastUIOp::create(b, b.getI64Type(), key);
      return asIndex(arith::ShRUIOp::create(b, key, shift)) % kRadix;
    };
    auto advance = [&](const Offset &digit) {
      Offset place(b, load(places, digit));
      store((place + 1).materialize(b), places, digit);
      return place;
    };
    Value zero = Offset(0).materialize(b);
    b.forEach(0, kRadix, [&](Offset digit) { store(zero, places, digit); });
    b.forEach(0, run.count,
              [&](Offset index) { advance(getDigit(load(from, index))); });
    // A digit that all have in common changes nothing.
    return b.ifEqual(
        {b, load(places, getDigit(load(from, 0)))}, run.count,
        [&] { return start; },
        [&]() -> Values {
          b.fold(0, kRadix, {zero}, [&](Offset digit, const Values &before) {
            Offset own(b, load(places, digit));
            store(before[0], places, digit);
            return Values{(Offset(b, before[0]) + own).materialize(b)};
          });
          b.forEach(0, run.count, [&](Offset index) {
            Value entry = load(from, index);
            store(entry, to, advance(getDigit(entry)));
          });
          return {to.start.materialize(b)};
        });
  };
  // A short call of a kernel for long lines may have no entries at all.
  Offset passes = min(max(run.count - 1, 0), 1) * (keyBits / kDigitBits);
  Values end = b.fold(0, passes, {Offset(0).materialize(b)}, sortByDigit);
  return {run.buffer, {b, end[0]}, run.count};
}
