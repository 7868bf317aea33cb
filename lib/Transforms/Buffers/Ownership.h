//===- Ownership.h - Which tensors may be overwritten ---------------------===//
//
// A tensor either *owns* its buffer or *borrows* it. A slice borrows from its
// source, an argument from the caller, and a constant from the program. An op
// that writes an operand *takes* the buffer, and its result is the new owner.
// So do a loop, a branch and a return for the values that they pass on. No two
// owners ever share a buffer, so no alias analysis is needed.
//
//===----------------------------------------------------------------------===//

#ifndef LOGOS_LIB_TRANSFORMS_BUFFERS_OWNERSHIP_H
#define LOGOS_LIB_TRANSFORMS_BUFFERS_OWNERSHIP_H

#include "mlir/Dialect/Bufferization/IR/BufferizableOpInterface.h"

namespace logos {

class Ownership {
public:
  enum class Use : uint8_t {
    /// It needs the shape at most.
    Ignores,
    Reads,
    /// A result is a view of the operand.
    Lends,
    Takes,
  };

  explicit Ownership(mlir::Operation *root);

  /// What an op does with the buffer of a tensor or memref operand.
  Use classify(mlir::OpOperand &use) const;
  /// Whether a use that takes a buffer also depends on what it holds.
  static bool needsContents(mlir::OpOperand &use);
  /// Whether the op reads each element of `read` just before it writes the
  /// same one of `written`, so that they can be one buffer.
  bool readsInStep(mlir::OpOperand &read, mlir::OpOperand &written) const;

  /// The values whose buffers `value` may be a view of.
  llvm::SmallVector<mlir::Value, 2> getLenders(mlir::Value value) const;
  bool isOwner(mlir::Value value) const;

private:
  Use classifyByInterface(mlir::OpOperand &use) const;

  mlir::bufferization::BufferizationOptions options;
  mlir::bufferization::AnalysisState state{options};
  mutable mlir::SymbolTableCollection symbols;
  /// The values that some op takes, with their contents. A reshape or a branch
  /// that makes one takes its own operand, where it would otherwise lend it.
  llvm::DenseSet<mlir::Value> wanted;
};

/// Whether each region of `op` runs once at most, and yields its results.
bool choosesRegion(mlir::Operation *op);

} // namespace logos

#endif // LOGOS_LIB_TRANSFORMS_BUFFERS_OWNERSHIP_H
