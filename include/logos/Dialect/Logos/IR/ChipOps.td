//===- ChipOps.td - Moving and folding across chips --------*- tablegen -*-===//

#ifndef LOGOS_DIALECT_LOGOS_IR_CHIPOPS_TD
#define LOGOS_DIALECT_LOGOS_IR_CHIPOPS_TD

include "logos/Dialect/Logos/IR/LogosOpBase.td"

class Logos_ChipOp<string mnemonic, string clauses = "">
    : Logos_Op<mnemonic, [Pure], clauses> {
  let arguments = (ins Logos_Dm:$input);
  let results = (outs Logos_Dm:$result);
}

def Logos_ChipReduceOp
    : Logos_ChipOp<"chip_reduce", "`kind` `(` custom<Keyword>($kind) `)`"> {
  let summary = "Folds the chip digits that the result lacks";
  let description = [{
    The chips' elements are combined in the order of the chips, as `((a + b) + c) + d`,
    and otherwise as in `vector_reduce`. Where a folded digit gives way to an unused
    digit, every chip gets the result. Where it gives way to a digit of the element,
    each gets a share, which is a reduce-scatter.

    - **chip_c1** The number of chips is kept, and so is the place of each chip digit
      that stays. The op's types cut each axis into equal parts.
    - **chip_c2** The result's element has the digits of the operand's, less those
      that enter the chip. A digit of the cluster or the slice does not enter it.
    - **chip_reduce_c1** The elements are i32 or f32, and it folds from 2 to 1,024
      chips.

    ```mlir
    #ax = #logos.axes<K = 128, N = 64>
    !parts = !logos.dm<f32, #ax, chip = "K / 32", element = "N">
    !shares = !logos.dm<f32, #ax, chip = "N / 16", element = "N % 16">
    func.func @example(%parts: !parts) -> !shares {
      %sums = logos.chip_reduce %parts kind(Add) : !parts -> !shares
      return %sums : !shares
    }
    ```
  }];
  let arguments = (ins Logos_Dm:$input, Logos_ReduceKindAttr:$kind);
  let extraClassDeclaration = [{
    /// The digits that a verified op folds, slowest first.
    llvm::SmallVector<Run> getFolded();
  }];
}

def Logos_ChipGatherOp : Logos_ChipOp<"chip_gather"> {
  let summary = "Gives each chip what the others hold";
  let description = [{
    The chip digits that the result's chip lacks join the element. They give way to
    padding, to unused digits, over which the result repeats, or to digits of the
    element, which is an all-to-all. Obeys chip_c1.

    - **chip_gather_c1** As chip_c2, but the result's element also has the digits that
      leave the chip.

    ```mlir
    #ax = #logos.axes<N = 64, X = 4>
    !shares = !logos.dm<f32, #ax, chip = "N / 16", element = "N % 16">
    !whole = !logos.dm<f32, #ax, chip = "X", element = "N">
    func.func @example(%shares: !shares) -> !whole {
      %whole = logos.chip_gather %shares : !shares -> !whole
      return %whole : !whole
    }
    ```
  }];
}

def Logos_ChipScatterOp : Logos_ChipOp<"chip_scatter"> {
  let summary = "Leaves each chip a share of the element";
  let description = [{
    Digits of the element take the place of padding in the chip, or of digits over which
    the data only repeats. Types cannot tell those from the rest; `logos-check-digits`
    does. Obeys chip_c1 and chip_c2.

    ```mlir
    #ax = #logos.axes<N = 64>
    !whole = !logos.dm<f32, #ax, chip = "1 # 4", element = "N">
    !shares = !logos.dm<f32, #ax, chip = "N / 16", element = "N % 16">
    func.func @example(%whole: !whole) -> !shares {
      %shares = logos.chip_scatter %whole : !whole -> !shares
      return %shares : !shares
    }
    ```
  }];
}

#endif // LOGOS_DIALECT_LOGOS_IR_CHIPOPS_TD
