//===- VectorOps.td - The vector engine --------------------*- tablegen -*-===//

#ifndef LOGOS_DIALECT_LOGOS_IR_VECTOROPS_TD
#define LOGOS_DIALECT_LOGOS_IR_VECTOROPS_TD

include "logos/Dialect/Logos/IR/LogosOpBase.td"
include "mlir/Interfaces/ControlFlowInterfaces.td"

def Logos_VectorInitOp : Logos_Op<"vector_init"> {
  let summary = "Enters the vector engine";
  let description = [{
    Follows `collect` or `accumulate`.

    - **vector_c1** Every stream in the vector engine is 8 lanes of i32 or f32.
    - **vector_c2** Time and packet are kept, except by `vector_reduce`.

    ```mlir
    #ax = #logos.axes<N = 8>
    !in = !logos.stream<collect, f32, #ax, packet = "N">
    !out = !logos.stream<vector, f32, #ax, packet = "N">
    func.func @example(%s: !in) -> !out {
      %r = logos.vector_init %s : !in -> !out
      return %r : !out
    }
    ```
  }];
  let arguments = (ins Logos_Stream:$input);
  let results = (outs Logos_NewStream:$result);
  let builders = [OpBuilder<(ins "::mlir::Value":$input)>];
}

def Logos_VectorMapOp : Logos_Op<"vector_map", [IsolatedFromAbove]> {
  let summary = "Computes each element from the stream and VRF operands";
  let description = [{
    The region takes the stream's element, then each VRF operand's at the same
    index, and yields the result's. It runs as written, and never on padding.
    Values inside it may have any integer or float type. Follows `vector_init`,
    `vector_map` or `vector_reduce`, and obeys vector_c1 and vector_c2.

    - **vector_map_c1** Every digit of a VRF operand is in `T, P`. The operand
      repeats over the rest.
    - **vector_map_c2** The region's arguments have the operands' element types.
    - **vector_map_c3** The region holds only `arith` and `math` ops on scalars.
    - **vector_map_c4** It yields the result's element type.

    ```mlir
    #ax = #logos.axes<M = 4, N = 8>
    !in = !logos.stream<vector, i32, #ax, time = "M", packet = "N">
    !vrf = !logos.vrf<f32, #ax, element = "N">
    !out = !logos.stream<vector, f32, #ax, time = "M", packet = "N">
    func.func @example(%s: !in, %scales: !vrf) -> !out {
      %r = logos.vector_map %s, %scales : !in, !vrf -> !out {
      ^bb0(%sum: i32, %scale: f32):
        %x = arith.sitofp %sum : i32 to f32
        %y = arith.mulf %x, %scale : f32
        logos.yield %y : f32
      }
      return %r : !out
    }
    ```
  }];
  let arguments = (ins Logos_Stream:$input, Variadic<Logos_Vrf>:$registers);
  let results = (outs Logos_NewStream:$result);
  let hasCanonicalizeMethod = 1;
  let regions = (region SizedRegion<1>:$region);
  let assemblyFormat = [{
    $input (`,` $registers^)? attr-dict `:` qualified(type($input))
    (`,` qualified(type($registers))^)? `->` qualified(type($result)) $region
  }];
  let hasRegionVerifier = 1;
  let builders = [
    // `body` is given the region's arguments, and returns the value to yield.
    OpBuilder<(ins "::mlir::Value":$input, "::mlir::ValueRange":$registers,
        "::llvm::function_ref<::mlir::Value(::mlir::OpBuilder &, ::mlir::ValueRange)>":$body)>
  ];
}

def Logos_YieldOp : Op<Logos_Dialect, "yield",
    [Pure, Terminator, ReturnLike]> {
  let summary = "Ends a `vector_map`, or a map of `plan.nest`, with its result";
  let description = [{
    ```mlir
    !v = !logos.stream<vector, f32, #logos.axes<N = 8>, packet = "N">
    func.func @example(%s: !v) -> !v {
      %r = logos.vector_map %s : !v -> !v {
      ^bb0(%x: f32):
        %y = math.exp %x : f32
        logos.yield %y : f32
      }
      return %r : !v
    }
    ```
  }];
  let arguments = (ins AnyTypeOf<[I32, I64, F32, F64]>:$value);
  let hasVerifier = 1;
  let assemblyFormat = "$value attr-dict `:` type($value)";
}

def Logos_VectorReduceOp : Logos_Op<"vector_reduce", [], [{
    oilist(`kind` `(` custom<Keyword>($kind) `)`
           | `schedule` `(` custom<Keyword>($schedule) `)`
           | `writers` `(` $writers `)`)}]> {
  let summary = "Folds the digits that the result lacks";
  let description = [{
    Folds lanes, steps of time or slices, in any order and leaving out padding.
    Integers are signed and wrap. `Max` and `Min` of floats are `arith.maximumf`
    and `arith.minimumf`, so a NaN wins. `schedule` and `writers` are the GPU's
    knobs. Follows `vector_init`, `vector_map` or `vector_reduce`, and obeys
    vector_c1.

    - **vector_reduce_c1** `kind` is given.
    - **vector_reduce_c2** `P'` is `P` or `1 # 8`.
    - **vector_reduce_c3** `T'` is `T` with some digits deleted. The rest keep
      their order and their padding.
    - **vector_reduce_c4** The number of slices is kept, and so is the place of
      each slice digit that stays.
    - **vector_reduce_c5** A folded slice digit gives way to padding, to an unused
      digit, over which the result repeats, or to a digit that leaves `T`.

    ```mlir
    #ax = #logos.axes<M = 4, N = 64>
    !in = !logos.stream<vector, f32, #ax, time = "M, N / 8", packet = "N % 8">
    !out = !logos.stream<vector, f32, #ax, time = "M", packet = "1 # 8">
    func.func @example(%s: !in) -> !out {
      %r = logos.vector_reduce %s kind(Max) : !in -> !out
      return %r : !out
    }
    ```
  }];
  // `kind` is optional here only because clauses in any order must be.
  let arguments = (ins Logos_Stream:$input,
                       OptionalAttr<Logos_ReduceKindAttr>:$kind,
                       OptionalAttr<Logos_ScheduleAttr>:$schedule,
                       OptionalAttr<Logos_Count>:$writers);
  let results = (outs Logos_NewStream:$result);
  let builders = [
    // Folds within each slice.
    OpBuilder<(ins "::mlir::Value":$input, "ReduceKind":$kind,
                   "const Mapping &":$keptTime, "bool":$foldLanes)>
  ];
  let extraClassDeclaration = [{
    /// The size, padding included, of the kept time that is faster than the
    /// slowest folded digit of time.
    Count getOpenSteps();
  }];
}

def Logos_VectorFinalOp : Logos_Op<"vector_final"> {
  let summary = "Leaves the vector engine";
  let description = [{
    Follows `vector_init`, `vector_map` or `vector_reduce`, and obeys vector_c1
    and vector_c2.

    ```mlir
    #ax = #logos.axes<N = 8>
    !in = !logos.stream<vector, f32, #ax, packet = "N">
    !out = !logos.stream<vector_final, f32, #ax, packet = "N">
    func.func @example(%s: !in) -> !out {
      %r = logos.vector_final %s : !in -> !out
      return %r : !out
    }
    ```
  }];
  let arguments = (ins Logos_Stream:$input);
  let results = (outs Logos_NewStream:$result);
  let hasCanonicalizeMethod = 1;
  let builders = [OpBuilder<(ins "::mlir::Value":$input)>];
}

#endif // LOGOS_DIALECT_LOGOS_IR_VECTOROPS_TD
