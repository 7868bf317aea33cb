//===- Chip.cpp - Wormhole and Blackhole ----------------------------------===//

#include "logos/Target/Tensix/Chip.h"

#include "logos/Dialect/Logos/IR/LogosOps.h"

#include "mlir/IR/BuiltinOps.h"

using namespace mlir;
using namespace logos;

const tensix::Chip &tensix::getChip(Operation *op) {
  for (; op; op = op->getParentOp())
    if (auto arch = op->getAttrOfType<StringAttr>(LogosDialect::archAttrName);
        arch && isa<ModuleOp>(op))
      return arch == kWormhole.name ? kWormhole : kBlackhole;
  return kBlackhole;
}
