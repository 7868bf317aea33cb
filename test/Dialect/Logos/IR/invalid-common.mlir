// RUN: logos-opt %s --split-input-file --verify-diagnostics -o /dev/null

#ax = #logos.axes<N = 8>
!in = !logos.stream<collect, f32, #ax, packet = "N">
!dm = !logos.dm<f32, #ax, element = "N">
func.func @common_c1(%x: !in) -> !in {
  // expected-error @below {{breaks common_c1: a stream has at most one use}}
  %0 = logos.commit %x : !in -> !dm
  // expected-note @below {{also used here}}
  return %x : !in
}

// -----

#ax = #logos.axes<M = 4, K = 32>
!in = !logos.stream<fetch, i8, #ax, packet = "K">
!out = !logos.dm<i8, #ax, element = "K">
func.func @common_c2(%x: !in) {
  // expected-error @below {{breaks common_c2: takes a stream at collect or accumulate or vector_final or cast or transpose, not at fetch}}
  %0 = logos.commit %x : !in -> !out
  return
}

// -----

#ax = #logos.axes<M = 4, K = 32>
!in = !logos.stream<fetch, i8, #ax, packet = "K">
!out = !logos.stream<cast, i8, #ax, packet = "K">
func.func @common_c2(%x: !in) {
  // expected-error @below {{breaks common_c2: gives a stream at collect, not at cast}}
  %0 = logos.collect %x : !in -> !out
  return
}

// -----

#ax = #logos.axes<M = 4, K = 32>
!in = !logos.stream<fetch, i8, #ax, packet = "K">
!out = !logos.stream<collect, i8, #logos.axes<M = 5, K = 32>, packet = "K">
func.func @common_c3(%x: !in) {
  // expected-error @below {{breaks common_c3: axis M has size 4 in one type and 5 in another}}
  %0 = logos.collect %x : !in -> !out
  return
}

// -----

#ax = #logos.axes<M = 4, K = 32>
!in = !logos.stream<fetch, i8, #ax, slice = "M", packet = "K">
!out = !logos.stream<collect, i8, #ax, slice = "M % 2, M / 2", packet = "K">
func.func @common_c4(%x: !in) {
  // expected-error @below {{breaks common_c4: expected result slice "M", but found "M % 2, M / 2"; they first differ at position 1, which should be {M = 1} but is {M = 2}}}
  %0 = logos.collect %x : !in -> !out
  return
}

// -----

#ax = #logos.axes<M = 4, K = 32>
!in = !logos.stream<fetch, i8, #ax, packet = "K">
!out = !logos.stream<collect, ui8, #ax, packet = "K">
func.func @common_c5(%x: !in) {
  // expected-error @below {{breaks common_c5: cannot change the element type from 'i8' to 'ui8'}}
  %0 = logos.collect %x : !in -> !out
  return
}
