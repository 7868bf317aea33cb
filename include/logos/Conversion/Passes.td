//===- Passes.td - Passes from one dialect to another ------*- tablegen -*-===//

#ifndef LOGOS_CONVERSION_PASSES_TD
#define LOGOS_CONVERSION_PASSES_TD

include "mlir/Pass/PassBase.td"

def ConvertLinalgToLogosPass
    : Pass<"convert-linalg-to-logos", "::mlir::ModuleOp"> {
  let summary = "Turns contractions, maps and row reductions into chains";
  let description = [{
    Takes linalg ops on static tensors, named or generic, by what their bodies
    and maps compute:

    - A **contraction** sums the product of two inputs, each widened and perhaps
      less a zero point, or the differing bits of two bytes. The second input
      goes to the TRF. `logos.fidelity = "HiFi2"` and the like become knobs.
    - A **row reduction** folds a term by add, max, min or integer multiply, and
      has an input that every loop indexes. `linalg.softmax` is decomposed.
    - A **map** is any other op without a reduction, whose body is `arith` and
      `math`.

    Transposes, broadcasts, reshapes and extensions of an operand become its
    layout and its fetch. Consumers fuse into the chain for as long as only the
    last one's result is used elsewhere. An accumulator that is not the
    reduction's identity becomes a VRF operand, and an op with an empty loop
    becomes its accumulator. Anything else is left as it is.
  }];
  let options = [
    Option<"remarks", "remarks", "bool", "false",
           "Say why each op that remains was left alone">
  ];
  let dependentDialects = ["::logos::LogosDialect",
                           "::mlir::arith::ArithDialect",
                           "::mlir::math::MathDialect",
                           "::mlir::tensor::TensorDialect"];
}

def GroupRowsPass : Pass<"logos-group-rows", "::mlir::ModuleOp"> {
  let summary = "Gathers the ops between contractions into row groups";
  let description = [{
    Maps, gathers and reductions of the last axis that feed each other row by row
    move into one `scf.execute_region`, marked
    `logos.rows = array<i64: rows, columns>`. That happens only where chains would
    do worse: the result of a reduction goes back over its row, as in a softmax or
    a layer norm, or an op has what no stream holds, such as i64, f64,
    `linalg.index`, `tensor.extract`, `cf.assert` or a sum that starts from -0.0.
    The epilogue of a contraction stays with it.

    `convert-linalg-to-logos` passes over a row group, and
    `convert-logos-to-vector` makes it one kernel.
  }];
  let dependentDialects = ["::logos::LogosDialect", "::mlir::scf::SCFDialect"];
}

def ConvertLogosToVectorPass
    : Pass<"convert-logos-to-vector", "::mlir::ModuleOp"> {
  let summary = "Generates a CPU kernel for each Plan";
  let description = [{
    Each Plan becomes calls of private functions over flat buffers, which write
    to a destination that the caller allocates. A contraction is a scan, or a call
    that multiplies register tiles, after one that packs the weights if they are
    packed whole. Equal kernels are defined once. One that is worth several of
    the module's `logos.threads` is marked with their number, and takes the range
    of its chunks to run. A public function's i4 argument becomes the bytes that
    C passes, where kernels can read those. A chain that has no Plan stays, with
    a remark, for `convert-logos-to-linalg`. Each row group becomes a kernel too.
  }];
  let dependentDialects = ["::mlir::arith::ArithDialect",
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

def ConvertLogosToGPUPass : Pass<"convert-logos-to-gpu", "::mlir::ModuleOp"> {
  let summary = "Generates a GPU kernel and a launch for each Plan";
  let description = [{
    A function on tensors becomes a list of `gpu.launch_func` on flat buffers: its
    arguments, then its results. A kernel writes its first buffer and reads the
    rest, and its warps add their partial sums through the `smem` dialect. An
    operand of a product is first packed in fragment order if it is stationary, or
    cannot be read 16 bytes at a time. Equal kernels are shared.

    Fills, constants, reshapes and scalar arithmetic are taken too. Any other op,
    and a chain that has no Plan, is an error. A function that already launches
    kernels is left as it is.
  }];
  let dependentDialects = ["::logos::smem::SmemDialect",
                           "::mlir::arith::ArithDialect",
                           "::mlir::gpu::GPUDialect",
                           "::mlir::LLVM::LLVMDialect",
                           "::mlir::math::MathDialect",
                           "::mlir::memref::MemRefDialect",
                           "::mlir::NVVM::NVVMDialect",
                           "::mlir::scf::SCFDialect",
                           "::mlir::vector::VectorDialect"];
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

def ConvertLogosToTensixPass
    : Pass<"convert-logos-to-tensix", "::mlir::ModuleOp"> {
  let summary = "Generates a Tensix program for each Plan";
  let description = [{
    A contraction, a row reduction or a map becomes a `tensix.program` and its
    launch, between `tensix.tilize` and `tensix.untilize`. A result stays on the
    device if its reader lays it out alike and is not hurt by its padding. Equal
    programs are shared. A knob that is not set takes its default.

    Beside those ops a function may keep only constants and reshapes. Anything
    else is an error that names the op.
  }];
  let options = [
    Option<"blockFloatIn0", "bfp8-in0", "bool", "false",
           "Store the left operand of float contractions as bfp8_b too, as some golden vectors do">
  ];
  let dependentDialects = ["::logos::tensix::TensixDialect",
                           "::mlir::arith::ArithDialect",
                           "::mlir::scf::SCFDialect"];
}

def ConvertLogosToLinalgPass
    : Pass<"convert-logos-to-linalg", "::mlir::ModuleOp"> {
  let summary = "Lowers the logos dialect to its meaning";
  let description = [{
    Defines what a program computes, and so is the oracle for every back end.
    Knobs and addresses are ignored.

    A value becomes a signless tensor with one dimension for each run of digits
    that it depends on, ordered by axis name and then slowest first. Repeats and
    padding take no memory, and most moves emit nothing. `align`, `contract` and
    `accumulate` become one `linalg.generic`. Where a cut is ragged the body is
    guarded, so it never runs on padding.

    Where a foreign op or a signature has a logos type, it gets a tensor over all
    the digits of that type. An aligned pair has a leading dimension of 2, and
    holds 8-bit integers as i16, since the two sides may differ in sign.

    The pass fails on what `logos-check-digits` refuses, and on a value of more
    than 2^59 elements.
  }];
  let dependentDialects = ["::mlir::affine::AffineDialect",
                           "::mlir::arith::ArithDialect",
                           "::mlir::linalg::LinalgDialect",
                           "::mlir::scf::SCFDialect",
                           "::mlir::tensor::TensorDialect"];
}

#endif // LOGOS_CONVERSION_PASSES_TD
