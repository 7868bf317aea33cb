// RUN: logos-opt %s --convert-linalg-to-plan --logos-fuse --logos-narrow-weights | FileCheck %s
// RUN: %python -m check_functions %s

!t = tensor<2x2xf32>

// CHECK-LABEL: func @constants(
// CHECK-DAG:     to f32 : tensor<2x2xbf16>
// CHECK-DAG:     to f32 : tensor<2x2xf16>
func.func @constants(%x: !t) -> (!t, !t) {
  %zero = arith.constant dense<0.0> : !t
  %wide = arith.constant dense<[[1.5, -0.0], [1048576.0, 0.25]]> : !t
  %fine = arith.constant dense<[[1025.0, 65504.0], [0x33800000, 0.0]]> : !t
  %y = linalg.matmul ins(%x, %wide : !t, !t) outs(%zero : !t) -> !t
  %z = linalg.matmul ins(%x, %fine : !t, !t) outs(%zero : !t) -> !t
  return %y, %z : !t, !t
}

// Each has an element that only bf16 holds and one that only f16 does, or one that neither does.
// CHECK-LABEL: func @inexact(
// CHECK-NOT:     f16
// CHECK:         return
func.func @inexact(%x: !t) -> (!t, !t, !t) {
  %zero = arith.constant dense<0.0> : !t
  %large = arith.constant dense<[[1025.0, 65536.0], [1.0, 1.0]]> : !t
  %small = arith.constant dense<[[1025.0, 0x33000000], [1.0, 1.0]]> : !t
  %tenth = arith.constant dense<[[1.0, 1.0], [1.0, 0.1]]> : !t
  %a = linalg.matmul ins(%x, %large : !t, !t) outs(%zero : !t) -> !t
  %b = linalg.matmul ins(%x, %small : !t, !t) outs(%zero : !t) -> !t
  %c = linalg.matmul ins(%x, %tenth : !t, !t) outs(%zero : !t) -> !t
  return %a, %b, %c : !t, !t, !t
}

// Two sides of bf16 might be summed by another instruction.
// CHECK-LABEL: func @narrow_input(
// CHECK-NOT:     plan.narrows
// CHECK:         return
func.func @narrow_input(%x: tensor<2x2xbf16>) -> !t {
  %zero = arith.constant dense<0.0> : !t
  %w = arith.constant dense<[[1.5, 2.0], [3.0, 0.25]]> : !t
  %y = linalg.matmul ins(%x, %w : tensor<2x2xbf16>, !t) outs(%zero : !t) -> !t
  return %y : !t
}
