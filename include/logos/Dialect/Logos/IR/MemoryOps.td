//===- MemoryOps.td - Into and out of the memories ---------*- tablegen -*-===//

#ifndef LOGOS_DIALECT_LOGOS_IR_MEMORYOPS_TD
#define LOGOS_DIALECT_LOGOS_IR_MEMORYOPS_TD

include "logos/Dialect/Logos/IR/LogosOpBase.td"

def Logos_ToDmOp : Logos_Op<"to_dm", [Pure], "`layout` `(` $layout `)`"> {
  let summary = "Places a builtin tensor in data memory";
  let description = [{
    The layout maps the tensor's row-major positions to indices; what lies at
    its padding is ignored. The data repeats over the result's other digits. A window
    in the layout, such as `$(W:1, F:1)`, reads each position at several indices.

    - **to_dm_c1** The element types are equal, except that an i8 tensor may be
      read as ui8, or as eight i1 to the byte, low bit first.
    - **to_dm_c2** The layout is a mapping over the result's axes, with one
      position for each element. The tensor has no encoding.
    - **to_dm_c3** The result has every digit of the layout.

    ```mlir
    #ax = #logos.axes<M = 64, K = 128>
    !dm = !logos.dm<f32, #ax, slice = "M / 32", element = "M % 32, K">
    func.func @example(%a: tensor<128x64xf32>) -> !dm {
      %dm = logos.to_dm %a layout("K, M") : tensor<128x64xf32> -> !dm
      return %dm : !dm
    }
    ```
  }];
  let arguments = (ins AnyStaticShapeTensor:$input, StrAttr:$layout);
  let results = (outs Logos_Dm:$result);
  let hasCanonicalizeMethod = 1;
  let extraClassDeclaration = [{
    /// The parsed layout of a verified op.
    Mapping getLayoutMapping();
    /// Whether each byte of the tensor is read as eight elements.
    bool readsBits();
  }];
}

def Logos_FromDmOp : Logos_Op<"from_dm", [Pure], "`layout` `(` $layout `)`"> {
  let summary = "Reads data memory as a builtin tensor";
  let description = [{
    The layout maps the tensor's row-major positions to indices, and its padding
    is written as zero. It may leave out digits over which the data only
    repeats. Types cannot tell those from the rest; `logos-check-digits` does.

    - **from_dm_c1** The element types are equal, except that ui8 may be written
      to an i8 tensor.
    - **from_dm_c2** The layout is a mapping over the operand's axes, with one
      position for each element, and no window. The tensor has no encoding.
    - **from_dm_c3** The operand has every digit of the layout.

    ```mlir
    !dm = !logos.dm<f32, #logos.axes<M = 4, N = 6>, element = "M, N">
    func.func @example(%dm: !dm) -> tensor<4x8xf32> {
      %c = logos.from_dm %dm layout("M, N # 8") : !dm -> tensor<4x8xf32>
      return %c : tensor<4x8xf32>
    }
    ```
  }];
  let arguments = (ins Logos_Dm:$input, StrAttr:$layout);
  let results = (outs AnyStaticShapeTensor:$result);
  let hasCanonicalizeMethod = 1;
  let extraClassDeclaration = [{
    /// The parsed layout of a verified op.
    Mapping getLayoutMapping();
  }];
}

def Logos_FetchOp
    : Logos_Op<"fetch", [], "(`zero_point` `(` $zero_point^ `)`)?"> {
  let summary = "Streams a value out of data memory";
  let description = [{
    Reads the elements in any order, repeating them over digits that are not
    stored. It may widen them, which is exact (i1 and ui8 are unsigned), and
    then subtracts the zero point, wrapping in the result type.

    - **fetch_c1** The result's element type holds every value of the operand's,
      and both are integers or both are floats.
    - **fetch_c2** Every digit of the operand's element is in `T', P'`.
    - **fetch_c3** For each axis, the cuts in the element and in `T', P'` divide
      one another.
    - **fetch_c4** A zero point needs a signed integer result that is wider than
      the operand, and fits in it.

    ```mlir
    #ax = #logos.axes<M = 4, K = 32>
    !dm = !logos.dm<ui8, #ax, element = "K, M">
    !out = !logos.stream<fetch, i16, #ax, time = "M", packet = "K">
    func.func @example(%dm: !dm) -> !out {
      %s = logos.fetch %dm zero_point(128) : !dm -> !out
      return %s : !out
    }
    ```
  }];
  let arguments = (ins Logos_Dm:$input, OptionalAttr<I64Attr>:$zero_point);
  let results = (outs Logos_NewStream:$result);
  let builders = [
    OpBuilder<(ins "::mlir::Value":$input, "const Mapping &":$time,
                   "const Mapping &":$packet,
                   CArg<"::mlir::Type", "{}">:$elementType,
                   CArg<"int64_t", "0">:$zeroPoint)>
  ];
}

def Logos_CommitOp : Logos_Op<"commit", [Pure]> {
  let summary = "Writes a stream to data memory";
  let description = [{
    Keeps the first `n` lanes of each packet, which may drop live ones. Follows
    `collect`, `accumulate`, `vector_final`, `cast` or `transpose`.

    - **commit_c1** `P` is one flit.
    - **commit_c2** `n = |element| / |T|` is an integer of at most `f`, and the
      element has no window.
    - **commit_c3** `element % n ≡ P = n`.
    - **commit_c4** `element / n` has exactly the digits of `T`, in any order.

    ```mlir
    #ax = #logos.axes<M = 4, N = 8>
    !in = !logos.stream<cast, bf16, #ax, time = "M", packet = "N # 16">
    !dm = !logos.dm<bf16, #ax, element = "M, N">
    func.func @example(%s: !in) -> !dm {
      %dm = logos.commit %s : !in -> !dm
      return %dm : !dm
    }
    ```
  }];
  let arguments = (ins Logos_Stream:$input);
  let results = (outs Logos_Dm:$result);
  let hasCanonicalizeMethod = 1;
  let builders = [
    OpBuilder<(ins "::mlir::Value":$input, "const Mapping &":$element)>
  ];
}

def Logos_ToTrfOp : Logos_Op<"to_trf", [Pure],
    "(`address` `(` custom<Keyword>($address)^ `)`)?"> {
  let summary = "Loads weights into the tensor register file";
  let description = [{
    The slowest steps of time become rows. Without an address the compiler
    places the value; overwriting one that is still to be used is an error.
    Follows `collect`.

    - **to_trf_c1** `|row|` divides `|T|`. Let `k` be the quotient.
    - **to_trf_c2** `row ≡ T / k`.
    - **to_trf_c3** `element ≡ T % k, P`.

    ```mlir
    #ax = #logos.axes<N = 8, K = 64>
    !in = !logos.stream<collect, i8, #ax, time = "N, K / 32", packet = "K % 32">
    !trf = !logos.trf<i8, #ax, row = "N", element = "K">
    func.func @example(%s: !in) -> !trf {
      %w = logos.to_trf %s address(FirstHalf) : !in -> !trf
      return %w : !trf
    }
    ```
  }];
  let arguments = (ins Logos_Stream:$input,
                       OptionalAttr<Logos_TrfAddressAttr>:$address);
  let results = (outs Logos_Trf:$result);
  let builders = [OpBuilder<(ins "::mlir::Value":$input, "int64_t":$rows)>];
}

def Logos_ToVrfOp
    : Logos_Op<"to_vrf", [Pure], "(`address` `(` $address^ `)`)?"> {
  let summary = "Loads an operand into the vector register file";
  let description = [{
    The address is in bytes. Without one the compiler places the value;
    overwriting one that is still to be used is an error. Follows `collect` or
    `vector_final`.

    - **to_vrf_c1** The element type is i32 or f32.
    - **to_vrf_c2** The element has exactly the digits of `T, P`, in any order.

    ```mlir
    #ax = #logos.axes<N = 64>
    !in = !logos.stream<collect, f32, #ax, time = "N / 8", packet = "N % 8">
    !vrf = !logos.vrf<f32, #ax, element = "N">
    func.func @example(%s: !in) -> !vrf {
      %bias = logos.to_vrf %s address(256) : !in -> !vrf
      return %bias : !vrf
    }
    ```
  }];
  let arguments = (ins Logos_Stream:$input,
      OptionalAttr<ConfinedAttr<I64Attr, [IntNonNegative]>>:$address);
  let results = (outs Logos_Vrf:$result);
  let builders = [OpBuilder<(ins "::mlir::Value":$input)>];
}

#endif // LOGOS_DIALECT_LOGOS_IR_MEMORYOPS_TD
