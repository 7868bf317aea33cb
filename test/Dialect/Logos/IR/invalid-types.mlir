// RUN: logos-opt %s --split-input-file --verify-diagnostics -o /dev/null

// expected-error @below {{'f64' is not an element type}}
!t = !logos.dm<f64, #logos.axes<>>

// -----

// expected-error @below {{unknown position 'begin'}}
!t = !logos.stream<begin, f32, #logos.axes<>>

// -----

// expected-error @below {{a stream at collect has no row}}
!t = !logos.stream<collect, f32, #logos.axes<A = 6>, row = "A">

// -----

// expected-error @below {{a dm value has no time}}
!t = !logos.dm<f32, #logos.axes<A = 6>, time = "A">

// -----

// expected-error @below {{unknown mapping 'lane'}}
!t = !logos.dm<f32, #logos.axes<A = 6>, lane = "A">

// -----

// expected-error @below {{element is given twice}}
!t = !logos.dm<f32, #logos.axes<A = 6>, element = "A", element = "A">

// -----

// expected-error @below {{'A' has 6 positions, which is no multiple of 4; pad it first}}
!t = !logos.dm<f32, #logos.axes<A = 6>, element = "A / 4">

// -----

// expected-error @below {{'A' has 6 positions, more than 4}}
!t = !logos.dm<f32, #logos.axes<A = 6>, element = "A # 4">

// -----

// expected-error @below {{'A' has 6 positions, fewer than 7}}
!t = !logos.dm<f32, #logos.axes<A = 6>, element = "A = 7">

// -----

// expected-error @below {{expected ']' at column 3}}
!t = !logos.dm<f32, #logos.axes<A = 6>, element = "[A">

// -----

// expected-error @below {{axis A}}
#ax = #logos.axes<A = 0>

// -----

// expected-error @below {{axis A}}
#ax = #logos.axes<A = 2, A = 2>

// -----

// expected-error @below {{logos.arch must be one of}}
module attributes {logos.arch = "sm_10"} {}

// -----

// expected-error @below {{did you mean logos.stationary,}}
func.func private @f(tensor<4xf32> {logos.still})

// -----

// expected-error @below {{logos.arc means nothing on builtin.module; a module takes logos.arch,}}
module attributes {logos.arc = "wormhole"} {}

// -----

// expected-error @below {{logos.fidelity means nothing on func.func;}}
func.func private @f() attributes {logos.fidelity = "LoFi"}

// -----

// expected-error @below {{logos.arch means nothing on func.func;}}
func.func private @f() attributes {logos.arch = "wormhole"}

// -----

// expected-error @below {{logos.fidelty is not a knob; the knobs are tier, fidelity,}}
%zero = arith.constant {logos.fidelty = "LoFi"} 0 : i32

// -----

// expected-error @below {{LoFi, HiFi2, HiFi3, HiFi4}}
%0 = tensor.empty() {logos.fidelity = "HiFi9"} : tensor<4xf32>

// -----

#ax = #logos.axes<M = 4, N = 8, X = 2, K = 32>
!in = !logos.stream<align, i8, #ax, row = "N", time = "M", packet = "X, K">
!out = !logos.stream<contract, i32, #ax, row = "N", time = "M">
func.func @keyword(%x: !in) {
  // expected-error @below {{expected one of Scalar, Avx2}}
  %0 = logos.contract %x tier(Avx3) : !in -> !out
  return
}
