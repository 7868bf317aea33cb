//===- OptimizeLoops.h - LLVM's passes on the loops outside kernels -------===//

#ifndef LOGOS_LIB_TARGET_LLVM_OPTIMIZELOOPS_H
#define LOGOS_LIB_TARGET_LLVM_OPTIMIZELOOPS_H

namespace llvm {
class Module;
class TargetMachine;
} // namespace llvm

namespace logos {

/// Simplifies and vectorises the loops of the reference, and of ops that were
/// left alone.
void optimizeLoopsOutsideKernels(llvm::Module &module,
                                 llvm::TargetMachine &machine);

} // namespace logos

#endif // LOGOS_LIB_TARGET_LLVM_OPTIMIZELOOPS_H
