// RUN: logos-opt %s --split-input-file --logos-check-rngd --verify-diagnostics -o /dev/null

#ax = #logos.axes<M = 4, K = 32>
!in = tensor<32xf16>
!out = !logos.dm<f16, #ax, element = "K">
func.func @type_l1(%x: !in) {
  // expected-error @below {{exceeds type_l1: RNGD has no 'f16'}}
  %0 = logos.to_dm %x layout("K") : !in -> !out
  return
}

// -----

#ax = #logos.axes<K = 131073>
!in = tensor<131073xf32>
!out = !logos.dm<f32, #ax, element = "K">
func.func @dm_l1(%x: !in) {
  // expected-error @below {{exceeds dm_l1: a value takes 524292 bytes of each slice, which has 524288}}
  %0 = logos.to_dm %x layout("K") : !in -> !out
  return
}

// -----

#ax = #logos.axes<M = 4, K = 32>
!in = !logos.dm<i8, #ax, element = "K">
!out = !logos.stream<fetch, i8, #ax, packet = "K">
func.func @fetch_l1(%x: !in) {
  // expected-error @below {{exceeds fetch_l1: runs on 1 clusters of 1 slices, not 2 of 256}}
  %0 = logos.fetch %x : !in -> !out
  return
}

// -----

#ax = #logos.axes<M = 4, K = 32>
!in = !logos.dm<i8, #ax, cluster = "1 # 2", slice = "1 # 256", element = "M">
!out = !logos.stream<fetch, i8, #ax, cluster = "1 # 2", slice = "1 # 256", packet = "M">
func.func @fetch_l2(%x: !in) {
  // expected-error @below {{exceeds fetch_l2: a packet of 4 bytes is no multiple of 8 bytes}}
  %0 = logos.fetch %x : !in -> !out
  return
}

// -----

#ax = #logos.axes<M = 4, K = 32>
!in = !logos.dm<ui8, #ax, cluster = "1 # 2", slice = "1 # 256", element = "K">
!out = !logos.stream<fetch, i32, #ax, cluster = "1 # 2", slice = "1 # 256", packet = "K">
func.func @fetch_l3(%x: !in) {
  // expected-error @below {{exceeds fetch_l3: RNGD cannot widen 'ui8' to 'i32'}}
  // expected-error @below {{exceeds fetch_l3: RNGD has no zero point}}
  %0 = logos.fetch %x zero_point(3) : !in -> !out
  return
}

// -----

#ax = #logos.axes<A = 2, B = 2, C = 2, D = 2, E = 2, F = 2, G = 2, H = 2, K = 32>
!in = !logos.dm<i8, #ax, cluster = "1 # 2", slice = "1 # 256", element = "A, B, C, D, E, F, G, H, K">
!out = !logos.stream<fetch, i8, #ax, cluster = "1 # 2", slice = "1 # 256", time = "H, G, F, E, D, C, B, A", packet = "K">
func.func @fetch_l4(%x: !in) {
  // expected-error @below {{exceeds fetch_l4: needs 9 address loops, of at most 8}}
  %0 = logos.fetch %x : !in -> !out
  return
}

// -----

#ax = #logos.axes<M = 4096, K = 32>
!in = !logos.dm<i8, #ax, cluster = "1 # 2", slice = "1 # 256", element = "M, K">
!out = !logos.stream<fetch, i8, #ax, cluster = "1 # 2", slice = "1 # 256", time = "M", packet = "K">
func.func @fetch_l4(%x: !in) {
  // expected-error @below {{exceeds fetch_l4: an address loop has 131072 steps, of at most 65536}}
  %0 = logos.fetch %x : !in -> !out
  return
}

// -----

#ax = #logos.axes<A = 4, B = 2, X = 4, K = 32>
!in = !logos.stream<fetch, i8, #ax, slice = "A, B", packet = "K">
!out = !logos.stream<switch, i8, #ax, slice = "A / 2, B, A % 2", packet = "K">
func.func @switch_l1(%x: !in) {
  // expected-error @below {{exceeds switch_l1: data moves within rings of 4 slices, not 8}}
  %0 = logos.switch %x config(Custom) ring(8) : !in -> !out
  return
}

// -----

#ax = #logos.axes<A = 3, B = 2, K = 32>
!in = !logos.stream<fetch, i8, #ax, slice = "A, B", packet = "K">
!out = !logos.stream<switch, i8, #ax, slice = "B, A", packet = "K">
func.func @switch_l1(%x: !in) {
  // expected-error @below {{exceeds switch_l1: no ring of a power of two among the 6 slices}}
  %0 = logos.switch %x config(Custom) : !in -> !out
  return
}

// -----

#ax = #logos.axes<N = 3, K = 32>
!in = !logos.stream<collect, i8, #ax, time = "N", packet = "K">
!out = !logos.trf<i8, #ax, row = "N", element = "K">
func.func @to_trf_l1(%x: !in) {
  // expected-error @below {{exceeds to_trf_l1: has 3 rows, not 1, 2, 4 or 8}}
  %0 = logos.to_trf %x : !in -> !out
  return
}

// -----

#ax = #logos.axes<N = 1025, K = 32>
!in = !logos.stream<collect, i8, #ax, time = "N", packet = "K">
!out = !logos.trf<i8, #ax, element = "N, K">
func.func @to_trf_l2(%x: !in) {
  // expected-error @below {{exceeds to_trf_l2: takes 32800 bytes, but SecondHalf has 32768}}
  %0 = logos.to_trf %x address(SecondHalf) : !in -> !out
  return
}

// -----

#ax = #logos.axes<M = 4, N = 8>
!in = !logos.stream<collect, f32, #ax, packet = "N">
!out = !logos.vrf<f32, #ax, element = "N">
func.func @to_vrf_l1(%x: !in) {
  // expected-error @below {{exceeds to_vrf_l1: takes 32 bytes from 8161, but the VRF has 8192}}
  %0 = logos.to_vrf %x address(8161) : !in -> !out
  return
}

// -----

#ax = #logos.axes<N = 16, K = 32>
!in = !logos.stream<collect, i8, #ax, packet = "K">
!reg = !logos.trf<i8, #ax, row = "N", element = "K">
!out = !logos.stream<align, i8, #ax, row = "N", packet = "K # 64">
func.func @align_l1(%x: !in, %r: !reg) {
  // expected-error @below {{exceeds align_l1: has 16 rows}}
  %0 = logos.align %x, %r : !in, !reg -> !out
  return
}

// -----

#ax = #logos.axes<M = 4, N = 8, X = 2, K = 32>
!in = !logos.stream<collect, i8, #ax, time = "M", packet = "K">
!reg = !logos.trf<ui8, #ax, row = "N", element = "K">
!out = !logos.stream<align, i8, #ax, row = "N", time = "M", packet = "K # 64">
func.func @align_l2(%x: !in, %r: !reg) {
  // expected-error @below {{exceeds align_l2: RNGD cannot pair 'i8' with 'ui8'}}
  %0 = logos.align %x, %r : !in, !reg -> !out
  return
}

// -----

#ax = #logos.axes<A = 2, B = 2, C = 2, D = 2, E = 2, F = 2, G = 2, H = 2, K = 32>
!in = !logos.stream<collect, i8, #ax, packet = "K">
!reg = !logos.trf<i8, #ax, element = "A, B, C, D, E, F, G, H, K">
!out = !logos.stream<align, i8, #ax, time = "H, G, F, E, D, C, B, A", packet = "K # 64">
func.func @align_l3(%x: !in, %r: !reg) {
  // expected-error @below {{exceeds align_l3: needs 9 address loops}}
  %0 = logos.align %x, %r : !in, !reg -> !out
  return
}

// -----

#ax = #logos.axes<K = 16>
!in = !logos.stream<align, f32, #ax, packet = "K">
!out = !logos.stream<contract, f32, #ax>
func.func @contract_l1(%x: !in) {
  // expected-error @below {{exceeds contract_l1: RNGD cannot multiply 'f32'}}
  %0 = logos.contract %x : !in -> !out
  return
}

// -----

#ax = #logos.axes<K = 48>
!in = !logos.stream<align, i8, #ax, packet = "K # 64">
!out = !logos.stream<contract, i32, #ax, packet = "K # 64 / 16 = 3">
func.func @contract_l2(%x: !in) {
  // expected-error @below {{exceeds contract_l2: gives 3 lanes, not a power of two up to 32}}
  %0 = logos.contract %x : !in -> !out
  return
}

// -----

#ax = #logos.axes<K = 64>
!in = !logos.stream<contract, i32, #ax, packet = "K">
!out = !logos.stream<accumulate, i32, #ax, time = "K", packet = "1 # 8">
func.func @accumulate_l1(%x: !in) {
  // expected-error @below {{exceeds accumulate_l1: takes 64 lanes, of at most 32}}
  %0 = logos.accumulate %x kind(Interleaved) : !in -> !out
  return
}

// -----

#ax = #logos.axes<K = 2, M = 129>
!in = !logos.stream<contract, i32, #ax, time = "K, M">
!out = !logos.stream<accumulate, i32, #ax, time = "M", packet = "1 # 8">
func.func @accumulate_l2(%x: !in) {
  // expected-error @below {{exceeds accumulate_l2: keeps 129 packets of sums open, but Interleaved has room for 128}}
  %0 = logos.accumulate %x kind(Interleaved) : !in -> !out
  return
}

// -----

#ax = #logos.axes<K = 2, M = 5, N = 8>
!in = !logos.stream<contract, i32, #ax, row = "N", time = "K, M">
!out = !logos.stream<accumulate, i32, #ax, time = "M, N", packet = "1 # 8">
func.func @accumulate_l2(%x: !in) {
  // expected-error @below {{exceeds accumulate_l2: keeps 40 packets of sums open, but Sequential has room for 32}}
  %0 = logos.accumulate %x kind(Sequential) : !in -> !out
  return
}

// -----

#ax = #logos.axes<M = 4, N = 8>
!in = !logos.stream<collect, i32, #ax, packet = "N">
!out = !logos.stream<cast, i16, #ax, packet = "N # 16">
func.func @cast_l1(%x: !in) {
  // expected-error @below {{exceeds cast_l1: RNGD cannot narrow 'i32' to 'i16'}}
  %0 = logos.cast %x : !in -> !out
  return
}

// -----

#ax = #logos.axes<M = 4, N = 8>
!in = !logos.stream<collect, f32, #ax, time = "M", packet = "N">
!out = !logos.stream<transpose, f32, #ax, time = "N", packet = "M # 8">
func.func @transpose_l1(%x: !in) {
  // expected-error @below {{exceeds transpose_l1: its rows take 16 bytes, of at most 8}}
  %0 = logos.transpose %x : !in -> !out
  return
}

// -----

#ax = #logos.axes<M = 4, N = 8, Q = 3>
!in = !logos.stream<collect, i8, #ax, time = "M, Q", packet = "N # 32">
!out = !logos.stream<transpose, i8, #ax, time = "Q, N", packet = "M # 32">
func.func @transpose_l2(%x: !in) {
  // expected-error @below {{exceeds transpose_l2: has 24 columns, not 8, 16 or 32}}
  %0 = logos.transpose %x : !in -> !out
  return
}

// -----

#ax = #logos.axes<M = 4, K = 32>
!in = !logos.stream<collect, i8, #ax, time = "M", packet = "K">
!out = !logos.stream<transpose, i8, #ax, time = "K", packet = "M # 32">
func.func @transpose_l3(%x: !in) {
  // expected-error @below {{exceeds transpose_l3: turns 32 lanes into steps, of at most 8}}
  %0 = logos.transpose %x : !in -> !out
  return
}

// -----

#ax = #logos.axes<M = 4, N = 8>
!in = !logos.stream<collect, f32, #ax, packet = "N">
!out = !logos.dm<f32, #ax, element = "N = 3">
func.func @commit_l1(%x: !in) {
  // expected-error @below {{exceeds commit_l1: writes 12 bytes a step, not 8, 16, 24 or 32 bytes}}
  %0 = logos.commit %x : !in -> !out
  return
}

// -----

#ax = #logos.axes<A = 2, B = 2, C = 2, D = 2, E = 2, F = 2, G = 2, H = 2, K = 32>
!in = !logos.stream<collect, i8, #ax, time = "A, B, C, D, E, F, G, H", packet = "K">
!out = !logos.dm<i8, #ax, element = "H, G, F, E, D, C, B, A, K">
func.func @commit_l2(%x: !in) {
  // expected-error @below {{exceeds commit_l2: needs 9 address loops}}
  %0 = logos.commit %x : !in -> !out
  return
}

// -----

#ax = #logos.axes<M = 4, N = 8>
!in = !logos.stream<vector, f32, #ax, time = "M", packet = "N">
!out = !logos.stream<vector, f32, #ax, packet = "N">
func.func @vector_reduce_l1(%x: !in) {
  // expected-error @below {{exceeds vector_reduce_l1: RNGD has no Mul within a slice}}
  %0 = logos.vector_reduce %x kind(Mul) : !in -> !out
  return
}

// -----

#ax = #logos.axes<M = 4, N = 8>
!in = !logos.stream<vector, i32, #ax, slice = "M", packet = "N">
!out = !logos.stream<vector, i32, #ax, slice = "1 # 4", packet = "N">
func.func @vector_reduce_l1(%x: !in) {
  // expected-error @below {{exceeds vector_reduce_l1: RNGD has no Mul of i32 across slices}}
  %0 = logos.vector_reduce %x kind(Mul) : !in -> !out
  return
}

// -----

#ax = #logos.axes<M = 4, N = 8, X = 9>
!in = !logos.stream<vector, f32, #ax, time = "M, X", packet = "N">
!out = !logos.stream<vector, f32, #ax, time = "X", packet = "N">
func.func @vector_reduce_l2(%x: !in) {
  // expected-error @below {{exceeds vector_reduce_l2: keeps 9 steps open, of at most 8}}
  %0 = logos.vector_reduce %x kind(Add) : !in -> !out
  return
}

// -----

#ax = #logos.axes<M = 4, N = 8>
!in = !logos.stream<vector, f32, #ax, slice = "M", packet = "N">
!out = !logos.stream<vector, f32, #ax, slice = "1 # 2, M % 2", packet = "N">
func.func @vector_reduce_l3(%x: !in) {
  // expected-error @below {{exceeds vector_reduce_l3: folds "M / 2", which is not the fastest of "M"}}
  %0 = logos.vector_reduce %x kind(Add) : !in -> !out
  return
}

// -----

#ax = #logos.axes<M = 4, N = 8>
!in = !logos.stream<vector, f32, #ax, time = "M", packet = "N">
!out = !logos.stream<vector, f32, #ax, packet = "1 # 8">
func.func @vector_reduce_l4(%x: !in) {
  // expected-error @below {{exceeds vector_reduce_l4: folds "M, N", which is more than one axis}}
  %0 = logos.vector_reduce %x kind(Add) : !in -> !out
  return
}

// -----

#ax = #logos.axes<M = 4, N = 8>
!in = !logos.stream<vector, f32, #ax, time = "M", packet = "N">
!out = !logos.stream<vector, f32, #ax, time = "M / 2", packet = "N">
func.func @vector_reduce_l4(%x: !in) {
  // expected-error @below {{exceeds vector_reduce_l4: folds "M % 2", but keeps "M / 2"}}
  %0 = logos.vector_reduce %x kind(Add) : !in -> !out
  return
}

// -----

#ax = #logos.axes<M = 4, N = 8>
!in = !logos.stream<vector, f32, #ax, time = "M", packet = "N">
!mid = !logos.stream<vector, f32, #ax, packet = "N">
!out = !logos.stream<vector, f32, #ax, packet = "1 # 8">
func.func @vector_reduce_l5(%x: !in) {
  // expected-note @below {{the first is here}}
  %0 = logos.vector_reduce %x kind(Add) : !in -> !mid
  // expected-error @below {{exceeds vector_reduce_l5: is the pass's second fold within slices}}
  %1 = logos.vector_reduce %0 kind(Max) : !mid -> !out
  return
}

// -----

// Exactly at a limit is within it.
#ax = #logos.axes<M = 4, N = 8>
!in = !logos.stream<collect, f32, #ax, packet = "N">
!out = !logos.vrf<f32, #ax, element = "N">
func.func @last_vrf_flit(%x: !in) {
  %0 = logos.to_vrf %x address(8160) : !in -> !out
  return
}

// -----

#ax = #logos.axes<M = 2048, K = 32>
!in = !logos.dm<i8, #ax, cluster = "1 # 2", slice = "1 # 256", element = "M, K">
!out = !logos.stream<fetch, i8, #ax, cluster = "1 # 2", slice = "1 # 256", time = "M", packet = "K">
func.func @longest_loop(%x: !in) {
  %0 = logos.fetch %x : !in -> !out
  return
}

// -----

#ax = #logos.axes<A = 4, B = 2, X = 4, K = 32>
!in = !logos.stream<fetch, i8, #ax, slice = "A, B", packet = "K">
!out = !logos.stream<switch, i8, #ax, slice = "A / 2, B, A % 2", packet = "K">
func.func @right_ring(%x: !in) {
  %0 = logos.switch %x config(Custom) ring(4) : !in -> !out
  return
}
