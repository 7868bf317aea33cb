//===- StreamOps.td - Reshaping a stream -------------------*- tablegen -*-===//

#ifndef LOGOS_DIALECT_LOGOS_IR_STREAMOPS_TD
#define LOGOS_DIALECT_LOGOS_IR_STREAMOPS_TD

include "logos/Dialect/Logos/IR/LogosOpBase.td"

def Logos_SwitchOp : Logos_Op<"switch", [], [{
    oilist(`config` `(` custom<Keyword>($config) `)`
           | `s1` `(` $s1 `)`
           | `s0` `(` $s0 `)`
           | `t0` `(` $t0 `)`
           | `ring` `(` $ring `)`)}]> {
  let summary = "Exchanges packets between slices";
  let description = [{
    Write the slice as `s2, s1, s0`. The clauses `s1`, `s0` and `t0` give the
    sizes of those parts; any that is left out, like the configuration itself,
    is found from the types. *new* is padding or unused digits, over which the
    data repeats. Follows `fetch`.

    | `config` | Result slice | Time, before and after |
    |---|---|---|
    | `Broadcast01` | s2, new | t1, t0 → t1, s1, t0, s0 |
    | `Broadcast1` | s2, new, s0 | T → T, s1 |
    | `TransposedBroadcast1` | s2, new, s1 | T → T, s0 |
    | `Transpose` | s2, s0, s1 | unchanged |
    | `InterTranspose` | s2, t1, s0 | t2, t1, t0 → t2, t0, s1 |
    | `Custom` | any order; digits may give way to new ones | T → T, departed digits |

    `Custom` may keep only a prefix of a departed digit, or only its coordinate
    0. Its `ring` is the number of slices that exchange data, which only
    `logos-check-rngd` reads.

    - **switch_c1** `P' ≡ P`, and the number of slices is kept.
    - **switch_c2** The sizes divide the slice and the time.
    - **switch_c3** The result's slice and time are as in the table.
    - **switch_c4** *new* has no digit of the operand. In `Custom` it brings no
      padding either.
    - **switch_c5** In `Custom`, departed digits join time in slice order.

    ```mlir
    #ax = #logos.axes<A = 4, B = 2, X = 4, K = 32>
    !in = !logos.stream<fetch, i8, #ax, slice = "A, B", packet = "K">
    !out = !logos.stream<switch, i8, #ax, slice = "X, B", time = "A", packet = "K">
    func.func @example(%s: !in) -> !out {
      %r = logos.switch %s config(Broadcast1) s1(4) s0(2) : !in -> !out
      return %r : !out
    }
    ```
  }];
  let arguments = (ins Logos_Stream:$input,
                       OptionalAttr<Logos_SwitchConfigAttr>:$config,
                       OptionalAttr<Logos_Count>:$s1,
                       OptionalAttr<Logos_Count>:$s0,
                       OptionalAttr<Logos_Count>:$t0,
                       OptionalAttr<Logos_Count>:$ring);
  let results = (outs Logos_NewStream:$result);
  let builders = [
    // For every configuration but Custom. `fresh` is resized to fill its place.
    OpBuilder<(ins "::mlir::Value":$input, "SwitchConfig":$config,
                   "int64_t":$s1, "int64_t":$s0, CArg<"int64_t", "1">:$t0,
                   CArg<"const Mapping &", "{}">:$fresh)>
  ];
  let extraClassDeclaration = [{
    /// The configuration of a verified op, whether written or found.
    SwitchConfig resolveConfig();
  }];
}

def Logos_CollectOp : Logos_Op<"collect"> {
  let summary = "Cuts packets into flits";
  let description = [{
    Pads each packet to whole flits, and gives each flit a step of time. Follows
    `fetch` or `switch`. With `Q` for `P` padded to a multiple of `f`:

    - **collect_c1** `P' ≡ Q % f`.
    - **collect_c2** `T' ≡ T, Q / f`.

    ```mlir
    #ax = #logos.axes<M = 4, K = 56>
    !in = !logos.stream<fetch, i8, #ax, time = "M", packet = "K">
    !out = !logos.stream<collect, i8, #ax, time = "M, K # 64 / 32", packet = "K # 64 % 32">
    func.func @example(%s: !in) -> !out {
      %r = logos.collect %s : !in -> !out
      return %r : !out
    }
    ```
  }];
  let arguments = (ins Logos_Stream:$input);
  let results = (outs Logos_NewStream:$result);
  let hasCanonicalizeMethod = 1;
  let builders = [OpBuilder<(ins "::mlir::Value":$input)>];
}

def Logos_TransposeOp : Logos_Op<"transpose"> {
  let summary = "Swaps the lanes with a run of time digits";
  let description = [{
    Follows `collect` or `vector_final`. With `R = strip(P')`:

    - **transpose_c1** `P` and `P'` are one flit.
    - **transpose_c2** `T ≡ O, R, Q` for some `O` and `Q`.
    - **transpose_c3** `T' ≡ O, Q, X`, where `strip(X) ≡ strip(P)`.

    ```mlir
    #ax = #logos.axes<A = 4, B = 8>
    !in = !logos.stream<collect, i8, #ax, time = "A", packet = "B # 32">
    !out = !logos.stream<transpose, i8, #ax, time = "B", packet = "A # 32">
    func.func @example(%s: !in) -> !out {
      %r = logos.transpose %s : !in -> !out
      return %r : !out
    }
    ```
  }];
  let arguments = (ins Logos_Stream:$input);
  let results = (outs Logos_NewStream:$result);
  let hasCanonicalizeMethod = 1;
  let builders = [
    // `rows` is R, which must be a run of the input's time.
    OpBuilder<(ins "::mlir::Value":$input, "const Mapping &":$rows)>
  ];
  let extraClassDeclaration = [{
    /// The parts that the constraints call O, R, Q and X.
    struct Parts {
      Mapping outer, rows, inner, lanes;
    };
    /// The parts of a verified op.
    Parts getParts();
  }];
}

def Logos_CastOp : Logos_Op<"cast"> {
  let summary = "Narrows the elements";
  let description = [{
    Integers wrap. Floats round to nearest even, as `arith.truncf` does, except
    that f8E4M3FN saturates at ±448 (infinities too) and has the one NaN 0x7f.
    Follows `collect`, `accumulate` or `vector_final`.

    - **cast_c1** i32 becomes any integer type, and f32 any float type.
    - **cast_c2** `P` is one flit.
    - **cast_c3** `P' ≡ P # f'`, with `f'` the lanes of the result type.
    - **cast_c4** `T' ≡ T`.

    ```mlir
    #ax = #logos.axes<M = 4, N = 8>
    !in = !logos.stream<accumulate, f32, #ax, time = "M", packet = "N">
    !out = !logos.stream<cast, bf16, #ax, time = "M", packet = "N # 16">
    func.func @example(%s: !in) -> !out {
      %r = logos.cast %s : !in -> !out
      return %r : !out
    }
    ```
  }];
  let arguments = (ins Logos_Stream:$input);
  let results = (outs Logos_NewStream:$result);
  let hasCanonicalizeMethod = 1;
  let builders = [
    OpBuilder<(ins "::mlir::Value":$input, "::mlir::Type":$elementType)>
  ];
}

#endif // LOGOS_DIALECT_LOGOS_IR_STREAMOPS_TD
