//===- Syntax.cpp - The text of a nest ------------------------------------===//

#include "logos/Dialect/Plan/IR/PlanOps.h"

#include "logos/Dialect/Logos/IR/Keywords.h"

#include "mlir/IR/DialectImplementation.h"

using namespace mlir;
using namespace logos;
using namespace logos::plan;

//===----------------------------------------------------------------------===//
// Accesses
//===----------------------------------------------------------------------===//

static ParseResult parseAccess(AsmParser &parser, AccessAttr &access) {
  SmallVector<int64_t> strides, zeroPoints;
  SmallVector<Type> widenings;
  int64_t offset = 0;
  Type stored;
  auto has = [&](StringRef keyword) {
    return succeeded(parser.parseOptionalKeyword(keyword));
  };
  bool isTable = has("table");
  if (!isTable &&
      (parser.parseCommaSeparatedList(
           AsmParser::Delimiter::Square,
           [&] { return parser.parseInteger(strides.emplace_back()); }) ||
       (succeeded(parser.parseOptionalPlus()) && parser.parseInteger(offset)) ||
       (has("as") && parser.parseType(stored))))
    return failure();
  while (!isTable && has("to")) {
    zeroPoints.push_back(0);
    if (parser.parseType(widenings.emplace_back()) ||
        (has("less") && parser.parseInteger(zeroPoints.back())))
      return failure();
  }
  access = AccessAttr::get(parser.getContext(), strides, offset, stored,
                           widenings, zeroPoints, isTable);
  return success();
}

static void printAccess(AsmPrinter &printer, AccessAttr access) {
  if (access.getIsTable()) {
    printer << "table";
    return;
  }
  printer << "[";
  llvm::interleaveComma(access.getStrides(), printer);
  printer << "]";
  if (access.getOffset() != 0)
    printer << " + " << access.getOffset();
  if (access.getStoredType())
    printer << " as " << access.getStoredType();
  for (auto [type, zeroPoint] :
       llvm::zip_equal(access.getWidenings(), access.getZeroPoints())) {
    printer << " to " << type;
    if (zeroPoint != 0)
      printer << " less " << zeroPoint;
  }
}

Attribute AccessAttr::parse(AsmParser &parser, Type) {
  AccessAttr access;
  if (parser.parseLess() || parseAccess(parser, access) ||
      parser.parseGreater())
    return {};
  return access;
}

void AccessAttr::print(AsmPrinter &printer) const {
  printer << "<";
  printAccess(printer, *this);
  printer << ">";
}

//===----------------------------------------------------------------------===//
// Nests
//===----------------------------------------------------------------------===//

using OperandNames = SmallVector<OpAsmParser::UnresolvedOperand, 1>;

static ParseResult parseAfter(OpAsmParser &parser, StringRef keyword,
                              OperandNames &operands) {
  return failure(succeeded(parser.parseOptionalKeyword(keyword)) &&
                 parser.parseOperand(operands.emplace_back()));
}

static ParseResult parseLoops(OpAsmParser &parser, NestOp::Properties &nest,
                              OperandNames &limits) {
  SmallVector<Attribute> names;
  SmallVector<int64_t> extents;
  SmallVector<bool> folded, limited;
  Builder &b = parser.getBuilder();
  auto parseLoop = [&]() -> ParseResult {
    std::string name;
    if (parser.parseKeywordOrString(&name) || parser.parseColon())
      return failure();
    OpAsmParser::UnresolvedOperand limit;
    OptionalParseResult hasLimit = parser.parseOptionalOperand(limit);
    if ((hasLimit.has_value() && (*hasLimit || parser.parseKeyword("upto"))) ||
        parser.parseInteger(extents.emplace_back()))
      return failure();
    if (limited.emplace_back(hasLimit.has_value()))
      limits.push_back(limit);
    names.push_back(b.getStringAttr(name));
    folded.push_back(succeeded(parser.parseOptionalKeyword("folded")));
    return success();
  };
  if (parser.parseCommaSeparatedList(AsmParser::Delimiter::Paren, parseLoop))
    return failure();
  nest.loop_names = b.getArrayAttr(names);
  nest.extents = b.getDenseI64ArrayAttr(extents);
  nest.folded = b.getDenseBoolArrayAttr(folded);
  nest.limited = b.getDenseBoolArrayAttr(limited);
  return success();
}

static ParseResult parseReads(OpAsmParser &parser, OperationState &state,
                              OperandNames &shift) {
  SmallVector<Attribute> reads;
  auto parseRead = [&]() -> ParseResult {
    OpAsmParser::UnresolvedOperand operand;
    OptionalParseResult tensor =
        parser.parseOptionalOperand(operand, /*allowResultNumber=*/true);
    AccessAttr access;
    if ((tensor.has_value() && *tensor) || parseAccess(parser, access) ||
        (reads.empty() && parseAfter(parser, "at", shift)))
      return failure();
    reads.push_back(access);
    Type type;
    return failure(tensor.has_value() &&
                   (parser.parseColonType(type) ||
                    parser.resolveOperand(operand, type, state.operands)));
  };
  if (parser.parseKeyword("read") || parser.parseCommaSeparatedList(parseRead))
    return failure();
  state.getOrAddProperties<NestOp::Properties>().reads =
      parser.getBuilder().getArrayAttr(reads);
  return success();
}

static ParseResult parseReduce(OpAsmParser &parser, NestOp::Properties &nest) {
  SMLoc loc = parser.getCurrentLocation();
  StringRef name;
  if (parser.parseKeyword(&name))
    return failure();
  std::optional<arith::AtomicRMWKind> kind =
      arith::symbolizeAtomicRMWKind(name);
  if (!kind)
    return parser.emitError(loc)
           << "expected a combiner such as addf or maxs, but found " << name;
  nest.combiner = arith::AtomicRMWKindAttr::get(parser.getContext(), *kind);
  return failure(parser.parseKeyword("from") ||
                 parser.parseAttribute(nest.identity));
}

ParseResult NestOp::parse(OpAsmParser &parser, OperationState &state) {
  auto &nest = state.getOrAddProperties<Properties>();
  auto has = [&](StringRef keyword) {
    return succeeded(parser.parseOptionalKeyword(keyword));
  };
  if (has("sealed"))
    nest.sealed = parser.getBuilder().getUnitAttr();
  Region &before = *state.addRegion(), &after = *state.addRegion();
  OperandNames destination, limits, readShift, writeShift;
  if (parseLoops(parser, nest, limits) ||
      parseReads(parser, state, readShift) ||
      (has("map") && parser.parseRegion(before)) ||
      (has("contract") && parseKeyword(parser, nest.product)) ||
      (has("reduce") && parseReduce(parser, nest)) ||
      (has("knobs") && parser.parseAttribute(nest.knobs)) ||
      (has("then") && parser.parseRegion(after)) ||
      parser.parseKeyword("write") || parseAccess(parser, nest.write))
    return failure();

  Type type;
  if (parseAfter(parser, "at", writeShift) ||
      parseAfter(parser, "into", destination) ||
      parser.parseOptionalAttrDict(state.attributes) ||
      parser.parseColonType(type))
    return failure();
  state.addTypes(type);
  nest.operandSegmentSizes = {int32_t(state.operands.size()),
                              int32_t(destination.size()),
                              int32_t(limits.size()), int32_t(readShift.size()),
                              int32_t(writeShift.size())};
  llvm::append_range(limits, llvm::concat<OpAsmParser::UnresolvedOperand>(
                                 readShift, writeShift));
  return failure(parser.resolveOperands(destination, type, state.operands) ||
                 parser.resolveOperands(limits,
                                        parser.getBuilder().getIndexType(),
                                        state.operands));
}

void NestOp::print(OpAsmPrinter &printer) {
  printer << (getSealed() ? " sealed (" : " (");
  llvm::interleaveComma(llvm::seq(getExtents().size()), printer, [&](size_t i) {
    printer.printKeywordOrString(cast<StringAttr>(getLoopNames()[i]));
    printer << ": ";
    if (Value limit = getLoopLimits()[i])
      printer << limit << " upto ";
    printer << getExtents()[i] << (getFolded()[i] ? " folded" : "");
  });
  printer << ")";
  printer.increaseIndent();
  auto clause = [&](StringRef keyword) -> OpAsmPrinter & {
    printer.printNewline();
    return printer << keyword << " ";
  };

  for (auto [number, read] : llvm::enumerate(getAccesses())) {
    auto [access, tensor] = read;
    if (number != 0)
      printer << ",";
    clause(number == 0 ? "read" : "    ");
    if (tensor)
      printer << tensor << (access.getIsTable() ? " " : "");
    printAccess(printer, access);
    if (number == 0 && getReadShift())
      printer << " at " << getReadShift();
    if (tensor)
      printer << " : " << tensor.getType();
  }
  if (!getBefore().empty())
    clause("map").printRegion(getBefore());
  if (getProduct())
    clause("contract") << stringifyEnum(*getProduct());
  if (getCombiner())
    clause("reduce") << stringifyEnum(*getCombiner()) << " from "
                     << getIdentityAttr();
  if (getKnobs())
    clause("knobs") << getKnobsAttr();
  if (!getAfter().empty())
    clause("then").printRegion(getAfter());
  printAccess(clause("write"), getWrite());
  if (getWriteShift())
    printer << " at " << getWriteShift();
  if (getDestination())
    printer << " into " << getDestination();
  printer.printOptionalAttrDict(
      llvm::to_vector((*this)->getDiscardableAttrs()));
  printer << " : " << getType();
  printer.decreaseIndent();
}
