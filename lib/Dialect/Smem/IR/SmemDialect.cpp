//===- SmemDialect.cpp - The dialect and its type -------------------------===//

#include "logos/Dialect/Smem/IR/SmemOps.h"

#include "mlir/IR/Builders.h"
#include "mlir/IR/DialectImplementation.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;
using namespace logos;
using namespace logos::smem;

static ParseResult parseBox(AsmParser &parser, int64_t &rows, int64_t &columns,
                            Type &element) {
  SmallVector<int64_t> shape;
  SMLoc start = parser.getCurrentLocation();
  if (parser.parseDimensionList(shape, /*allowDynamic=*/false))
    return failure();
  if (shape.size() != 2)
    return parser.emitError(start, "expected rows and columns, as in 8x32xf32");
  rows = shape[0];
  columns = shape[1];
  return parser.parseType(element);
}

static void printBox(AsmPrinter &printer, int64_t rows, int64_t columns,
                     Type element) {
  printer << rows << "x" << columns << "x" << element;
}

#include "logos/Dialect/Smem/IR/SmemDialect.cpp.inc"
#define GET_TYPEDEF_CLASSES
#include "logos/Dialect/Smem/IR/SmemTypes.cpp.inc"

void SmemDialect::initialize() {
  addTypes<AccumulatorType>();
  addOperations<OpenOp, DrainOp, DrainAtOp, SourceOp>();
}

LogicalResult
AccumulatorType::verify(function_ref<InFlightDiagnostic()> emitError,
                        int64_t rows, int64_t columns, Type element, Schedule,
                        int64_t writers, ReduceKind) {
  if (std::min(rows, columns) < 1 || std::max(rows, columns) > kMaxSharedBytes)
    return emitError() << "a box has 1 to " << kMaxSharedBytes
                       << " rows and columns, not " << rows << "x" << columns;
  if (!element.isSignlessInteger(32) &&
      !isa<Float16Type, BFloat16Type, Float32Type, Float64Type>(element))
    return emitError() << "an accumulator sums in i32, f16, bf16, f32 or f64, "
                       << "not " << element;
  if (writers < 1 || writers > kMaxWarps)
    return emitError() << "an accumulator has 1 to " << kMaxWarps
                       << " writers, not " << writers;
  return success();
}

std::array<int64_t, 3> AccumulatorType::getStorageShape() const {
  // The lanes of an mma fragment hold 8 columns of every other row. Four words
  // of padding put those rows in different banks.
  constexpr int64_t kPadding = 4;
  return {getSchedule() == Schedule::Slots ? getWriters() : 1, getRows(),
          getColumns() + (getRows() > 1 ? kPadding : 0)};
}

int64_t AccumulatorType::getStorageBytes() const {
  return ShapedType::getNumElements(getStorageShape()) *
         getElementType().getIntOrFloatBitWidth() / 8;
}
