// A producer that does not know Logos can write bytecode with any attributes.
// They are verified even when no op or type of the dialect is in the file.
// RUN: %llvm/bin/mlir-opt %s --allow-unregistered-dialect --emit-bytecode -o %t
// RUN: not logos-opt %t 2>&1 | FileCheck %s

func.func @knob(%a: tensor<4x4xf32>) -> tensor<4x4xf32> {
  // CHECK: invalid-bytecode.mlir:[[@LINE+1]]:8: error: logos.fidelity must be a string, one of
  %0 = linalg.matmul {logos.fidelity = "HiFi1"}
      ins(%a, %a : tensor<4x4xf32>, tensor<4x4xf32>)
      outs(%a : tensor<4x4xf32>) -> tensor<4x4xf32>
  return %0 : tensor<4x4xf32>
}
