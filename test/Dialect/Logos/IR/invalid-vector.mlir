// RUN: logos-opt %s --split-input-file --verify-diagnostics -o /dev/null

#ax = #logos.axes<M = 4, K = 32>
!in = !logos.stream<collect, i8, #ax, packet = "K">
!out = !logos.stream<vector, i8, #ax, packet = "K">
func.func @vector_c1(%x: !in) {
  // expected-error @below {{breaks vector_c1: the vector engine takes i32 or f32, not 'i8'}}
  %0 = logos.vector_init %x : !in -> !out
  return
}

// -----

#ax = #logos.axes<M = 4, N = 8>
!in = !logos.stream<vector, f32, #ax, packet = "M">
!out = !logos.stream<vector_final, f32, #ax, packet = "M">
func.func @vector_c1(%x: !in) {
  // expected-error @below {{breaks vector_c1: packet "M" has 4 lanes}}
  %0 = logos.vector_final %x : !in -> !out
  return
}

// -----

#ax = #logos.axes<M = 4, N = 8>
!in = !logos.stream<collect, f32, #ax, time = "M", packet = "N">
!out = !logos.stream<vector, f32, #ax, packet = "N">
func.func @vector_c2(%x: !in) {
  // expected-error @below {{breaks vector_c2: expected result time "M"}}
  %0 = logos.vector_init %x : !in -> !out
  return
}

// -----

#ax = #logos.axes<M = 4, N = 8, X = 2, Y = 2>
!in = !logos.stream<vector, f32, #ax, time = "M", packet = "N">
!reg = !logos.vrf<f32, #ax, element = "X">
!out = !logos.stream<vector, f32, #ax, time = "M", packet = "N">
func.func @vector_map_c1(%x: !in, %r: !reg) {
  // expected-error @below {{breaks vector_map_c1: "X" is in the VRF operand}}
  %0 = logos.vector_map %x, %r : !in, !reg -> !out {
  ^bb0(%a: f32, %b: f32):
    logos.yield %b : f32
  }
  return
}

// -----

#ax = #logos.axes<M = 4, N = 8>
!in = !logos.stream<vector, f32, #ax, time = "M", packet = "N">
!reg = !logos.vrf<i32, #ax, element = "N">
!out = !logos.stream<vector, f32, #ax, time = "M", packet = "N">
func.func @vector_map_c2(%x: !in, %r: !reg) {
  // expected-error @below {{breaks vector_map_c2: expected region arguments ('f32', 'i32')}}
  %0 = logos.vector_map %x, %r : !in, !reg -> !out {
  ^bb0(%a: f32, %b: f32):
    logos.yield %b : f32
  }
  return
}

// -----

#ax = #logos.axes<M = 4, N = 8>
!in = !logos.stream<vector, f32, #ax, time = "M", packet = "N">
!out = !logos.stream<vector, f32, #ax, time = "M", packet = "N">
func.func @vector_map_c3(%x: !in) {
  // expected-error @below {{breaks vector_map_c3: holds only arith and math ops}}
  %0 = logos.vector_map %x : !in -> !out {
  ^bb0(%a: f32):
    // expected-note @below {{'arith.constant' is not one}}
    %v = arith.constant dense<0.0> : vector<2xf32>
    logos.yield %a : f32
  }
  return
}

// -----

#ax = #logos.axes<M = 4, N = 8>
!in = !logos.stream<vector, f32, #ax, time = "M", packet = "N">
!out = !logos.stream<vector, i32, #ax, time = "M", packet = "N">
func.func @vector_map_c4(%x: !in) {
  // expected-error @below {{breaks vector_map_c4: must end in a logos.yield of 'i32'}}
  %0 = logos.vector_map %x : !in -> !out {
  ^bb0(%a: f32):
    logos.yield %a : f32
  }
  return
}

// -----

#ax = #logos.axes<M = 4, N = 8>
!in = !logos.stream<vector, f32, #ax, time = "M", packet = "N">
!out = !logos.stream<vector, f32, #ax, packet = "N">
func.func @vector_reduce_c1(%x: !in) {
  // expected-error @below {{breaks vector_reduce_c1: needs kind(Add)}}
  %0 = logos.vector_reduce %x : !in -> !out
  return
}

// -----

#ax = #logos.axes<M = 4, N = 8>
!in = !logos.stream<vector, f32, #ax, time = "M", packet = "N">
!out = !logos.stream<vector, f32, #ax, time = "M", packet = "N % 4 # 8">
func.func @vector_reduce_c2(%x: !in) {
  // expected-error @below {{breaks vector_reduce_c2: expected result packet "1 # 8" or "N"}}
  %0 = logos.vector_reduce %x kind(Add) : !in -> !out
  return
}

// -----

#ax = #logos.axes<M = 4, N = 8>
!in = !logos.stream<vector, f32, #ax, time = "M", packet = "N">
!out = !logos.stream<vector, f32, #ax, time = "M # 8", packet = "N">
func.func @vector_reduce_c3(%x: !in) {
  // expected-error @below {{breaks vector_reduce_c3: expected kept time "M"}}
  %0 = logos.vector_reduce %x kind(Add) : !in -> !out
  return
}

// -----

#ax = #logos.axes<M = 4, N = 8, X = 2, Y = 2>
!in = !logos.stream<vector, f32, #ax, slice = "X", packet = "N">
!out = !logos.stream<vector, f32, #ax, packet = "N">
func.func @vector_reduce_c4(%x: !in) {
  // expected-error @below {{breaks vector_reduce_c4: cannot turn 2 slices into 1}}
  %0 = logos.vector_reduce %x kind(Add) : !in -> !out
  return
}

// -----

#ax = #logos.axes<M = 4, N = 8, X = 2, Y = 2>
!in = !logos.stream<vector, f32, #ax, slice = "X, Y", packet = "N">
!out = !logos.stream<vector, f32, #ax, slice = "Y, 1 # 2", packet = "N">
func.func @vector_reduce_c4(%x: !in) {
  // expected-error @below {{breaks vector_reduce_c4: "Y" moves between}}
  %0 = logos.vector_reduce %x kind(Add) : !in -> !out
  return
}

// -----

#ax = #logos.axes<M = 4, N = 8, X = 2, Y = 2>
!in = !logos.stream<vector, f32, #ax, slice = "X", time = "Y", packet = "N">
!out = !logos.stream<vector, f32, #ax, slice = "Y", time = "Y", packet = "N">
func.func @vector_reduce_c5(%x: !in) {
  // expected-error @below {{breaks vector_reduce_c5: "Y" enters the slice, but is neither unused nor leaving time}}
  %0 = logos.vector_reduce %x kind(Add) : !in -> !out
  return
}
