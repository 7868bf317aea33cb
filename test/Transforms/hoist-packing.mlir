// RUN: logos-opt %s --split-input-file --verify-diagnostics --convert-linalg-to-logos \
// RUN:   --logos-resolve-tiers=tier=avx2 --convert-logos-to-vector --logos-hoist-packing \
// RUN:   | FileCheck %s

// Two products share one packing, 2 panels of 16 by 8; the accumulator is copied.
// CHECK-LABEL: func @shared(
// CHECK-SAME:    %{{.*}}: tensor<4x8xf32>, %{{.*}}: memref<1344xi8> {logos.packed}, %{{.*}}: tensor<4x8xf32>)
// CHECK-NOT:     call @logos.pack
// CHECK-LABEL: func @shared_prepare(
// CHECK-SAME:    %{{.*}}: tensor<8x20xf32>, %[[C:.*]]: tensor<4x20xf32>, %{{.*}}: memref<1344xi8> {logos.packed})
// CHECK:         call @logos.pack
// CHECK-NOT:     call
// CHECK:         materialize_in_destination %[[C]]
!a = tensor<4x8xf32>
!w = tensor<8x20xf32>
!c = tensor<4x20xf32>
func.func @shared(%a: !a, %w: !w {logos.stationary}, %b: !a, %c: !c {logos.stationary}) -> (!c, !c) {
  %p = linalg.matmul ins(%a, %w : !a, !w) outs(%c : !c) -> !c
  %q = linalg.matmul ins(%b, %w : !a, !w) outs(%c : !c) -> !c
  return %p, %q : !c, !c
}

// -----

// The stationary side is the one that is packed, and no copy of it is kept.
// CHECK-LABEL: func @on_the_left(
// CHECK-SAME:    %{{.*}}: memref<1024xi8> {logos.packed}
// CHECK-NOT:     call @logos.pack
// CHECK-LABEL: func @on_the_left_prepare(
// CHECK:         call @logos.pack
// CHECK-NEXT:    return
func.func @on_the_left(%w: tensor<32x8xf32> {logos.stationary}, %x: tensor<8xf32>,
                       %y: tensor<32xf32>) -> tensor<32xf32> {
  %r = linalg.matvec ins(%w, %x : tensor<32x8xf32>, tensor<8xf32>)
      outs(%y : tensor<32xf32>) -> tensor<32xf32>
  return %r : tensor<32xf32>
}

// -----

// CHECK-LABEL: func @constant(
// CHECK-NOT:     call @logos.pack
// CHECK:         memref.get_global @[[PACKED:.*]] :
// CHECK:       func private @{{.*}}() attributes {logos.initializer}
// CHECK:         memref.get_global @[[PACKED]]
// CHECK:         call @logos.pack
!t = tensor<2x2xf32>
func.func @constant(%a: !t) -> !t {
  %w = arith.constant dense<[[1.0, 2.0], [3.0, 4.0]]> : !t
  %r = linalg.matmul ins(%a, %w : !t, !t) outs(%a : !t) -> !t
  return %r : !t
}

// -----

func.func @f(%a: tensor<2xf32> {logos.stationary}) {
  return
}
// expected-error @below {{the name @f_prepare is needed to prepare @f's stationary arguments}}
func.func private @f_prepare()
