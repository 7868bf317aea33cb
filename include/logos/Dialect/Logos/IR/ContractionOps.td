//===- ContractionOps.td - Pair, multiply, sum -------------*- tablegen -*-===//

#ifndef LOGOS_DIALECT_LOGOS_IR_CONTRACTIONOPS_TD
#define LOGOS_DIALECT_LOGOS_IR_CONTRACTIONOPS_TD

include "logos/Dialect/Logos/IR/LogosOpBase.td"

def Logos_AlignOp : Logos_Op<"align"> {
  let summary = "Pairs a stream with weights";
  let description = [{
    Each position of the result holds both operands' values at its index; each
    operand repeats over the digits that it lacks. A result packet is two flits:
    either two steps of the stream are joined, or the upper flit is padding or
    repeats the lower. Follows `collect`. With `H = strip(P' / f)`:

    - **align_c1** The operands have one element type, apart from signedness.
    - **align_c2** The result's row is the weights'.
    - **align_c3** `P'` is two flits, and `P' % f ≡ P`.
    - **align_c4** `T', H ≡ T, X` for some `X`.
    - **align_c5** Every digit of `X` is in the weights' element.
    - **align_c6** Every digit of the weights' element is in `T', P'`.

    ```mlir
    #ax = #logos.axes<M = 4, N = 8, K = 64>
    !in = !logos.stream<collect, i8, #ax, time = "M, K / 32", packet = "K % 32">
    !trf = !logos.trf<i8, #ax, row = "N", element = "K">
    !out = !logos.stream<align, i8, #ax, row = "N", time = "M", packet = "K">
    func.func @example(%s: !in, %w: !trf) -> !out {
      %r = logos.align %s, %w : !in, !trf -> !out
      return %r : !out
    }
    ```
  }];
  let arguments = (ins Logos_Stream:$input, Logos_Trf:$weights);
  let results = (outs Logos_NewStream:$result);
  let assemblyFormat = [{
    $input `,` $weights attr-dict `:` qualified(type($input)) `,`
    qualified(type($weights)) `->` qualified(type($result))
  }];
  let builders = [
    // `repeat` is X. With `joinFlits`, H is the fastest two steps of `T, X`.
    OpBuilder<(ins "::mlir::Value":$input, "::mlir::Value":$weights,
                   "bool":$joinFlits, CArg<"const Mapping &", "{}">:$repeat)>
  ];
}

def Logos_ContractOp : Logos_Op<"contract", [], [{
    oilist(`fidelity` `(` custom<Keyword>($fidelity) `)`
           | `tier` `(` custom<Keyword>($tier) `)`
           | `weights` `(` custom<Keyword>($weights) `)`
           | `product` `(` custom<Keyword>($product) `)`)}]> {
  let summary = "Multiplies the pairs and sums adjacent lanes";
  let description = [{
    Widens both values of each pair, multiplies them, and sums each run of `d`
    lanes, leaving out padding. With `product(Xor)` the sum is the Hamming
    distance. Integer sums are exact and wrap in i32. Float sums are in f32, in
    any order, and may be fused with the products. Follows `align`.

    `tier` is the CPU's knob; `fidelity` and `weights` are Tensix's. A target
    ignores the knobs of others, and then computes at full precision.

    - **contract_c1** Integers give i32, and floats f32.
    - **contract_c2** `Xor` takes i1.
    - **contract_c3** Row and time are kept.
    - **contract_c4** `P` is two flits.
    - **contract_c5** `strip(P / d) ≡ strip(P')` for some power of two `d`.

    ```mlir
    #ax = #logos.axes<M = 4, N = 8, K = 32>
    !in = !logos.stream<align, bf16, #ax, row = "N", time = "M", packet = "K">
    !out = !logos.stream<contract, f32, #ax, row = "N", time = "M">
    func.func @example(%s: !in) -> !out {
      %r = logos.contract %s fidelity(HiFi2) tier(Avx2) : !in -> !out
      return %r : !out
    }
    ```
  }];
  let arguments = (ins Logos_Stream:$input,
                       OptionalAttr<Logos_FidelityAttr>:$fidelity,
                       OptionalAttr<Logos_TierAttr>:$tier,
                       OptionalAttr<Logos_WeightFormatAttr>:$weights,
                       OptionalAttr<Logos_ProductAttr>:$product);
  let results = (outs Logos_NewStream:$result);
  let builders = [
    OpBuilder<(ins "::mlir::Value":$input, "int64_t":$summedLanes)>
  ];
}

def Logos_AccumulateOp : Logos_Op<"accumulate", [], [{
    oilist(`kind` `(` custom<Keyword>($kind) `)`
           | `packer` `(` custom<Keyword>($packer) `)`
           | `k_block` `(` $k_block `)`
           | `dst` `(` custom<Keyword>($dst) `)`
           | `partial` `(` custom<Keyword>($partial) `)`
           | `reload` `(` custom<Keyword>($reload) `)`
           | `schedule` `(` custom<Keyword>($schedule) `)`
           | `writers` `(` $writers `)`)}]> {
  let summary = "Sums over steps of time";
  let description = [{
    Sums, starting from zero, over the digits of `T` that the result lacks, and
    sends the sums on in packets of 8. Follows `contract`. `schedule` and
    `writers` are the GPU's knobs, and the others Tensix's.

    With `Q = strip(P)`, `Q8` for `Q` padded to a multiple of 8, and `K` for the
    steps that are kept:

    | `kind` | `T'` | `P'` |
    |---|---|---|
    | `Interleaved` | `K, Q` | `row # 8` |
    | `Sequential` | `K, row, Q8 / 8` | `Q8 % 8` |

    - **accumulate_c1** `kind` is given, and the element type is i32 or f32.
    - **accumulate_c2** `P'` is as in the table.
    - **accumulate_c3** `T'` is as in the table.
    - **accumulate_c4** `K` is `T` with some digits deleted. The rest keep their
      order and their padding.
    - **accumulate_c5** `k_block` is a multiple of 32.

    ```mlir
    #ax = #logos.axes<M = 4, N = 8, K = 128>
    !in = !logos.stream<contract, f32, #ax, row = "N", time = "M, K / 32">
    !out = !logos.stream<accumulate, f32, #ax, time = "M", packet = "N">
    func.func @example(%s: !in) -> !out {
      %r = logos.accumulate %s kind(Interleaved) k_block(64) : !in -> !out
      return %r : !out
    }
    ```
  }];
  // `kind` is optional here only because clauses in any order must be.
  let arguments = (ins Logos_Stream:$input,
                       OptionalAttr<Logos_AccumulateKindAttr>:$kind,
                       OptionalAttr<Logos_PackerAttr>:$packer,
                       OptionalAttr<Logos_Count>:$k_block,
                       OptionalAttr<Logos_SumFormatAttr>:$dst,
                       OptionalAttr<Logos_SumFormatAttr>:$partial,
                       OptionalAttr<Logos_ReloadAttr>:$reload,
                       OptionalAttr<Logos_ScheduleAttr>:$schedule,
                       OptionalAttr<Logos_Count>:$writers);
  let results = (outs Logos_NewStream:$result);
  let builders = [
    OpBuilder<(ins "::mlir::Value":$input, "AccumulateKind":$kind,
                   "const Mapping &":$keptTime)>
  ];
  let extraClassDeclaration = [{
    /// The size, padding included, of the part of K that is faster than the
    /// slowest deleted digit: the steps whose sums are open at one time.
    Count getOpenSteps();
  }];
}

#endif // LOGOS_DIALECT_LOGOS_IR_CONTRACTIONOPS_TD
