//===- TensixDialect.cpp - The dialect and its types ----------------------===//

#include "Bytecode.h"

#include "logos/Dialect/Logos/IR/Keywords.h"
#include "logos/Dialect/Tensix/IR/TensixOps.h"

#include "mlir/IR/Builders.h"
#include "mlir/IR/DialectImplementation.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;
using namespace logos::tensix;

static ParseResult parseExtents(AsmParser &parser,
                                SmallVector<int64_t> &shape) {
  return parser.parseDimensionList(shape, /*allowDynamic=*/false,
                                   /*withTrailingX=*/false);
}

static void printExtents(AsmPrinter &printer, ArrayRef<int64_t> shape) {
  printer.printDimensionList(shape);
}

static LogicalResult verifyPageCount(Operation *op, CbType type,
                                     int64_t pages) {
  // queue_c1
  if (pages > type.getPages())
    return op->emitOpError()
           << "takes " << pages << " pages of a buffer of " << type.getPages();
  return success();
}

#include "logos/Dialect/Tensix/IR/TensixDialect.cpp.inc"
#include "logos/Dialect/Tensix/IR/TensixEnums.cpp.inc"
#define GET_ATTRDEF_CLASSES
#include "logos/Dialect/Tensix/IR/TensixAttrs.cpp.inc"
#define GET_TYPEDEF_CLASSES
#include "logos/Dialect/Tensix/IR/TensixTypes.cpp.inc"
#define GET_OP_CLASSES
#include "logos/Dialect/Tensix/IR/TensixOps.cpp.inc"

void TensixDialect::initialize() {
  addAttributes<
#define GET_ATTRDEF_LIST
#include "logos/Dialect/Tensix/IR/TensixAttrs.cpp.inc"
      >();
  addTypes<
#define GET_TYPEDEF_LIST
#include "logos/Dialect/Tensix/IR/TensixTypes.cpp.inc"
      >();
  addOperations<
#define GET_OP_LIST
#include "logos/Dialect/Tensix/IR/TensixOps.cpp.inc"
      >();
  addInterfaces<TensixBytecode>();
}

LogicalResult TilesType::verify(function_ref<InFlightDiagnostic()> emitError,
                                Format format, ArrayRef<int64_t> shape) {
  if (format == Format::U16)
    return emitError() << "only a circular buffer can hold uint16";
  if (shape.size() != 3 || *llvm::min_element(shape) < 1)
    return emitError() << "tiles need a batch, rows and columns of at least 1";
  double pages = double(shape[0]) * llvm::divideCeil(shape[1], kTileSide) *
                 llvm::divideCeil(shape[2], kTileSide);
  if (pages > INT32_MAX)
    return emitError() << "a tensor of " << shape[0] << "x" << shape[1] << "x"
                       << shape[2] << " has 2^31 pages or more";
  return success();
}

sim::TensorType TilesType::getLayout() const {
  return {toSim(getFormat()), getShape()[0], getShape()[1], getShape()[2]};
}

llvm::TypeSize TilesType::getTypeSizeInBits(const DataLayout &,
                                            DataLayoutEntryListRef) const {
  return llvm::TypeSize::getFixed(getLayout().getBytes() * CHAR_BIT);
}

uint64_t TilesType::getABIAlignment(const DataLayout &,
                                    DataLayoutEntryListRef) const {
  // The size of a page of any format is a multiple of this.
  return 64;
}

LogicalResult CbType::verify(function_ref<InFlightDiagnostic()> emitError,
                             Format, int64_t pages) {
  constexpr int64_t kMaxPages = 4096;
  if (pages < 1 || pages > kMaxPages)
    return emitError() << "a circular buffer has from 1 to " << kMaxPages
                       << " pages, not " << pages;
  return success();
}

LogicalResult MulticastOp::verify() {
  return verifyPageCount(*this, getCb().getType(), getPages());
}
