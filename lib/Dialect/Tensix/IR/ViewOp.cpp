//===- ViewOp.cpp - Tensors that a kernel makes as it reads ---------------===//

#include "logos/Dialect/Tensix/IR/TensixOps.h"

#include "llvm/ADT/SmallPtrSet.h"

using namespace mlir;
using namespace logos::tensix;

LogicalResult StridedAttr::verify(function_ref<InFlightDiagnostic()> emitError,
                                  DenseI64ArrayAttr sizes,
                                  DenseI64ArrayAttr strides, int64_t offset) {
  if (sizes.size() == strides.size() && offset >= 0 &&
      llvm::all_of(sizes.asArrayRef(), [](int64_t n) { return n > 0; }) &&
      llvm::all_of(strides.asArrayRef(), [](int64_t n) { return n >= 0; }))
    return success();
  return emitError() << "a view needs positive sizes, each with a stride, and "
                        "no stride or offset that is negative";
}

StridedAttr StridedAttr::get(MLIRContext *context, const sim::Strided &view) {
  return get(context, DenseI64ArrayAttr::get(context, view.sizes),
             DenseI64ArrayAttr::get(context, view.strides), view.offset);
}

sim::Strided StridedAttr::getView() const {
  return {getSizes().asArrayRef().vec(), getStrides().asArrayRef().vec(),
          getOffset()};
}

static SmallVector<sim::ViewPiece> listPieces(ViewOp op) {
  SmallVector<sim::ViewPiece> pieces;
  for (auto [tensor, path] :
       llvm::zip_equal(op.getPieces(), op.getPaths().getAsRange<ArrayAttr>())) {
    pieces.push_back({cast<TilesType>(tensor.getType()).getLayout()});
    for (StridedAttr step : path.getAsRange<StridedAttr>())
      pieces.back().path.push_back(step.getView());
  }
  return pieces;
}

sim::ViewTable ViewOp::makeTable() {
  return {getType().getLayout(), listPieces(*this)};
}

static uint64_t countViewed(const sim::Strided &view) {
  uint64_t count = 1;
  for (uint64_t size : view.sizes)
    count = llvm::SaturatingMultiply(count, size);
  return count;
}

static LogicalResult verifyPath(ViewOp op, const sim::ViewPiece &piece) {
  uint64_t count = llvm::product_of(op.getType().getShape());
  bool fits = !piece.path.empty() && piece.path.size() % 2 == 0;
  for (auto [index, step] : llvm::enumerate(piece.path)) {
    if (index % 2 == 1)
      count = countViewed(step);
    fits &= step.isSmall() && countViewed(step) == count && count <= INT32_MAX;
    // view_c3
    if (fits && index % 2 == 1 && !step.isNested())
      return op.emitOpError(
          "cannot tell a piece's elements by their positions");
  }
  // view_c2
  const sim::TensorType &type = piece.type;
  if (!fits || count != uint64_t(type.batch * type.rows * type.columns))
    return op.emitOpError("has a path that does not lead to its piece");
  return success();
}

static LogicalResult verifyScratch(ViewOp op) {
  // view_c5
  auto scratch = op.getScratch().getDefiningOp<CbOp>();
  llvm::SmallPtrSet<Operation *, 2> kernels;
  for (Operation *view : op.getScratch().getUsers())
    for (Operation *read : view->getUsers())
      kernels.insert(read->getParentOfType<KernelOp>());
  auto isShared = [&](CbOp other) {
    return other != scratch && other.getAddress() == scratch.getAddress();
  };
  if (scratch && kernels.size() <= 1 &&
      scratch.getType().getBytes() >=
          mover::kScratchPages * getPageBytes(op.getType().getFormat()) &&
      llvm::all_of(scratch->getUsers(), llvm::IsaPred<ViewOp>) &&
      llvm::none_of(op->getParentOfType<ProgramOp>().getOps<CbOp>(), isShared))
    return success();
  return op.emitOpError("needs scratch of four pages, which only the views of "
                        "one kernel use");
}

LogicalResult ViewOp::verify() {
  // view_c1
  Format format = getType().getFormat();
  auto isFit = [&](Value piece) {
    auto type = cast<TilesType>(piece.getType());
    return isa<BlockArgument>(piece) && type.getFormat() == format &&
           sim::isViewable(type.getLayout());
  };
  if (isBlockFloat(format) || format == Format::I8 ||
      !sim::isViewable(getType().getLayout()) ||
      getPaths().size() != getPieces().size() ||
      !llvm::all_of(getPieces(), isFit))
    return emitOpError("needs a path for each piece, and pieces that are "
                       "arguments of its format, of 16 or 32 bits");
  for (const sim::ViewPiece &piece : listPieces(*this))
    if (failed(verifyPath(*this, piece)))
      return failure();
  // view_c4
  if (!llvm::all_of(getResult().getUsers(), llvm::IsaPred<ReadOp>))
    return emitOpError("can only be read");
  return getScratch() ? verifyScratch(*this) : success();
}
