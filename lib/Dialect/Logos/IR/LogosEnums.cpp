//===- LogosEnums.cpp - Knob values and other keywords --------------------===//

#include "logos/Dialect/Logos/IR/LogosEnums.h"

#include "llvm/ADT/StringSwitch.h"

#include "logos/Dialect/Logos/IR/LogosEnums.cpp.inc"
