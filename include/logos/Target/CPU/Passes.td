//===- Passes.td - Passes of the CPU target ----------------*- tablegen -*-===//

#ifndef LOGOS_TARGET_CPU_PASSES_TD
#define LOGOS_TARGET_CPU_PASSES_TD

include "mlir/Pass/PassBase.td"

def KernelsToCpuPass : Pass<"logos-kernels-to-cpu", "mlir::ModuleOp"> {
  let summary = "Replace ops by calls of private CPU kernels, and leave the rest";
  let description = [{
    Takes the ops that carry the attribute `only`, or without that option every op for
    which the CPU has a kernel. Neighbours share a kernel, and fuse. The kernels are added
    to the op's module as private functions of the LLVM dialect, so upstream's passes
    can bufferize and lower what remains. The pass takes the CPU's knobs, as
    `--logos-to-cpu` does.
  }];
  let options = [
    Option<"only", "only", "std::string", "", "The attribute of the ops to compile">,
    Option<"threads", "threads", "int64_t", "0", "The most threads for a kernel">
  ];
}

def ResolveTiersPass : Pass<"logos-resolve-tiers", "mlir::ModuleOp"> {
  let summary = "Write the tier that will run into every contraction";
  let description = [{
    The option `tier` beats the environment's `LOGOS_TIER`, which beats a
    contraction's own clause, which beats the module's `logos.tier`; the default is the host's
    best. The module's attribute is then set, for the code outside contractions:
    if nothing else names it, to the lowest tier of any contraction. Tiers of two
    architectures are an error. If theirs is not the host's,
    the module gets its `llvm.target_triple`.

    The module's `logos.threads` becomes the most threads that a kernel may use:
    the option's value, or else its own, or else 1. The module and its contractions
    also get one number of `chips`, unless that is 1.
  }];
  let options = [
    Option<"threads", "threads", "int64_t", "0", "The most threads for a kernel">
  ];
  let dependentDialects = ["logos::plan::PlanDialect"];
}

def SelectKernelsPass : Pass<"logos-select-cpu-kernels", "mlir::ModuleOp"> {
  let summary = "Split the kernels that the CPU cannot generate whole";
  let description = [{
    A kernel stays if its nests keep to their own rows, or if it is a contraction
    with the nest that makes its columns from codes, whose scales change only
    between runs of K, or if it is the two contractions that `logos-quantize` writes
    for quantised activations. Any other is replaced by its nests, and so is a
    `plan.quantize` that anything else reads.
  }];
  let dependentDialects = ["mlir::arith::ArithDialect", "mlir::math::MathDialect"];
}

def ShareAmongChipsPass : Pass<"logos-share-among-chips", "mlir::ModuleOp"> {
  let summary = "Leave one chip's share of each nest, and add the exchanges";
  let description = [{
    The module's `logos.chips` says how many chips there are, and its `logos.rank` which
    of them this is, by default the first. A nest is shared out along the chip digits of
    its chain. Otherwise a contraction is shared out by the columns of its weights, and
    attention by its heads, and other nests follow their operands where they can.

    Only loops that are not folded are cut, so no bit changes. A `plan.exchange` stands
    wherever a chip needs more than it has made.
  }];
  let dependentDialects = ["::logos::plan::PlanDialect", "::mlir::tensor::TensorDialect"];
}

def PackNibblesPass : Pass<"logos-pack-nibbles", "mlir::ModuleOp"> {
  let summary = "Read i4 arguments from the bytes that C passes";
  let description = [{
    An i4 argument of a public function that nothing here calls becomes bytes, if
    its rows are of even length and a nest reads it. Nests read the bytes `as i4`,
    and any other op gets a copy with the old type.
  }];
}

def ConvertLogosToVectorPass
    : Pass<"convert-logos-to-vector", "::mlir::ModuleOp"> {
  let summary = "Generates a CPU kernel for each nest or kernel";
  let description = [{
    Each kernel, and each nest that is in none, becomes calls of private functions
    over flat buffers, which write to a buffer that the caller allocates. A
    contraction is a scan, or a call that multiplies register tiles, after one
    that packs the weights if they are packed whole. Equal functions are defined
    once, and an operand's offset is an argument. One that is worth several of the
    module's `logos.threads` is marked with their number, and takes the range of
    its chunks to run. Chains are first converted to nests. One that has none
    stays, for `convert-logos-to-linalg`.
  }];
  let dependentDialects = ["::logos::plan::PlanDialect",
                           "::mlir::arith::ArithDialect",
                           "::mlir::bufferization::BufferizationDialect",
                           "::mlir::cf::ControlFlowDialect",
                           "::mlir::func::FuncDialect",
                           "::mlir::LLVM::LLVMDialect",
                           "::mlir::math::MathDialect",
                           "::mlir::memref::MemRefDialect",
                           "::mlir::scf::SCFDialect",
                           "::mlir::tensor::TensorDialect",
                           "::mlir::vector::VectorDialect"];
}

#endif // LOGOS_TARGET_CPU_PASSES_TD
