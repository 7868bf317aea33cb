// RUN: logos-opt %s --verify-diagnostics --split-input-file --logos-check-digits \
// RUN:   --logos-place-registers --canonicalize --convert-logos-to-linalg | FileCheck %s

// Nothing may enumerate these positions.
#ax = #logos.axes<M = 1073741824, N = 1073741824, K = 1073741824>
!a = !logos.stream<collect, i8, #ax, time = "M % 1024, K / 32", packet = "K % 32">
!trf = !logos.trf<i8, #ax, row = "N % 8", element = "N / 8 % 2, K">
!pairs = !logos.stream<align, i8, #ax, row = "N % 8", time = "M % 1024, K / 32, N / 8 % 2", packet = "K % 32 # 64">
!partials = !logos.stream<contract, i32, #ax, row = "N % 8", time = "M % 1024, K / 32, N / 8 % 2">
!sums = !logos.stream<accumulate, i32, #ax, time = "M % 1024, N / 8 % 2", packet = "N % 8">

// CHECK-LABEL: @contraction
// CHECK-SAME:  (%{{.+}}: tensor<1073741824x1024xi8>, %{{.+}}: tensor<1073741824x16xi8>) -> tensor<1024x16xi32>
func.func @contraction(%a: !a, %w: !trf) -> !sums {
  %0 = logos.align %a, %w : !a, !trf -> !pairs
  %1 = logos.contract %0 : !pairs -> !partials
  %2 = logos.accumulate %1 kind(Interleaved) : !partials -> !sums
  return %2 : !sums
}

// -----

#ax = #logos.axes<A = 1073741824, B = 1073741824, C = 1073741824>
!in = !logos.stream<fetch, i8, #ax, time = "A, B", packet = "C">
!out = !logos.stream<collect, i8, #ax, time = "A / 2 % 268435456, A / 536870912, A % 2, B, C / 32", packet = "C % 32">

func.func @late_difference(%s: !in) {
  // expected-error @below {{first differ at position 72057594037927936, which should be {A = 2} but is}}
  %0 = logos.collect %s : !in -> !out
  return
}
