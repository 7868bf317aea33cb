//===- LogosEnums.h - Knob values and other keywords ----------------------===//

#ifndef LOGOS_DIALECT_LOGOS_IR_LOGOSENUMS_H
#define LOGOS_DIALECT_LOGOS_IR_LOGOSENUMS_H

#include "mlir/IR/BuiltinAttributes.h"
#include "mlir/IR/OpImplementation.h"

#include "logos/Dialect/Logos/IR/LogosEnums.h.inc"

#endif // LOGOS_DIALECT_LOGOS_IR_LOGOSENUMS_H
