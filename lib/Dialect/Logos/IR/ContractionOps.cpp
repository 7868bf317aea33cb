//===- ContractionOps.cpp - align, contract and accumulate ----------------===//

#include "Rules.h"

#include "mlir/IR/Builders.h"

using namespace mlir;
using namespace logos;
using namespace logos::rules;

//===----------------------------------------------------------------------===//
// align
//===----------------------------------------------------------------------===//

void AlignOp::build(OpBuilder &, OperationState &state, Value input,
                    Value weights, bool joinFlits, const Mapping &repeat) {
  const Frame &in = frameOf(input);
  Mapping steps = Mapping::join({in.time, repeat});
  int64_t joined = joinFlits && steps.isDivisibleBy(Count(2)) ? 2 : 1;
  Mapping packet = Mapping::join({(steps % joined).resize(2), in.packet});
  buildStream(state, input, Position::Align,
              in.stream(steps / joined, packet, frameOf(weights).row));
  state.addOperands(weights);
}

LogicalResult AlignOp::verify() {
  if (failed(verifyCommon(*this, Position::Align)))
    return failure();
  Type lhs = getInput().getType().getElementType();
  Type rhs = getWeights().getType().getElementType();
  if (lhs != rhs && !(lhs.isInteger(8) && rhs.isInteger(8)))
    return Rule(*this, "align_c1").fail()
           << "cannot pair " << lhs << " with weights of " << rhs
           << "; widen the narrower in its fetch";

  const Frame &in = frameOf(getInput()), &trf = frameOf(getWeights()),
              &out = getType().getFrame();
  int64_t lanes = getFlitLanes(lhs);
  Rule packet(*this, "align_c3");
  if (failed(Rule(*this, "align_c2").same("result row", trf.row, out.row)) ||
      failed(packet.flits("result packet", getType(), 2)) ||
      failed(packet.same("lower flit", in.packet, out.packet % lanes)))
    return failure();

  Mapping steps = Mapping::join({out.time, (out.packet / lanes).strip()});
  Mapping repeat;
  if (steps.isDivisibleBy(in.time.size()))
    repeat = steps % (steps.size() / in.time.size());
  if (failed(Rule(*this, "align_c4")
                 .same("result time and upper flit",
                       Mapping::join({in.time, repeat}), steps)) ||
      failed(Rule(*this, "align_c5")
                 .covers("the weights' element", trf.element, "the added time",
                         repeat)))
    return failure();
  return Rule(*this, "align_c6")
      .covers("result time and packet", Mapping::join({out.time, out.packet}),
              "the weights' element", trf.element);
}

//===----------------------------------------------------------------------===//
// contract
//===----------------------------------------------------------------------===//

void ContractOp::build(OpBuilder &, OperationState &state, Value input,
                       int64_t summedLanes) {
  const Frame &in = frameOf(input);
  buildStream(state, input, Position::Contract,
              in.stream(in.time, (in.packet / summedLanes).strip(), in.row),
              getAccumulatorType(typeOf(input).getElementType()));
}

LogicalResult ContractOp::verify() {
  if (failed(verifyCommon(*this, Position::Contract, {.elementType = true})))
    return failure();
  Type from = getInput().getType().getElementType();
  if (getType().getElementType() != getAccumulatorType(from))
    return Rule(*this, "contract_c1").fail()
           << "products of " << from << " sum in " << getAccumulatorType(from)
           << ", not in " << getType().getElementType();
  if (getProduct() == Product::Xor && !from.isInteger(1))
    return Rule(*this, "contract_c2").fail()
           << "Xor takes i1, not " << from << "; to_dm can read bytes as bits";

  const Frame &in = frameOf(getInput()), &out = getType().getFrame();
  Rule kept(*this, "contract_c3");
  if (failed(kept.same("result row", in.row, out.row)) ||
      failed(kept.same("result time", in.time, out.time)) ||
      failed(
          Rule(*this, "contract_c4").flits("packet", getInput().getType(), 2)))
    return failure();

  // The first sum that leaves no more lanes than were found is the one meant.
  Mapping found = out.packet.strip(), expected = in.packet.strip();
  for (int64_t summed = 2; expected.size() > found.size(); summed *= 2)
    expected = (in.packet / summed).strip();
  return Rule(*this, "contract_c5").same("result lanes", expected, found);
}

//===----------------------------------------------------------------------===//
// accumulate
//===----------------------------------------------------------------------===//

/// The result if no step of time were kept.
static Frame inferSums(const Frame &in, AccumulateKind kind) {
  Mapping lanes = in.packet.strip();
  if (kind == AccumulateKind::Interleaved)
    return in.stream(lanes, in.row.padToMultiple(kVectorLanes));
  lanes = lanes.padToMultiple(kVectorLanes);
  return in.stream(Mapping::join({in.row, lanes / kVectorLanes}),
                   lanes % kVectorLanes);
}

static Frame inferSums(AccumulateOp op) {
  return inferSums(frameOf(op.getInput()),
                   op.getKind().value_or(AccumulateKind::Interleaved));
}

/// K, the part of the result's time that is slower than the lanes and rows.
static Mapping getKeptTime(AccumulateOp op) {
  const Mapping &time = op.getType().getFrame().time;
  Count faster = inferSums(op).time.size();
  return time.isDivisibleBy(faster) ? time / faster : Mapping();
}

void AccumulateOp::build(OpBuilder &builder, OperationState &state, Value input,
                         AccumulateKind kind, const Mapping &keptTime) {
  Frame out = inferSums(frameOf(input), kind);
  out.time = Mapping::join({keptTime, out.time});
  buildStream(state, input, Position::Accumulate, out);
  state.getOrAddProperties<Properties>().kind =
      builder.getAttr<AccumulateKindAttr>(kind);
}

Count AccumulateOp::getOpenSteps() {
  return countOpenSteps(frameOf(getInput()).time, getKeptTime(*this));
}

LogicalResult AccumulateOp::verify() {
  if (failed(verifyCommon(*this, Position::Accumulate)))
    return failure();
  Type type = getType().getElementType();
  if (!getKind())
    return Rule(*this, "accumulate_c1").fail()
           << "needs kind(Interleaved) or kind(Sequential)";
  if (type != getAccumulatorType(type))
    return Rule(*this, "accumulate_c1").fail()
           << "sums i32 or f32, not " << type;

  Frame sums = inferSums(*this);
  const Frame &out = getType().getFrame();
  Mapping kept = getKeptTime(*this);
  Rule packet(*this, "accumulate_c2");
  if (failed(packet.flits("result packet", getType(), 1)) ||
      failed(packet.same("result packet", sums.packet, out.packet)) ||
      failed(Rule(*this, "accumulate_c3")
                 .same("result time", Mapping::join({kept, sums.time}),
                       out.time)) ||
      failed(Rule(*this, "accumulate_c4")
                 .deletesDigits(frameOf(getInput()).time, kept)))
    return failure();
  if (uint64_t block = getKBlock().value_or(32); block % 32 != 0)
    return Rule(*this, "accumulate_c5").fail()
           << "k_block " << block << " is not a multiple of 32";
  return success();
}
