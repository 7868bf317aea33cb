//===- HostProgram.h - What the host does around the launches -------------===//
//
// A lowered function as plain data, for the simulator and for the launcher.
//
//===----------------------------------------------------------------------===//

#ifndef LOGOS_TARGET_TENSIX_HOSTPROGRAM_H
#define LOGOS_TARGET_TENSIX_HOSTPROGRAM_H

#include "logos/Runtime/Tensix/Program.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"

#include <variant>

namespace logos::tensix {

/// Independent of the IR that it was made from.
struct HostProgram {
  /// An argument, or else memory that is filled by repeating `pattern`.
  struct Array {
    int64_t bytes = 0;
    std::optional<unsigned> argument;
    std::string pattern;
  };

  // The steps refer to arrays, tensors and programs by position.
  struct Transfer {
    unsigned array = 0, tensor = 0;
    sim::HostView view;
  };
  struct Tilize : Transfer {};
  struct Untilize : Transfer {};
  struct Launch {
    unsigned program = 0;
    /// The inputs, and last the output.
    std::vector<unsigned> tensors;
  };
  using Step = std::variant<Tilize, Launch, Untilize>;

  /// Fails, naming the op, if the function does anything else.
  static mlir::FailureOr<HostProgram> get(mlir::func::FuncOp function);

  std::vector<Array> arrays;
  std::vector<sim::TensorType> tensors;
  /// The symbol of each tensix.program that is launched.
  std::vector<std::string> programs;
  std::vector<Step> steps;
  std::vector<unsigned> results;
};

} // namespace logos::tensix

#endif // LOGOS_TARGET_TENSIX_HOSTPROGRAM_H
