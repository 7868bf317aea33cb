//===- LogosEnums.h - Knob values and other keywords ----------------------===//

#ifndef LOGOS_DIALECT_LOGOS_IR_LOGOSENUMS_H
#define LOGOS_DIALECT_LOGOS_IR_LOGOSENUMS_H

#include "mlir/IR/BuiltinAttributes.h"
#include "mlir/IR/OpImplementation.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Error.h"

#include "logos/Dialect/Logos/IR/LogosEnums.h.inc"

namespace logos {

/// How many passes the multiplier makes over each product.
constexpr int64_t countPasses(Fidelity fidelity) {
  return int64_t(fidelity) + 1;
}

/// The keyword of each case of `Enum`, in order.
template <typename Enum>
llvm::SmallVector<llvm::StringRef> getKeywords() {
  llvm::SmallVector<llvm::StringRef> keywords;
  for (unsigned i = 0; !stringifyEnum(Enum(i)).empty(); ++i)
    keywords.push_back(stringifyEnum(Enum(i)));
  return keywords;
}

/// The same for a message: `LoFi, HiFi2, HiFi3, HiFi4`.
template <typename Enum>
std::string listKeywords() {
  return llvm::join(getKeywords<Enum>(), ", ");
}

/// The case of `Enum` that has a spelling which `matches`.
template <typename Enum>
std::optional<Enum>
findKeyword(llvm::function_ref<bool(llvm::StringRef)> matches) {
  for (auto [index, keyword] : llvm::enumerate(getKeywords<Enum>()))
    if (matches(keyword))
      return Enum(index);
  // These are read, and never printed.
  if constexpr (std::is_same_v<Enum, Tier>) {
    if (matches("NeonI8mmReserved"))
      return Tier::NeonI8mm;
    if (matches("Sme2Reserved"))
      return Tier::Sme2;
  }
  return std::nullopt;
}

/// The case of `Enum` that the IR spells as `text`.
template <typename Enum>
std::optional<Enum> symbolizeKeyword(llvm::StringRef text) {
  return findKeyword<Enum>(
      [&](llvm::StringRef keyword) { return keyword == text; });
}

/// A name as it is compared outside the IR, where case, `_` and `-` are
/// ignored.
std::string normalizeKeyword(llvm::StringRef text);

/// The case of `Enum` that a flag or the environment spells as `text`.
template <typename Enum>
std::optional<Enum> symbolizeLoosely(llvm::StringRef text) {
  return findKeyword<Enum>([&](llvm::StringRef keyword) {
    return normalizeKeyword(keyword) == normalizeKeyword(text);
  });
}

/// The same, with an error that calls the text `what`.
template <typename Enum>
llvm::Expected<Enum> parseKeyword(llvm::StringRef what, llvm::StringRef text) {
  if (std::optional<Enum> value = symbolizeLoosely<Enum>(text))
    return *value;
  return llvm::createStringError("error: invalid " + what + " '" + text +
                                 "': expected one of " + listKeywords<Enum>());
}

} // namespace logos

#endif // LOGOS_DIALECT_LOGOS_IR_LOGOSENUMS_H
