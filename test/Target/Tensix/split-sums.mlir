// RUN: logos-opt %s --logos-split-tensix-sums | FileCheck %s

!x = tensor<4x8xf32>

// Only the weights walk the second loop.
// CHECK-LABEL: func @sum_of_columns(
// CHECK-NEXT:    %[[PRODUCT:.*]] = plan.nest (M: 4, N: 4, K: 8 folded)
// CHECK:           contract Mul
// CHECK-NEXT:      write [4, 1, 0] : tensor<16xf32>
// CHECK-NEXT:    plan.nest (M: 4, N: 4 folded)
// CHECK-NEXT:      read %[[PRODUCT]][4, 1]
// CHECK-NEXT:      reduce addf
func.func @sum_of_columns(%x: !x, %w: !x) -> tensor<4xf32> {
  %y = plan.nest (M: 4, N: 4 folded, K: 8 folded) read %x[8, 0, 1] : !x, %w[0, 8, 1] : !x
    contract Mul write [1, 0, 0] : tensor<4xf32>
  return %y : tensor<4xf32>
}

// CHECK-LABEL: func @k_in_two_loops(
// CHECK-NEXT:    plan.nest (K0: 4 folded, K1: 8 folded)
// CHECK-NOT:     plan.nest
func.func @k_in_two_loops(%x: !x, %w: !x) -> tensor<f32> {
  %y = plan.nest (K0: 4 folded, K1: 8 folded) read %x[8, 1] : !x, %w[1, 4] : !x
    contract Mul write [0, 0] : tensor<f32>
  return %y : tensor<f32>
}
