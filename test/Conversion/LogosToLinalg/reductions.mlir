// RUN: logos-opt %s --split-input-file --convert-logos-to-linalg | FileCheck %s --implicit-check-not=logos.

#ax = #logos.axes<B = 7, C = 9, N = 8>
!in = !logos.stream<collect, ui8, #ax, time = "[B, C] # 64 / 32", packet = "[B, C] # 64 % 32">
!trf = !logos.trf<i8, #ax, row = "N", element = "[B, C] # 64">
!pairs = !logos.stream<align, ui8, #ax, row = "N", packet = "[B, C] # 64">
!partials = !logos.stream<contract, i32, #ax, row = "N", packet = "[B, C] # 64 / 64">
!sums = !logos.stream<accumulate, i32, #ax, packet = "N">

// CHECK-LABEL: @padded_group_of_mixed_signs
// CHECK:       linalg.generic {{.*}} ["parallel", "reduction", "reduction"]
// CHECK-SAME:    tensor<7x9xi8>, tensor<7x9x8xi8>
// CHECK-NEXT:  ^bb0(%[[X:.+]]: i8, %[[W:.+]]: i8, %{{.+}}: i32)
// CHECK-NEXT:    arith.extui %[[X]]
// CHECK-NEXT:    arith.extsi %[[W]]
func.func @padded_group_of_mixed_signs(%s: !in, %w: !trf) -> !sums {
  %0 = logos.align %s, %w : !in, !trf -> !pairs
  %1 = logos.contract %0 : !pairs -> !partials
  %2 = logos.accumulate %1 kind(Interleaved) : !partials -> !sums
  return %2 : !sums
}

// -----

#ax = #logos.axes<K = 96>
!in = !logos.stream<collect, i8, #ax, time = "K / 48, K % 48 # 64 / 32", packet = "K % 48 # 64 % 32">
!trf = !logos.trf<i8, #ax, element = "K / 48, K % 48 # 64">
!pairs = !logos.stream<align, i8, #ax, time = "K / 48", packet = "K % 48 # 64">
!partials = !logos.stream<contract, i32, #ax, time = "K / 48", packet = "K % 48 # 64 / 32">
!sums = !logos.stream<accumulate, i32, #ax, time = "K % 48 # 64 / 32", packet = "1 # 8">

// The second sum of each block has 16 terms, not 32.
// CHECK-LABEL: @ragged_block
// CHECK-SAME:  -> tensor<2xi32>
// CHECK:       %[[END:.+]] = arith.constant 48 : index
// CHECK:       arith.cmpi ult, %{{.+}}, %[[END]]
// CHECK:       scf.if
// CHECK:         tensor.extract %arg0
// CHECK:         tensor.extract %arg1
func.func @ragged_block(%s: !in, %w: !trf) -> !sums {
  %0 = logos.align %s, %w : !in, !trf -> !pairs
  %1 = logos.contract %0 : !pairs -> !partials
  %2 = logos.accumulate %1 kind(Interleaved) : !partials -> !sums
  return %2 : !sums
}

// -----

#ax = #logos.axes<K = 512>
!pairs = !logos.stream<align, i1, #ax, packet = "K">
!partials = !logos.stream<contract, i32, #ax, packet = "K / 64">

// CHECK:       affine_map<(d0, d1) -> (d0 * 64 + d1)>
// CHECK-LABEL: @hamming_on_a_pair
// CHECK-SAME:  (%{{.+}}: tensor<2x512xi1>) -> tensor<8xi32>
// CHECK:       tensor.extract_slice %arg0[0, 0]
// CHECK:       tensor.extract_slice %arg0[1, 0]
// CHECK-COUNT-2: arith.extui
// CHECK-NEXT:  arith.xori
// CHECK-NEXT:  arith.addi
func.func @hamming_on_a_pair(%p: !pairs) -> !partials {
  %r = logos.contract %p product(Xor) : !pairs -> !partials
  return %r : !partials
}

// -----

#ax = #logos.axes<R = 1073741824, N = 8>
!dm = !logos.dm<f32, #ax, element = "N">
!fetched = !logos.stream<fetch, f32, #ax, time = "R", packet = "N">
!flits = !logos.stream<collect, f32, #ax, time = "R", packet = "N">
!in = !logos.stream<vector, f32, #ax, time = "R", packet = "N">
!out = !logos.stream<vector, f32, #ax, packet = "1 # 8">

// CHECK-LABEL: @max_skips_repeats
// CHECK:       arith.constant 0xFF800000 : f32
// CHECK:       linalg.generic {{.*}} ["reduction"]} ins(%arg0 : tensor<8xf32>)
// CHECK:         arith.maximumf
func.func @max_skips_repeats(%dm: !dm) -> !out {
  %0 = logos.fetch %dm : !dm -> !fetched
  %1 = logos.collect %0 : !fetched -> !flits
  %2 = logos.vector_init %1 : !flits -> !in
  %3 = logos.vector_reduce %2 kind(Max) : !in -> !out
  return %3 : !out
}

// CHECK-LABEL: @sum_counts_repeats
// CHECK:       linalg.generic {{.*}} ["reduction", "reduction"]
// CHECK:         arith.addf
func.func @sum_counts_repeats(%dm: !dm) -> !out {
  %0 = logos.fetch %dm : !dm -> !fetched
  %1 = logos.collect %0 : !fetched -> !flits
  %2 = logos.vector_init %1 : !flits -> !in
  %3 = logos.vector_reduce %2 kind(Add) : !in -> !out
  return %3 : !out
}
