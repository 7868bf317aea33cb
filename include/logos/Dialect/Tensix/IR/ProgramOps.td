//===- ProgramOps.td - Programs, and the host's side -------*- tablegen -*-===//

#ifndef LOGOS_DIALECT_TENSIX_IR_PROGRAMOPS_TD
#define LOGOS_DIALECT_TENSIX_IR_PROGRAMOPS_TD

include "logos/Dialect/Tensix/IR/TensixDialect.td"
include "mlir/IR/OpAsmInterface.td"
include "mlir/IR/SymbolInterfaces.td"
include "mlir/Interfaces/DestinationStyleOpInterface.td"

def Tensix_ProgramOp : Tensix_Op<"program",
    [IsolatedFromAbove, NoTerminator, SingleBlock, Symbol]> {
  let summary = "Three kernels on a grid of cores";
  let description = [{
    The arguments are the tensors that it reads, and then those that it
    writes. `fidelity` and `dst` hold for the whole program. Dst is two sections
    of 8 tiles, or of 4 if its format has 32 bits; with `full_sync` it is one
    section of twice that.

    - **program_c1** There is an argument, and each is `!tensix.tiles`.
    - **program_c2** `dst` is f32, bf16 or int32.
    - **program_c3** The body is circular buffers, semaphores, views, and one
      kernel of each kind.
    - **program_c4** Names are distinct, and are identifiers in C.
    - **program_c5** Circular buffers that overlap have one address and one type.
    - **program_c6** Only a 32-bit buffer of Dst's own format is `unpack_to_dst`.
      For an int32 Dst, that includes int32_twos.
  }];
  let arguments = (ins SymbolNameAttr:$sym_name, Tensix_Count:$grid_x,
                       Tensix_Count:$grid_y, Tensix_FidelityAttr:$fidelity,
                       Tensix_FormatAttr:$dst, UnitAttr:$full_sync);
  let regions = (region SizedRegion<1>:$region);
  let assemblyFormat = [{
    $sym_name `grid` `(` $grid_x `,` $grid_y `)`
    `fidelity` `(` custom<Keyword>($fidelity) `)` `dst` `(` custom<Keyword>($dst) `)`
    (`full_sync` $full_sync^)? attr-dict-with-keyword $region
  }];
  let hasRegionVerifier = 1;
}

class Tensix_DeclarationOp<string mnemonic> : Tensix_Op<mnemonic,
    [HasParent<"ProgramOp">,
     DeclareOpInterfaceMethods<OpAsmOpInterface, ["getAsmResultNames"]>]>;

def Tensix_CbOp : Tensix_DeclarationOp<"cb"> {
  let summary = "Declares a circular buffer";
  let description = [{
    Its index is its position among the program's buffers, and `address` counts
    from the start of free L1. Two buffers at one address share their pages but
    not their pointers. With `unpack_to_dst`, `tensix.copy` keeps all 32 bits,
    and nothing else may read the buffer.
  }];
  let arguments = (ins StrAttr:$name,
      ConfinedAttr<I64Attr, [IntNonNegative, IntMaxValue<0x7FFFFFFF>]>:$address,
      UnitAttr:$unpack_to_dst);
  let results = (outs Res<Tensix_Cb, "", [MemAlloc]>:$result);
  let assemblyFormat = [{
    $name `address` `(` $address `)` (`unpack_to_dst` $unpack_to_dst^)? attr-dict
    `:` qualified(type($result))
  }];
}

def Tensix_SemaphoreOp : Tensix_DeclarationOp<"semaphore"> {
  let summary = "Declares a semaphore";
  let description = [{ Every core's copy starts at `initial`. }];
  let arguments = (ins StrAttr:$name, Tensix_Number:$initial);
  let results = (outs Res<Tensix_Semaphore, "", [MemAlloc]>:$result);
  let assemblyFormat = "$name `initial` `(` $initial `)` attr-dict";
}

def Tensix_ViewOp : Tensix_Op<"view", [Pure, HasParent<"ProgramOp">,
                                       AttrSizedOperandSegments]> {
  let summary = "Declares a tensor that a kernel makes from others as it reads";
  let description = [{
    This is how slices, transposes, broadcasts and concatenations stay on the
    device. Each of `pieces` has a **path** of pairs. An element of the view has a
    position by the first of a pair, and is the element that has this position by
    the second. That is one of the piece, or else goes on to the next pair.

    An element comes from the last piece that has it. The others, and the
    padding, are zero. Where every tile is a page of a piece, or repeats the first
    column of one, reading it is one transfer. Otherwise the kernel copies the
    elements itself, and needs `scratch`.

    This is the right half of a matrix:

    ```mlir
    !whole = !tensix.tiles<f32, 1x32x64>
    !half = !tensix.tiles<f32, 1x32x32>
    tensix.program @slice grid(1, 1) fidelity(HiFi4) dst(f32) {
    ^bb0(%x: !whole, %y: !half):
      %right = tensix.view %x
          by [[#tensix.strided<[32, 32], [64, 1], 32>, #tensix.strided<[2048], [1], 0>]]
          : !whole -> !half
      %page = tensix.cb "page" address(0) : !tensix.cb<f32, 1>
      tensix.kernel reader {
        %c0 = arith.constant 0 : index
        tensix.reserve_back %page, 1 : !tensix.cb<f32, 1>
        tensix.read %right[%c0] into %page[%c0] : !half, !tensix.cb<f32, 1>
        tensix.read_barrier
        tensix.push_back %page, 1 : !tensix.cb<f32, 1>
      }
      tensix.kernel compute {
      }
      tensix.kernel writer {
        %c0 = arith.constant 0 : index
        tensix.wait_front %page, 1 : !tensix.cb<f32, 1>
        tensix.write %page[%c0] into %y[%c0] : !tensix.cb<f32, 1>, !half
        tensix.write_barrier
        tensix.pop_front %page, 1 : !tensix.cb<f32, 1>
      }
    }
    ```

    - **view_c1** The pieces are the program's arguments, and have the view's format,
      which is f32, bf16 or an int32. Each has a path. None of them, and not the
      view, has 2^21 pages.
    - **view_c2** The first of each pair counts the elements of the view, or those of
      the pair before. The second of the last counts those of the piece. Positions
      are below 2^31.
    - **view_c3** In the second of a pair, each stride is past all that the smaller
      ones reach.
    - **view_c4** Only `tensix.read` takes a view.
    - **view_c5** `scratch` has room for four of its pages. It shares its memory with
      no other buffer, and serves only the views of one kernel.
  }];
  let arguments = (ins Variadic<Tensix_Tiles>:$pieces, Optional<Tensix_Cb>:$scratch,
      TypedArrayAttrBase<TypedArrayAttrBase<Tensix_StridedAttr, "a path">,
                         "paths">:$paths);
  let results = (outs Tensix_Tiles:$result);
  let assemblyFormat = [{
    $pieces `by` $paths (`scratch` `(` $scratch^ `:` qualified(type($scratch)) `)`)?
    attr-dict `:` qualified(type($pieces)) `->` qualified(type($result))
  }];
  let hasVerifier = 1;
  let extraClassDeclaration = [{
    sim::ViewTable makeTable();
  }];
}

def Tensix_KernelOp : Tensix_Op<"kernel",
    [HasParent<"ProgramOp">, NoRegionArguments, NoTerminator, SingleBlock]> {
  let summary = "What one kind of thread runs";
  let description = [{
    The reader and the writer are a thread each. The compute kernel is run by
    three, unpack, math and pack, each of which skips the others' ops.

    - **kernel_c1** It holds only the ops of this dialect, `scf.for` with a
      constant step, `scf.if`, and on `index`: `arith.constant`, `addi`, `muli`,
      `divui`, `remui`, `minui`, and `cmpi` with `eq` or `ult`.
    - **kernel_c2** Loops and branches have no results, and constants are from 0
      to 2^31 - 1.
  }];
  let arguments = (ins Tensix_KernelKindAttr:$kind);
  let regions = (region SizedRegion<1>:$region);
  let assemblyFormat = "custom<Keyword>($kind) attr-dict-with-keyword $region";
  let hasRegionVerifier = 1;
}

def Tensix_CoreOp : Tensix_Op<"core", [Pure, Tensix_InKernel,
    DeclareOpInterfaceMethods<OpAsmOpInterface, ["getAsmResultNames"]>]> {
  let summary = "The core's column and row in the grid";
  let results = (outs Index:$x, Index:$y);
  let assemblyFormat = "attr-dict";
}

defvar Tensix_HostView = (ins DenseI64ArrayAttr:$sizes, DenseI64ArrayAttr:$strides,
    DefaultValuedOptionalAttr<ConfinedAttr<I64Attr, [IntNonNegative]>, "0">:$offset);
defvar Tensix_HostViewFormat = [{
  (`offset` $offset^)? `sizes` $sizes `strides` $strides attr-dict `:`
  qualified(type($input)) `->` qualified(type($result))
}];

class Tensix_LayoutOp<string mnemonic, Type from, Type to>
    : Tensix_Op<mnemonic, [Pure]> {
  let arguments = !con((ins from:$input), Tensix_HostView);
  let results = (outs to:$result);
  let assemblyFormat = !strconcat("$input", Tensix_HostViewFormat);
  let hasVerifier = 1;
  // Bytecode without a version has no offset.
  let useCustomPropertiesEncoding = 1;
}

def Tensix_HostTensor : StaticShapeTensorOf<[F32, BF16, F16, I8, SI8, I32, SI32]>;

def Tensix_TilizeOp : Tensix_LayoutOp<"tilize", Tensix_HostTensor, Tensix_Tiles> {
  let summary = "Lays a host tensor out as tiles, and copies it to the device";
  let description = [{
    `offset`, `sizes` and `strides` are a view of the input's row-major elements,
    which is reshaped to the result's shape. Padding is zero. Floats that the format
    cannot hold round to nearest even. int8 and int32 are a sign and a
    magnitude, so an input that holds the least integer of its type, such as
    -128, is refused when the program runs. int32_twos, which is two's
    complement, holds every i32.

    - **layout_c1** There is a stride for each size, and the view has as many
      elements as the tiles.
    - **layout_c2** The view stays inside the host's tensor.
    - **layout_c3** Both sides are floats, or integers of one width.
  }];
}

def Tensix_UntilizeOp
    : Tensix_LayoutOp<"untilize", Tensix_Tiles, Tensix_HostTensor> {
  let summary = "Copies tiles back into a host tensor";
  let description = [{
    The inverse of `tensix.tilize`, with the same constraints. Elements outside
    the view are zero.
  }];
}

def Tensix_UntilizeIntoOp : Tensix_Op<"untilize_into",
    [Pure, DestinationStyleOpInterface, AllTypesMatch<["dest", "result"]>]> {
  let summary = "Copies tiles over a part of a host tensor";
  let description = [{
    Like `tensix.untilize`, but elements outside the view are those of `dest`.
    The host writes `dest` in place if `logos-reuse-buffers` finds that it may,
    and otherwise copies it first. This replaces the third row:

    ```mlir
    func.func @set_row(%row: !tensix.tiles<f32, 1x1x8>, %x: tensor<4x8xf32>) -> tensor<4x8xf32> {
      %y = tensix.untilize_into %row, %x offset 16 sizes [8] strides [1]
          : !tensix.tiles<f32, 1x1x8> -> tensor<4x8xf32>
      return %y : tensor<4x8xf32>
    }
    ```
  }];
  let arguments = !con((ins Tensix_Tiles:$input, Tensix_HostTensor:$dest),
                       Tensix_HostView);
  let results = (outs Tensix_HostTensor:$result);
  let assemblyFormat = !strconcat("$input `,` $dest", Tensix_HostViewFormat);
  let hasVerifier = 1;
  let extraClassDeclaration = [{
    mlir::MutableOperandRange getDpsInitsMutable() { return getDestMutable(); }
  }];
}

def Tensix_LaunchOp : Tensix_Op<"launch",
    [Pure, DeclareOpInterfaceMethods<SymbolUserOpInterface>]> {
  let summary = "Runs a program";
  let description = [{
    A result's padding holds whatever the program computed there.

    - **launch_c1** There is a result. The operands and then the results are the
      program's arguments.
  }];
  let arguments = (ins FlatSymbolRefAttr:$program,
                       Variadic<Tensix_Tiles>:$inputs);
  let results = (outs Variadic<Tensix_Tiles>:$outputs);
  let assemblyFormat = [{
    $program `(` $inputs `)` attr-dict `:` functional-type($inputs, $outputs)
  }];
}

#endif // LOGOS_DIALECT_TENSIX_IR_PROGRAMOPS_TD
