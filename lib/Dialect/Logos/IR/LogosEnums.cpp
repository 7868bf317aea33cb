//===- LogosEnums.cpp - Knob values and other keywords --------------------===//

#include "logos/Dialect/Logos/IR/LogosEnums.h"

#include "llvm/ADT/StringSwitch.h"

#include "logos/Dialect/Logos/IR/LogosEnums.cpp.inc"

std::string logos::normalizeKeyword(llvm::StringRef text) {
  std::string plain = text.lower();
  std::erase_if(plain, [](char c) { return c == '_' || c == '-'; });
  return plain;
}
