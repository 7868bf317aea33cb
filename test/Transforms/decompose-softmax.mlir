// RUN: logos-opt %s --logos-decompose-softmax -split-input-file -verify-diagnostics | FileCheck %s

// CHECK-LABEL: @rows
// CHECK: arith.maxnumf
// CHECK: math.exp
// CHECK: arith.addf
// CHECK: arith.divf
// CHECK-NOT: linalg.softmax
func.func @rows(%x: tensor<2x8xf32>) -> tensor<2x8xf32> {
  %r = linalg.softmax dimension(1) ins(%x : tensor<2x8xf32>) outs(%x : tensor<2x8xf32>) -> tensor<2x8xf32>
  return %r : tensor<2x8xf32>
}

// -----

func.func @integers(%x: tensor<8xi32>) -> tensor<8xi32> {
  // expected-error @+1 {{needs one float type}}
  %r = linalg.softmax dimension(0) ins(%x : tensor<8xi32>) outs(%x : tensor<8xi32>) -> tensor<8xi32>
  return %r : tensor<8xi32>
}
