//===- Names.h - The names that the IR accepts ----------------------------===//

#ifndef LOGOS_DIALECT_LOGOS_IR_NAMES_H
#define LOGOS_DIALECT_LOGOS_IR_NAMES_H

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

namespace logos {

/// On a function argument: it changes rarely, so its packing is hoisted.
inline constexpr llvm::StringLiteral kStationaryAttr = "logos.stationary";
/// On a function argument: the buffer that stands for all stationary ones.
inline constexpr llvm::StringLiteral kPackedAttr = "logos.packed";
/// On a function argument: the most that each of its `?` may be.
inline constexpr llvm::StringLiteral kBoundsAttr = "logos.bounds";
/// On a function argument: the result that replaces it for the next call.
inline constexpr llvm::StringLiteral kStateAttr = "logos.state";
/// On state: nothing but the program reads it, so each chip may keep a part.
inline constexpr llvm::StringLiteral kOpaqueAttr = "logos.opaque";
/// On a function argument: what a library's header calls it.
inline constexpr llvm::StringLiteral kNameAttr = "logos.name";
/// On a function argument: it is never quantised. Elsewhere it is the knob.
inline constexpr llvm::StringLiteral kWeightsAttr = "logos.weights";
/// On an `scf.execute_region`: the rows and columns of a row group.
inline constexpr llvm::StringLiteral kRowsAttr = "logos.rows";
/// On an op of a host program: when it runs, and where its buffer lies.
inline constexpr llvm::StringLiteral kPhaseAttr = "logos.phase";
inline constexpr llvm::StringLiteral kMemoryAttr = "logos.memory";
/// On the module: the architecture, for the targets that have several.
inline constexpr llvm::StringLiteral kArchAttr = "logos.arch";

/// The values of `logos.arch`.
inline constexpr llvm::StringRef kArchNames[] = {"wormhole", "blackhole",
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
