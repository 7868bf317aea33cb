//===- ViewOps.td - Parts of a value in data memory --------*- tablegen -*-===//

#ifndef LOGOS_DIALECT_LOGOS_IR_VIEWOPS_TD
#define LOGOS_DIALECT_LOGOS_IR_VIEWOPS_TD

include "logos/Dialect/Logos/IR/LogosOpBase.td"

class Logos_ViewOp<string mnemonic, string format, list<Trait> traits = []>
    : Op<Logos_Dialect, mnemonic, !listconcat([NoMemoryEffect], traits)> {
  let assemblyFormat = format;
  let results = (outs Logos_Dm:$result);
  let hasVerifier = 1;
}

def Logos_TileOp : Logos_ViewOp<"tile", [{
    $input `along` `(` $along `)` `at` custom<DynamicIndexList>($positions, $starts)
    attr-dict `:` qualified(type($input)) `->` qualified(type($result))}]> {
  let summary = "Views a range of some digits";
  let description = [{
    The result has fewer coordinates of each digit of `along`, as in `D = 32`, or
    lacks the digit and so has one. They start at the coordinates `at`, each a
    number or an `index`. A range that passes its digit's end fails the call.

    - **view_c1** `along` is one or more digits of the whole value's element. The
      op's types and `along` cut each axis into equal parts.
    - **view_c2** The part has the digits of the whole, with only a prefix of each
      digit of `along`.
    - **view_c3** `at` has a start for each digit of `along`. From one that is a
      number, the part fits.

    ```mlir
    #ax = #logos.axes<T = 16, D = 64>
    !whole = !logos.dm<f32, #ax, element = "T, D">
    !half = !logos.dm<f32, #ax, element = "D = 32">
    // The second half of row %t.
    func.func @example(%x: !whole, %t: index) -> !half {
      %y = logos.tile %x along("T, D") at [%t, 32] : !whole -> !half
      return %y : !half
    }
    ```
  }];
  let arguments = (ins Logos_Dm:$input, Variadic<Index>:$positions,
                       StrAttr:$along, DenseI64ArrayAttr:$starts);
}

def Logos_CommitViewOp : Logos_ViewOp<"commit_view", [{
    $input `into` $destination `along` `(` $along `)`
    `at` custom<DynamicIndexList>($positions, $starts) attr-dict `:`
    qualified(type($input)) `->` qualified(type($result))}],
    [AllTypesMatch<["destination", "result"]>]> {
  let summary = "Writes a stream to a range of some digits";
  let description = [{
    The result is `destination`, with the stream in the place that a `tile` of the
    same clauses would view. `destination` keeps its value, and its memory is taken
    over where nothing reads it again. Follows what `commit` does, and obeys
    commit_c1 and view_c1 to view_c3. The stream is the part.

    ```mlir
    #ax = #logos.axes<T = 16, D = 8>
    !row = !logos.stream<collect, f32, #ax, packet = "D">
    !cache = !logos.dm<f32, #ax, element = "T, D">
    func.func @example(%s: !row, %cache: !cache, %t: index) -> !cache {
      %next = logos.commit_view %s into %cache along("T") at [%t] : !row -> !cache
      return %next : !cache
    }
    ```
  }];
  let arguments = (ins Logos_Stream:$input, Logos_Dm:$destination,
                       Variadic<Index>:$positions, StrAttr:$along,
                       DenseI64ArrayAttr:$starts);
}

def Logos_DmaGatherOp : Logos_ViewOp<"dma_gather", [{
    $input `along` `(` $along `)` `by` $index attr-dict `:` qualified(type($input))
    `,` qualified(type($index)) `->` qualified(type($result))}]> {
  let summary = "Reads the coordinates of a digit that an index lists";
  let description = [{
    Each element of the result is that of the operand whose digit `along` is the
    index's element. The index counts coordinates, and not bytes. One that is
    negative or past the digit's end fails the call. Obeys view_c1.

    - **dma_c1** `along` is one digit, and the index holds i32.
    - **dma_c2** The part has the digits of the whole but for `along`, and those of
      the index. A digit that both have gives each of its coordinates its own index.

    ```mlir
    #ax = #logos.axes<V = 1000, T = 4, D = 64>
    !table = !logos.dm<bf16, #ax, element = "V, D">
    !ids = !logos.dm<i32, #ax, element = "T">
    !rows = !logos.dm<bf16, #ax, element = "T, D">
    func.func @example(%table: !table, %ids: !ids) -> !rows {
      %rows = logos.dma_gather %table along("V") by %ids : !table, !ids -> !rows
      return %rows : !rows
    }
    ```
  }];
  let arguments = (ins Logos_Dm:$input, Logos_Dm:$index, StrAttr:$along);
}

def Logos_DmaScatterOp : Logos_ViewOp<"dma_scatter", [{
    $input `into` $destination `along` `(` $along `)` `by` $index attr-dict `:`
    qualified(type($input)) `,` qualified(type($index)) `->` qualified(type($result))}],
    [AllTypesMatch<["destination", "result"]>]> {
  let summary = "Writes to the coordinates of a digit that an index lists";
  let description = [{
    The result is `destination`, with each element of the operand in the place from
    which a `dma_gather` would read it. Of several for one place, the last in the
    order of the index's element stays. Obeys view_c1, dma_c1 and dma_c2. The operand
    is the part.

    - **dma_scatter_c1** The elements are not i4.

    ```mlir
    #ax = #logos.axes<S = 256, T = 4, D = 64>
    !rows = !logos.dm<bf16, #ax, element = "T, D">
    !slots = !logos.dm<i32, #ax, element = "T">
    !cache = !logos.dm<bf16, #ax, element = "S, D">
    func.func @example(%rows: !rows, %slots: !slots, %cache: !cache) -> !cache {
      %next = logos.dma_scatter %rows into %cache along("S") by %slots
          : !rows, !slots -> !cache
      return %next : !cache
    }
    ```
  }];
  let arguments = (ins Logos_Dm:$input, Logos_Dm:$destination, Logos_Dm:$index,
                       StrAttr:$along);
}

#endif // LOGOS_DIALECT_LOGOS_IR_VIEWOPS_TD
