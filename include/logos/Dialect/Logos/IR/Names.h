//===- Names.h - The names that the IR accepts ----------------------------===//

#ifndef LOGOS_DIALECT_LOGOS_IR_NAMES_H
#define LOGOS_DIALECT_LOGOS_IR_NAMES_H

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

namespace logos {

/// The values of `logos.arch`.
inline constexpr llvm::StringRef archNames[] = {"wormhole", "blackhole",
                                                "sm_80", "sm_90"};

/// Whether `text` is only letters, digits and `_`.
inline bool isWord(llvm::StringRef text) {
  return llvm::all_of(text,
                      [](char c) { return llvm::isAlnum(c) || c == '_'; });
}

/// Whether `name` has the form of an identifier in C.
inline bool isIdentifier(llvm::StringRef name) {
  return !name.empty() && !llvm::isDigit(name.front()) && isWord(name);
}

} // namespace logos

#endif // LOGOS_DIALECT_LOGOS_IR_NAMES_H
