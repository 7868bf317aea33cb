//===- Passes.td - Passes on upstream dialects -------------*- tablegen -*-===//

#ifndef LOGOS_TRANSFORMS_PASSES_TD
#define LOGOS_TRANSFORMS_PASSES_TD

include "mlir/Pass/PassBase.td"

//===----------------------------------------------------------------------===//
// On tensors
//===----------------------------------------------------------------------===//

def FlattenModulesPass : Pass<"logos-flatten-modules", "mlir::ModuleOp"> {
  let summary = "Move what nested modules hold into the outermost one";
  let description = [{
    A private symbol whose name is taken gets another. Two public symbols with
    one name are an error, as are modules whose `logos.*` attributes disagree.
  }];
}

def CheckOpsPass : Pass<"logos-check-ops", "mlir::ModuleOp"> {
  let summary = "Refuse the ops whose divisions and accesses cannot be guarded";
  let description = [{
    The error names the op, and its dialect if none of that is supported. The
    pass also refuses a linalg op whose static extents disagree, and a write to a
    constant.
  }];
  let options = [
    Option<"allowPlans", "allow-plans", "bool", "false",
           "Take the plan dialect too, which the reference does not">
  ];
}

def SnapshotBuffersPass : Pass<"logos-snapshot-buffers", "mlir::ModuleOp"> {
  let summary = "Copy a tensor whose buffer may change while it is needed";
  let description = [{
    A `bufferization.to_tensor` has the value that its buffer holds at that
    point. Fusion moves a read as late as the last op that follows from it, so
    the tensor is copied if the buffer may be written or freed before then.
    Allocations, globals and the caller's arrays are told apart.
  }];
  let dependentDialects = ["mlir::bufferization::BufferizationDialect"];
}

def MapElementwisePass : Pass<"logos-map-elementwise", "mlir::ModuleOp"> {
  let summary = "Rewrite arith and math ops on tensors as linalg.generic";
  let description = [{
    This is upstream's `convert-elementwise-to-linalg`, but it folds no op whose
    shape is dynamic.
  }];
  let dependentDialects = ["mlir::arith::ArithDialect",
                           "mlir::linalg::LinalgDialect",
                           "mlir::tensor::TensorDialect"];
}

def DecomposeSoftmaxPass : Pass<"logos-decompose-softmax"> {
  let summary = "Rewrite linalg.softmax as two reductions and two maps";
  let dependentDialects = ["mlir::arith::ArithDialect",
                           "mlir::math::MathDialect",
                           "mlir::tensor::TensorDialect"];
}

def SplitDividedLoopsPass : Pass<"logos-split-divided-loops"> {
  let summary = "Make a quotient in an indexing map a loop of its own";
  let description = [{
    A `linalg.generic` that reads `scales[k floordiv 32]` gets two loops for `k`,
    and reshapes its other operands to match. The divisor must divide the extent.
  }];
  let dependentDialects = ["mlir::tensor::TensorDialect"];
}

def GatherTermsPass : Pass<"logos-gather-terms"> {
  let summary = "Write each step of a float sum as one addition";
  let description = [{
    A linalg body such as `(acc + a) + b`, or `select(c, acc + a, acc)`, becomes
    `acc + term`. Later passes then see a sum, and keep it from drifting.
  }];
  let dependentDialects = ["mlir::arith::ArithDialect"];
}

def WidenAccumulatorsPass : Pass<"logos-widen-accumulators"> {
  let summary = "Accumulate sums of narrow floats in f32";
  let description = [{
    Where a linalg op adds a term to an accumulator narrower than f32,
    the accumulator is extended first and the result is rounded once. A
    term that is a product is multiplied in f32 too.
  }];
  let dependentDialects = ["mlir::arith::ArithDialect",
                           "mlir::tensor::TensorDialect"];
}

def MakeSignlessPass : Pass<"logos-make-signless", "mlir::ModuleOp"> {
  let summary = "Replace signed and unsigned integer types by signless ones";
}

def DefineEntryPointsPass
    : Pass<"logos-define-entry-points", "mlir::ModuleOp"> {
  let summary = "Give each public function an entry point on buffers";
  let description = [{
    A public function `F` becomes private, and `logos_F` calls it. The entry
    point takes one row-major buffer for each argument, then one for each
    result. A scalar travels as a buffer of rank 0, and i4 as packed bytes.
    A tensor that shares bytes with a memref argument is copied first.
    An argument marked `logos.packed` adds the constant `logos_F_packed_bytes`.

    Every other function gets the suffix `.local`, so that none can clash with
    an entry point or with the C library. A global or a declaration whose name
    generated code needs is an error.
  }];
  let dependentDialects = ["mlir::arith::ArithDialect",
                           "mlir::bufferization::BufferizationDialect",
                           "mlir::LLVM::LLVMDialect",
                           "mlir::linalg::LinalgDialect",
                           "mlir::memref::MemRefDialect",
                           "mlir::scf::SCFDialect"];
}

def LimitRecursionPass : Pass<"logos-limit-recursion", "mlir::ModuleOp"> {
  let summary = "Fail an assertion before recursion overflows the stack";
  let description = [{
    A function that can call itself takes its depth as one more argument, and
    asserts that it is below 4,096. Its `memref.alloca` ops move to the heap.
  }];
  let dependentDialects = ["mlir::arith::ArithDialect",
                           "mlir::cf::ControlFlowDialect"];
}

def ExpandControlFlowPass
    : Pass<"logos-expand-control-flow", "mlir::func::FuncOp"> {
  let summary = "Lower affine ops, and make loops and switches safe to lower";
  let description = [{
    Affine divisors and the steps of loops are asserted to be positive. An
    `scf.for` whose last step might wrap around counts its turns instead. The
    cases of an `scf.index_switch` are numbered from 0, since upstream compares
    only 32 bits of them. Blocks become `scf` ops in a function with tensors, and
    so do loops of blocks in one with buffers, so that those can be freed.
  }];
}

def ExpandTensorOpsPass : Pass<"logos-expand-tensor-ops"> {
  let summary = "Rewrite padding, packing and concatenation in simpler ops";
  let description = [{
    A `tensor.pad` by a negative amount cuts elements off. `linalg.pack` and
    `linalg.unpack` become gathers. Extents that are not static are asserted to
    agree, in these and in `tensor.concat`.
  }];
  let dependentDialects = ["mlir::arith::ArithDialect",
                           "mlir::cf::ControlFlowDialect",
                           "mlir::linalg::LinalgDialect",
                           "mlir::scf::SCFDialect",
                           "mlir::tensor::TensorDialect"];
}

def PrepareBufferizationPass : Pass<"logos-prepare-bufferization"> {
  let summary = "Put tensor ops in the form that bufferizes best";
  let description = [{
    Turns splat constants into fills, and gives each destination its own
    `tensor.empty` and `linalg.fill`. Buffers then live briefly, and no fill is
    copied. An edge of a conditional branch that carries tensors gets a block of
    its own, and a `memref.alloca` that might overflow the stack moves to the
    heap.

    Nothing is folded: folding `to_buffer(to_tensor(x))` would hide a read of
    the tensor from `logos-insert-copies`.
  }];
  let dependentDialects = ["mlir::arith::ArithDialect",
                           "mlir::cf::ControlFlowDialect",
                           "mlir::linalg::LinalgDialect",
                           "mlir::tensor::TensorDialect"];
}

def InsertCopiesPass : Pass<"logos-insert-copies", "mlir::ModuleOp"> {
  let summary = "Copy tensors until every op can write in place";
  let description = [{
    An op that writes a tensor, and a loop, branch or return that passes one on,
    takes its buffer. It gets a copy instead if the buffer is needed later, or
    belongs to an argument, a constant or another tensor. Where only slices of
    the buffer are needed later, those are copied. The time is linear.
  }];
  let dependentDialects = ["mlir::arith::ArithDialect",
                           "mlir::bufferization::BufferizationDialect",
                           "mlir::tensor::TensorDialect"];
}

def BufferizePass : Pass<"logos-bufferize", "mlir::ModuleOp"> {
  let summary = "Replace tensors by buffers";
  let description = [{
    Runs `logos-insert-copies`, and then upstream's rewrite of each op in place.
    Functions take and return row-major buffers.
  }];
  let dependentDialects = ["mlir::arith::ArithDialect",
                           "mlir::bufferization::BufferizationDialect",
                           "mlir::memref::MemRefDialect",
                           "mlir::tensor::TensorDialect"];
}

def SpecializeShapesPass : Pass<"logos-specialize-shapes", "mlir::ModuleOp"> {
  let summary = "Give each `?` of a public function's arguments a number";
  let description = [{
    The extents then flow to the results. Arithmetic on them is folded, with the
    branches and assertions that it decides, and a read at a loop's own indices
    becomes an input of its linalg op. No other arithmetic changes. Extents that
    disagree are an error, as is a result whose shape depends on data. Inline
    first: calls keep their types.
  }];
  let options = [
    ListOption<"extents", "extents", "int64_t",
               "One for each `?`, in order, or one for them all">
  ];
  let dependentDialects = ["mlir::arith::ArithDialect",
                           "mlir::memref::MemRefDialect",
                           "mlir::tensor::TensorDialect"];
}

def SharePackingsPass : Pass<"logos-share-packings", "mlir::ModuleOp"> {
  let summary = "Pack weights once for all the blocks of a library";
  let description = [{
    Takes a module with functions marked `logos.block`, after
    `logos-hoist-packing`. Initializers that write the same bytes become one. A
    block's prepare function is dropped if it equals that of the block before.
  }];
}

//===----------------------------------------------------------------------===//
// On buffers
//===----------------------------------------------------------------------===//

def ForwardResultsPass : Pass<"logos-forward-results", "mlir::func::FuncOp"> {
  let summary = "Compute results straight into an entry point's out-parameters";
  let description = [{
    An allocation that is copied whole, perhaps reshaped, into an argument
    marked `bufferize.result` is replaced by that argument.
  }];
  let dependentDialects = ["mlir::memref::MemRefDialect"];
}

def CompensateSumsPass : Pass<"logos-compensate-sums"> {
  let summary = "Keep the long float sums of plain loops from drifting";
  let description = [{
    A linalg op that adds more than 64 terms into an element, or a contraction
    that adds more than 65,536, carries each rounding error into the next term,
    as in Kahan's summation. So does one whose length is not static.
  }];
  let dependentDialects = ["mlir::arith::ArithDialect",
                           "mlir::memref::MemRefDialect"];
}

def FreeBuffersPass : Pass<"logos-free-buffers", "mlir::ModuleOp"> {
  let summary = "Free each buffer after its last use";
  let description = [{
    A buffer that never leaves its block is freed in linear time. If any other
    remains, upstream's ownership-based deallocation takes care of it. The
    program's own `memref.dealloc` ops are dropped first.
  }];
}

def HoistPackingPass : Pass<"logos-hoist-packing", "mlir::ModuleOp"> {
  let summary = "Do the work on constant and stationary weights once";
  let description = [{
    Takes functions whose kernels have been generated, and finds the earliest
    phase in which each op can run: *load* if it depends on constants alone,
    *prepare* if also on `logos.stationary` arguments, and otherwise *run*. All
    that write one buffer have one phase, and so does whatever reads it between
    them. Work that can fail does not leave a branch or a loop.

    By default the packings move, with whatever computes their weights, such as
    a cast or a slice. A public function `F` loses its stationary arguments, and
    in place of the first gains one buffer, marked `logos.packed`. A new function
    `F_prepare` fills that buffer from them: packed where a contraction reads
    them, and as a plain copy for any other use. Constant weights are packed into
    globals by functions marked `logos.initializer`.

    With `device`, the function is a list of launches and transfers that a
    runtime reads. It keeps its signature, and every op that can run early gets
    `logos.phase = "load"` or `"prepare"`. Such marks in the input are ignored.
  }];
  let options = [
    Option<"device", "device", "bool", "false",
           "Mark the phases of launches and transfers, and move nothing">
  ];
  let dependentDialects = ["mlir::arith::ArithDialect",
                           "mlir::bufferization::BufferizationDialect",
                           "mlir::memref::MemRefDialect"];
}

def ReuseBuffersPass : Pass<"logos-reuse-buffers", "mlir::func::FuncOp"> {
  let summary = "Place a function's temporaries in one allocation";
  let description = [{
    Gives each temporary an offset in an arena. Those that are never live
    together share bytes. By default the temporaries are the static buffers that
    a block both allocates and frees, and they become views of one allocation.

    With `device`, the pass follows `logos-hoist-packing` with the same option.
    A value then lives until its last use, and the pass writes its decisions
    into the dictionary `logos.memory` of the op or the argument that defines it:

    | Entry | Meaning |
    |---|---|
    | `kept` | A later phase reads the value |
    | `offset` | Where a device's buffer begins. Each phase has one arena for what it keeps, and one for its temporaries |
    | `in_place` | The op overwrites its destination tensor, which its own phase computed and nothing reads again |
  }];
  let options = [
    Option<"device", "device", "bool", "false",
           "Mark the places of a device's buffers, and allocate nothing">
  ];
  let dependentDialects = ["mlir::arith::ArithDialect"];
}

def GuardTrapsPass : Pass<"logos-guard-traps", "mlir::func::FuncOp"> {
  let summary = "Assert what would otherwise raise a signal";
  let description = [{
    Integer divisions are checked for a zero divisor and for overflow. Each view
    is checked against its source, each load and store against its view, and the
    extents of a copy or a linalg op against one another. Only the accesses of
    generated kernels are trusted. A buffer too large to address is an error, or
    fails an assertion if its extents are not static.
  }];
  let dependentDialects = ["mlir::affine::AffineDialect",
                           "mlir::arith::ArithDialect",
                           "mlir::cf::ControlFlowDialect",
                           "mlir::memref::MemRefDialect",
                           "mlir::scf::SCFDialect",
                           "mlir::vector::VectorDialect"];
}

def TrapDivisionsPass : Pass<"logos-trap-divisions"> {
  let summary = "Trap ahead of an integer division by zero, or one that overflows";
  let description = [{
    For GPU kernels, which have no status to fail with, and where such a division
    would give an arbitrary value.
  }];
  let dependentDialects = ["mlir::arith::ArithDialect",
                           "mlir::cf::ControlFlowDialect",
                           "mlir::LLVM::LLVMDialect",
                           "mlir::scf::SCFDialect",
                           "mlir::vector::VectorDialect"];
}

def ExpandCopiesPass : Pass<"logos-expand-copies"> {
  let summary = "Rewrite strided memref.copy as linalg.copy";
  let description = [{
    Upstream lowers a strided copy to a call into its runner library.
  }];
  let dependentDialects = ["mlir::linalg::LinalgDialect"];
}

def OutlineLoopsPass : Pass<"logos-outline-loops", "mlir::ModuleOp"> {
  let summary = "Move each linalg op into a function, shared between equals";
  let description = [{
    LLVM's loop passes are superlinear in the size of a function, and the layers
    of a model mostly repeat.
  }];
}

//===----------------------------------------------------------------------===//
// On scalars and vectors
//===----------------------------------------------------------------------===//

def ExpandPowersPass : Pass<"logos-expand-powers"> {
  let summary = "Rewrite constant whole powers as multiplications";
  let description = [{
    Takes `math.fpowi` by a positive constant, and `math.powf` by 2. Upstream would
    make a call for each lane.
  }];
  let dependentDialects = ["mlir::arith::ArithDialect"];
}

def EmulateSmallFloatsPass
    : Pass<"logos-emulate-small-floats", "mlir::ModuleOp"> {
  let summary = "Store f16, bf16 and f8 as integers, and compute in f32";
  let description = [{
    Arithmetic extends its operands and rounds its result. Casts become integer
    code that rounds to nearest even, except between f16 and f32 in a function
    with `+f16c` or `+neon`. No call into compiler-rt remains. An `arith.truncf`
    of any type that has another rounding mode gets a correction.
  }];
  let dependentDialects = ["mlir::arith::ArithDialect",
                           "mlir::math::MathDialect"];
}

def InlineMathPass : Pass<"logos-inline-math"> {
  let summary = "Expand the functions that would call libm, for a target without it";
  let description = [{
    Takes each function of f32 that `logos-lower-math` does not approximate, and
    `arith.remf` and `math.ipowi`. Those that it does approximate are made vectors
    for it. Such a function of f64 is an error.
  }];
  let options = [
    Option<"onlyVectors", "only-vectors", "bool", "false",
           "Take only sin, cos, pow, expm1 and log1p of f32 vectors, and leave the rest to libm">
  ];
  let dependentDialects = ["mlir::arith::ArithDialect",
                           "mlir::math::MathDialect",
                           "mlir::vector::VectorDialect"];
}

def LowerMathPass : Pass<"logos-lower-math", "mlir::ModuleOp"> {
  let summary = "Lower the math ops that LLVM lacks, or would call libm for";
  let description = [{
    Ops without an accurate LLVM intrinsic become calls into libm. With
    `approximate`, the common functions of f32 vectors become inline code in
    functions that have a fused multiply-add.
  }];
  let options = [
    Option<"approximate", "approximate", "bool", "false",
           "Expand functions of f32 vectors into polynomials">
  ];
  let dependentDialects = ["mlir::arith::ArithDialect",
                           "mlir::func::FuncDialect",
                           "mlir::LLVM::LLVMDialect",
                           "mlir::vector::VectorDialect"];
}

def NumberAssertionsPass : Pass<"logos-number-assertions", "mlir::ModuleOp"> {
  let summary = "Give each cf.assert the status that it fails with";
  let description = [{
    Each becomes a call of `logos.require(condition, status)`, which
    `logos-return-status` later expands. The module attribute
    `logos.assertions` lists the messages in order of status.
  }];
  let dependentDialects = ["mlir::arith::ArithDialect",
                           "mlir::func::FuncDialect"];
}

def UseBarePointersPass : Pass<"logos-use-bare-pointers"> {
  let summary = "Pass static row-major buffers as plain pointers";
  let description = [{
    A function whose address is taken keeps its descriptors. To see that, the
    pass has to run on the module.
  }];
}

//===----------------------------------------------------------------------===//
// On the LLVM dialect
//===----------------------------------------------------------------------===//

def ReadBoolsAsBytesPass : Pass<"logos-read-bools-as-bytes"> {
  let summary = "Take any byte but zero for true";
  let description = [{
    LLVM assumes that the byte of an i1 is 0 or 1, which a caller's array need
    not keep to.
  }];
  let dependentDialects = ["mlir::LLVM::LLVMDialect"];
}

def ReturnStatusPass : Pass<"logos-return-status", "mlir::ModuleOp"> {
  let summary = "Make entry points return a status, and leak nothing on failure";
  let description = [{
    A failed assertion or allocation returns through every caller. Live
    allocations are linked into a list on the entry point's stack, which it
    frees before it returns the status.
  }];
  let dependentDialects = ["mlir::LLVM::LLVMDialect"];
}

def ShareKernelsPass : Pass<"logos-share-kernels", "mlir::ModuleOp"> {
  let summary = "Run kernels on the runtime's threads";
  let description = [{
    A function marked `logos.threads` ends in three arguments: the first and end
    chunks of its work, and a worker's number. If it can fail, its caller's frame
    follows them, and takes the status of any chunk that fails. A call that runs it from chunk 0
    becomes a call of the runtime's `logosShareWork`, which hands the chunks to
    at most that many threads.
  }];
  let dependentDialects = ["mlir::LLVM::LLVMDialect"];
}

def FinalizeModulePass : Pass<"logos-finalize-module", "mlir::ModuleOp"> {
  let summary = "Set linkage, target attributes and constructors";
  let description = [{
    Only entry points stay visible. `logos.target_cpu` and
    `logos.target_features` become LLVM's function attributes, and functions
    marked `logos.initializer` become global constructors. Any op outside the
    LLVM dialect is an error.
  }];
  let dependentDialects = ["mlir::LLVM::LLVMDialect"];
}

#endif // LOGOS_TRANSFORMS_PASSES_TD
