// RUN: logos-opt %s --split-input-file --verify-diagnostics -o /dev/null

#ax = #logos.axes<A = 4, B = 2, X = 4, K = 32>
!in = !logos.stream<fetch, i8, #ax, slice = "A, B", packet = "K">
!out = !logos.stream<switch, i8, #ax, slice = "B, A", packet = "K # 64">
func.func @switch_c1(%x: !in) {
  // expected-error @below {{breaks switch_c1: expected result packet "K"}}
  %0 = logos.switch %x : !in -> !out
  return
}

// -----

#ax = #logos.axes<A = 4, B = 2, X = 4, K = 32>
!in = !logos.stream<fetch, i8, #ax, slice = "A, B", packet = "K">
!out = !logos.stream<switch, i8, #ax, slice = "A", time = "B", packet = "K">
func.func @switch_c1(%x: !in) {
  // expected-error @below {{breaks switch_c1: cannot turn 8 slices into 4}}
  %0 = logos.switch %x : !in -> !out
  return
}

// -----

#ax = #logos.axes<A = 4, B = 2, X = 4, K = 32>
!in = !logos.stream<fetch, i8, #ax, slice = "A, B", packet = "K">
!out = !logos.stream<switch, i8, #ax, slice = "B, A", packet = "K">
func.func @switch_c2(%x: !in) {
  // expected-error @below {{breaks switch_c2: the given sizes do not divide the 8 slices}}
  %0 = logos.switch %x config(Transpose) s1(3) s0(2) : !in -> !out
  return
}

// -----

#ax = #logos.axes<A = 4, B = 2, X = 4, K = 32>
!in = !logos.stream<fetch, i8, #ax, slice = "A, B", packet = "K">
!out = !logos.stream<switch, i8, #ax, slice = "A, B", packet = "K">
func.func @switch_c3(%x: !in) {
  // expected-error @below {{breaks switch_c3: expected result slice "B, A"}}
  %0 = logos.switch %x config(Transpose) s1(4) s0(2) : !in -> !out
  return
}

// -----

#ax = #logos.axes<A = 4, B = 2, X = 4, K = 32>
!in = !logos.stream<fetch, i8, #ax, slice = "A, B", packet = "K">
!out = !logos.stream<switch, i8, #ax, slice = "K % 4, B", time = "A", packet = "K">
func.func @switch_c4(%x: !in) {
  // expected-error @below {{breaks switch_c4: "K % 4" is new in the slice, but the operand already has it}}
  %0 = logos.switch %x config(Broadcast1) s1(4) s0(2) : !in -> !out
  return
}

// -----

#ax = #logos.axes<A = 4, B = 2, X = 4, K = 32>
!in = !logos.stream<fetch, i8, #ax, slice = "A, B", packet = "K">
!out = !logos.stream<switch, i8, #ax, slice = "1 # 4, B", time = "A", packet = "K">
func.func @switch_c4(%x: !in) {
  // expected-error @below {{breaks switch_c4: result slice "1 # 4, B" has more padding}}
  %0 = logos.switch %x config(Custom) : !in -> !out
  return
}

// -----

#ax = #logos.axes<A = 4, B = 2, X = 4, K = 32, Y = 2>
!in = !logos.stream<fetch, i8, #ax, slice = "A, B", packet = "K">
!out = !logos.stream<switch, i8, #ax, slice = "X, Y", time = "B, A", packet = "K">
func.func @switch_c5(%x: !in) {
  // expected-error @below {{breaks switch_c5: time gains "B, A", but "A" is not the next digit to leave}}
  %0 = logos.switch %x config(Custom) : !in -> !out
  return
}

// -----

#ax = #logos.axes<K = 64>
!in = !logos.stream<fetch, i8, #ax, packet = "K">
!out = !logos.stream<collect, i8, #ax, packet = "K">
func.func @collect_c1(%x: !in) {
  // expected-error @below {{breaks collect_c1: expected result packet "K % 32", but found "K" (64 positions for 32)}}
  %0 = logos.collect %x : !in -> !out
  return
}

// -----

#ax = #logos.axes<M = 4, K = 64>
!in = !logos.stream<fetch, i8, #ax, time = "M", packet = "K">
!out = !logos.stream<collect, i8, #ax, time = "K / 32, M", packet = "K % 32">
func.func @collect_c2(%x: !in) {
  // expected-error @below {{breaks collect_c2: expected result time "M, K / 32"}}
  %0 = logos.collect %x : !in -> !out
  return
}

// -----

#ax = #logos.axes<M = 4, N = 8>
!in = !logos.stream<collect, i8, #ax, time = "M", packet = "N # 32">
!out = !logos.stream<transpose, i8, #ax, time = "N", packet = "M">
func.func @transpose_c1(%x: !in) {
  // expected-error @below {{breaks transpose_c1: result packet "M" has 4 lanes}}
  %0 = logos.transpose %x : !in -> !out
  return
}

// -----

#ax = #logos.axes<M = 4, N = 8, X = 4>
!in = !logos.stream<collect, i8, #ax, time = "M", packet = "N # 32">
!out = !logos.stream<transpose, i8, #ax, time = "N", packet = "X # 32">
func.func @transpose_c2(%x: !in) {
  // expected-error @below {{breaks transpose_c2: the result's lanes "X" are not a run of time "M"}}
  %0 = logos.transpose %x : !in -> !out
  return
}

// -----

#ax = #logos.axes<M = 4, N = 8, X = 2>
!in = !logos.stream<collect, i8, #ax, time = "M, X", packet = "N # 32">
!out = !logos.stream<transpose, i8, #ax, time = "N, X", packet = "M # 32">
func.func @transpose_c3(%x: !in) {
  // expected-error @below {{breaks transpose_c3: expected result time "X, N"}}
  %0 = logos.transpose %x : !in -> !out
  return
}

// -----

#ax = #logos.axes<M = 4, N = 8>
!in = !logos.stream<collect, i32, #ax, packet = "N">
!out = !logos.stream<cast, bf16, #ax, packet = "N # 16">
func.func @cast_c1(%x: !in) {
  // expected-error @below {{breaks cast_c1: narrows i32 to integers and f32 to floats, not 'i32' to 'bf16'}}
  %0 = logos.cast %x : !in -> !out
  return
}

// -----

#ax = #logos.axes<M = 4, N = 8>
!in = !logos.stream<collect, f32, #ax, packet = "M">
!out = !logos.stream<cast, bf16, #ax, packet = "M # 16">
func.func @cast_c2(%x: !in) {
  // expected-error @below {{breaks cast_c2: packet "M" has 4 lanes}}
  %0 = logos.cast %x : !in -> !out
  return
}

// -----

#ax = #logos.axes<M = 4, N = 8>
!in = !logos.stream<collect, f32, #ax, packet = "N">
!out = !logos.stream<cast, bf16, #ax, packet = "N">
func.func @cast_c3(%x: !in) {
  // expected-error @below {{breaks cast_c3: expected result packet "N # 16"}}
  %0 = logos.cast %x : !in -> !out
  return
}

// -----

#ax = #logos.axes<M = 4, N = 8>
!in = !logos.stream<collect, f32, #ax, time = "M", packet = "N">
!out = !logos.stream<cast, bf16, #ax, packet = "N # 16">
func.func @cast_c4(%x: !in) {
  // expected-error @below {{breaks cast_c4: expected result time "M"}}
  %0 = logos.cast %x : !in -> !out
  return
}
