//===- HostBuffers.h - The buffer of each value of a function -------------===//
//
// A buffer is flat. A tensor that has `?` lies densely at the start of its own.
//
//===----------------------------------------------------------------------===//

#ifndef LOGOS_LIB_TARGET_CUDA_CODEGEN_HOSTBUFFERS_H
#define LOGOS_LIB_TARGET_CUDA_CODEGEN_HOSTBUFFERS_H

#include "Launcher.h"
#include "Steps.h"

namespace logos::cuda {

class HostBuffers {
public:
  /// `lowered` takes a buffer for each argument of the function of `steps`, and
  /// last its extents if there are any.
  HostBuffers(Launcher &host, const Steps &steps, mlir::func::FuncOp lowered)
      : steps(steps), host(host), lowered(lowered) {}

  /// The length of a row of `type` if it is of i4, and so packed at the C
  /// boundary; otherwise 0.
  static int64_t getNibbleRow(mlir::Type type);

  /// That of a step's result is known. Any other is made on first use.
  mlir::Value get(mlir::Value value);
  void set(mlir::Value value, mlir::Value buffer) { buffers[value] = buffer; }
  mlir::Value getExtents() { return lowered.getArguments().back(); }

  /// A new one that can hold `value`.
  mlir::Value allocate(mlir::Value value);
  /// Gives `result` a buffer that holds the elements which its op does not
  /// write. Without a destination they are zero if it `pads`.
  mlir::Value start(mlir::Value result, bool pads = false);
  /// Copies as many elements as `tensor` has.
  void copy(mlir::Value target, mlir::Value source, mlir::Value tensor);

  const Steps &steps;

private:
  mlir::Value readArgument(mlir::BlockArgument argument);
  mlir::Value materialize(mlir::Value value);
  void fill(mlir::Value buffer, mlir::ValueRange elements);

  Launcher &host;
  mlir::func::FuncOp lowered;
  llvm::DenseMap<mlir::Value, mlir::Value> buffers;
};

} // namespace logos::cuda

#endif // LOGOS_LIB_TARGET_CUDA_CODEGEN_HOSTBUFFERS_H
