//===- LineOps.td - Work in order along one dimension ------*- tablegen -*-===//

#ifndef LOGOS_DIALECT_LOGOS_IR_LINEOPS_TD
#define LOGOS_DIALECT_LOGOS_IR_LINEOPS_TD

include "logos/Dialect/Logos/IR/LogosOpBase.td"

// These say what neither a chain nor linalg can, and take builtin tensors.
class Logos_LineOp<string mnemonic, list<Trait> traits = []>
    : Op<Logos_Dialect, mnemonic, !listconcat([NoMemoryEffect], traits)> {
  let hasVerifier = 1;
}

def Logos_Number : AnyTypeOf<[I8, I16, I32, I64, F16, BF16, F32, F64]>;
def Logos_Movable : AnyTypeOf<[Logos_Number, I1, F8E4M3FN, F8E5M2]>;
def Logos_Dimension : ConfinedAttr<I64Attr, [IntNonNegative]>;

def Logos_SortOp : Logos_LineOp<"sort"> {
  let summary = "Sorts each line of a tensor, and keeps the first elements";
  let description = [{
    A **line** is the elements of a tensor whose indices differ only in
    `dimension`. `values` has each line's elements in ascending order, or in
    `descending` order, and `positions` says where in the line each came from.
    Results that are shorter than the line have its first elements in that order,
    which makes a top-k, or an argmax.

    Equal elements keep their order, in either direction. Integers are signed.
    -0.0 equals 0.0. A NaN is greater than any number and equal to any NaN, and
    comes out as the positive quiet NaN.

    - **sort_c1** The tensors have no encoding, and have `dimension`.
    - **sort_c2** The results have one shape, and `values` has the elements of
      `input`.
    - **sort_c3** The results have the extents of `input`, except that along
      `dimension` they may have a number that is no greater. If the input has a `?`
      there, a line that is too short fails the call.

    ```mlir
    // The ten greatest scores of each row, and their columns.
    func.func @example(%scores: tensor<4x1000xf32>)
        -> (tensor<4x10xf32>, tensor<4x10xi64>) {
      %best, %columns = logos.sort %scores dimension(1) descending
          : tensor<4x1000xf32> -> tensor<4x10xf32>, tensor<4x10xi64>
      return %best, %columns : tensor<4x10xf32>, tensor<4x10xi64>
    }
    ```
  }];
  let arguments = (ins RankedTensorOf<[Logos_Number]>:$input,
                       Logos_Dimension:$dimension, UnitAttr:$descending);
  let results = (outs RankedTensorOf<[Logos_Number]>:$values,
                      RankedTensorOf<[I64]>:$positions);
  let assemblyFormat = [{
    $input `dimension` `(` $dimension `)` (`descending` $descending^)? attr-dict
    `:` type($input) `->` type($values) `,` type($positions)
  }];
}

def Logos_CumulateOp
    : Logos_LineOp<"cumulate", [AllTypesMatch<["input", "result"]>]> {
  let summary = "Folds each element of a line with all those before it";
  let description = [{
    Each line along `dimension` is folded from its first element to its last, and
    the result has the total after each step. Integers are signed, and wrap
    around. Floats are folded in f64, and each total is rounded once. A sum
    starts from +0.0, and `Max` and `Min` are NaN from the first NaN on.

    In a `logarithmic` sum, the elements and the totals are the logarithms of
    what is added.

    - **cumulate_c1** The tensor has no encoding, and has `dimension`.
    - **cumulate_c2** Only a sum of floats is `logarithmic`.

    ```mlir
    func.func @example(%x: tensor<4x100xf32>) -> tensor<4x100xf32> {
      %sums = logos.cumulate %x dimension(1) kind(Add) : tensor<4x100xf32>
      return %sums : tensor<4x100xf32>
    }
    ```
  }];
  let arguments = (ins RankedTensorOf<[Logos_Number]>:$input,
                       Logos_Dimension:$dimension, Logos_ReduceKindAttr:$kind,
                       UnitAttr:$logarithmic);
  let results = (outs RankedTensorOf<[Logos_Number]>:$result);
  let assemblyFormat = [{
    $input `dimension` `(` $dimension `)` `kind` `(` custom<Keyword>($kind) `)`
    (`logarithmic` $logarithmic^)? attr-dict `:` type($input)
  }];
}

def Logos_ScatterOp
    : Logos_LineOp<"scatter", [AllTypesMatch<["destination", "result"]>]> {
  let summary = "Updates the lines of a tensor at positions that come from data";
  let description = [{
    The result is `destination`, after each element of a line of `updates` has
    replaced the element at its one of `positions` in the same line. With a
    `kind`, it is combined with that element instead, in their own type. Updates
    apply in the order of their line, so of several that replace one element the
    last stays. A position that is negative, or past the line's end, fails the call.

    Where `positions` has an extent of 1, all the lines share it. So whole rows
    can be updated.

    - **scatter_c1** The tensors have no encoding and one rank, and have
      `dimension`.
    - **scatter_c2** `updates` has the elements of `destination`, and its extents
      except along `dimension`.
    - **scatter_c3** `positions` has the extents of `updates`, or the number 1 for
      any but that along `dimension`. Where a `?` disagrees, the call fails.
    - **scatter_c4** Elements of i1 or of 8-bit floats take no `kind`.

    ```mlir
    // Adds each of 100 rows to the row of %table that it belongs to.
    func.func @example(%table: tensor<8x64xf32>, %owners: tensor<100x1xi64>,
                       %rows: tensor<100x64xf32>) -> tensor<8x64xf32> {
      %sums = logos.scatter %table[%owners], %rows dimension(0) kind(Add)
          : tensor<8x64xf32>[tensor<100x1xi64>], tensor<100x64xf32>
      return %sums : tensor<8x64xf32>
    }
    ```
  }];
  let arguments = (ins RankedTensorOf<[Logos_Movable]>:$destination,
                       RankedTensorOf<[I32, I64]>:$positions,
                       RankedTensorOf<[Logos_Movable]>:$updates,
                       Logos_Dimension:$dimension,
                       OptionalAttr<Logos_ReduceKindAttr>:$kind);
  let results = (outs RankedTensorOf<[Logos_Movable]>:$result);
  let assemblyFormat = [{
    $destination `[` $positions `]` `,` $updates `dimension` `(` $dimension `)`
    (`kind` `(` custom<Keyword>($kind)^ `)`)? attr-dict `:`
    type($destination) `[` type($positions) `]` `,` type($updates)
  }];
}

#endif // LOGOS_DIALECT_LOGOS_IR_LINEOPS_TD
