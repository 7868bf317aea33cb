// RUN: logos-opt %s --logos-prepare-bufferization -split-input-file -verify-diagnostics | FileCheck %s

!t = tensor<4x4xf32>

// CHECK-LABEL: @shared_splat
// CHECK-NEXT: arith.constant 0.0
// CHECK-NEXT: tensor.empty
// CHECK-NEXT: linalg.fill
// CHECK-NEXT: linalg.matmul
// CHECK-NEXT: tensor.empty
// CHECK-NEXT: linalg.fill
// CHECK-NEXT: linalg.matmul
// CHECK-NEXT: return
func.func @shared_splat(%x: !t) -> !t {
  %zero = arith.constant dense<0.0> : !t
  %0 = linalg.matmul ins(%x, %x : !t, !t) outs(%zero : !t) -> !t
  %1 = linalg.matmul ins(%0, %x : !t, !t) outs(%zero : !t) -> !t
  return %1 : !t
}

// -----

func.func @missing_blob() -> tensor<2xf32> {
  // expected-error @+1 {{needs 8 bytes, but resource '__elided__' holds 0}}
  %0 = arith.constant dense_resource<__elided__> : tensor<2xf32>
  return %0 : tensor<2xf32>
}
