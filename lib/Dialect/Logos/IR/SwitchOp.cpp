//===- SwitchOp.cpp - The switch network's configurations -----------------===//

#include "Rules.h"

#include "mlir/IR/Builders.h"

using namespace mlir;
using namespace logos;
using namespace logos::rules;

namespace {
/// A configuration other than Custom, with the sizes of its parts.
struct Route {
  SwitchConfig config;
  Count s1, s0, t0;

  bool divides(const Frame &in) const {
    return in.slice.isDivisibleBy(s1 * s0) &&
           in.time.isDivisibleBy(
               config == SwitchConfig::InterTranspose ? s1 * t0 : t0);
  }

  /// The size of the place that new digits take, and its stride in the slice.
  std::pair<Count, Count> freshPlace() const {
    switch (config) {
    case SwitchConfig::Broadcast01:
      return {s1 * s0, Count(1)};
    case SwitchConfig::Broadcast1:
      return {s1, s0};
    case SwitchConfig::TransposedBroadcast1:
      return {s0, s1};
    default:
      return {Count(1), Count(1)};
    }
  }

  Mapping freshIn(const Frame &out) const {
    auto [size, stride] = freshPlace();
    return out.slice / stride % size;
  }

  Frame apply(const Frame &in, const Mapping &fresh) const {
    Mapping upper = in.slice / (s1 * s0), middle = in.slice / s0 % s1,
            lower = in.slice % s0;
    const Mapping &time = in.time;
    auto result = [&](ArrayRef<Mapping> slice, ArrayRef<Mapping> steps) {
      Frame out = in.stream(Mapping::join(steps), in.packet);
      out.slice = Mapping::join(slice);
      return out;
    };
    switch (config) {
    case SwitchConfig::Broadcast01:
      return result({upper, fresh}, {time / t0, middle, time % t0, lower});
    case SwitchConfig::Broadcast1:
      return result({upper, fresh, lower}, {time, middle});
    case SwitchConfig::TransposedBroadcast1:
      return result({upper, fresh, middle}, {time, lower});
    case SwitchConfig::InterTranspose:
      return result({upper, time / t0 % s1, lower},
                    {time / (t0 * s1), time % t0, middle});
    default:
      return result({upper, lower, middle}, time);
    }
  }

  bool gives(const Frame &in, const Frame &out) const {
    Frame expected = apply(in, freshIn(out));
    return matches(expected.slice, out.slice) &&
           matches(expected.time, out.time);
  }
};
} // namespace

/// The sizes that a part of `mapping` could have: a digit's small factors and
/// powers of two, and the places where a digit of it, or of the result, starts
/// or ends.
static SmallVector<Count> candidateCuts(const Mapping &mapping,
                                        const Frame &out) {
  constexpr int64_t kSmallFactor = 64;
  SmallVector<Count> cuts{Count(1)};
  Count place = mapping.size();
  Mapping others = Mapping::join({out.slice, out.time});
  for (const Digit &digit : mapping.digits()) {
    cuts.push_back(place);
    place /= digit.extent;
    for (Count power(2); digit.extent % power == 0; power *= 2)
      cuts.push_back(place * power);
    // Padding can hide a cut from the result's digits.
    for (int64_t factor = 3; factor <= kSmallFactor; ++factor)
      if (digit.extent % factor == 0)
        cuts.push_back(place * factor);
    for (const Digit &other : others.digits())
      for (int64_t cut : {other.step, other.end})
        if (other.axis == digit.axis && cut % digit.step == 0)
          cuts.push_back(place * (cut / digit.step));
  }
  llvm::erase_if(cuts,
                 [&](const Count &n) { return !mapping.isDivisibleBy(n); });
  llvm::sort(cuts);
  cuts.erase(llvm::unique(cuts), cuts.end());
  return cuts;
}

static SmallVector<Count> givenOrCuts(IntegerAttr given, const Mapping &mapping,
                                      const Frame &out) {
  return given ? SmallVector<Count>{Count(given.getInt())}
               : candidateCuts(mapping, out);
}

/// The values that t0 could have under `config`.
static SmallVector<Count> findTimeCuts(SwitchOp op, SwitchConfig config) {
  bool cutsTime = config == SwitchConfig::Broadcast01 ||
                  config == SwitchConfig::InterTranspose;
  return givenOrCuts(op.getT0Attr(),
                     cutsTime ? frameOf(op.getInput()).time : Mapping(),
                     op.getType().getFrame());
}

/// Refuses an op that leaves so much out that findRoute would take seconds.
static LogicalResult verifySearch(SwitchOp op) {
  constexpr size_t kMaxTries = 32768;
  SwitchConfig config = op.getConfig().value_or(SwitchConfig::InterTranspose);
  size_t tries = findTimeCuts(op, config).size();
  for (IntegerAttr given : {op.getS0Attr(), op.getS1Attr()})
    tries *= givenOrCuts(given, frameOf(op.getInput()).slice,
                         op.getType().getFrame())
                 .size();
  if (config == SwitchConfig::Custom || tries <= kMaxTries)
    return success();
  return op.emitOpError() << "could cut its slice and time in " << tries
                          << " ways, but at most " << kMaxTries
                          << " are tried; write its config and sizes";
}

/// The sizes under which `config` gives the op's result. Failing that, the last
/// that at least divide, to say what was expected.
static std::optional<Route> findRoute(SwitchOp op, SwitchConfig config) {
  const Frame &in = frameOf(op.getInput()), &out = op.getType().getFrame();
  SmallVector<Count> timeCuts = findTimeCuts(op, config);
  std::optional<Route> nearest;
  for (const Count &s0 : givenOrCuts(op.getS0Attr(), in.slice, out)) {
    if (!in.slice.isDivisibleBy(s0))
      continue;
    for (const Count &s1 : givenOrCuts(op.getS1Attr(), in.slice / s0, out)) {
      for (const Count &t0 : timeCuts) {
        Route route{config, s1, s0, t0};
        if (!route.divides(in))
          continue;
        bool fits =
            in.time.size() * route.freshPlace().first == out.time.size();
        if (fits && route.gives(in, out))
          return route;
        if (fits || !nearest)
          nearest = route;
      }
    }
  }
  return nearest;
}

static LogicalResult verifyUnused(SwitchOp op, ArrayRef<Run> fresh) {
  DigitSet used = frameOf(op.getInput()).digits().intersect(DigitSet(fresh));
  if (used.empty())
    return success();
  return Rule(op, "switch_c4").fail()
         << "\"" << used.str()
         << "\" is new in the slice, but the operand already has it";
}

static LogicalResult verifyRoute(SwitchOp op, SwitchConfig config) {
  const Frame &in = frameOf(op.getInput()), &out = op.getType().getFrame();
  std::optional<Route> route = findRoute(op, config);
  if (!route)
    return Rule(op, "switch_c2").fail()
           << "the given sizes do not divide the " << toString(in.slice.size())
           << " slices and " << toString(in.time.size()) << " steps";
  Mapping fresh = route->freshIn(out);
  Frame expected = route->apply(in, fresh);
  Rule table(op, "switch_c3");
  if (failed(table.same("result slice", expected.slice, out.slice)) ||
      failed(table.same("result time", expected.time, out.time)))
    return failure();
  return verifyUnused(op, DigitSet::of(fresh).runs());
}

static Count countLive(const Mapping &mapping) {
  Count live(1);
  for (const Digit &digit : mapping.digits())
    live *= digit.count();
  return live;
}

static LogicalResult verifyCustom(SwitchOp op) {
  const Frame &in = frameOf(op.getInput()), &out = op.getType().getFrame();
  Count added = out.time.isDivisibleBy(in.time.size())
                    ? out.time.size() / in.time.size()
                    : Count(1);
  Mapping arrived = out.time % added;
  Rule table(op, "switch_c3");
  if (failed(table.same("result time", Mapping::join({in.time, arrived}),
                        out.time)))
    return failure();

  SmallVector<Run> runs(in.slice.digits());
  llvm::append_range(runs, out.slice.digits());
  std::optional<SmallVector<Run>> pieces = refine(runs);
  if (!pieces)
    return table.fail() << "the cuts of " << quote(in.slice) << " and "
                        << quote(out.slice) << " do not divide one another";
  DigitSet before = DigitSet::of(in.slice), after = DigitSet::of(out.slice);
  SmallVector<Run> fresh = llvm::filter_to_vector(
      *pieces, [&](const Run &piece) { return !before.contains(piece); });
  if (failed(verifyUnused(op, fresh)))
    return failure();
  if (countLive(out.slice) < countLive(in.slice))
    return Rule(op, "switch_c4").fail()
           << "result slice " << quote(out.slice) << " has more padding than "
           << quote(in.slice);

  // Read slowest first, each departed piece may account for the next part of
  // what arrived.
  SmallVector<Run> pending(arrived.digits());
  llvm::erase_if(pending, [](const Run &run) { return run.count() == 1; });
  for (const Digit &digit : in.slice.digits()) {
    for (const Run &piece : *pieces) {
      if (pending.empty() || !digit.spans(piece) || after.contains(piece))
        continue;
      Run &next = pending.front();
      if (!overlap(piece, next) || next.end > piece.end)
        continue;
      if (next.step < piece.step)
        next.end = piece.step;
      else if (next.step == piece.step)
        pending.erase(pending.begin());
    }
  }
  if (!pending.empty())
    return Rule(op, "switch_c5").fail()
           << "time gains " << quote(arrived) << ", but \""
           << pending.front().str() << "\" is not the next digit to leave "
           << quote(in.slice);
  return success();
}

void SwitchOp::build(OpBuilder &builder, OperationState &state, Value input,
                     SwitchConfig config, int64_t s1, int64_t s0, int64_t t0,
                     const Mapping &fresh) {
  Route route{config, Count(s1), Count(s0), Count(t0)};
  const Frame &in = frameOf(input);
  // If the sizes do not divide, any result will do: the verifier says why.
  buildStream(state, input, Position::Switch,
              route.divides(in)
                  ? route.apply(in, fresh.resize(route.freshPlace().first))
                  : in);
  auto &properties = state.getOrAddProperties<Properties>();
  properties.config = builder.getAttr<SwitchConfigAttr>(config);
  properties.s1 = builder.getI64IntegerAttr(s1);
  properties.s0 = builder.getI64IntegerAttr(s0);
  if (t0 != 1)
    properties.t0 = builder.getI64IntegerAttr(t0);
}

SwitchConfig SwitchOp::resolveConfig() {
  if (std::optional<SwitchConfig> config = getConfig())
    return *config;
  using enum SwitchConfig;
  for (SwitchConfig config : {Transpose, Broadcast1, TransposedBroadcast1,
                              Broadcast01, InterTranspose})
    if (std::optional<Route> route = findRoute(*this, config))
      if (route->gives(frameOf(getInput()), getType().getFrame()))
        return config;
  return Custom;
}

LogicalResult SwitchOp::verify() {
  const Frame &in = frameOf(getInput()), &out = getType().getFrame();
  Rule kept(*this, "switch_c1");
  if (failed(verifyCommon(*this, Position::Switch, {.slice = true})) ||
      failed(kept.same("result packet", in.packet, out.packet)))
    return failure();
  if (in.slice.size() != out.slice.size())
    return kept.fail() << "cannot turn " << toString(in.slice.size())
                       << " slices into " << toString(out.slice.size());
  if (failed(verifySearch(*this)))
    return failure();
  SwitchConfig config = resolveConfig();
  return config == SwitchConfig::Custom ? verifyCustom(*this)
                                        : verifyRoute(*this, config);
}
