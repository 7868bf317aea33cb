//===- ABI.h - What back ends, the lowering and callers agree on ----------===//

#ifndef LOGOS_TRANSFORMS_ABI_H
#define LOGOS_TRANSFORMS_ABI_H

#include "logos/Dialect/Logos/IR/Names.h"

#include "mlir/IR/BuiltinTypes.h"
#include "mlir/Interfaces/FunctionInterfaces.h"
#include "llvm/ADT/StringRef.h"

#include <cstdint>
#include <string>

namespace logos::abi {

/// On a module or a function: LLVM's name for the CPU to compile for.
constexpr llvm::StringLiteral kTargetCpuAttr = "logos.target_cpu";
/// On a module or a function: LLVM's features, such as "+avx2,+fma".
constexpr llvm::StringLiteral kTargetFeaturesAttr = "logos.target_features";
/// On a module: the most threads that a kernel may use. On a kernel: those that
/// may share it. Its last arguments are then the first and end chunks of its
/// work to run, and a number that no other thread has meanwhile.
constexpr llvm::StringLiteral kThreadsAttr = "logos.threads";
/// On a function without arguments: it runs once, when the code is loaded.
constexpr llvm::StringLiteral kInitializerAttr = "logos.initializer";
/// On a function: C calls it.
constexpr llvm::StringLiteral kEntryAttr = "logos.entry";
/// On a function: it runs one static block of an entry that has `?` extents.
constexpr llvm::StringLiteral kBlockAttr = "logos.block";
/// On an entry point's argument: it receives a result.
constexpr llvm::StringLiteral kResultAttr = "bufferize.result";
/// On an entry point's argument: it holds state, and receives its next value.
constexpr llvm::StringLiteral kNextStateAttr = "bufferize.state";
/// On a lowered module: the message of each status from kFirstAssertion on.
constexpr llvm::StringLiteral kAssertionsAttr = "logos.assertions";

/// In the metadata of the fused location of a kernel's call: what the kernel
/// is, and how many operations it counts as.
constexpr llvm::StringLiteral kKernelKey = "kernel";
constexpr llvm::StringLiteral kOperationsKey = "operations";

/// Names the function that fills a function's packed buffer.
constexpr llvm::StringLiteral kPrepareSuffix = "_prepare";
/// Names the function that gives the `?` of the results from the arguments'.
constexpr llvm::StringLiteral kExtentsSuffix = "_extents";
/// Names the `int64_t` that holds the packed buffer's size.
constexpr llvm::StringLiteral kPackedBytesSuffix = "_packed_bytes";
/// Begins the name of a global that only an initializer writes.
constexpr llvm::StringLiteral kWeightsPrefix = "logos.weights.";
/// Stands for an assertion between its numbering and its expansion.
constexpr llvm::StringLiteral kRequireFunction = "logos.require";
/// The runtime's function that runs a shared kernel.
constexpr llvm::StringLiteral kShareWorkFunction = "logosShareWork";
/// The runtime's function that trades data with the other chips.
constexpr llvm::StringLiteral kExchangeFunction = "logosExchange";

/// What an entry point returns. Only a library of logos-compile gives the
/// negative ones.
constexpr int32_t kBadExtents = -2;
constexpr int32_t kNoTier = -1;
constexpr int32_t kSuccess = 0;
constexpr int32_t kOutOfMemory = 1;
constexpr int32_t kFirstAssertion = 2;

/// State of no more elements is written only once nothing can fail. So after a
/// failure, a position that is kept beside a cache has not moved.
constexpr int64_t kMostCopiedState = 1024;

/// Returns the C name of the public function `name`.
std::string getExportedName(const llvm::Twine &name);

/// Whether an argument or a result may have elements of this type.
bool crossesBoundary(mlir::Type element);

/// Returns the buffer in which an argument or result of `type` crosses the C
/// boundary. If there is none, reports why at `loc`.
mlir::FailureOr<mlir::MemRefType> getBufferType(mlir::Type type,
                                                mlir::Location loc);
/// The same, but a `?` extent stays one.
mlir::FailureOr<mlir::MemRefType> getDynamicBufferType(mlir::Type type,
                                                       mlir::Location loc);

/// Whether some arguments of `function` have `?`, all of those are tensors of
/// whole bytes with bounds, and none is a memref. Its entry point then takes
/// one more buffer, last, with an i64 for each `?`.
bool hasBounds(mlir::Operation *function);
/// Takes the bounds off the arguments of `function`.
void dropBounds(mlir::FunctionOpInterface function);

/// The result that replaces an argument of `function`, if that is state.
std::optional<unsigned> findNextState(mlir::Operation *function,
                                      unsigned argument);

/// Returns the string attribute `name` of the function around `op`, or else
/// that of its module, or else "".
llvm::StringRef getTargetAttr(mlir::Operation *op, llvm::StringRef name);

/// Whether `op` is a kernel that Logos generated. Its accesses need no guards,
/// and it writes only buffers that were allocated for it.
bool isKernel(mlir::Operation *op);

/// Returns the threads of a module or a kernel: 1 unless it names more.
int64_t getThreads(mlir::Operation *op);

/// Whether `op` is compiled with `feature`, such as "+fma".
bool hasTargetFeature(mlir::Operation *op, llvm::StringRef feature);

inline bool hasFusedMultiplyAdd(mlir::Operation *op) {
  return hasTargetFeature(op, "+fma") || hasTargetFeature(op, "+neon");
}

/// Gives the function `to` the target attributes of the function `from`.
void copyTargetAttrs(mlir::Operation *from, mlir::Operation *to);

} // namespace logos::abi

#endif // LOGOS_TRANSFORMS_ABI_H
