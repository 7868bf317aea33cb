//===- SmemOps.td - Sums that the warps of a workgroup share -*- tablegen -*-=//

#ifndef LOGOS_DIALECT_SMEM_IR_SMEMOPS_TD
#define LOGOS_DIALECT_SMEM_IR_SMEMOPS_TD

include "logos/Dialect/Logos/IR/LogosEnums.td"
include "mlir/IR/AttrTypeBase.td"
include "mlir/IR/OpBase.td"
include "mlir/Interfaces/SideEffectInterfaces.td"

def Smem_Dialect : Dialect {
  let name = "smem";
  let cppNamespace = "::logos::smem";
  let summary = "Deterministic sums across the warps of a GPU workgroup";
  let description = [{
    A workgroup owns a *box* of the output. Several of its warps, the *writers*,
    each hold a partial sum of the box in registers. These ops add the partials
    in shared memory, in an order that the accumulator's type fixes, with no
    atomics. A warp is 32 consecutive threads.
  }];
  let useDefaultTypePrinterParser = 1;
}

def Smem_Accumulator : TypeDef<Smem_Dialect, "Accumulator"> {
  let mnemonic = "accumulator";
  let summary = "a box of sums in shared memory";
  let description = [{
    Written as `!smem.accumulator<8x32xf32, Cyclic, writers = 4>`: the box's rows
    and columns, the type in which it sums, the schedule, and the number `W` of
    writers. A cell is the left fold of the writers' partials in this order:

    | Schedule | Order | Copies of the box | Barriers |
    |---|---|---|---|
    | `Slots` | `0, 1, ..., W - 1` | `W` | 1 |
    | `Cyclic` | `c, c - 1, c - 2, ...` modulo `W` | 1 | `W` |

    The *chunk* `c` of a fragment is the output column at which it starts,
    divided by its width, modulo `W`. No row enters into it.

    A last parameter, such as `kind = Max`, folds as `logos.vector_reduce` does
    instead of adding.
  }];
  let parameters = (ins "int64_t":$rows, "int64_t":$columns,
      "::mlir::Type":$elementType, EnumParameter<Logos_Schedule>:$schedule,
      "int64_t":$writers,
      DefaultValuedParameter<"::logos::ReduceKind",
                             "::logos::ReduceKind::Add">:$kind);
  let assemblyFormat = [{
    `<` custom<Box>($rows, $columns, $elementType) `,` $schedule `,`
    `writers` `=` $writers (`,` `kind` `=` $kind^)? `>`
  }];
  let genVerifyDecl = 1;
  let extraClassDeclaration = [{
    /// The copies of the box, its rows, and its padded columns.
    std::array<int64_t, 3> getStorageShape() const;
    int64_t getStorageBytes() const;
  }];
}

class Smem_Op<string mnemonic> : Op<Smem_Dialect, mnemonic> {
  let hasVerifier = 1;
}

def Smem_OpenOp : Smem_Op<"open"> {
  let summary = "Starts an accumulator that holds nothing yet";
  let description = [{
    `column` is the output column of the box's first, or else 0. Nothing is
    zeroed: the first partial to land in a cell is stored.

    - **open_c1** It is in a `gpu.func` whose `known_block_size` is whole warps
      along x.
    - **open_c2** Every thread reaches it, with the same `column`.

    ```mlir
    !acc = !smem.accumulator<2x32xf32, Cyclic, writers = 2>
    gpu.module @example {
      gpu.func @sum() kernel
          attributes {known_block_size = array<i32: 64, 1, 1>} {
        %box = gpu.block_id x
        %width = arith.constant 32 : index
        %column = arith.muli %box, %width : index
        %acc = smem.open column(%column) : !acc
        gpu.return
      }
    }
    ```
  }];
  let arguments = (ins Optional<Index>:$column);
  let results = (outs Res<Smem_Accumulator, "", [MemAlloc]>:$accumulator);
  let assemblyFormat = [{
    (`column` `(` $column^ `)`)? attr-dict `:` qualified(type($accumulator))
  }];
}

class Smem_DrainBase<string mnemonic, dag window, string windowFormat>
    : Smem_Op<mnemonic> {
  let arguments = !con((ins
      FixedVectorOfRankAndType<[3], [AnySignlessInteger, AnyFloat]>:$partial,
      Arg<Smem_Accumulator, "", [MemRead, MemWrite]>:$accumulator,
      DenseI64ArrayAttr:$writers, AffineMapAttr:$layout), window);
  let assemblyFormat = "$partial `into` $accumulator" # windowFormat # [{
    `writers` $writers `layout` $layout attr-dict
    `:` type($partial) `,` qualified(type($accumulator))
  }];
}

def Smem_DrainOp : Smem_DrainBase<"drain", (ins), ""> {
  let summary = "Adds each writer's partial of the whole box";
  let description = [{
    The partial is a grid of fragments, with one lane's elements of each:
    `vector<ROWS x COLUMNS x ELEMENTS x T>`. `layout` maps a lane and an element
    to a row and a column of the fragment. `writers` has the writer that each
    warp is, or -1 for a warp that brings nothing. Elements are converted to the
    accumulator's type as they land, and those past the box's edge are dropped.

    - **drain_c1** Every thread reaches it once for each `open`, so it is in the
      block of that op.
    - **drain_c2** `writers` has an entry for each warp, and names each writer
      once.
    - **drain_c3** `layout` fills a rectangle, each cell once.
    - **drain_c4** The fragments cover the box, or the window.
    - **drain_c5** No earlier drain covers any of the same cells.
    - **drain_c6** The partial's type is the accumulator's, or a wider or narrower
      one of its family.

    ```mlir
    !acc = !smem.accumulator<2x32xf32, Slots, writers = 2>
    #row = affine_map<(lane, element) -> (0, lane)>
    gpu.module @example {
      gpu.func @sum(%partial: vector<2x1x1xf32>) kernel
          attributes {known_block_size = array<i32: 64, 1, 1>} {
        %acc = smem.open : !acc
        smem.drain %partial into %acc writers [0, 1] layout #row
            : vector<2x1x1xf32>, !acc
        gpu.return
      }
    }
    ```
  }];
}

def Smem_DrainAtOp : Smem_DrainBase<"drain_at",
    (ins ConfinedAttr<DenseI64ArrayAttr, [DenseArrayCount<2>]>:$origin,
         ConfinedAttr<DenseI64ArrayAttr, [DenseArrayCount<2>]>:$size),
    " `at` $origin `size` $size"> {
  let summary = "Adds each writer's partial of one window of the box";
  let description = [{
    As `smem.drain`, with the fragments laid from the window's `origin` and cut
    off at its `size`. Each window may have warps of its own.

    - **drain_at_c1** The window is within the box, and is not empty.

    ```mlir
    !acc = !smem.accumulator<1x50xf32, Cyclic, writers = 2>
    #row = affine_map<(lane, element) -> (0, lane)>
    gpu.module @example {
      gpu.func @sum(%partial: vector<1x1x1xf32>) kernel
          attributes {known_block_size = array<i32: 128, 1, 1>} {
        %acc = smem.open : !acc
        smem.drain_at %partial into %acc at [0, 0] size [1, 32]
            writers [0, 1, -1, -1] layout #row : vector<1x1x1xf32>, !acc
        smem.drain_at %partial into %acc at [0, 32] size [1, 18]
            writers [-1, -1, 0, 1] layout #row : vector<1x1x1xf32>, !acc
        gpu.return
      }
    }
    ```
  }];
}

def Smem_SourceOp : Smem_Op<"source"> {
  let summary = "Reads one finished sum";
  let description = [{
    Any thread may read any cell of the box, under any control flow. The sum is
    cast once to the result's type, as `arith.truncf` and its like do; integers
    are signed.

    - **source_c1** Earlier drains cover the whole box.
    - **source_c2** The result's type is the accumulator's, or a wider or narrower
      one of its family.

    ```mlir
    !acc = !smem.accumulator<1x32xf32, Slots, writers = 1>
    #row = affine_map<(lane, element) -> (0, lane)>
    gpu.module @example {
      gpu.func @sum(%partial: vector<1x1x1xf32>, %out: memref<32xbf16>) kernel
          attributes {known_block_size = array<i32: 32, 1, 1>} {
        %acc = smem.open : !acc
        smem.drain %partial into %acc writers [0] layout #row
            : vector<1x1x1xf32>, !acc
        %row = arith.constant 0 : index
        %column = gpu.thread_id x
        %sum = smem.source %acc[%row, %column] : !acc -> bf16
        memref.store %sum, %out[%column] : memref<32xbf16>
        gpu.return
      }
    }
    ```
  }];
  let arguments = (ins Arg<Smem_Accumulator, "", [MemRead]>:$accumulator,
                       Index:$row, Index:$column);
  let results = (outs AnyTypeOf<[AnySignlessInteger, AnyFloat]>:$sum);
  let assemblyFormat = [{
    $accumulator `[` $row `,` $column `]` attr-dict
    `:` qualified(type($accumulator)) `->` type($sum)
  }];
}

#endif // LOGOS_DIALECT_SMEM_IR_SMEMOPS_TD
