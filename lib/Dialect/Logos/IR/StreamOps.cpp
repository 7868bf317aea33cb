//===- StreamOps.cpp - collect, transpose and cast ------------------------===//

#include "Rules.h"

#include "mlir/IR/Builders.h"

using namespace mlir;
using namespace logos;
using namespace logos::rules;

//===----------------------------------------------------------------------===//
// collect
//===----------------------------------------------------------------------===//

static Frame inferCollect(MappedType input) {
  const Frame &in = input.getFrame();
  int64_t lanes = getFlitLanes(input.getElementType());
  Mapping padded = in.packet.padToMultiple(lanes);
  return in.stream(Mapping::join({in.time, padded / lanes}), padded % lanes);
}

void CollectOp::build(OpBuilder &, OperationState &state, Value input) {
  buildStream(state, input, Position::Collect, inferCollect(typeOf(input)));
}

LogicalResult CollectOp::verify() {
  if (failed(verifyCommon(*this, Position::Collect)))
    return failure();
  Frame expected = inferCollect(getInput().getType());
  const Frame &out = getType().getFrame();
  if (failed(Rule(*this, "collect_c1")
                 .same("result packet", expected.packet, out.packet)))
    return failure();
  return Rule(*this, "collect_c2").same("result time", expected.time, out.time);
}

//===----------------------------------------------------------------------===//
// transpose
//===----------------------------------------------------------------------===//

/// Finds `rows` in `time`, by trying its slowest digit against each of time's.
static std::optional<TransposeOp::Parts> findRows(const Mapping &time,
                                                  const Mapping &rows) {
  if (rows.size() == 1)
    return TransposeOp::Parts{.outer = time};
  const Digit &first = rows.digits().front();
  Count place = time.size();
  for (const Digit &digit : time.digits()) {
    place /= digit.extent;
    if (digit.axis != first.axis || first.step % digit.step != 0)
      continue;
    Count end = place * (first.step / digit.step) * first.extent;
    if (!time.isDivisibleBy(end) || end % rows.size() != 0)
      continue;
    Count inner = end / rows.size();
    TransposeOp::Parts parts{time / end, rows, time % inner};
    if (matches(time, Mapping::join({parts.outer, rows, parts.inner})))
      return parts;
  }
  return std::nullopt;
}

/// The parts, with as much padding on X as the result's time has room for.
static std::optional<TransposeOp::Parts> findParts(const Frame &in,
                                                   const Frame &out) {
  std::optional<TransposeOp::Parts> parts =
      findRows(in.time, out.packet.strip());
  if (!parts)
    return std::nullopt;
  Count room = out.time.size() / (parts->outer.size() * parts->inner.size());
  Mapping lanes = in.packet.strip();
  parts->lanes = lanes.resize(std::max(room, lanes.size()));
  return parts;
}

void TransposeOp::build(OpBuilder &, OperationState &state, Value input,
                        const Mapping &rows) {
  const Frame &in = frameOf(input);
  // If the rows are not there, any result will do: the verifier says why.
  Parts parts = findRows(in.time, rows.strip()).value_or(Parts());
  buildStream(
      state, input, Position::Transpose,
      in.stream(
          Mapping::join({parts.outer, parts.inner, in.packet.strip()}),
          rows.padToMultiple(getFlitLanes(typeOf(input).getElementType()))));
}

TransposeOp::Parts TransposeOp::getParts() {
  return findParts(frameOf(getInput()), getType().getFrame()).value_or(Parts());
}

LogicalResult TransposeOp::verify() {
  Rule oneFlit(*this, "transpose_c1");
  if (failed(verifyCommon(*this, Position::Transpose)) ||
      failed(oneFlit.flits("packet", getInput().getType(), 1)) ||
      failed(oneFlit.flits("result packet", getType(), 1)))
    return failure();
  const Frame &in = frameOf(getInput()), &out = getType().getFrame();
  std::optional<Parts> parts = findParts(in, out);
  if (!parts)
    return Rule(*this, "transpose_c2").fail()
           << "the result's lanes " << quote(out.packet.strip())
           << " are not a run of time " << quote(in.time);
  return Rule(*this, "transpose_c3")
      .same("result time",
            Mapping::join({parts->outer, parts->inner, parts->lanes}),
            out.time);
}

//===----------------------------------------------------------------------===//
// cast
//===----------------------------------------------------------------------===//

static Frame inferCast(const Frame &in, Type elementType) {
  return in.stream(in.time, in.packet.resize(getFlitLanes(elementType)));
}

void CastOp::build(OpBuilder &, OperationState &state, Value input,
                   Type elementType) {
  buildStream(state, input, Position::Cast,
              inferCast(frameOf(input), elementType), elementType);
}

LogicalResult CastOp::verify() {
  if (failed(verifyCommon(*this, Position::Cast, {.elementType = true})))
    return failure();
  Type from = getInput().getType().getElementType();
  Type to = getType().getElementType();
  if (from != getAccumulatorType(to))
    return Rule(*this, "cast_c1").fail()
           << "narrows i32 to integers and f32 to floats, not " << from
           << " to " << to;
  Frame expected = inferCast(frameOf(getInput()), to);
  const Frame &out = getType().getFrame();
  if (failed(Rule(*this, "cast_c2").flits("packet", getInput().getType(), 1)) ||
      failed(Rule(*this, "cast_c3")
                 .same("result packet", expected.packet, out.packet)))
    return failure();
  return Rule(*this, "cast_c4").same("result time", expected.time, out.time);
}
