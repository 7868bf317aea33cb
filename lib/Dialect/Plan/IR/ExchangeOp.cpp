//===- ExchangeOp.cpp - Verifies the op that joins chips ------------------===//

#include "logos/Dialect/Plan/IR/PlanOps.h"

using namespace mlir;
using namespace logos;

LogicalResult plan::ExchangeOp::verify() {
  ShapedType input = getInput().getType();
  if (!isStorable(input.getElementType()) ||
      input.getElementType() != getType().getElementType())
    return emitOpError("breaks exchange_c2: it cannot make ")
           << getType() << " of " << input;
  if (getSends().empty() || getStarts().size() != getSends().size() ||
      getReceives().size() != getSends().size())
    return emitOpError("breaks exchange_c1: its lists differ in length");
  for (int64_t size : llvm::concat<const int64_t>(getSends(), getReceives()))
    if (size < 0 || size % int64_t(getRows()) != 0 ||
        size > INT32_MAX / getElementBytes())
      return emitOpError("breaks exchange_c1: a part of ")
             << size << " elements must be " << getRows()
             << " equal rows, of less than 2 GiB in all";
  for (auto [start, size] : llvm::zip_equal(getStarts(), getSends()))
    if (start < 0 || start > input.getNumElements() - size)
      return emitOpError("breaks exchange_c2: a part lies outside ") << input;
  if (llvm::sum_of(getReceives()) > getType().getNumElements())
    return emitOpError("breaks exchange_c2: the parts do not fit in ")
           << getType();
  return success();
}
