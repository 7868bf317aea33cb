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
                         : isInteger(page) || page == Format::U16)
    return emitOpError() << "cannot write " << stringifyEnum(page)
                         << " pages from a Dst of " << stringifyEnum(dst);
  return success();
}

LogicalResult MoveOp::verify() {
  // move_c1
  Format from = getFrom().getType().getFormat();
  CbType to = getTo().getType();
  if (to.getFormat() == Format::U16
          ? getPageBytes(from) == getPageBytes(Format::F32) && to.getPages() > 1
          : getSpread() && to.getFormat() == from &&
                (from == Format::F32 || from == Format::BF16))
    return success();
  return emitOpError("must split 32-bit pages into two of uint16, or spread "
                     "f32 or bf16 within its format");
}

LogicalResult MatmulOp::verify() {
  // matmul_c1
  Format dst = getDstFormat(*this);
  for (CbType type : {getIn0().getType(), getIn1().getType()})
    if (dst == Format::I32
            ? type.getFormat() != Format::I8
            : isInteger(type.getFormat()) || type.getFormat() == Format::U16)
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
  bool joins =
      getDstFormat(*this) == Format::F32 &&
      llvm::is_contained({Sfpu::ShiftLeftInt, Sfpu::MaskInt, Sfpu::XorInt},
                         getFunction());
  if (getFunction() != Sfpu::Copy && !joins &&
      onIntegers != isInteger(getDstFormat(*this)))
    return emitOpError("needs a Dst of ") << (onIntegers ? "int32" : "floats");
  return success();
}
