//===- VectorOps.cpp - The vector engine ----------------------------------===//

#include "Rules.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/IR/Builders.h"

using namespace mlir;
using namespace logos;
using namespace logos::rules;

/// The common constraints, and vector_c1.
static LogicalResult verifyVectorOp(Operation *op, Position position,
                                    Changes changes = {}) {
  if (failed(verifyCommon(op, position, changes)))
    return failure();
  Rule rule(op, "vector_c1");
  for (Value value : {op->getOperand(0), Value(op->getResult(0))}) {
    auto stream = cast<StreamType>(value.getType());
    Type type = stream.getElementType();
    if (type != getAccumulatorType(type))
      return rule.fail() << "the vector engine takes i32 or f32, not " << type;
    if (failed(rule.flits("packet", stream, 1)))
      return failure();
  }
  return success();
}

/// The constraints of an op that leaves every element in its place.
static LogicalResult verifyInPlace(Operation *op, Position position,
                                   Changes changes = {}) {
  const Frame &in = frameOf(op->getOperand(0)),
              &out = frameOf(op->getResult(0));
  Rule rule(op, "vector_c2");
  return failure(failed(verifyVectorOp(op, position, changes)) ||
                 failed(rule.same("result time", in.time, out.time)) ||
                 failed(rule.same("result packet", in.packet, out.packet)));
}

//===----------------------------------------------------------------------===//
// vector_init and vector_final
//===----------------------------------------------------------------------===//

void VectorInitOp::build(OpBuilder &, OperationState &state, Value input) {
  buildStream(state, input, Position::Vector, frameOf(input));
}

LogicalResult VectorInitOp::verify() {
  return verifyInPlace(*this, Position::Vector);
}

void VectorFinalOp::build(OpBuilder &, OperationState &state, Value input) {
  buildStream(state, input, Position::VectorFinal, frameOf(input));
}

LogicalResult VectorFinalOp::verify() {
  return verifyInPlace(*this, Position::VectorFinal);
}

//===----------------------------------------------------------------------===//
// vector_map
//===----------------------------------------------------------------------===//

bool logos::isScalarComputation(Operation *op) {
  auto isScalar = [](Type type) { return type.isIntOrFloat(); };
  return isa_and_present<arith::ArithDialect, math::MathDialect>(
             op->getDialect()) &&
         llvm::all_of(op->getOperandTypes(), isScalar) &&
         llvm::all_of(op->getResultTypes(), isScalar);
}

void VectorMapOp::build(OpBuilder &builder, OperationState &state, Value input,
                        ValueRange registers,
                        function_ref<Value(OpBuilder &, ValueRange)> body) {
  OpBuilder::InsertionGuard guard(builder);
  Block *block = builder.createBlock(state.addRegion());
  block->addArgument(typeOf(input).getElementType(), state.location);
  for (Value operand : registers)
    block->addArgument(typeOf(operand).getElementType(), state.location);
  Value result = body(builder, block->getArguments());
  YieldOp::create(builder, state.location, result);

  buildStream(state, input, Position::Vector, frameOf(input), result.getType());
  state.addOperands(registers);
}

LogicalResult YieldOp::verify() {
  // The plan dialect builds on this one, so its op is known only by name.
  Operation *parent = (*this)->getParentOp();
  if (parent && (isa<VectorMapOp>(parent) ||
                 parent->getName().getStringRef() == "plan.nest"))
    return success();
  return emitOpError("expects parent op 'logos.vector_map' or 'plan.nest'");
}

LogicalResult VectorMapOp::verify() {
  if (failed(verifyInPlace(*this, Position::Vector, {.elementType = true})))
    return failure();
  const Frame &in = frameOf(getInput());
  Mapping streamed = Mapping::join({in.time, in.packet});
  for (Value operand : getRegisters())
    if (failed(Rule(*this, "vector_map_c1")
                   .covers("time and packet", streamed, "the VRF operand",
                           frameOf(operand).element)))
      return failure();
  return success();
}

LogicalResult VectorMapOp::verifyRegions() {
  Block &body = getRegion().front();
  SmallVector<Type> expected = llvm::map_to_vector(
      getOperands(), [](Value v) { return typeOf(v).getElementType(); });
  if (!llvm::equal(expected, body.getArgumentTypes()))
    return Rule(*this, "vector_map_c2").fail()
           << "expected region arguments (" << expected << "), but found ("
           << body.getArgumentTypes() << ")";

  for (Operation &op : body.without_terminator()) {
    if (isScalarComputation(&op))
      continue;
    InFlightDiagnostic error =
        Rule(*this, "vector_map_c3").fail()
        << "holds only arith and math ops on integer and float scalars";
    error.attachNote(op.getLoc()) << "'" << op.getName() << "' is not one";
    return error;
  }

  auto yield = dyn_cast<YieldOp>(body.back());
  if (!yield || yield.getValue().getType() != getType().getElementType())
    return Rule(*this, "vector_map_c4").fail()
           << "must end in a logos.yield of " << getType().getElementType();
  return success();
}

//===----------------------------------------------------------------------===//
// vector_reduce
//===----------------------------------------------------------------------===//

arith::AtomicRMWKind logos::toArithKind(ReduceKind kind, Type type) {
  bool isFloat = isa<FloatType>(type);
  using enum arith::AtomicRMWKind;
  switch (kind) {
  case ReduceKind::Add:
    return isFloat ? addf : addi;
  case ReduceKind::Max:
    return isFloat ? maximumf : maxs;
  case ReduceKind::Min:
    return isFloat ? minimumf : mins;
  case ReduceKind::Mul:
    return isFloat ? mulf : muli;
  }
  llvm_unreachable("every case returns");
}

static Mapping foldedPacket() { return Mapping().resize(kVectorLanes); }

void VectorReduceOp::build(OpBuilder &builder, OperationState &state,
                           Value input, ReduceKind kind,
                           const Mapping &keptTime, bool foldLanes) {
  const Frame &in = frameOf(input);
  buildStream(state, input, Position::Vector,
              in.stream(keptTime, foldLanes ? foldedPacket() : in.packet));
  state.getOrAddProperties<Properties>().kind =
      builder.getAttr<ReduceKindAttr>(kind);
}

Count VectorReduceOp::getOpenSteps() {
  const Frame &out = getType().getFrame();
  return countOpenSteps(frameOf(getInput()).time, out.time,
                        DigitSet::of(out.slice));
}

static LogicalResult verifySlices(VectorReduceOp op) {
  const Frame &in = frameOf(op.getInput()), &out = op.getType().getFrame();
  Rule kept(op, "vector_reduce_c4");
  if (in.slice.size() != out.slice.size())
    return kept.fail() << "cannot turn " << toString(in.slice.size())
                       << " slices into " << toString(out.slice.size());
  if (matches(in.slice, out.slice))
    return success();

  if (failed(kept.keepsPlaces(in.slice, out.slice)))
    return failure();
  DigitSet elsewhere = DigitSet::of({in.chip, in.cluster, in.packet, out.time});
  for (const Digit &digit : out.slice.digits()) {
    DigitSet taken = elsewhere.intersect(DigitSet(digit));
    if (!taken.empty())
      return Rule(op, "vector_reduce_c5").fail()
             << "\"" << taken.str()
             << "\" enters the slice, but is neither unused nor leaving time";
  }
  return success();
}

LogicalResult VectorReduceOp::verify() {
  if (failed(verifyVectorOp(*this, Position::Vector, {.slice = true})))
    return failure();
  if (!getKind())
    return Rule(*this, "vector_reduce_c1").fail()
           << "needs kind(Add), kind(Max), kind(Min) or kind(Mul)";
  const Frame &in = frameOf(getInput()), &out = getType().getFrame();
  if (!matches(out.packet, foldedPacket()) &&
      failed(Rule(*this, "vector_reduce_c2")
                 .same("result packet \"1 # 8\" or", in.packet, out.packet)))
    return failure();
  if (failed(Rule(*this, "vector_reduce_c3").deletesDigits(in.time, out.time)))
    return failure();
  return verifySlices(*this);
}
