//===- ProgramOps.cpp - Programs, and the host's side ---------------------===//

#include "logos/Dialect/Logos/IR/Names.h"
#include "logos/Dialect/Tensix/IR/TensixOps.h"

#include "llvm/ADT/StringSet.h"

using namespace mlir;
using namespace logos::tensix;

void CbOp::getAsmResultNames(OpAsmSetValueNameFn setName) {
  setName(getResult(), getName());
}

void SemaphoreOp::getAsmResultNames(OpAsmSetValueNameFn setName) {
  setName(getResult(), getName());
}

static LogicalResult verifyName(Operation *op, StringRef name,
                                llvm::StringSet<> &names) {
  // program_c4
  if (!logos::isIdentifier(name))
    return op->emitOpError("needs a name that is an identifier in C");
  if (!names.insert(name).second)
    return op->emitOpError() << "reuses the name '" << name << "'";
  return success();
}

static LogicalResult verifyBuffer(ProgramOp program, CbOp buffer) {
  // program_c5
  auto end = [](CbOp op) { return op.getAddress() + op.getType().getBytes(); };
  for (CbOp other : program.getOps<CbOp>()) {
    if (other == buffer)
      break;
    if (other.getAddress() < end(buffer) && buffer.getAddress() < end(other) &&
        (other.getAddress() != buffer.getAddress() ||
         other.getType() != buffer.getType()))
      return buffer.emitOpError()
             << "overlaps '" << other.getName()
             << "', but differs from it in address, format or size";
  }
  // program_c6
  if (buffer.getUnpackToDst() &&
      (getDstFormatOf(buffer.getType().getFormat()) != program.getDst() ||
       program.getDst() == Format::BF16))
    return buffer.emitOpError(
        "can only be unpacked to a 32-bit Dst of its own format");
  return success();
}

LogicalResult ProgramOp::verifyRegions() {
  // program_c1
  if (getBody()->args_empty() ||
      !llvm::all_of(getBody()->getArgumentTypes(), llvm::IsaPred<TilesType>))
    return emitOpError("takes its inputs and its output as !tensix.tiles");
  // program_c2
  if (!llvm::is_contained({Format::F32, Format::BF16, Format::I32}, getDst()))
    return emitOpError() << "cannot have a Dst of " << stringifyEnum(getDst());

  llvm::StringSet<> names;
  int kernels[3] = {};
  for (Operation &op : *getBody()) {
    if (auto buffer = dyn_cast<CbOp>(op)) {
      if (failed(verifyName(buffer, buffer.getName(), names)) ||
          failed(verifyBuffer(*this, buffer)))
        return failure();
    } else if (auto semaphore = dyn_cast<SemaphoreOp>(op)) {
      if (failed(verifyName(semaphore, semaphore.getName(), names)))
        return failure();
    } else if (auto kernel = dyn_cast<KernelOp>(op)) {
      ++kernels[llvm::to_underlying(kernel.getKind())];
    } else if (!isa<ViewOp>(op)) {
      // program_c3
      return op.emitOpError("must be inside a kernel");
    }
  }
  // program_c3
  if (llvm::count(kernels, 1) != 3)
    return emitOpError("needs one reader, one compute and one writer kernel");
  return success();
}

template <typename Op>
static LogicalResult verifyLayout(Op op, ShapedType host, TilesType tiles) {
  ArrayRef<int64_t> sizes = op.getSizes(), strides = op.getStrides();
  if (sizes.size() != strides.size())
    return op->emitOpError("needs a stride for each size");
  uint64_t viewed = 1, last = op.getOffset();
  for (auto [size, stride] : llvm::zip_equal(sizes, strides)) {
    if (size < 1 || stride < 0)
      return op->emitOpError("needs positive sizes, and no negative stride");
    viewed = llvm::SaturatingMultiply<uint64_t>(viewed, size);
    last = llvm::SaturatingMultiplyAdd<uint64_t>(size - 1, stride, last);
  }
  // layout_c1
  if (uint64_t held = llvm::product_of(tiles.getShape()); viewed != held)
    return op->emitOpError()
           << "views " << viewed << " elements, but the tiles hold " << held;
  // layout_c2
  uint64_t count = 1;
  for (uint64_t extent : host.getShape())
    count = llvm::SaturatingMultiply(count, extent);
  if (last >= count)
    return op->emitOpError()
           << "reaches element " << last << " of a tensor of " << count;
  // layout_c3
  Type element = host.getElementType();
  Format format = tiles.getFormat();
  if (isInteger(format) ? !element.isInteger(format == Format::I8 ? 8 : 32)
                        : !isa<FloatType>(element))
    return op->emitOpError() << "cannot convert between " << element << " and "
                             << stringifyEnum(format) << " pages";
  return success();
}

LogicalResult TilizeOp::verify() {
  return verifyLayout(*this, getInput().getType(), getType());
}

LogicalResult UntilizeOp::verify() {
  return verifyLayout(*this, getType(), getInput().getType());
}

LogicalResult UntilizeIntoOp::verify() {
  return verifyLayout(*this, getType(), getInput().getType());
}

LogicalResult LaunchOp::verifySymbolUses(SymbolTableCollection &symbols) {
  auto program =
      symbols.lookupNearestSymbolFrom<ProgramOp>(*this, getProgramAttr());
  if (!program)
    return emitOpError() << getProgramAttr() << " is not a tensix.program";
  // launch_c1
  SmallVector<Type> types(getOperandTypes());
  llvm::append_range(types, getResultTypes());
  if (getOutputs().empty() ||
      !llvm::equal(types, program.getRegion().getArgumentTypes()))
    return emitOpError() << "does not match the arguments of "
                         << getProgramAttr();
  return success();
}
