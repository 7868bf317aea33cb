// RUN: logos-opt %s --split-input-file --convert-logos-to-linalg --verify-diagnostics \
// RUN:   | FileCheck %s --implicit-check-not=logos. --implicit-check-not=unrealized

!dm = !logos.dm<f32, #logos.axes<M = 4, N = 6>, slice = "M", element = "N # 8">

// CHECK: func.func private @step(tensor<4x6xf32>) -> tensor<4x6xf32>
func.func private @step(!dm) -> !dm

// CHECK-LABEL: @loop_and_call
// CHECK:       %[[ALL:.+]] = linalg.generic {{.*}} ins(%arg0 : tensor<6xf32>) outs({{.*}} : tensor<4x6xf32>)
// CHECK:       %[[LAST:.+]] = scf.for {{.*}} iter_args(%[[IT:.+]] = %[[ALL]]) -> (tensor<4x6xf32>)
// CHECK:         call @step(%[[IT]])
// CHECK:       return %[[LAST]]
func.func @loop_and_call(%t: tensor<6xf32>, %n: index) -> tensor<4x6xf32> {
  %dm = logos.to_dm %t layout("N") : tensor<6xf32> -> !dm
  %last = scf.for %i = %n to %n step %n iter_args(%it = %dm) -> !dm {
    %next = func.call @step(%it) : (!dm) -> !dm
    scf.yield %next : !dm
  }
  %r = logos.from_dm %last layout("M, N") : !dm -> tensor<4x6xf32>
  return %r : tensor<4x6xf32>
}

// CHECK-LABEL: @blocks_out_of_order
// CHECK:       return %arg0
func.func @blocks_out_of_order(%t: tensor<6xf32>) -> tensor<6xf32> {
  cf.br ^first
^second:
  %r = logos.from_dm %dm layout("N") : !dm -> tensor<6xf32>
  return %r : tensor<6xf32>
^unreachable:
  %unused = logos.to_dm %t layout("N") : tensor<6xf32> -> !dm
  cf.br ^unreachable
^first:
  %dm = logos.to_dm %t layout("N") : tensor<6xf32> -> !dm
  cf.br ^second
}

// -----

#ax = #logos.axes<N = 2, K = 32>
!in = !logos.stream<collect, i8, #ax, packet = "K">
!trf = !logos.trf<ui8, #ax, row = "N", element = "K">
!pairs = !logos.stream<align, i8, #ax, row = "N", packet = "K # 64">

// CHECK-LABEL: @pair_keeps_both_signs
// CHECK-SAME:  -> tensor<2x32x2xi16>
// CHECK:       arith.extsi
// CHECK:       tensor.insert_slice {{.*}}[0, 0, 0]
// CHECK:       arith.extui
// CHECK:       tensor.insert_slice {{.*}}[1, 0, 0]
func.func @pair_keeps_both_signs(%s: !in, %w: !trf) -> !pairs {
  %r = logos.align %s, %w : !in, !trf -> !pairs
  return %r : !pairs
}

// -----

#ax = #logos.axes<A = 1073741824, B = 1073741824, C = 1073741824>
// expected-error @+1 {{needs a tensor over "A, B, C", whose 1237940039285380274899124224 elements are more than}}
func.func private @too_large(!logos.dm<i8, #ax, element = "A, B, C">)

// -----

!dm = !logos.dm<f32, #logos.axes<K = 4>, slice = "K">
func.func @no_meaning(%dm: !dm) -> tensor<f32> {
  // expected-error @+1 {{drops "K"}}
  %r = logos.from_dm %dm layout("1") : !dm -> tensor<f32>
  return %r : tensor<f32>
}
