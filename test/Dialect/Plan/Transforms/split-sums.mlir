// RUN: logos-opt %s --logos-split-sums | FileCheck %s

// CHECK-LABEL: @with_epilogue
// CHECK:      %[[PARTS:.*]] = plan.nest (M: 2, N: 8, B: 4, K: 16 folded)
// CHECK-NEXT:   read %{{.*}}[64, 0, 16, 1]
// CHECK-NEXT:   [0, 64, 16, 1]
// CHECK-NOT:    splits
// CHECK:        write [8, 1, 16, 0] : tensor<64xf32>
// CHECK:      plan.nest (D0: 2, D1: 8, R: 4 folded)
// CHECK-NEXT:   read %[[PARTS]][8, 1, 16]
// CHECK:        reduce addf
// CHECK:        arith.negf
// CHECK:        write [8, 1, 0] : tensor<2x8xbf16>
func.func @with_epilogue(%x: tensor<2x64xf32>, %w: tensor<8x64xf32>) -> tensor<2x8xbf16> {
  %y = plan.nest (M: 2, N: 8, K: 64 folded)
    read %x[64, 0, 1] : tensor<2x64xf32>, %w[0, 64, 1] : tensor<8x64xf32>
    contract Mul knobs {splits = 4}
    then {
    ^bb0(%sum: f32):
      %negated = arith.negf %sum : f32
      logos.yield %negated : f32
    }
    write [8, 1, 0] : tensor<2x8xbf16>
  return %y : tensor<2x8xbf16>
}

// CHECK-LABEL: @limited
// CHECK:     plan.nest
// CHECK-NOT: plan.nest
func.func @limited(%x: tensor<64xf32>, %w: tensor<8x64xf32>, %k: index) -> tensor<8xf32> {
  %y = plan.nest (N: 8, K: %k upto 64 folded)
    read %x[0, 1] : tensor<64xf32>, %w[64, 1] : tensor<8x64xf32>
    contract Mul knobs {splits = 4}
    write [1, 0] : tensor<8xf32>
  return %y : tensor<8xf32>
}
