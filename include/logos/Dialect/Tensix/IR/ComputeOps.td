//===- ComputeOps.td - Unpack, math and pack ---------------*- tablegen -*-===//

#ifndef LOGOS_DIALECT_TENSIX_IR_COMPUTEOPS_TD
#define LOGOS_DIALECT_TENSIX_IR_COMPUTEOPS_TD

include "logos/Dialect/Tensix/IR/TensixDialect.td"
include "mlir/IR/OpAsmInterface.td"

class Tensix_ComputeOp<string mnemonic, list<Trait> traits = []>
    : Tensix_CallOp<mnemonic, traits # [Tensix_InCompute]>;

class Tensix_OneBufferOp<string mnemonic> : Tensix_ComputeOp<mnemonic> {
  let arguments = (ins Tensix_Cb:$cb);
  let assemblyFormat = "$cb attr-dict `:` qualified(type($cb))";
}

//===----------------------------------------------------------------------===//
// Configuration
//===----------------------------------------------------------------------===//

def Tensix_StartupOp : Tensix_ComputeOp<"startup"> {
  let summary = "Sets the unpacker and the packer up";
  let description = [{
    `compute_kernel_hw_startup`: the kernel's first call, made once. Each unit
    takes the format of the buffer that is named for it.
  }];
  let arguments = (ins Tensix_Cb:$src_a, Tensix_Cb:$src_b, Tensix_Cb:$pack);
  let assemblyFormat = [{
    `src_a` `(` $src_a `)` `src_b` `(` $src_b `)` `pack` `(` $pack `)` attr-dict
    `:` qualified(type($src_a)) `,` qualified(type($src_b)) `,`
    qualified(type($pack))
  }];
}

def Tensix_UnpackFormatOp : Tensix_ComputeOp<"unpack_format"> {
  let summary = "Sets the formats in which the unpacker reads";
  let description = [{ `reconfig_data_format`. An init must follow. }];
  let arguments = (ins Tensix_Cb:$src_a, Tensix_Cb:$src_b);
  let assemblyFormat = [{
    `src_a` `(` $src_a `)` `src_b` `(` $src_b `)` attr-dict `:`
    qualified(type($src_a)) `,` qualified(type($src_b))
  }];
}

def Tensix_PackFormatOp : Tensix_OneBufferOp<"pack_format"> {
  let summary = "Sets the format in which the packer writes";
}

def Tensix_L1AccOp : Tensix_ComputeOp<"l1_acc"> {
  let summary = "Makes the packer add to its pages, or overwrite them";
  let description = [{
    `pack_reconfig_l1_acc`. The sum is rounded to the page's format, f32 or bf16,
    with ties to even. The setting outlives the kernel.
  }];
  let arguments = (ins BoolAttr:$on);
  let assemblyFormat = "$on attr-dict";
}

//===----------------------------------------------------------------------===//
// Dst
//===----------------------------------------------------------------------===//

def Tensix_AcquireOp : Tensix_ComputeOp<"acquire",
    [DeclareOpInterfaceMethods<OpAsmOpInterface, ["getAsmResultNames"]>]> {
  let summary = "Gives math a section of Dst, which holds zeros";
  let description = [{
    Then come math, `commit`, `wait`, packing and `release`, in that order.
  }];
  let results = (outs Tensix_Dst:$result);
  let assemblyFormat = "attr-dict";
}

class Tensix_HandOverOp<string mnemonic, string what>
    : Tensix_ComputeOp<mnemonic> {
  let summary = what;
  let arguments = (ins Tensix_Dst:$dst);
  let assemblyFormat = "$dst attr-dict";
}

def Tensix_CommitOp : Tensix_HandOverOp<"commit", "Ends math's turn with Dst">;
def Tensix_WaitOp : Tensix_HandOverOp<"wait", "Makes the packer wait for Dst">;
def Tensix_ReleaseOp
    : Tensix_HandOverOp<"release", "Clears Dst and hands it back to math">;

def Tensix_PackOp : Tensix_ComputeOp<"pack"> {
  let summary = "Writes a tile of Dst to the next reserved page";
  let description = [{
    `pack_tile`. An f32 tile rounds to a bf16 page with ties away from zero, and to a
    block float as in `ttnn.typecast`.

    - **pack_c1** The buffer holds floats if Dst does, and is otherwise int32 or
      int32_twos. Either takes Dst's 32 bits as they are.
  }];
  let arguments = (ins Tensix_Dst:$dst, Tensix_Number:$slot, Tensix_Cb:$cb);
  let assemblyFormat = [{
    $dst `[` $slot `]` `into` $cb attr-dict `:` qualified(type($cb))
  }];
  let hasVerifier = 1;
}

//===----------------------------------------------------------------------===//
// Math
//===----------------------------------------------------------------------===//

defvar matmulShape = (ins Tensix_Count:$rows, Tensix_Count:$columns,
                          Tensix_Count:$stride, UnitAttr:$transpose);
defvar matmulClauses = [{
  `block` `(` $rows `,` $columns `)` `stride` `(` $stride `)`
  (`transpose` $transpose^)? attr-dict `:` qualified(type($in0)) `,`
  qualified(type($in1))
}];

def Tensix_MatmulInitOp : Tensix_ComputeOp<"matmul_init"> {
  let summary = "Prepares for `tensix.matmul`s with these buffers and clauses";
  let arguments = !con((ins Tensix_Cb:$in0, Tensix_Cb:$in1), matmulShape);
  let assemblyFormat = !strconcat("$in0 `,` $in1", matmulClauses);
}

def Tensix_MatmulOp : Tensix_ComputeOp<"matmul"> {
  let summary = "Adds one tile of K to a subblock in Dst";
  let description = [{
    `matmul_block`. For each `r < rows` and `c < columns`, it adds
    `in0[i0 + r * stride] * in1[i1 + c]` to `dst[slot + r * columns + c]`, at the
    program's fidelity. `in0` goes through SrcB and `in1` through SrcA.
    `transpose` flips each tile of `in1`.

    - **matmul_c1** Both buffers are int8 if Dst is int32, and otherwise floats.
  }];
  let arguments = !con((ins Tensix_Cb:$in0, Index:$i0, Tensix_Cb:$in1, Index:$i1,
                            Tensix_Dst:$dst, Tensix_Number:$slot), matmulShape);
  let assemblyFormat = !strconcat(
      "$in0 `[` $i0 `]` `,` $in1 `[` $i1 `]` `into` $dst `[` $slot `]`",
      matmulClauses);
  let hasVerifier = 1;
}

def Tensix_CopyInitOp : Tensix_OneBufferOp<"copy_init"> {
  let summary = "Prepares for `tensix.copy`s from this buffer";
}

def Tensix_CopyOp : Tensix_ComputeOp<"copy"> {
  let summary = "Unpacks a page into Dst";
  let description = [{
    `copy_tile`. Unless the buffer is `unpack_to_dst`, the tile goes through
    SrcA, which cuts an f32 to 11 significant bits, or to 8 for a bf16 Dst. A
    uint16 page becomes the low halves of a 32-bit Dst's words, whose high halves
    may then hold anything.
  }];
  let arguments = (ins Tensix_Cb:$cb, Index:$index, Tensix_Dst:$dst,
                       Tensix_Number:$slot);
  let assemblyFormat = [{
    $cb `[` $index `]` `into` $dst `[` $slot `]` attr-dict `:`
    qualified(type($cb))
  }];
}

def Tensix_SfpuOp : Tensix_ComputeOp<"sfpu"> {
  let summary = "Applies a function to each element of tiles in Dst";
  let description = [{
    The function's init, and its call. Whatever was initialised before is lost.
    The slots are the inputs and then the result, except that a function of one
    tile other than `copy` works in place. Comparisons give 1 or 0, and `where`
    picks its second input where its first is not 0. `row_sum` and `row_max` fold
    each row into its first column, with all of Dst's bits.

    With a bf16 Dst, `fill`, `add_scalar`, `mul_scalar`, `erf` and `row_sum` cut
    their result toward zero, and the other functions round it.

    The `_int` functions take a word as two's complement, and wrap, whereas
    `tensix.matmul` leaves a sign and a magnitude. `mask_int` is a bitwise and
    with `integer`, `shift_int` an arithmetic shift right by it, and
    `shift_left_int` a shift left.

    - **sfpu_c1** The number of slots is the function's.
    - **sfpu_c2** `fill`, `add_scalar` and `mul_scalar` have a scalar, and
      `fill_int`, `mask_int` and the shifts an integer. No other function does.
    - **sfpu_c3** Dst is int32 for an `_int` function, and holds floats for any
      other but `copy`. `shift_left_int`, `mask_int` and `xor_int`, which join
      halves, also take the bits of an f32 Dst.
  }];
  let arguments = (ins Tensix_SfpuAttr:$function, Tensix_Dst:$dst,
                       ConfinedAttr<DenseI32ArrayAttr,
                           [DenseArrayNonNegative<DenseI32ArrayAttr>]>:$slots,
                       OptionalAttr<F32Attr>:$scalar,
                       OptionalAttr<I32Attr>:$integer);
  let assemblyFormat = [{
    custom<Keyword>($function) $dst `` $slots (`,` $scalar^)?
    (`integer` `(` $integer^ `)`)? attr-dict
  }];
  let hasVerifier = 1;
}

def Tensix_ReduceInitOp : Tensix_ComputeOp<"reduce_init"> {
  let summary = "Prepares for `tensix.reduce`, and masks the packer";
  let description = [{
    Until `tensix.reduce_uninit`, the packer zeroes all but a tile's first column.
  }];
  let arguments = (ins Tensix_PoolAttr:$pool, Tensix_Cb:$cb, Tensix_Cb:$scaler,
                       Tensix_Cb:$output);
  let assemblyFormat = [{
    custom<Keyword>($pool) $cb `,` $scaler `into` $output attr-dict `:`
    qualified(type($cb)) `,` qualified(type($scaler)) `,` qualified(type($output))
  }];
}

def Tensix_ReduceOp : Tensix_ComputeOp<"reduce"> {
  let summary = "Folds each row of the front page into Dst's first column";
  let description = [{
    `reduce_tile`, times the scaler in the front page of `scaler`. A sum reads
    `cb` through SrcB and the scaler through SrcA, and a maximum the reverse.
    Either keeps at most 11 bits of each term, so Logos itself folds rows with
    `tensix.sfpu`.
  }];
  let arguments = (ins Tensix_PoolAttr:$pool, Tensix_Cb:$cb, Tensix_Cb:$scaler,
                       Tensix_Dst:$dst, Tensix_Number:$slot);
  let assemblyFormat = [{
    custom<Keyword>($pool) $cb `,` $scaler `into` $dst `[` $slot `]` attr-dict
    `:` qualified(type($cb)) `,` qualified(type($scaler))
  }];
}

def Tensix_ReduceUninitOp : Tensix_OneBufferOp<"reduce_uninit"> {
  let summary = "Ends the reductions from this buffer, and unmasks the packer";
}

#endif // LOGOS_DIALECT_TENSIX_IR_COMPUTEOPS_TD
