//===- Passes.td - Passes of the CUDA target ---------------*- tablegen -*-===//

#ifndef LOGOS_TARGET_CUDA_PASSES_TD
#define LOGOS_TARGET_CUDA_PASSES_TD

include "mlir/Pass/PassBase.td"

def ResolveSchedulesPass : Pass<"logos-resolve-schedules", "mlir::ModuleOp"> {
  let summary = "Write the GPU's knobs into every fold, and name the chip";
  let description = [{
    An option beats an op's own `schedule` or `writers`, which beats the default:
    `Slots`, and a number of writers that follows from N and K, never from M. The
    module's `logos.arch` becomes `sm_80` or `sm_90`, by default the newer. More
    than 32 writers are an error, and so are two folds of one sum that disagree.
  }];
  let options = [
    Option<"arch", "arch", "std::string", "", "The chip">,
    Option<"schedule", "schedule", "std::string", "",
           "The schedule of every fold">,
    Option<"writers", "writers", "int64_t", "0",
           "The warps that share every fold">
  ];
  let dependentDialects = ["logos::LogosDialect", "logos::smem::SmemDialect"];
}

def AttachNVVMTargetPass : Pass<"logos-attach-nvvm-target", "mlir::ModuleOp"> {
  let summary = "Mark each gpu.module for the chip that logos.arch names";
  let description = [{
    Also gives it the feature `+fma`, so that `logos-lower-math` expands its
    functions inline.
  }];
  let dependentDialects = ["mlir::NVVM::NVVMDialect"];
}

def CheckLaunchesPass : Pass<"logos-check-launches", "mlir::ModuleOp"> {
  let summary = "Refuse a launch that is past one of CUDA's limits";
  let description = [{
    Checks the constant sizes of each `gpu.launch` and `gpu.launch_func`, the
    number of its arguments, and its static and dynamic shared memory on the
    chip that `logos.arch` names.
  }];
}

def LowerKernelsPass : Pass<"logos-lower-kernels", "mlir::gpu::GPUModuleOp"> {
  let summary = "Lower kernels to NVVM, with buffers as plain pointers";
  let description = [{
    As `convert-gpu-to-nvvm`, except that LLVM's own intrinsics stay. That pass
    forbids even `sqrt` and `floor`, in favour of calls into libdevice.
  }];
  let dependentDialects = ["mlir::NVVM::NVVMDialect"];
}

def DropCompileTimesPass : Pass<"logos-drop-compile-times", "mlir::ModuleOp"> {
  let summary = "Remove from each gpu.binary the time that it took to compile";
  let description = [{
    Upstream records it, so the IR would differ from one run to the next.
  }];
}

#endif // LOGOS_TARGET_CUDA_PASSES_TD
