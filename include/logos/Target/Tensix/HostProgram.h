//===- HostProgram.h - What the host does around the launches -------------===//
//
// A lowered function as plain data, for the simulator and for the launcher.
//
//===----------------------------------------------------------------------===//

#ifndef LOGOS_TARGET_TENSIX_HOSTPROGRAM_H
#define LOGOS_TARGET_TENSIX_HOSTPROGRAM_H

#include "logos/Runtime/Tensix/Program.h"
#include "logos/Runtime/Tensix/View.h"
#include "logos/Transforms/Phases.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"

#include <variant>

namespace logos::tensix {

/// Independent of the IR that it was made from.
struct HostProgram {
  struct Lifetime {
    /// The phase that makes it, or is given it.
    host::Phase phase = host::Phase::Run;
    /// Whether a later phase reads it.
    bool isKept = false;
  };
  /// An argument, or else memory that is filled by repeating `pattern`.
  struct Array : Lifetime {
    int64_t bytes = 0;
    std::optional<unsigned> argument;
    std::string pattern;
  };
  struct Tensor : Lifetime {
    sim::TensorType type;
    /// In one of its phase's two arenas.
    uint64_t offset = 0;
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
    /// The inputs, and then so many outputs.
    std::vector<unsigned> tensors;
    size_t outputs = 1;
  };
  /// Between views of two arrays, whose elements have so many bytes.
  struct Copy {
    unsigned from = 0, to = 0;
    int64_t bytes = 0;
    sim::Strided source, target;
  };
  /// Runs the op at that position of `listHostWork`, on an array for each
  /// operand.
  struct Compute {
    unsigned work = 0;
    std::vector<unsigned> inputs;
    unsigned output = 0;
  };
  using Step = std::variant<Tilize, Launch, Untilize, Copy, Compute>;

  /// What one phase does.
  struct Part {
    std::vector<Step> steps;
    /// The device's arenas: for the tensors that are kept, and for the others.
    uint64_t keptBytes = 0, workspaceBytes = 0;
  };

  /// Reads the phases and places that `host::buildDevicePipeline` has marked.
  /// Without marks, the run does all and shares no memory. Fails, naming the
  /// op, if the function does anything else.
  static mlir::FailureOr<HostProgram> get(mlir::func::FuncOp function);

  Part &at(host::Phase phase) { return parts[llvm::to_underlying(phase)]; }
  const Part &at(host::Phase phase) const {
    return parts[llvm::to_underlying(phase)];
  }
  /// The positions of the stationary arguments.
  std::vector<unsigned> getStationary() const;
  host::Summary summarize() const;

  /// The arguments come first.
  std::vector<Array> arrays;
  std::vector<Tensor> tensors;
  /// The symbol of each tensix.program that is launched.
  std::vector<std::string> programs;
  std::array<Part, host::kPhases.size()> parts;
  std::vector<unsigned> results;
};

/// The ops of `function` that the host computes, and does not only copy for.
llvm::SmallVector<mlir::Operation *> listHostWork(mlir::func::FuncOp function);

/// A module whose function `name` is one of those ops. It takes the operands.
mlir::OwningOpRef<mlir::ModuleOp> outlineHostWork(mlir::Operation *op,
                                                  llvm::StringRef name);

} // namespace logos::tensix

#endif // LOGOS_TARGET_TENSIX_HOSTPROGRAM_H
