//===- Passes.td - Passes of the CUDA target ---------------*- tablegen -*-===//

#ifndef LOGOS_TARGET_CUDA_PASSES_TD
#define LOGOS_TARGET_CUDA_PASSES_TD

include "mlir/Pass/PassBase.td"

def ResolveSchedulesPass : Pass<"logos-resolve-schedules", "mlir::ModuleOp"> {
  let summary = "Write the GPU's knobs into every fold, and name the chip";
  let description = [{
    Each of the GPU's knobs is an option too, as in `schedule=cyclic writers=4`.
    An option beats an op's own clause, which beats the default:
    `Slots`, and a number of writers that follows from N and K, never from M. The
    module's `logos.arch` becomes `sm_80` or `sm_90`, by default the newer. More
    than 32 writers are an error, and so are two folds of one sum that disagree.
    A product's `splits` is written only where it is more than 1.
  }];
  let options = [
    Option<"arch", "arch", "std::string", "", "The chip">
  ];
  let dependentDialects = ["logos::plan::PlanDialect", "logos::smem::SmemDialect"];
}

def SelectGPUKernelsPass : Pass<"logos-select-gpu-kernels", "mlir::ModuleOp"> {
  let summary = "Split each plan.kernel that a GPU cannot run as one launch";
  let description = [{
    It keeps attention, rows that have a fold, and a product whose weights can stay
    codes. The folds of one kernel must agree on their writers.
  }];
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

def ConvertLogosToGPUPass : Pass<"convert-logos-to-gpu", "::mlir::ModuleOp"> {
  let summary = "Generates a GPU kernel and a launch for each Plan";
  let description = [{
    A function on tensors becomes a list of `gpu.launch_func` on flat buffers: its
    arguments, its results, and the numbers of its `?` if it has bounds. A kernel's
    warps add their partial sums through the `smem` dialect. An operand of a product
    is first packed in fragment order if it is stationary, or cannot be read 16 bytes
    at a time. Equal kernels are shared.

    A kernel computes the scalars that it needs, and also the elements of a map that
    only other maps read. Assertions stay in the kernels, for `logos-report-failures`.

    Chains are first converted to nests. Sorts, updates, slices, splats, constants,
    reshapes and scalar arithmetic are taken too, and any other op is an error. A
    function that already launches kernels is left as it is.
  }];
  let dependentDialects = ["::logos::plan::PlanDialect",
                           "::logos::smem::SmemDialect",
                           "::mlir::arith::ArithDialect",
                           "::mlir::cf::ControlFlowDialect",
                           "::mlir::gpu::GPUDialect",
                           "::mlir::LLVM::LLVMDialect",
                           "::mlir::math::MathDialect",
                           "::mlir::memref::MemRefDialect",
                           "::mlir::NVVM::NVVMDialect",
                           "::mlir::scf::SCFDialect",
                           "::mlir::vector::VectorDialect"];
}

def MergeLaunchesPass : Pass<"logos-merge-launches", "::mlir::ModuleOp"> {
  let summary = "Makes one launch of neighbours that do not need each other";
  let description = [{
    Each of them gets a range of the workgroups. It takes the launches that
    `convert-logos-to-gpu` made and that run on every call, once their phases are
    marked. No launch moves past one that can fail.
  }];
  let dependentDialects = ["::mlir::arith::ArithDialect",
                           "::mlir::scf::SCFDialect"];
}

def ReportFailuresPass : Pass<"logos-report-failures", "::mlir::ModuleOp"> {
  let summary = "Turns the assertions of generated kernels into a status";
  let description = [{
    The function gets one more buffer, last, which is 0 after a run that
    succeeded. Otherwise it counts from 1 into the function's `cuda.failures`.
    Of the assertions that fail in one launch, the earliest in the program wins. The
    launches after that one do nothing.
  }];
  let dependentDialects = ["::mlir::arith::ArithDialect",
                           "::mlir::memref::MemRefDialect",
                           "::mlir::scf::SCFDialect"];
}

def ConvertSmemToGPUPass : Pass<"convert-smem-to-gpu"> {
  let summary = "Lowers accumulators to shared memory and barriers";
  let description = [{
    With `Slots` each writer stores to a copy of its own, and `source` folds the
    copies. With `Cyclic` there is one copy: in round `r` writer `w` lands chunk
    `(w + r) mod W`, storing in round 0 and adding after, with a barrier between
    rounds. One more barrier follows an accumulator's last drain.

    Accumulators of one type that follow each other share their memory. `open` is
    a barrier only then, and in a loop. More than 48 KiB in a kernel is an error.
  }];
  let dependentDialects = ["::mlir::arith::ArithDialect",
                           "::mlir::memref::MemRefDialect",
                           "::mlir::scf::SCFDialect",
                           "::mlir::vector::VectorDialect"];
}

#endif // LOGOS_TARGET_CUDA_PASSES_TD
