//===- MemoryOps.cpp - Into and out of the memories -----------------------===//

#include "Rules.h"

#include "mlir/IR/Builders.h"

using namespace mlir;
using namespace logos;
using namespace logos::rules;

//===----------------------------------------------------------------------===//
// to_dm and from_dm
//===----------------------------------------------------------------------===//

static llvm::Expected<Mapping> parseLayout(StringRef text, DmType dm) {
  return Mapping::parse(text, dm.getAxes().getAxes());
}

static bool isStoredAs(Type element, Type tensorElement) {
  return element == tensorElement ||
         (element.isUnsignedInteger(8) && tensorElement.isSignlessInteger(8));
}

static LogicalResult verifyLayout(const Rule &sizeRule, const Rule &digitRule,
                                  StringRef text, DmType dm, TensorType tensor,
                                  int64_t perElement) {
  Mapping layout;
  if (llvm::Error error = parseLayout(text, dm).moveInto(layout))
    return sizeRule.fail() << "invalid layout: "
                           << llvm::toString(std::move(error));
  if (cast<RankedTensorType>(tensor).getEncoding())
    return sizeRule.fail() << tensor
                           << " has an encoding, so no row-major positions";
  Count elements(perElement);
  for (int64_t extent : tensor.getShape())
    elements *= extent;
  if (layout.size() != elements)
    return sizeRule.fail() << "layout " << quote(layout) << " has "
                           << toString(layout.size()) << " positions, but "
                           << tensor << " holds " << toString(elements)
                           << " elements";
  return digitRule.covers("the dm value",
                          Mapping::join(dm.getFrame().mappings()), "the layout",
                          layout);
}

Mapping ToDmOp::getLayoutMapping() {
  return llvm::cantFail(parseLayout(getLayout(), getType()));
}

bool ToDmOp::readsBits() {
  return getType().getElementType().isInteger(1) &&
         getInput().getType().getElementType().isInteger(8);
}

LogicalResult ToDmOp::verify() {
  TensorType tensor = getInput().getType();
  if (!readsBits() &&
      !isStoredAs(getType().getElementType(), tensor.getElementType()))
    return Rule(*this, "to_dm_c1").fail()
           << "cannot read " << tensor.getElementType() << " as "
           << getType().getElementType();
  return verifyLayout({*this, "to_dm_c2"}, {*this, "to_dm_c3"}, getLayout(),
                      getType(), tensor, readsBits() ? 8 : 1);
}

Mapping FromDmOp::getLayoutMapping() {
  return llvm::cantFail(parseLayout(getLayout(), getInput().getType()));
}

LogicalResult FromDmOp::verify() {
  DmType dm = getInput().getType();
  if (!isStoredAs(dm.getElementType(), getType().getElementType()))
    return Rule(*this, "from_dm_c1").fail()
           << "cannot write " << dm.getElementType() << " as "
           << getType().getElementType();
  Rule rule(*this, "from_dm_c2");
  if (failed(verifyLayout(rule, {*this, "from_dm_c3"}, getLayout(), dm,
                          getType(), 1)))
    return failure();
  return getLayoutMapping().hasWindow()
             ? rule.fail() << "a window can only be read"
             : success();
}

//===----------------------------------------------------------------------===//
// fetch
//===----------------------------------------------------------------------===//

void FetchOp::build(OpBuilder &builder, OperationState &state, Value input,
                    const Mapping &time, const Mapping &packet,
                    Type elementType, int64_t zeroPoint) {
  buildStream(state, input, Position::Fetch,
              frameOf(input).stream(time, packet), elementType);
  if (zeroPoint != 0)
    state.getOrAddProperties<Properties>().zero_point =
        builder.getI64IntegerAttr(zeroPoint);
}

/// An address loop can follow two digit systems only if one refines the other.
static LogicalResult verifyCuts(const Rule &rule, const Mapping &stored,
                                const Mapping &read) {
  for (const Digit &a : stored.digits())
    for (const Digit &b : read.digits())
      if (overlap(a, b) && !refine({a, b}))
        return rule.fail() << "\"" << a.str() << "\" is stored, but \""
                           << b.str()
                           << "\" is read, and their cuts do not divide one "
                              "another";
  return success();
}

LogicalResult FetchOp::verify() {
  if (failed(verifyCommon(*this, Position::Fetch, {.elementType = true})))
    return failure();
  Type from = getInput().getType().getElementType();
  Type to = getType().getElementType();
  if (!isExactWidening(from, to))
    return Rule(*this, "fetch_c1").fail()
           << "cannot widen " << from << " to " << to
           << " exactly, within integers or within floats";

  const Mapping &element = frameOf(getInput()).element;
  const Frame &out = getType().getFrame();
  Mapping read = Mapping::join({out.time, out.packet});
  if (failed(Rule(*this, "fetch_c2")
                 .covers("time and packet", read, "the element", element)) ||
      failed(verifyCuts({*this, "fetch_c3"}, element.rejoin(), read.rejoin())))
    return failure();

  if (IntegerAttr zeroPoint = getZeroPointAttr()) {
    Rule rule(*this, "fetch_c4");
    if (!to.isSignlessInteger() || from == to)
      return rule.fail() << "a zero point needs a wider, signed integer "
                            "result, but "
                         << from << " is fetched as " << to;
    if (!llvm::isIntN(to.getIntOrFloatBitWidth(), zeroPoint.getInt()))
      return rule.fail() << "zero point " << zeroPoint.getInt()
                         << " does not fit in " << to;
  }
  return success();
}

//===----------------------------------------------------------------------===//
// commit
//===----------------------------------------------------------------------===//

void CommitOp::build(OpBuilder &, OperationState &state, Value input,
                     const Mapping &element) {
  buildStored<DmType>(state, input, frameOf(input).stored(element));
}

LogicalResult CommitOp::verify() {
  if (failed(verifyCommon(*this, std::nullopt)) ||
      failed(Rule(*this, "commit_c1").flits("packet", getInput().getType(), 1)))
    return failure();
  const Frame &in = frameOf(getInput());
  const Mapping &element = getType().getFrame().element;
  if (element.hasWindow())
    return Rule(*this, "commit_c2").fail() << "a window can only be read";
  Count lanes = element.size() / in.time.size();
  if (!element.isDivisibleBy(in.time.size()) || lanes > in.packet.size())
    return Rule(*this, "commit_c2").fail()
           << "element " << quote(element) << " has "
           << toString(element.size()) << " positions, but "
           << toString(in.time.size()) << " steps each write from 1 to "
           << toString(in.packet.size()) << " lanes";
  if (failed(Rule(*this, "commit_c3")
                 .same("the element to end in", in.packet.resize(lanes),
                       element % lanes)))
    return failure();
  return Rule(*this, "commit_c4")
      .sameDigits("the element's steps", element / lanes, "time", in.time);
}

//===----------------------------------------------------------------------===//
// to_trf and to_vrf
//===----------------------------------------------------------------------===//

static Frame inferTrf(const Frame &in, const Count &rows) {
  Count steps = in.time.size() / rows;
  return in.stored(Mapping::join({in.time % steps, in.packet}),
                   in.time / steps);
}

void ToTrfOp::build(OpBuilder &, OperationState &state, Value input,
                    int64_t rows) {
  buildStored<TrfType>(state, input, inferTrf(frameOf(input), Count(rows)));
}

LogicalResult ToTrfOp::verify() {
  if (failed(verifyCommon(*this, std::nullopt)))
    return failure();
  const Frame &in = frameOf(getInput()), &out = getType().getFrame();
  if (!in.time.isDivisibleBy(out.row.size()))
    return Rule(*this, "to_trf_c1").fail()
           << toString(out.row.size()) << " rows do not divide the "
           << toString(in.time.size()) << " steps of time " << quote(in.time);
  Frame expected = inferTrf(in, out.row.size());
  if (failed(Rule(*this, "to_trf_c2").same("row", expected.row, out.row)))
    return failure();
  return Rule(*this, "to_trf_c3")
      .same("element", expected.element, out.element);
}

void ToVrfOp::build(OpBuilder &, OperationState &state, Value input) {
  const Frame &in = frameOf(input);
  buildStored<VrfType>(state, input,
                       in.stored(Mapping::join({in.time, in.packet.strip()})));
}

LogicalResult ToVrfOp::verify() {
  if (failed(verifyCommon(*this, std::nullopt)))
    return failure();
  Type type = getType().getElementType();
  if (type != getAccumulatorType(type))
    return Rule(*this, "to_vrf_c1").fail()
           << "holds i32 or f32, not " << type << "; widen it in the fetch";
  const Frame &in = frameOf(getInput());
  return Rule(*this, "to_vrf_c2")
      .sameDigits("the element", getType().getFrame().element,
                  "time and packet", Mapping::join({in.time, in.packet}));
}
