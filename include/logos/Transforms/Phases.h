//===- Phases.h - When a host program's ops run, and in what memory -------===//
//
// Once a back end has generated its kernels, a function is a host program: a
// list of launches and transfers. `logos-hoist-packing` decides when each runs,
// and `logos-reuse-buffers` where each value lies. A target that drives a
// device reads their decisions through this header.
//
//===----------------------------------------------------------------------===//

#ifndef LOGOS_TRANSFORMS_PHASES_H
#define LOGOS_TRANSFORMS_PHASES_H

#include "mlir/IR/Operation.h"

#include <array>

namespace mlir {
class OpPassManager;
} // namespace mlir

namespace logos::host {

enum class Phase : uint8_t {
  /// Once, on constants alone.
  Load,
  /// Whenever the stationary arguments change.
  Prepare,
  Run,
};
constexpr std::array kPhases = {Phase::Load, Phase::Prepare, Phase::Run};

llvm::StringRef stringifyPhase(Phase phase);

/// On a kernel: it packs weights into its last buffer, and does no more. Other
/// kernels only read that buffer.
constexpr llvm::StringLiteral kPacksAttr = "logos.packs";

/// On a kernel: it trades data with other chips, and so belongs to every run.
constexpr llvm::StringLiteral kExchangesAttr = "logos.exchanges";

/// Where a value lies.
struct Memory {
  /// Whether a later phase than its own reads it.
  bool isKept = false;
  /// Whether it takes over the memory of its op's destination.
  bool isInPlace = false;
  /// Of a device's buffer: in the arena of what its phase keeps, or else in
  /// that of its phase's temporaries.
  std::optional<uint64_t> offset;
};

/// The phase that `op` is marked with, or else `Run`.
Phase getPhase(mlir::Operation *op);
/// The phase that makes `value`, or that is given it as an argument.
Phase getPhase(mlir::Value value);
void setPhase(mlir::Operation *op, Phase phase);

/// `value` is an argument of a function, or a result.
Memory getMemory(mlir::Value value);
void setMemory(mlir::Value value, const Memory &memory);

/// Whether the result, if it is as large, is the first operand's bytes.
bool isAlias(mlir::Operation *op);

/// Adds the passes that mark the phases and the memory of a host program that
/// drives a device.
void buildDevicePipeline(mlir::OpPassManager &pm);

/// What `--explain` says of such a program.
struct Summary {
  /// For each phase, the names of its steps.
  std::array<llvm::SmallVector<llvm::StringRef>, kPhases.size()> steps;
  /// On the device: what loading keeps, what preparing keeps, and the
  /// temporaries of a run.
  uint64_t constantBytes = 0, packedBytes = 0, workspaceBytes = 0;

  void print(llvm::raw_ostream &os) const;
};

} // namespace logos::host

#endif // LOGOS_TRANSFORMS_PHASES_H
