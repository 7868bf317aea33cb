//===- LogosAttrs.cpp - Axes and keyword attributes -----------------------===//

#include "logos/Dialect/Logos/IR/LogosTypes.h"
#include "logos/Dialect/Logos/IR/Names.h"

#include "mlir/IR/Builders.h"
#include "mlir/IR/DialectImplementation.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;
using namespace logos;

#define GET_ATTRDEF_CLASSES
#include "logos/Dialect/Logos/IR/LogosAttrs.cpp.inc"

void LogosDialect::registerAttributes() {
  addAttributes<
#define GET_ATTRDEF_LIST
#include "logos/Dialect/Logos/IR/LogosAttrs.cpp.inc"
      >();
}

Attribute AxesAttr::parse(AsmParser &parser, Type) {
  SMLoc loc = parser.getCurrentLocation();
  std::vector<Axis> axes;
  auto parseAxis = [&]() -> ParseResult {
    StringRef name;
    int64_t size = 0;
    if (parser.parseKeyword(&name) || parser.parseEqual() ||
        parser.parseInteger(size))
      return failure();
    axes.push_back({name.str(), size});
    return success();
  };
  if (parser.parseCommaSeparatedList(AsmParser::Delimiter::LessGreater,
                                     parseAxis))
    return {};
  return parser.getChecked<AxesAttr>(loc, parser.getContext(), axes);
}

void AxesAttr::print(AsmPrinter &printer) const {
  printer << '<';
  llvm::interleaveComma(getAxes(), printer, [&](const Axis &axis) {
    printer << axis.name << " = " << axis.size;
  });
  printer << '>';
}

LogicalResult AxesAttr::verify(function_ref<InFlightDiagnostic()> emitError,
                               std::vector<Axis> axes) {
  llvm::StringSet<> seen;
  for (const Axis &axis : axes) {
    if (!isIdentifier(axis.name))
      return emitError() << "axis name '" << axis.name
                         << "' must be letters, digits and '_'";
    if (!seen.insert(axis.name).second)
      return emitError() << "axis " << axis.name << " is declared twice";
    if (axis.size < 1 || axis.size > kMaxAxisSize)
      return emitError() << "axis " << axis.name << " has size " << axis.size
                         << ", but sizes are from 1 to " << kMaxAxisSize;
  }
  return success();
}
