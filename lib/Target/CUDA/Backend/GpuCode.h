//===- GpuCode.h - A compiled program, loaded on a GPU or the emulator ----===//

#ifndef LOGOS_LIB_TARGET_CUDA_BACKEND_GPUCODE_H
#define LOGOS_LIB_TARGET_CUDA_BACKEND_GPUCODE_H

#include "logos/Driver/Kernel.h"
#include "logos/Runtime/CUDA/LaunchPlan.h"
#include "logos/Target/LLVM/Executable.h"

namespace logos::cuda {

struct GpuArtifact final : Artifact {
  llvm::Expected<std::unique_ptr<Runnable>> load() const override;

  Signature signature;
  LaunchPlan plan;
  /// PTX, or for the emulator the bitcode from which that is made.
  std::string kernels;
  bool isEmulated = false;
  int capability = 0;
  /// The host's function that gives the `?` of the results, if they have any.
  HostObject extents;
  std::string extentsName;
};

} // namespace logos::cuda

#endif // LOGOS_LIB_TARGET_CUDA_BACKEND_GPUCODE_H
