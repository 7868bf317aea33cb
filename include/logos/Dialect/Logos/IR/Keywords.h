//===- Keywords.h - The `custom<Keyword>` directive -----------------------===//

#ifndef LOGOS_DIALECT_LOGOS_IR_KEYWORDS_H
#define LOGOS_DIALECT_LOGOS_IR_KEYWORDS_H

#include "logos/Dialect/Logos/IR/LogosEnums.h"

namespace logos {

/// The value of a clause such as `fidelity(HiFi2)`.
template <typename EnumAttr>
mlir::ParseResult parseKeyword(mlir::AsmParser &parser, EnumAttr &attribute) {
  using Enum = decltype(attribute.getValue());
  llvm::SMLoc loc = parser.getCurrentLocation();
  llvm::StringRef keyword;
  if (parser.parseKeyword(&keyword))
    return mlir::failure();
  std::optional<Enum> value = symbolizeKeyword<Enum>(keyword);
  if (!value)
    return parser.emitError(loc) << "expected one of " << listKeywords<Enum>()
                                 << ", but found " << keyword;
  attribute = EnumAttr::get(parser.getContext(), *value);
  return mlir::success();
}

template <typename EnumAttr>
void printKeyword(mlir::AsmPrinter &printer, mlir::Operation *,
                  EnumAttr attribute) {
  printer << stringifyEnum(attribute.getValue());
}

} // namespace logos

#endif // LOGOS_DIALECT_LOGOS_IR_KEYWORDS_H
