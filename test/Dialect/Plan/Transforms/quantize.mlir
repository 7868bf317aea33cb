// RUN: logos-opt %s --logos-quantize -split-input-file | FileCheck %s
// RUN: logos-opt %s --logos-quantize --logos-quantize -split-input-file | FileCheck %s

// Two layers share their rounded rows, and the second keeps its epilogue.
// CHECK-LABEL: @integers
// CHECK:      %[[VALUES:.+]], %[[SCALES:.+]], %{{.+}} = plan.quantize %arg0 [%arg3]
// CHECK-NEXT: plan.kernel
// CHECK-NEXT:   %[[TERMS:.+]] = plan.nest (M: %arg3 upto 8, N: 16, Group: 2, K: 32 folded)
// CHECK-NEXT:     read %[[VALUES]][64, 0, 32, 1]
// CHECK-NEXT:       : tensor<16x2x32xi4>
// CHECK-NEXT:       : tensor<16x2xbf16>
// CHECK:            plan.short_sums
// CHECK-NEXT:   plan.nest (M: %arg3 upto 8, N: 16, K: 2 folded)
// CHECK-NEXT:     read %[[TERMS]][32, 2, 1]
// CHECK-NEXT:       %[[SCALES]][2, 0, 1]
// CHECK-NOT:  plan.quantize
// CHECK:      read %[[VALUES]]
// CHECK-NEXT:   : tensor<16x2x32xi8>
// CHECK:      %[[SCALES]]
// CHECK:      arith.negf
func.func @integers(%x: tensor<8x64xf32>, %w: tensor<16x64xf32> {logos.stationary},
                    %v: tensor<64x16xf32> {logos.stationary}, %rows: index)
    -> (tensor<8x16xf32>, tensor<8x16xf32>) {
  %y = plan.nest (M: %rows upto 8, N: 16, K: 64 folded)
    read %x[64, 0, 1] : tensor<8x64xf32>, %w[0, 64, 1] : tensor<16x64xf32>
    contract Mul knobs {weights = "i4", activations = "i8"}
    write [16, 1, 0] : tensor<8x16xf32>
  %z = plan.nest (M: %rows upto 8, N: 16, K: 64 folded)
    read %v[0, 1, 16] : tensor<64x16xf32>, %x[64, 0, 1] : tensor<8x64xf32>
    contract Mul knobs {weights = "i8", activations = "i8"}
    then {
    ^bb0(%sum: f32):
      %negated = arith.negf %sum : f32
      logos.yield %negated : f32
    }
    write [16, 1, 0] : tensor<8x16xf32>
  return %y, %z : tensor<8x16xf32>, tensor<8x16xf32>
}

// -----

// CHECK-LABEL: @floats
// CHECK-NOT:  plan.quantize
// CHECK:      plan.kernel
// CHECK-NEXT:   %[[WEIGHTS:.+]] = plan.nest (D0: 16, D1: 64)
// CHECK-NEXT:     : tensor<16x1x64xi8>
// CHECK:        plan.nest (N: 16, K: 64 folded)
// CHECK-NEXT:     read %arg0[0, 1]
// CHECK-NEXT:       %[[WEIGHTS]][64, 1]
// CHECK-NOT:      knobs
func.func @floats(%x: tensor<64xf32>, %w: tensor<16x64xf32> {logos.stationary}) -> tensor<16xf32> {
  %y = plan.nest (N: 16, K: 64 folded)
    read %x[0, 1] : tensor<64xf32>, %w[64, 1] : tensor<16x64xf32>
    contract Mul knobs {weights = "i8", group = 0}
    write [1, 0] : tensor<16xf32>
  return %y : tensor<16xf32>
}

// -----

// A product of two weights stays as it is.
// CHECK-LABEL: @both
// CHECK-NEXT: plan.nest (N: 16, K: 64 folded)
// CHECK-NEXT:   read %arg0
// CHECK-NEXT:     %arg1
func.func @both(%x: tensor<64xf32> {logos.stationary},
                %w: tensor<16x64xf32> {logos.stationary}) -> tensor<16xf32> {
  %y = plan.nest (N: 16, K: 64 folded)
    read %x[0, 1] : tensor<64xf32>, %w[64, 1] : tensor<16x64xf32>
    contract Mul knobs {weights = "i8"}
    write [1, 0] : tensor<16xf32>
  return %y : tensor<16xf32>
}
