// RUN: logos-opt %s --split-input-file --convert-logos-to-linalg | FileCheck %s --implicit-check-not=logos.

#ax = #logos.axes<N = 8>
!dm = !logos.dm<ui8, #ax, element = "N">
!out = !logos.stream<fetch, i16, #ax, packet = "N">

// CHECK-LABEL: @zero_point
// CHECK:       %[[WIDE:.+]] = arith.extui %{{.+}} : i8 to i16
// CHECK:       %[[POINT:.+]] = arith.constant -3 : i16
// CHECK:       arith.subi %[[WIDE]], %[[POINT]]
func.func @zero_point(%dm: !dm) -> !out {
  %s = logos.fetch %dm zero_point(-3) : !dm -> !out
  return %s : !out
}

// -----

#ax = #logos.axes<N = 8>
!in = !logos.stream<collect, f32, #ax, packet = "N">
!out = !logos.stream<cast, f8E4M3FN, #ax, packet = "N # 32">

// CHECK-LABEL: @e4m3_saturates
// CHECK:       arith.constant 4.480000e+02
// CHECK:       arith.minimumf
// CHECK:       arith.constant -4.480000e+02
// CHECK:       %[[CLAMPED:.+]] = arith.maximumf
// CHECK:       arith.truncf %[[CLAMPED]]
// CHECK:       %[[UNORDERED:.+]] = arith.cmpf uno
// CHECK:       %[[NAN:.+]] = arith.constant 127 : i8
// CHECK:       arith.select %[[UNORDERED]], %[[NAN]]
func.func @e4m3_saturates(%s: !in) -> !out {
  %r = logos.cast %s : !in -> !out
  return %r : !out
}

// -----

// A = 70 ends at 64 + 6, so two of the sixteen cells are padding.
#ax = #logos.axes<A = 70>
!v = !logos.stream<vector, i32, #ax, time = "A # 128 / 64", packet = "A # 128 % 8">

// CHECK-LABEL: @map_skips_padding
// CHECK-SAME:  tensor<2x8xi32>
// CHECK:       arith.constant 70 : index
// CHECK:       scf.if
// CHECK-NEXT:    arith.divsi
func.func @map_skips_padding(%s: !v) -> !v {
  %r = logos.vector_map %s : !v -> !v {
  ^bb0(%x: i32):
    %y = arith.divsi %x, %x : i32
    logos.yield %y : i32
  }
  return %r : !v
}
