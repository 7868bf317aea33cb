//===- KernelOps.cpp - Kernels, and the ops inside them -------------------===//

#include "logos/Dialect/Tensix/IR/TensixOps.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Utils/StaticValueUtils.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;
using namespace logos;
using namespace logos::tensix;

bool tensix::isWithin(Operation *op, ArrayRef<KernelKind> kinds) {
  auto kernel = op->getParentOfType<KernelOp>();
  return kernel && llvm::is_contained(kinds, kernel.getKind());
}

static bool canRunInKernel(Operation *op) {
  auto isIndex = [](Value value) { return value.getType().isIndex(); };
  return TypeSwitch<Operation *, bool>(op)
      .Case<arith::AddIOp, arith::MulIOp, arith::DivUIOp, arith::RemUIOp,
            arith::MinUIOp>([&](auto binary) { return isIndex(binary); })
      .Case([&](arith::CmpIOp compare) {
        return isIndex(compare.getLhs()) &&
               (compare.getPredicate() == arith::CmpIPredicate::eq ||
                compare.getPredicate() == arith::CmpIPredicate::ult);
      })
      .Case([](arith::ConstantIndexOp constant) {
        return llvm::isUInt<31>(constant.value());
      })
      .Case([&](scf::ForOp loop) {
        return loop.getNumResults() == 0 && isIndex(loop.getStep()) &&
               getConstantIntValue(loop.getStep()).value_or(0) > 0;
      })
      .Case([](scf::IfOp branch) { return branch.getNumResults() == 0; })
      .Case([](scf::YieldOp) { return true; })
      .Case<ProgramOp, TilizeOp, UntilizeOp, LaunchOp>(
          [](auto) { return false; })
      .Default([](Operation *other) {
        return isa_and_present<TensixDialect>(other->getDialect());
      });
}

LogicalResult KernelOp::verifyRegions() {
  // kernel_c1, kernel_c2
  WalkResult walk = getRegion().walk([](Operation *op) -> WalkResult {
    if (canRunInKernel(op))
      return success();
    return op->emitOpError("cannot run in a Tensix kernel");
  });
  return failure(walk.wasInterrupted());
}

void CoreOp::getAsmResultNames(OpAsmSetValueNameFn setName) {
  setName(getX(), "x");
  setName(getY(), "y");
}

void AcquireOp::getAsmResultNames(OpAsmSetValueNameFn setName) {
  setName(getResult(), "dst");
}

static Format getDstFormat(Operation *op) {
  return op->getParentOfType<ProgramOp>().getDst();
}

LogicalResult PackOp::verify() {
  // pack_c1
  Format dst = getDstFormat(*this), page = getCb().getType().getFormat();
  if (dst == Format::I32 ? getDstFormatOf(page) != dst
                         : page != Format::F32 && page != Format::BF16)
    return emitOpError() << "cannot write " << stringifyEnum(page)
                         << " pages from a Dst of " << stringifyEnum(dst);
  return success();
}

LogicalResult MatmulOp::verify() {
  // matmul_c1
  Format dst = getDstFormat(*this);
  for (CbType type : {getIn0().getType(), getIn1().getType()})
    if (dst == Format::I32 ? type.getFormat() != Format::I8
                           : isInteger(type.getFormat()))
      return emitOpError() << "cannot multiply "
                           << stringifyEnum(type.getFormat())
                           << " pages into a Dst of " << stringifyEnum(dst);
  return success();
}

LogicalResult SfpuOp::verify() {
  sim::Sfpu function = toSim(getFunction());
  // sfpu_c1
  size_t slots = sim::countInputs(function) + !sim::isInPlace(function);
  if (getSlots().size() != slots)
    return emitOpError() << stringifyEnum(getFunction()) << " takes " << slots
                         << " slot(s), but has " << getSlots().size();
  // sfpu_c2
  if (sim::takesScalar(function) != getScalar().has_value())
    return emitOpError() << stringifyEnum(getFunction()) << " takes "
                         << (getScalar() ? "no" : "a") << " scalar";
  if (sim::takesInteger(function) != getInteger().has_value())
    return emitOpError() << stringifyEnum(getFunction()) << " takes "
                         << (getInteger() ? "no" : "an") << " integer";
  // sfpu_c3
  bool onIntegers = sim::isOnIntegers(function);
  if (getFunction() != Sfpu::Copy &&
      onIntegers != isInteger(getDstFormat(*this)))
    return emitOpError("needs a Dst of ") << (onIntegers ? "int32" : "floats");
  return success();
}
