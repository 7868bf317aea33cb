// RUN: logos-opt %s --split-input-file --verify-diagnostics -o /dev/null

#ax = #logos.axes<M = 4, N = 8, X = 2, K = 32>
!in = !logos.stream<collect, i8, #ax, time = "M", packet = "K">
!reg = !logos.trf<i16, #ax, row = "N", element = "K">
!out = !logos.stream<align, i8, #ax, row = "N", time = "M", packet = "K # 64">
func.func @align_c1(%x: !in, %r: !reg) {
  // expected-error @below {{breaks align_c1: cannot pair 'i8' with weights of 'i16'}}
  %0 = logos.align %x, %r : !in, !reg -> !out
  return
}

// -----

#ax = #logos.axes<M = 4, N = 8, X = 2, K = 32>
!in = !logos.stream<collect, i8, #ax, time = "M", packet = "K">
!reg = !logos.trf<i8, #ax, row = "N", element = "K">
!out = !logos.stream<align, i8, #ax, time = "M", packet = "K # 64">
func.func @align_c2(%x: !in, %r: !reg) {
  // expected-error @below {{breaks align_c2: expected result row "N"}}
  %0 = logos.align %x, %r : !in, !reg -> !out
  return
}

// -----

#ax = #logos.axes<M = 4, N = 8, X = 2, K = 32>
!in = !logos.stream<collect, i8, #ax, time = "M", packet = "K">
!reg = !logos.trf<i8, #ax, row = "N", element = "K">
!out = !logos.stream<align, i8, #ax, row = "N", time = "M", packet = "K">
func.func @align_c3(%x: !in, %r: !reg) {
  // expected-error @below {{breaks align_c3: result packet "K" has 32 lanes, but 64 bytes}}
  %0 = logos.align %x, %r : !in, !reg -> !out
  return
}

// -----

#ax = #logos.axes<M = 4, N = 8, X = 2, K = 32>
!in = !logos.stream<collect, i8, #ax, time = "M", packet = "K">
!reg = !logos.trf<i8, #ax, row = "N", element = "K">
!out = !logos.stream<align, i8, #ax, row = "N", time = "M / 2", packet = "K, M % 2">
func.func @align_c3(%x: !in, %r: !reg) {
  // expected-error @below {{breaks align_c3: expected lower flit "K"}}
  %0 = logos.align %x, %r : !in, !reg -> !out
  return
}

// -----

#ax = #logos.axes<M = 4, N = 8, X = 2, K = 32>
!in = !logos.stream<collect, i8, #ax, time = "M", packet = "K">
!reg = !logos.trf<i8, #ax, row = "N", element = "K">
!out = !logos.stream<align, i8, #ax, row = "N", time = "M % 2", packet = "M / 2, K">
func.func @align_c4(%x: !in, %r: !reg) {
  // expected-error @below {{breaks align_c4: expected result time and upper flit "M"}}
  %0 = logos.align %x, %r : !in, !reg -> !out
  return
}

// -----

#ax = #logos.axes<M = 4, N = 8, X = 2, K = 32>
!in = !logos.stream<collect, i8, #ax, time = "M", packet = "K">
!reg = !logos.trf<i8, #ax, row = "N", element = "K">
!out = !logos.stream<align, i8, #ax, row = "N", time = "M, X", packet = "K # 64">
func.func @align_c5(%x: !in, %r: !reg) {
  // expected-error @below {{breaks align_c5: "X" is in the added time}}
  %0 = logos.align %x, %r : !in, !reg -> !out
  return
}

// -----

#ax = #logos.axes<M = 4, N = 8, X = 2, K = 32>
!in = !logos.stream<collect, i8, #ax, time = "M", packet = "K">
!reg = !logos.trf<i8, #ax, row = "N", element = "X, K">
!out = !logos.stream<align, i8, #ax, row = "N", time = "M", packet = "K # 64">
func.func @align_c6(%x: !in, %r: !reg) {
  // expected-error @below {{breaks align_c6: "X" is in the weights' element}}
  %0 = logos.align %x, %r : !in, !reg -> !out
  return
}

// -----

#ax = #logos.axes<M = 4, N = 8, X = 2, K = 32>
!in = !logos.stream<align, i8, #ax, row = "N", time = "M", packet = "X, K">
!out = !logos.stream<contract, f32, #ax, row = "N", time = "M">
func.func @contract_c1(%x: !in) {
  // expected-error @below {{breaks contract_c1: products of 'i8' sum in 'i32', not in 'f32'}}
  %0 = logos.contract %x : !in -> !out
  return
}

// -----

#ax = #logos.axes<M = 4, N = 8, X = 2, K = 32>
!in = !logos.stream<align, i8, #ax, row = "N", time = "M", packet = "X, K">
!out = !logos.stream<contract, i32, #ax, row = "N", time = "M">
func.func @contract_c2(%x: !in) {
  // expected-error @below {{breaks contract_c2: Xor takes i1, not 'i8'}}
  %0 = logos.contract %x product(Xor) : !in -> !out
  return
}

// -----

#ax = #logos.axes<M = 4, N = 8, X = 2, K = 32>
!in = !logos.stream<align, i8, #ax, row = "N", time = "M", packet = "X, K">
!out = !logos.stream<contract, i32, #ax, row = "N">
func.func @contract_c3(%x: !in) {
  // expected-error @below {{breaks contract_c3: expected result time "M"}}
  %0 = logos.contract %x : !in -> !out
  return
}

// -----

#ax = #logos.axes<M = 4, N = 8, X = 2, K = 32>
!in = !logos.stream<align, i8, #ax, packet = "K">
!out = !logos.stream<contract, i32, #ax>
func.func @contract_c4(%x: !in) {
  // expected-error @below {{breaks contract_c4: packet "K" has 32 lanes, but 64 bytes}}
  %0 = logos.contract %x : !in -> !out
  return
}

// -----

#ax = #logos.axes<M = 4, N = 8, X = 2, K = 32>
!in = !logos.stream<align, i8, #ax, row = "N", time = "M", packet = "X, K">
!out = !logos.stream<contract, i32, #ax, row = "N", time = "M", packet = "K % 2">
func.func @contract_c5(%x: !in) {
  // expected-error @below {{breaks contract_c5: expected result lanes "X"}}
  %0 = logos.contract %x : !in -> !out
  return
}

// -----

#ax = #logos.axes<M = 4, N = 8, X = 2, K = 32>
!in = !logos.stream<contract, i32, #ax, row = "N", time = "M, X">
!out = !logos.stream<accumulate, i32, #ax, time = "M", packet = "N">
func.func @accumulate_c1(%x: !in) {
  // expected-error @below {{breaks accumulate_c1: needs kind(Interleaved) or kind(Sequential)}}
  %0 = logos.accumulate %x : !in -> !out
  return
}

// -----

#ax = #logos.axes<M = 4, N = 8, X = 2, K = 32>
!in = !logos.stream<contract, i8, #ax, row = "N">
!out = !logos.stream<accumulate, i8, #ax, packet = "N">
func.func @accumulate_c1(%x: !in) {
  // expected-error @below {{breaks accumulate_c1: sums i32 or f32, not 'i8'}}
  %0 = logos.accumulate %x kind(Interleaved) : !in -> !out
  return
}

// -----

#ax = #logos.axes<M = 4, N = 8, X = 2, K = 32>
!in = !logos.stream<contract, i32, #ax, row = "N", time = "M, X">
!out = !logos.stream<accumulate, i32, #ax, time = "M", packet = "N">
func.func @accumulate_c2(%x: !in) {
  // expected-error @below {{breaks accumulate_c2: expected result packet "1 # 8"}}
  %0 = logos.accumulate %x kind(Sequential) : !in -> !out
  return
}

// -----

#ax = #logos.axes<M = 4, N = 8, X = 2, K = 32>
!in = !logos.stream<contract, i32, #ax, row = "N", time = "M, X">
!out = !logos.stream<accumulate, i32, #ax, time = "N, M", packet = "1 # 8">
func.func @accumulate_c3(%x: !in) {
  // expected-error @below {{breaks accumulate_c3: expected result time}}
  %0 = logos.accumulate %x kind(Sequential) : !in -> !out
  return
}

// -----

#ax = #logos.axes<M = 4, N = 8, X = 2, K = 32>
!in = !logos.stream<contract, i32, #ax, row = "N", time = "M, X">
!out = !logos.stream<accumulate, i32, #ax, time = "X, M", packet = "N">
func.func @accumulate_c4(%x: !in) {
  // expected-error @below {{breaks accumulate_c4: expected kept time "M, X"}}
  %0 = logos.accumulate %x kind(Interleaved) : !in -> !out
  return
}

// -----

#ax = #logos.axes<M = 4, N = 8, X = 2, K = 32>
!in = !logos.stream<contract, i32, #ax, row = "N", time = "M, X">
!out = !logos.stream<accumulate, i32, #ax, time = "M", packet = "N">
func.func @accumulate_c5(%x: !in) {
  // expected-error @below {{breaks accumulate_c5: k_block 48 is not a multiple of 32}}
  %0 = logos.accumulate %x kind(Interleaved) k_block(48) : !in -> !out
  return
}
