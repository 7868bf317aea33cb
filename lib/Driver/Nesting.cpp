//===- Nesting.cpp - The depth of a module's regions, types and attributes ===//

#include "Nesting.h"

#include "mlir/IR/BuiltinAttributes.h"
#include "mlir/IR/IntegerSet.h"

using namespace mlir;
using namespace logos;

namespace {
/// Aliases and bytecode nest without brackets, and share their parts.
class NestingChecker {
public:
  LogicalResult check(Operation *op, unsigned depth) {
    // An error at a location that is too deep could not be printed.
    if (!fits(Attribute(op->getLoc())))
      return refuse(UnknownLoc::get(op->getContext()), "a location");
    if (depth > kMostNesting)
      return refuse(op->getLoc(), "an op");
    if (!fits(Attribute(op->getAttrDictionary())) ||
        !llvm::all_of(op->getResultTypes(), [&](Type t) { return fits(t); }))
      return refuse(op->getLoc(), "a type or an attribute");
    if (hasBadConstant)
      return emitError(op->getLoc(),
                       "a constant has the wrong number of bytes");
    for (Region &region : op->getRegions())
      for (Block &block : region)
        if (failed(check(block, op->getLoc(), depth + 1)))
          return failure();
    return success();
  }

private:
  LogicalResult check(Block &block, Location loc, unsigned depth) {
    for (BlockArgument argument : block.getArguments())
      if (!fits(argument.getType()) || !fits(Attribute(argument.getLoc())))
        return refuse(loc, "a type or a location");
    return success(llvm::all_of(
        block, [&](Operation &op) { return succeeded(check(&op, depth)); }));
  }

  static LogicalResult refuse(Location loc, StringRef what) {
    return emitError(loc) << what << " is nested more than " << kMostNesting
                          << " deep, which is the limit";
  }

  template <typename Node>
  bool fits(Node node) {
    return measure(node, 0) <= kMostNesting;
  }

  /// The levels in `node`, or more than the limit.
  template <typename Node>
  unsigned measure(Node node, unsigned depth) {
    if (depth > kMostNesting)
      return depth;
    if (unsigned known = heights.lookup(node.getAsOpaquePointer()))
      return known;
    unsigned below = 0;
    visitParts(node, [&](auto part) {
      if (below <= kMostNesting)
        below = std::max(below, measure(part, depth + 1));
    });
    return heights[node.getAsOpaquePointer()] = below + 1;
  }

  void visitParts(Type type, auto visit) {
    type.walkImmediateSubElements(visit, visit);
  }

  void visitParts(Attribute attribute, auto visit) {
    attribute.walkImmediateSubElements(visit, visit);
    if (auto map = dyn_cast<AffineMapAttr>(attribute))
      llvm::for_each(map.getValue().getResults(), visit);
    if (auto set = dyn_cast<IntegerSetAttr>(attribute))
      llvm::for_each(set.getValue().getConstraints(), visit);
    // MLIR's reader of bytecode takes their length on trust.
    if (auto dense = dyn_cast<DenseIntOrFPElementsAttr>(attribute)) {
      bool isSplat = false;
      hasBadConstant |= !DenseElementsAttr::isValidRawBuffer(
          dense.getType(), dense.getRawData(), isSplat);
    }
  }

  void visitParts(AffineExpr expression, auto visit) {
    if (auto binary = dyn_cast<AffineBinaryOpExpr>(expression)) {
      visit(binary.getLHS());
      visit(binary.getRHS());
    }
  }

  DenseMap<const void *, unsigned> heights;
  bool hasBadConstant = false;
};
} // namespace

LogicalResult logos::checkStructure(Operation *root) {
  return NestingChecker().check(root, 0);
}
