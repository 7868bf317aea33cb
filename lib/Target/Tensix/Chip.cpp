//===- Chip.cpp - Wormhole and Blackhole ----------------------------------===//

#include "logos/Target/Tensix/Chip.h"

#include "logos/Dialect/Logos/IR/LogosOps.h"

using namespace mlir;
using namespace logos;

const tensix::Chip &tensix::getChip(Operation *op) {
  for (; op; op = op->getParentOp())
    if (auto arch = op->getAttrOfType<StringAttr>(kArchAttr);
        arch && isa<ModuleOp>(op))
      return arch == kWormhole.name ? kWormhole : kBlackhole;
  return kBlackhole;
}

LogicalResult tensix::setChip(ModuleOp module, StringRef name) {
  Builder b(module);
  std::string known = normalizeKeyword(name);
  if (known != kWormhole.name && known != kBlackhole.name)
    return emitError(b.getUnknownLoc())
           << "invalid arch '" << name
           << "' for Tensix: expected one of wormhole, blackhole";
  module->setAttr(kArchAttr, b.getStringAttr(known));
  return success();
}
