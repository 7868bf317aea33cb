//===- CheckRngd.cpp - The limits of the RNGD chip ------------------------===//

#include "Registers.h"

#include "logos/Dialect/Logos/Transforms/Passes.h"

#include "llvm/ADT/TypeSwitch.h"

namespace logos {
#define GEN_PASS_DEF_CHECKRNGDPASS
#include "logos/Dialect/Logos/Transforms/Passes.h.inc"
} // namespace logos

using namespace mlir;
using namespace logos;
using namespace logos::registers;

static constexpr int64_t kClusters = 2, kSlices = 256;
static constexpr int64_t kDmBytes = 512 * 1024, kVrfBytes = 8 * 1024;
static constexpr int64_t kMaxLoops = 8, kMaxLoopSteps = 65536;
/// Memory is read and written in words of 8 bytes.
static constexpr int64_t kWordBits = 64;

static bool isOneOf(const Count &count, ArrayRef<int64_t> allowed) {
  return llvm::any_of(allowed, [&](int64_t n) { return count == n; });
}

static bool isPowerOfTwo(Count count) {
  while (count % 2 == 0)
    count /= 2;
  return count == 1;
}

/// The types that the chip widens, multiplies and narrows to.
static bool isNarrowType(Type type) {
  return type.isSignlessInteger(4) || type.isSignlessInteger(8) ||
         isa<Float8E4M3FNType, BFloat16Type>(type);
}

static bool canConvert(Type narrow, Type wide) {
  return narrow == wide ||
         (isNarrowType(narrow) && wide == getAccumulatorType(narrow));
}

static Count countBits(const Count &lanes, Value value) {
  return lanes *
         int64_t(typeOf(value).getElementType().getIntOrFloatBitWidth());
}

static std::string inBytes(const Count &bits) {
  return bits % 8 == 0 ? toString(bits / 8) + " bytes"
                       : toString(bits) + " bits";
}

namespace {
struct AddressLoop {
  Count steps, stride;
};
} // namespace

/// The loops, fastest first, that visit a buffer laid out as `stored` in the
/// order of `read`. Fails where no loops can: on a part of a group.
static std::optional<SmallVector<AddressLoop>>
findAddressLoops(const Mapping &stored, const Mapping &read) {
  auto places = stored.strides(), runs = read.strides();
  if (!places || !runs)
    return std::nullopt;
  SmallVector<AddressLoop> loops;
  auto addLoop = [&](const Count &steps, const Count &stride) {
    if (!loops.empty() && loops.back().steps * loops.back().stride == stride)
      loops.back().steps *= steps;
    else
      loops.push_back({steps, stride});
  };
  for (size_t i : llvm::reverse(llvm::seq(runs->size()))) {
    const StridedRun &run = (*runs)[i];
    // The slowest part of a run also steps through the padding after it.
    Count extent =
        (i ? Count((*runs)[i - 1].stride) : read.size()) / run.stride;
    for (int64_t step = run.step, end; step < run.end; step = end) {
      end = run.end;
      Count stride(0);
      for (const StridedRun &place : *places) {
        if (place.axis != run.axis || place.end <= step)
          continue;
        end = std::min(end, place.step > step ? place.step : place.end);
        if (place.step <= step)
          stride = Count(place.stride) * (step / place.step);
      }
      Count steps = end == run.end ? extent : Count(end / step);
      extent = ceilDiv(extent, steps);
      addLoop(steps, stride);
    }
  }
  return loops;
}

namespace {
/// What a vector_reduce folds.
struct Folds {
  explicit Folds(VectorReduceOp op) {
    const Frame &in = frameOf(op.getInput()), &out = op.getType().getFrame();
    DigitSet kept = out.digits();
    within = DigitSet::of({in.time, in.packet}).subtract(kept);
    across = DigitSet::of(in.slice).subtract(kept);
  }

  DigitSet within, across;
};

/// Reports every limit that one op exceeds.
class Checker {
public:
  explicit Checker(Operation *op) : current(op) {}

  bool run() {
    TypeSwitch<Operation *>(current)
        .Case<FetchOp, SwitchOp, ToTrfOp, ToVrfOp, AlignOp, ContractOp,
              AccumulateOp, CastOp, TransposeOp, CommitOp, VectorReduceOp>(
            [&](auto op) { check(op); });
    for (Value result : current->getResults())
      checkValue(result);
    for (Region &region : current->getRegions())
      for (Block &block : region)
        for (Value argument : block.getArguments())
          checkValue(argument);
    return withinLimits;
  }

private:
  InFlightDiagnostic fail(StringRef label) {
    withinLimits = false;
    return current->emitOpError() << "exceeds " << label << ": ";
  }

  void checkValue(Value value) {
    auto type = dyn_cast<MappedType>(value.getType());
    if (!type)
      return;
    // Once, where the type enters; fetch and cast have rules of their own.
    Type element = type.getElementType();
    if ((!isChainOp(current) || isa<ToDmOp>(current)) &&
        (element.isInteger(1) || isa<Float8E5M2Type, Float16Type>(element)))
      fail("type_l1") << "RNGD has no " << element;
    if (isa<DmType>(type) && countBytes(type) > kDmBytes)
      fail("dm_l1") << "a value takes " << toString(countBytes(type))
                    << " bytes of each slice, which has " << kDmBytes;
  }

  void checkLoops(StringRef label, const Mapping &stored, const Mapping &time,
                  const Mapping &packet) {
    Mapping read = Mapping::join({time, packet});
    // A prefix of a group, say, is one loop if it is visited as it is stored.
    std::optional<SmallVector<AddressLoop>> loops =
        findAddressLoops(stored, read);
    if (!loops && stored.strip() == read.strip())
      loops = {{read.size(), Count(1)}};
    if (!loops) {
      fail(label) << "no address loops visit \"" << stored.str() << "\" as \""
                  << read.str() << "\"";
      return;
    }
    if (loops->size() > kMaxLoops)
      fail(label) << "needs " << loops->size() << " address loops, of at most "
                  << kMaxLoops;
    for (const AddressLoop &loop : *loops)
      if (loop.steps > kMaxLoopSteps)
        fail(label) << "an address loop has " << toString(loop.steps)
                    << " steps, of at most " << kMaxLoopSteps;
  }

  void checkRows(StringRef label, const Mapping &row) {
    if (!isOneOf(row.size(), {1, 2, 4, 8}))
      fail(label) << "has " << toString(row.size())
                  << " rows, not 1, 2, 4 or 8";
  }

  void check(FetchOp op) {
    const Frame &out = op.getType().getFrame();
    if (out.cluster.size() != kClusters || out.slice.size() != kSlices)
      fail("fetch_l1") << "runs on " << toString(out.cluster.size())
                       << " clusters of " << toString(out.slice.size())
                       << " slices, not " << kClusters << " of " << kSlices
                       << "; pad them with '#'";
    if (Count bits = countBits(out.packet.size(), op); bits % kWordBits != 0)
      fail("fetch_l2") << "a packet of " << inBytes(bits)
                       << " is no multiple of 8 bytes";
    Type from = op.getInput().getType().getElementType();
    if (!canConvert(from, op.getType().getElementType()))
      fail("fetch_l3") << "RNGD cannot widen " << from << " to "
                       << op.getType().getElementType();
    if (op.getZeroPoint().value_or(0) != 0)
      fail("fetch_l3") << "RNGD has no zero point";
    checkLoops("fetch_l4", frameOf(op.getInput()).element, out.time,
               out.packet);
  }

  void check(SwitchOp op) {
    if (op.resolveConfig() != SwitchConfig::Custom)
      return;
    const Mapping &before = frameOf(op.getInput()).slice,
                  &after = op.getType().getFrame().slice;
    Count ring(1);
    while (before / ring != after / ring)
      ring = before.isDivisibleBy(ring * 2) ? ring * 2 : before.size();
    if (!isPowerOfTwo(ring))
      fail("switch_l1") << "no ring of a power of two among the "
                        << toString(ring) << " slices holds all that move";
    else if (op.getRing() && ring != op.getRingAttr().getInt())
      fail("switch_l1") << "data moves within rings of " << toString(ring)
                        << " slices, not " << *op.getRing();
  }

  void check(ToTrfOp op) {
    checkRows("to_trf_l1", op.getType().getFrame().row);
    TrfAddress part = op.getAddress().value_or(TrfAddress::Full);
    int64_t room = part == TrfAddress::Full ? kTrfBytes : kTrfHalfBytes;
    if (Count bytes = countBytes(op.getType()); bytes > room)
      fail("to_trf_l2") << "takes " << toString(bytes) << " bytes, but "
                        << stringifyEnum(part) << " has " << room;
  }

  void check(ToVrfOp op) {
    int64_t address = op.getAddress().value_or(0);
    if (Count bytes = countBytes(op.getType()); bytes + address > kVrfBytes)
      fail("to_vrf_l1") << "takes " << toString(bytes) << " bytes from "
                        << address << ", but the VRF has " << kVrfBytes;
  }

  void check(AlignOp op) {
    const Frame &out = op.getType().getFrame();
    checkRows("align_l1", out.row);
    Type weights = op.getWeights().getType().getElementType();
    if (weights != op.getType().getElementType())
      fail("align_l2") << "RNGD cannot pair " << op.getType().getElementType()
                       << " with " << weights;
    checkLoops("align_l3", frameOf(op.getWeights()).element, out.time,
               out.packet);
  }

  void check(ContractOp op) {
    if (Type type = op.getInput().getType().getElementType();
        !isNarrowType(type))
      fail("contract_l1") << "RNGD cannot multiply " << type;
    Count lanes = op.getType().getFrame().packet.size();
    if (!isPowerOfTwo(lanes) || lanes > 32)
      fail("contract_l2") << "gives " << toString(lanes)
                          << " lanes, not a power of two up to 32";
  }

  void check(AccumulateOp op) {
    const Frame &in = frameOf(op.getInput());
    if (in.packet.size() > 32)
      fail("accumulate_l1")
          << "takes " << toString(in.packet.size()) << " lanes, of at most 32";
    bool interleaved = op.getKind() == AccumulateKind::Interleaved;
    Count lanes = in.packet.strip().size();
    Count open =
        op.getOpenSteps() *
        (interleaved ? lanes
                     : in.row.size() * ceilDiv(lanes, Count(kVectorLanes)));
    if (int64_t room = interleaved ? 128 : 32; open > room)
      fail("accumulate_l2")
          << "keeps " << toString(open) << " packets of sums open, but "
          << stringifyEnum(*op.getKind()) << " has room for " << room;
  }

  void check(CastOp op) {
    Type from = op.getInput().getType().getElementType();
    if (!canConvert(op.getType().getElementType(), from))
      fail("cast_l1") << "RNGD cannot narrow " << from << " to "
                      << op.getType().getElementType();
  }

  void check(TransposeOp op) {
    TransposeOp::Parts parts = op.getParts();
    int64_t width = op.getType().getElementType().isInteger(4) ? 16 : 8;
    if (Count bits = countBits(parts.rows.size(), op); bits > kWordBits)
      fail("transpose_l1") << "its rows take " << inBytes(bits)
                           << ", of at most 8";
    if (Count columns = parts.inner.size() * width;
        !isOneOf(columns, {8, 16, 32}))
      fail("transpose_l2") << "has " << toString(columns)
                           << " columns, not 8, 16 or 32";
    if (parts.lanes.size() > width)
      fail("transpose_l3") << "turns " << toString(parts.lanes.size())
                           << " lanes into steps, of at most " << width;
  }

  void check(CommitOp op) {
    const Mapping &time = frameOf(op.getInput()).time,
                  &element = op.getType().getFrame().element;
    Count lanes = element.size() / time.size();
    if (Count bits = countBits(lanes, op); bits % kWordBits != 0)
      fail("commit_l1") << "writes " << inBytes(bits)
                        << " a step, not 8, 16, 24 or 32 bytes";
    checkLoops("commit_l2", element, time, element % lanes);
  }

  void checkWithinSlice(VectorReduceOp op, const DigitSet &folded) {
    if (op.getKind() == ReduceKind::Mul)
      fail("vector_reduce_l1") << "RNGD has no Mul within a slice";
    if (Count open = op.getOpenSteps(); open > 8)
      fail("vector_reduce_l2")
          << "keeps " << toString(open) << " steps open, of at most 8";
    const Frame &out = op.getType().getFrame();
    const Axis &axis = folded.runs().front().axis;
    DigitSet whole(Run{axis, 1, axis.size});
    DigitSet left = DigitSet::of({out.time, out.packet}).intersect(whole);
    if (!folded.subtract(whole).empty())
      fail("vector_reduce_l4")
          << "folds \"" << folded.str() << "\", which is more than one axis";
    else if (!left.empty())
      fail("vector_reduce_l4") << "folds \"" << folded.str()
                               << "\", but keeps \"" << left.str() << "\"";
  }

  void checkAcrossSlices(VectorReduceOp op, const DigitSet &folded) {
    if (op.getKind() == ReduceKind::Mul &&
        op.getType().getElementType().isInteger())
      fail("vector_reduce_l1") << "RNGD has no Mul of i32 across slices";
    const Mapping &slice = frameOf(op.getInput()).slice;
    bool folding = false;
    for (const Digit &digit : slice.digits()) {
      DigitSet lost = folded.intersect(DigitSet(digit));
      DigitSet kept = DigitSet(digit).subtract(folded);
      if (!kept.empty() &&
          (folding || (!lost.empty() &&
                       kept.runs().back().step < lost.runs().front().step))) {
        fail("vector_reduce_l3")
            << "folds \"" << folded.str()
            << "\", which is not the fastest of \"" << slice.str() << "\"";
        return;
      }
      folding |= !lost.empty();
    }
  }

  void checkOnce(VectorReduceOp op, DigitSet Folds::*unit, StringRef where) {
    for (Operation *earlier = op.getInput().getDefiningOp();
         isa_and_present<VectorMapOp, VectorReduceOp>(earlier) && earlier != op;
         earlier = earlier->getOperand(0).getDefiningOp()) {
      auto reduce = dyn_cast<VectorReduceOp>(earlier);
      if (!reduce || (Folds(reduce).*unit).empty())
        continue;
      InFlightDiagnostic error = fail("vector_reduce_l5")
                                 << "is the pass's second fold " << where;
      error.attachNote(reduce.getLoc()) << "the first is here";
      return;
    }
  }

  void check(VectorReduceOp op) {
    Folds folds(op);
    if (!folds.within.empty()) {
      checkWithinSlice(op, folds.within);
      checkOnce(op, &Folds::within, "within slices");
    }
    if (!folds.across.empty()) {
      checkAcrossSlices(op, folds.across);
      checkOnce(op, &Folds::across, "across slices");
    }
  }

  Operation *current;
  bool withinLimits = true;
};

struct CheckRngd : logos::impl::CheckRngdPassBase<CheckRngd> {
  void runOnOperation() override {
    bool valid = true;
    getOperation()->walk<WalkOrder::PreOrder>(
        [&](Operation *op) { valid &= Checker(op).run(); });
    if (failed(Loads(getOperation()).checkOverwrites()) || !valid)
      signalPassFailure();
    markAllAnalysesPreserved();
  }
};
} // namespace
