//===- NnOps.td - A dialect of one op ----------------------*- tablegen -*-===//

include "mlir/IR/OpBase.td"
include "mlir/Interfaces/SideEffectInterfaces.td"

def Nn_Dialect : Dialect {
  let name = "nn";
  let cppNamespace = "::nn";
}

class Nn_Tensor<int rank> : Type<
    And<[TensorRankOf<[F32], [rank]>.predicate, HasStaticShapePred]>,
    "static " # rank # "D tensor of f32", "::mlir::RankedTensorType">;

def Nn_DenseOp : Op<Nn_Dialect, "dense", [Pure]> {
  let summary = "max(input * weights + bias, 0)";
  let arguments = (ins Nn_Tensor<2>:$input, Nn_Tensor<2>:$weights,
                       Nn_Tensor<1>:$bias);
  let results = (outs Nn_Tensor<2>:$result);
  let assemblyFormat = "operands attr-dict `:` functional-type(operands, results)";
  let hasVerifier = 1;
}
