//===- LogosTypes.cpp - Streams and memories ------------------------------===//

#include "logos/Dialect/Logos/IR/LogosTypes.h"

#include "mlir/IR/Builders.h"
#include "mlir/IR/DialectImplementation.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;
using namespace logos;

#include "logos/Dialect/Logos/IR/LogosTypeInterfaces.cpp.inc"

#define GET_TYPEDEF_CLASSES
#include "logos/Dialect/Logos/IR/LogosTypes.cpp.inc"

void LogosDialect::registerTypes() {
  addTypes<
#define GET_TYPEDEF_LIST
#include "logos/Dialect/Logos/IR/LogosTypes.cpp.inc"
      >();
}

//===----------------------------------------------------------------------===//
// Element types
//===----------------------------------------------------------------------===//

bool logos::isElementType(Type type) {
  if (type.isSignlessInteger())
    return llvm::is_contained({1U, 4U, 8U, 16U, 32U},
                              type.getIntOrFloatBitWidth());
  return type.isUnsignedInteger(8) ||
         isa<Float8E4M3FNType, Float8E5M2Type, Float16Type, BFloat16Type,
             Float32Type>(type);
}

bool logos::isExactWidening(Type from, Type to) {
  if (from == to)
    return true;
  return isa<FloatType>(from) == isa<FloatType>(to) &&
         from.getIntOrFloatBitWidth() < to.getIntOrFloatBitWidth() &&
         (isUnsigned(from) || !isUnsigned(to));
}

Type logos::getAccumulatorType(Type type) {
  if (isa<FloatType>(type))
    return Float32Type::get(type.getContext());
  return IntegerType::get(type.getContext(), 32);
}

//===----------------------------------------------------------------------===//
// What the four types share
//===----------------------------------------------------------------------===//

namespace {
/// What follows a stream's position, and is all of the other types.
struct Body {
  Type elementType;
  AxesAttr axes;
  Frame frame;
};
} // namespace

/// Parses `T, #axes (, name = "mapping")* >`.
static ParseResult parseBody(AsmParser &parser, Body &body) {
  if (parser.parseType(body.elementType) || parser.parseComma() ||
      parser.parseAttribute(body.axes))
    return failure();
  llvm::StringSet<> seen;
  while (succeeded(parser.parseOptionalComma())) {
    SMLoc loc = parser.getCurrentLocation();
    StringRef name;
    std::string text;
    if (parser.parseKeyword(&name) || parser.parseEqual() ||
        parser.parseString(&text))
      return failure();
    const FrameField *field = llvm::find_if(
        kFrameFields, [&](const FrameField &f) { return f.name == name; });
    if (field == std::end(kFrameFields))
      return parser.emitError(loc) << "unknown mapping '" << name
                                   << "'; expected chip, cluster, slice, row, "
                                      "time, packet or element";
    if (!seen.insert(name).second)
      return parser.emitError(loc) << name << " is given twice";
    if (llvm::Error error = Mapping::parse(text, body.axes.getAxes())
                                .moveInto(body.frame.*field->mapping))
      return parser.emitError(loc)
             << "invalid " << name << ": " << llvm::toString(std::move(error));
  }
  return parser.parseGreater();
}

template <typename Stored>
static Type parseStored(AsmParser &parser) {
  SMLoc loc = parser.getCurrentLocation();
  Body body;
  if (parser.parseLess() || parseBody(parser, body))
    return {};
  return parser.getChecked<Stored>(loc, parser.getContext(), body.elementType,
                                   body.axes, body.frame);
}

static void printBody(AsmPrinter &printer, MappedType type) {
  printer << type.getElementType() << ", " << Attribute(type.getAxes());
  for (const FrameField &field : kFrameFields) {
    std::string text = (type.getFrame().*field.mapping).str();
    if (text != "1")
      printer << ", " << field.name << " = \"" << text << '"';
  }
  printer << '>';
}

/// Checks a type that has no use for the mappings in `absent`.
static LogicalResult verifyBody(function_ref<InFlightDiagnostic()> emitError,
                                const Twine &kind, Type elementType,
                                AxesAttr axes, const Frame &frame,
                                ArrayRef<StringRef> absent,
                                bool mayHaveWindow = false) {
  if (!isElementType(elementType))
    return emitError() << elementType
                       << " is not an element type; expected i1, i4, i8, ui8, "
                          "i16, i32, f8E4M3FN, f8E5M2, f16, bf16 or f32";
  for (const FrameField &field : kFrameFields) {
    const Mapping &mapping = frame.*field.mapping;
    if (llvm::is_contained(absent, field.name) && mapping.size() != 1)
      return emitError() << kind << " has no " << field.name;
    if (mapping.hasWindow() && !(mayHaveWindow && field.name == "element"))
      return emitError()
             << "the " << field.name << " of " << kind
             << " cannot have a window; list the window's digits instead";
    for (const Run &digit : mapping.runs())
      if (!digit.axis.group && !llvm::is_contained(axes.getAxes(), digit.axis))
        return emitError() << field.name << " uses axis " << digit.axis.name
                           << " = " << digit.axis.size
                           << ", which is not declared";
  }
  return success();
}

//===----------------------------------------------------------------------===//
// Streams
//===----------------------------------------------------------------------===//

Type StreamType::parse(AsmParser &parser) {
  SMLoc loc = parser.getCurrentLocation();
  StringRef keyword;
  if (parser.parseLess() || parser.parseKeyword(&keyword))
    return {};
  std::optional<Position> position = symbolizePosition(keyword);
  if (!position) {
    parser.emitError(loc) << "unknown position '" << keyword
                          << "'; expected one of " << listKeywords<Position>();
    return {};
  }
  Body body;
  if (parser.parseComma() || parseBody(parser, body))
    return {};
  return parser.getChecked<StreamType>(loc, parser.getContext(), *position,
                                       body.elementType, body.axes, body.frame);
}

void StreamType::print(AsmPrinter &printer) const {
  printBody(printer << '<' << stringifyEnum(getPosition()) << ", ", *this);
}

LogicalResult StreamType::verify(function_ref<InFlightDiagnostic()> emitError,
                                 Position position, Type elementType,
                                 AxesAttr axes, Frame frame) {
  SmallVector<StringRef> absent{"element"};
  if (position != Position::Align && position != Position::Contract)
    absent.push_back("row");
  return verifyBody(emitError, "a stream at " + stringifyEnum(position),
                    elementType, axes, frame, absent);
}

//===----------------------------------------------------------------------===//
// Memories
//===----------------------------------------------------------------------===//

Type DmType::parse(AsmParser &parser) { return parseStored<DmType>(parser); }
Type TrfType::parse(AsmParser &parser) { return parseStored<TrfType>(parser); }
Type VrfType::parse(AsmParser &parser) { return parseStored<VrfType>(parser); }

void DmType::print(AsmPrinter &p) const { printBody(p << '<', *this); }
void TrfType::print(AsmPrinter &p) const { printBody(p << '<', *this); }
void VrfType::print(AsmPrinter &p) const { printBody(p << '<', *this); }

LogicalResult DmType::verify(function_ref<InFlightDiagnostic()> emitError,
                             Type elementType, AxesAttr axes, Frame frame) {
  return verifyBody(emitError, "a dm value", elementType, axes, frame,
                    {"row", "time", "packet"}, /*mayHaveWindow=*/true);
}

LogicalResult TrfType::verify(function_ref<InFlightDiagnostic()> emitError,
                              Type elementType, AxesAttr axes, Frame frame) {
  return verifyBody(emitError, "a trf value", elementType, axes, frame,
                    {"time", "packet"});
}

LogicalResult VrfType::verify(function_ref<InFlightDiagnostic()> emitError,
                              Type elementType, AxesAttr axes, Frame frame) {
  return verifyBody(emitError, "a vrf value", elementType, axes, frame,
                    {"row", "time", "packet"});
}
