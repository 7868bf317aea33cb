//===- LogosTypes.td - Streams and memories ----------------*- tablegen -*-===//

#ifndef LOGOS_DIALECT_LOGOS_IR_LOGOSTYPES_TD
#define LOGOS_DIALECT_LOGOS_IR_LOGOSTYPES_TD

include "logos/Dialect/Logos/IR/LogosDialect.td"
include "mlir/IR/Interfaces.td"

def Logos_MappedType : TypeInterface<"MappedType"> {
  let cppNamespace = "::logos";
  let description = [{
    A tensor spread over positions. Each live position holds the element at the
    sum of the indices that the frame's mappings give it.
  }];
  let methods = [
    InterfaceMethod<"", "::mlir::Type", "getElementType">,
    InterfaceMethod<"", "::logos::AxesAttr", "getAxes">,
    InterfaceMethod<"", "const ::logos::Frame &", "getFrame">,
  ];
}

def Logos_Frame : TypeParameter<"::logos::Frame", "the mappings"> {
  let cppAccessorType = "const ::logos::Frame &";
}

class Logos_Type<string name, string typeMnemonic, dag leading = (ins)>
    : TypeDef<Logos_Dialect, name, [Logos_MappedType]> {
  let mnemonic = typeMnemonic;
  let parameters = !con(leading, (ins "::mlir::Type":$elementType,
                                      "::logos::AxesAttr":$axes,
                                      Logos_Frame:$frame));
  let hasCustomAssemblyFormat = 1;
  let genVerifyDecl = 1;
}

def Logos_Stream
    : Logos_Type<"Stream", "stream", (ins "::logos::Position":$position)> {
  let summary = "a stream";
  let description = [{
    A packet of lanes for each step of time, on every slice. The position names
    the op that it came from, which decides what may follow. Its mappings are
    `chip`, `cluster`, `slice`, `time` and `packet`, and `row` at the positions
    `align` and `contract`. As in every type, an omitted mapping is `"1"`, and
    the element type is one of i1, i4, i8, ui8, i16, i32, f8E4M3FN, f8E5M2, f16,
    bf16 and f32.

    ```mlir
    !logos.stream<collect, bf16, #logos.axes<M = 4, K = 64>,
                  time = "M, K / 16", packet = "K % 16">
    ```
  }];
}

def Logos_Dm : Logos_Type<"Dm", "dm"> {
  let summary = "a value in data memory";
  let description = [{
    Its mappings are `chip`, `cluster`, `slice` and `element`.

    ```mlir
    !logos.dm<f32, #logos.axes<M = 64, K = 128>,
              slice = "M / 32", element = "M % 32, K">
    ```
  }];
}

def Logos_Trf : Logos_Type<"Trf", "trf"> {
  let summary = "a value in the tensor register file";
  let description = [{
    The weights of a contraction. Its mappings are `chip`, `cluster`, `slice`,
    `row` and `element`.

    ```mlir
    !logos.trf<i8, #logos.axes<N = 8, K = 64>, row = "N", element = "K">
    ```
  }];
}

def Logos_Vrf : Logos_Type<"Vrf", "vrf"> {
  let summary = "a value in the vector register file";
  let description = [{
    An operand of `vector_map`: a bias, a residual, an initial accumulator. Its
    mappings are `chip`, `cluster`, `slice` and `element`.

    ```mlir
    !logos.vrf<f32, #logos.axes<N = 64>, element = "N">
    ```
  }];
}

#endif // LOGOS_DIALECT_LOGOS_IR_LOGOSTYPES_TD
