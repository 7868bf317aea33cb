//===- Rules.cpp - What verifiers and builders share ----------------------===//

#include "Rules.h"

#include "llvm/ADT/StringMap.h"

#include <set>

using namespace mlir;
using namespace logos;
using namespace logos::rules;

bool rules::matches(const Mapping &a, const Mapping &b) {
  return a.digits() == b.digits() || a.rejoin() == b.rejoin() || a == b;
}

std::string rules::quote(const Mapping &mapping) {
  return '"' + mapping.str() + '"';
}

InFlightDiagnostic Rule::fail() const {
  return op->emitOpError() << "breaks " << label << ": ";
}

LogicalResult Rule::same(const Twine &what, const Mapping &expected,
                         const Mapping &found) const {
  if (matches(expected, found))
    return success();
  InFlightDiagnostic error = fail()
                             << "expected " << what << " " << quote(expected)
                             << ", but found " << quote(found);
  if (expected.size() != found.size())
    error << " (" << toString(found.size()) << " positions for "
          << toString(expected.size()) << ")";

  Count shared = std::min(expected.size(), found.size());
  Count position = expected.resize(shared)
                       .firstDifference(found.resize(shared))
                       .value_or(shared);
  auto describe = [&](const Mapping &mapping) {
    return position < mapping.size() ? toString(mapping.at(position))
                                     : "past the end";
  };
  if (describe(expected) == describe(found))
    return error << "; they are cut between digits, and too long to compare";
  return error << "; they first differ at position " << toString(position)
               << ", which should be " << describe(expected) << " but is "
               << describe(found);
}

LogicalResult Rule::covers(const Twine &what, const Mapping &found,
                           const Twine &source, const Mapping &needed) const {
  std::optional<Run> missing =
      DigitSet::of(found).firstMissing(DigitSet::of(needed));
  if (!missing)
    return success();
  return fail() << "\"" << missing->str() << "\" is in " << source << " "
                << quote(needed) << ", but not in " << what << " "
                << quote(found);
}

LogicalResult Rule::sameDigits(const Twine &what, const Mapping &found,
                               const Twine &source,
                               const Mapping &needed) const {
  // NOLINTNEXTLINE(readability-suspicious-call-argument): the other direction.
  return failure(failed(covers(what, found, source, needed)) ||
                 failed(covers(source, needed, what, found)));
}

LogicalResult Rule::flits(const Twine &what, StreamType type,
                          int64_t count) const {
  const Mapping &packet = type.getFrame().packet;
  int64_t lanes = count * getFlitLanes(type.getElementType());
  if (packet.size() == lanes)
    return success();
  return fail() << what << " " << quote(packet) << " has "
                << toString(packet.size()) << " lanes, but " << 32 * count
                << " bytes of " << type.getElementType() << " are " << lanes;
}

LogicalResult Rule::cutsEvenly(ArrayRef<Run> runs) const {
  for (const Run &run : runs) {
    if (run.axis.group || run.endsMidBlock())
      return fail() << "\"" << run.str() << "\" is cut between digits";
    std::optional<SmallVector<Run>> pieces = refine(llvm::filter_to_vector(
        runs, [&](const Run &other) { return other.axis == run.axis; }));
    if (!pieces || isRagged(*pieces, run.axis))
      return fail() << "axis " << run.axis.name << " is cut into unequal parts";
  }
  return success();
}

/// How many positions of `mapping` lie between two coordinates of `run`, if one
/// of its digits spans it.
static std::optional<Count> findPlace(const Mapping &mapping, const Run &run) {
  Count place = mapping.size();
  for (const Digit &digit : mapping.digits()) {
    place /= digit.extent;
    if (digit.spans(run))
      return place * (run.step / digit.step);
  }
  return std::nullopt;
}

LogicalResult Rule::keepsPlaces(const Mapping &before,
                                const Mapping &after) const {
  for (const Digit &digit : after.digits())
    for (const Digit &old : before.digits())
      if (std::optional<Run> stays = overlap(digit, old))
        if (findPlace(before, *stays) != findPlace(after, *stays))
          return fail() << "\"" << stays->str() << "\" moves between "
                        << quote(before) << " and " << quote(after);
  return success();
}

/// The digits of `mapping`, cut wherever a digit of `other` starts or ends.
/// Padding goes with the slowest part.
static SmallVector<Digit> cutLike(const Mapping &mapping,
                                  const Mapping &other) {
  SmallVector<Digit> parts;
  for (Digit digit : mapping.digits()) {
    std::set<int64_t, std::greater<>> cuts;
    for (const Digit &theirs : other.digits())
      if (theirs.axis == digit.axis)
        cuts.insert({theirs.step, theirs.end});
    for (int64_t cut : cuts) {
      int64_t below = cut / digit.step;
      if (cut <= digit.step || cut >= digit.end || cut % digit.step != 0 ||
          digit.extent % below != 0)
        continue;
      parts.push_back({{digit.axis, cut, digit.end}, digit.extent / below});
      digit.end = cut;
      digit.extent = Count(below);
    }
    parts.push_back(digit);
  }
  return parts;
}

namespace {
/// A digit of a time, and whether a reduction keeps it.
struct TimeDigit {
  Digit digit;
  bool kept = false;
};
} // namespace

/// The digits of `time`, if deleting some of them leaves `kept`.
static std::optional<SmallVector<TimeDigit>> matchKept(const Mapping &time,
                                                       const Mapping &kept) {
  SmallVector<Digit> wanted = cutLike(kept, time);
  ArrayRef<Digit> rest = wanted;
  SmallVector<TimeDigit> digits;
  for (const Digit &digit : cutLike(time, kept)) {
    digits.push_back({digit, !rest.empty() && rest.front() == digit});
    if (digits.back().kept)
      rest = rest.drop_front();
  }
  if (!rest.empty())
    return std::nullopt;
  return digits;
}

Count rules::countOpenSteps(const Mapping &time, const Mapping &kept,
                            const DigitSet &moved) {
  Count open(1);
  bool folding = false;
  for (const auto &[digit, isKept] :
       matchKept(time, kept).value_or(SmallVector<TimeDigit>())) {
    folding |= !isKept && !moved.contains(digit);
    if (folding && isKept)
      open *= digit.extent;
  }
  return open;
}

LogicalResult Rule::deletesDigits(const Mapping &time,
                                  const Mapping &kept) const {
  if (matchKept(time, kept))
    return success();
  if (failed(covers("the operand's time", time, "the kept time", kept)))
    return failure();
  // The digits are all there, so their order or their padding is wrong.
  DigitSet wanted = DigitSet::of(kept);
  SmallVector<Digit> expected = cutLike(time, kept);
  llvm::erase_if(expected, [&](const Digit &d) { return !wanted.contains(d); });
  if (failed(same("kept time", Mapping(expected), kept)))
    return failure();
  return fail() << "no deletion of digits from " << quote(time) << " leaves "
                << quote(kept);
}

SmallVector<Position> logos::getAcceptedPositions(Operation *op) {
  using enum Position;
  if (isa<SwitchOp>(op))
    return {Fetch};
  if (isa<CollectOp>(op))
    return {Fetch, Switch};
  if (isa<ToTrfOp, AlignOp>(op))
    return {Collect};
  if (isa<ContractOp>(op))
    return {Align};
  if (isa<AccumulateOp>(op))
    return {Contract};
  if (isa<VectorInitOp>(op))
    return {Collect, Accumulate};
  if (isa<VectorMapOp, VectorReduceOp, VectorFinalOp>(op))
    return {Vector};
  if (isa<ToVrfOp, TransposeOp>(op))
    return {Collect, VectorFinal};
  if (isa<CastOp>(op))
    return {Collect, Accumulate, VectorFinal};
  if (isa<CommitOp, CommitViewOp>(op))
    return {Collect, Accumulate, VectorFinal, Cast, Transpose};
  return {};
}

static LogicalResult verifyStreams(Operation *op,
                                   std::optional<Position> position) {
  Value input = op->getOperand(0);
  if (auto stream = dyn_cast<StreamType>(input.getType())) {
    if (!input.hasOneUse()) {
      InFlightDiagnostic error = Rule(op, "common_c1").fail()
                                 << "a stream has at most one use; fetch the "
                                    "data again, or commit it first";
      for (Operation *user : input.getUsers())
        if (user != op)
          error.attachNote(user->getLoc()) << "also used here";
      return error;
    }
    SmallVector<Position> accepted = getAcceptedPositions(op);
    if (!llvm::is_contained(accepted, stream.getPosition())) {
      InFlightDiagnostic error = Rule(op, "common_c2").fail()
                                 << "takes a stream at ";
      llvm::interleave(
          accepted, [&](Position p) { error << stringifyEnum(p); },
          [&] { error << " or "; });
      return error << ", not at " << stringifyEnum(stream.getPosition());
    }
  }
  auto result = dyn_cast<StreamType>(op->getResult(0).getType());
  if (position && result.getPosition() != *position)
    return Rule(op, "common_c2").fail()
           << "gives a stream at " << stringifyEnum(*position) << ", not at "
           << stringifyEnum(result.getPosition());
  return success();
}

LogicalResult rules::verifyCommon(Operation *op,
                                  std::optional<Position> position,
                                  Changes changes) {
  if (failed(verifyStreams(op, position)))
    return failure();

  auto values = llvm::filter_to_vector(op->getOperands(), [](Value operand) {
    return isa<MappedType>(operand.getType());
  });
  values.push_back(op->getResult(0));
  llvm::StringMap<int64_t> sizes;
  for (Value value : values)
    for (const Axis &axis : typeOf(value).getAxes().getAxes())
      if (int64_t size = sizes.try_emplace(axis.name, axis.size).first->second;
          size != axis.size)
        return Rule(op, "common_c3").fail()
               << "axis " << axis.name << " has size " << size
               << " in one type and " << axis.size << " in another";

  Rule placement(op, "common_c4");
  const Frame &in = frameOf(values.front());
  for (Value value : ArrayRef(values).drop_front()) {
    StringRef whose = value == values.back() ? "result "
                      : isViewOp(op)         ? "operand "
                                             : "register ";
    const Frame &frame = frameOf(value);
    if ((!changes.chip &&
         failed(placement.same(whose + "chip", in.chip, frame.chip))) ||
        failed(placement.same(whose + "cluster", in.cluster, frame.cluster)) ||
        (!changes.slice &&
         failed(placement.same(whose + "slice", in.slice, frame.slice))))
      return failure();
  }

  Type from = typeOf(values.front()).getElementType();
  Type to = typeOf(values.back()).getElementType();
  if (!changes.elementType && from != to)
    return Rule(op, "common_c5").fail()
           << "cannot change the element type from " << from << " to " << to;
  return success();
}

void rules::buildStream(OperationState &state, Value input, Position position,
                        const Frame &frame, Type elementType) {
  MappedType type = typeOf(input);
  state.addOperands(input);
  state.addTypes(
      StreamType::get(state.getContext(), position,
                      elementType ? elementType : type.getElementType(),
                      type.getAxes(), frame));
}
