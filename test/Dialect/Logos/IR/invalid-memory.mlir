// RUN: logos-opt %s --split-input-file --verify-diagnostics -o /dev/null

#ax = #logos.axes<M = 4, K = 32>
!in = tensor<32xf32>
!out = !logos.dm<bf16, #ax, element = "K">
func.func @to_dm_c1(%x: !in) {
  // expected-error @below {{breaks to_dm_c1: cannot read 'f32' as 'bf16'}}
  %0 = logos.to_dm %x layout("K") : !in -> !out
  return
}

// -----

#ax = #logos.axes<M = 4, K = 32>
!in = tensor<32xf32>
!out = !logos.dm<f32, #ax, element = "M, K">
func.func @to_dm_c2(%x: !in) {
  // expected-error @below {{breaks to_dm_c2: layout "M, K" has 128 positions, but}}
  %0 = logos.to_dm %x layout("M, K") : !in -> !out
  return
}

// -----

#ax = #logos.axes<M = 4, K = 32>
!in = tensor<32xf32>
!out = !logos.dm<f32, #ax, element = "K">
func.func @to_dm_c2(%x: !in) {
  // expected-error @below {{breaks to_dm_c2: invalid layout: unknown axis 'Z'}}
  %0 = logos.to_dm %x layout("Z") : !in -> !out
  return
}

// -----

#ax = #logos.axes<M = 4, K = 32>
!in = tensor<32xf32, "tiled">
!out = !logos.dm<f32, #ax, element = "K">
func.func @to_dm_c2(%x: !in) {
  // expected-error @below {{breaks to_dm_c2: 'tensor<32xf32, "tiled">' has an encoding}}
  %0 = logos.to_dm %x layout("K") : !in -> !out
  return
}

// -----

#ax = #logos.axes<M = 4, K = 32>
!in = tensor<32xf32>
!out = !logos.dm<f32, #ax, element = "K % 8">
func.func @to_dm_c3(%x: !in) {
  // expected-error @below {{breaks to_dm_c3: "K / 8" is in the layout "K", but not in the dm value}}
  %0 = logos.to_dm %x layout("K") : !in -> !out
  return
}

// -----

#ax = #logos.axes<M = 4, K = 32>
!in = !logos.dm<i1, #ax, element = "K">
!out = tensor<4xi8>
func.func @from_dm_c1(%x: !in) {
  // expected-error @below {{breaks from_dm_c1: cannot write 'i1' as 'i8'}}
  %0 = logos.from_dm %x layout("K") : !in -> !out
  return
}

// -----

#ax = #logos.axes<M = 4, K = 32>
!in = !logos.dm<i8, #ax, element = "K">
!out = tensor<33xi8>
func.func @from_dm_c2(%x: !in) {
  // expected-error @below {{breaks from_dm_c2: layout "K" has 32 positions, but}}
  %0 = logos.from_dm %x layout("K") : !in -> !out
  return
}

// -----

#ax = #logos.axes<M = 4, K = 32>
!in = !logos.dm<i8, #ax, element = "K">
!out = tensor<4xi8>
func.func @from_dm_c3(%x: !in) {
  // expected-error @below {{breaks from_dm_c3: "M" is in the layout}}
  %0 = logos.from_dm %x layout("M") : !in -> !out
  return
}

// -----

#ax = #logos.axes<M = 4, K = 32>
!in = !logos.dm<f16, #ax, element = "K">
!out = !logos.stream<fetch, bf16, #ax, packet = "K">
func.func @fetch_c1(%x: !in) {
  // expected-error @below {{breaks fetch_c1: cannot widen 'f16' to 'bf16'}}
  %0 = logos.fetch %x : !in -> !out
  return
}

// -----

#ax = #logos.axes<M = 4, K = 32>
!in = !logos.dm<i8, #ax, element = "K">
!out = !logos.stream<fetch, f32, #ax, packet = "K">
func.func @fetch_c1(%x: !in) {
  // expected-error @below {{breaks fetch_c1: cannot widen 'i8' to 'f32'}}
  %0 = logos.fetch %x : !in -> !out
  return
}

// -----

#ax = #logos.axes<M = 4, K = 32>
!in = !logos.dm<i8, #ax, element = "M, K">
!out = !logos.stream<fetch, i8, #ax, packet = "K">
func.func @fetch_c2(%x: !in) {
  // expected-error @below {{breaks fetch_c2: "M" is in the element "M, K", but not in time and packet}}
  %0 = logos.fetch %x : !in -> !out
  return
}

// -----

#ax = #logos.axes<A = 15>
!in = !logos.dm<i8, #ax, element = "A % 5, A / 5">
!out = !logos.stream<fetch, i8, #ax, time = "A % 3", packet = "A / 3">
func.func @fetch_c3(%x: !in) {
  // expected-error @below {{breaks fetch_c3: "A % 5" is stored, but "A % 3" is read}}
  %0 = logos.fetch %x : !in -> !out
  return
}

// -----

#ax = #logos.axes<M = 4, K = 32>
!in = !logos.dm<i8, #ax, element = "K">
!out = !logos.stream<fetch, i8, #ax, packet = "K">
func.func @fetch_c4(%x: !in) {
  // expected-error @below {{breaks fetch_c4: a zero point needs a wider, signed integer result}}
  %0 = logos.fetch %x zero_point(1) : !in -> !out
  return
}

// -----

#ax = #logos.axes<M = 4, K = 32>
!in = !logos.dm<i8, #ax, element = "K">
!out = !logos.stream<fetch, i16, #ax, packet = "K">
func.func @fetch_c4(%x: !in) {
  // expected-error @below {{breaks fetch_c4: zero point 32768 does not fit in 'i16'}}
  %0 = logos.fetch %x zero_point(32768) : !in -> !out
  return
}

// -----

#ax = #logos.axes<M = 4, N = 8>
!in = !logos.stream<collect, i8, #ax, packet = "N">
!out = !logos.dm<i8, #ax, element = "N">
func.func @commit_c1(%x: !in) {
  // expected-error @below {{breaks commit_c1: packet "N" has 8 lanes, but 32 bytes}}
  %0 = logos.commit %x : !in -> !out
  return
}

// -----

#ax = #logos.axes<M = 4, N = 8>
!in = !logos.stream<collect, f32, #ax, time = "M", packet = "N">
!out = !logos.dm<f32, #ax, element = "M, N # 9">
func.func @commit_c2(%x: !in) {
  // expected-error @below {{breaks commit_c2: element "M, N # 9" has 36 positions, but 4 steps each write from 1 to 8 lanes}}
  %0 = logos.commit %x : !in -> !out
  return
}

// -----

#ax = #logos.axes<M = 4, N = 8>
!in = !logos.stream<collect, f32, #ax, time = "M", packet = "N">
!out = !logos.dm<f32, #ax, element = "N, M">
func.func @commit_c3(%x: !in) {
  // expected-error @below {{breaks commit_c3: expected the element to end in "N"}}
  %0 = logos.commit %x : !in -> !out
  return
}

// -----

#ax = #logos.axes<M = 4, N = 8, X = 4>
!in = !logos.stream<collect, f32, #ax, time = "M", packet = "N">
!out = !logos.dm<f32, #ax, element = "X, N">
func.func @commit_c4(%x: !in) {
  // expected-error @below {{breaks commit_c4: "M" is in time "M", but not in the element}}
  %0 = logos.commit %x : !in -> !out
  return
}

// -----

#ax = #logos.axes<M = 4, K = 32>
!in = !logos.stream<collect, i8, #ax, time = "M", packet = "K">
!out = !logos.trf<i8, #ax, row = "M = 3", element = "K">
func.func @to_trf_c1(%x: !in) {
  // expected-error @below {{breaks to_trf_c1: 3 rows do not divide the 4 steps}}
  %0 = logos.to_trf %x : !in -> !out
  return
}

// -----

#ax = #logos.axes<M = 4, K = 32>
!in = !logos.stream<collect, i8, #ax, time = "M", packet = "K">
!out = !logos.trf<i8, #ax, row = "M % 2", element = "M / 2, K">
func.func @to_trf_c2(%x: !in) {
  // expected-error @below {{breaks to_trf_c2: expected row "M / 2"}}
  %0 = logos.to_trf %x : !in -> !out
  return
}

// -----

#ax = #logos.axes<M = 4, K = 32>
!in = !logos.stream<collect, i8, #ax, time = "M", packet = "K">
!out = !logos.trf<i8, #ax, row = "M / 2", element = "K, M % 2">
func.func @to_trf_c3(%x: !in) {
  // expected-error @below {{breaks to_trf_c3: expected element "M % 2, K"}}
  %0 = logos.to_trf %x : !in -> !out
  return
}

// -----

#ax = #logos.axes<M = 4, K = 32>
!in = !logos.stream<collect, i8, #ax, packet = "K">
!out = !logos.vrf<i8, #ax, element = "K">
func.func @to_vrf_c1(%x: !in) {
  // expected-error @below {{breaks to_vrf_c1: holds i32 or f32, not 'i8'}}
  %0 = logos.to_vrf %x : !in -> !out
  return
}

// -----

#ax = #logos.axes<M = 4, N = 8>
!in = !logos.stream<collect, f32, #ax, packet = "N">
!out = !logos.vrf<f32, #ax, element = "M, N">
func.func @to_vrf_c2(%x: !in) {
  // expected-error @below {{breaks to_vrf_c2: "M" is in the element}}
  %0 = logos.to_vrf %x : !in -> !out
  return
}
