//===- LogosEnums.h - Knob values and other keywords ----------------------===//

#ifndef LOGOS_DIALECT_LOGOS_IR_LOGOSENUMS_H
#define LOGOS_DIALECT_LOGOS_IR_LOGOSENUMS_H

#include "mlir/IR/BuiltinAttributes.h"
#include "mlir/IR/OpImplementation.h"

#include "logos/Dialect/Logos/IR/LogosEnums.h.inc"

namespace logos {

/// Every spelling of `Enum`, for a message: `LoFi, HiFi2, HiFi3, HiFi4`.
template <typename Enum>
std::string listKeywords() {
  std::string list;
  for (unsigned i = 0;; ++i) {
    llvm::StringRef keyword = stringifyEnum(static_cast<Enum>(i));
    if (keyword.empty())
      return list;
    list += (i == 0 ? "" : ", ") + keyword.str();
  }
}

/// A name as it is compared outside the IR, where case, `_` and `-` are
/// ignored.
std::string normalizeKeyword(llvm::StringRef text);

/// The case of `Enum` that a flag or the environment spells as `text`.
template <typename Enum>
std::optional<Enum> symbolizeLoosely(llvm::StringRef text) {
  for (unsigned i = 0;; ++i) {
    llvm::StringRef keyword = stringifyEnum(static_cast<Enum>(i));
    if (keyword.empty())
      return std::nullopt;
    if (normalizeKeyword(keyword) == normalizeKeyword(text))
      return static_cast<Enum>(i);
  }
}

} // namespace logos

#endif // LOGOS_DIALECT_LOGOS_IR_LOGOSENUMS_H
