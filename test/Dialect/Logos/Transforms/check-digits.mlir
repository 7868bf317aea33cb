// RUN: logos-opt %s --split-input-file --logos-check-digits --verify-diagnostics -o /dev/null

#ax = #logos.axes<N = 8, K = 128>
!in = !logos.stream<collect, i8, #ax, slice = "K / 32", packet = "K % 32">
!trf = !logos.trf<i8, #ax, slice = "K / 32", row = "N", element = "K % 32">
!pairs = !logos.stream<align, i8, #ax, slice = "K / 32", row = "N", packet = "K % 32 # 64">
!partials = !logos.stream<contract, i32, #ax, slice = "K / 32", row = "N">
!sums = !logos.stream<accumulate, i32, #ax, slice = "K / 32", packet = "N">
!dm = !logos.dm<i32, #ax, slice = "K / 32", element = "N">

func.func @unreduced_slices(%s: !in, %w: !trf) -> tensor<8xi32> {
  %0 = logos.align %s, %w : !in, !trf -> !pairs
  %1 = logos.contract %0 : !pairs -> !partials
  %2 = logos.accumulate %1 kind(Interleaved) : !partials -> !sums
  %3 = logos.commit %2 : !sums -> !dm
  // expected-error @+1 {{drops "K / 32", on which the value depends; reduce it first}}
  %4 = logos.from_dm %3 layout("N") : !dm -> tensor<8xi32>
  return %4 : tensor<8xi32>
}

func.func @repeats_may_be_dropped(%t: tensor<8xi32>) -> tensor<8xi32> {
  %0 = logos.to_dm %t layout("N") : tensor<8xi32> -> !dm
  %1 = logos.from_dm %0 layout("N") : !dm -> tensor<8xi32>
  return %1 : tensor<8xi32>
}

func.func @foreign_results_depend_on_everything(%t: tensor<8xi32>, %c: i1) -> tensor<8xi32> {
  %0 = logos.to_dm %t layout("N") : tensor<8xi32> -> !dm
  %1 = arith.select %c, %0, %0 : !dm
  // expected-error @+1 {{drops "K / 32"}}
  %2 = logos.from_dm %1 layout("N") : !dm -> tensor<8xi32>
  return %2 : tensor<8xi32>
}

// -----

// The last slice has 4 live lanes, so a sum of copies differs there and their
// maximum does not.
#ax = #logos.axes<A = 12>
!dm = !logos.dm<f32, #ax, slice = "A # 16 / 8">
!fetched = !logos.stream<fetch, f32, #ax, slice = "A # 16 / 8", packet = "A # 16 % 8">
!flits = !logos.stream<collect, f32, #ax, slice = "A # 16 / 8", packet = "A # 16 % 8">
!lanes = !logos.stream<vector, f32, #ax, slice = "A # 16 / 8", packet = "A # 16 % 8">
!folded = !logos.stream<vector, f32, #ax, slice = "A # 16 / 8", packet = "1 # 8">
!final = !logos.stream<vector_final, f32, #ax, slice = "A # 16 / 8", packet = "1 # 8">

func.func @ragged_sum(%t: tensor<f32>) -> tensor<f32> {
  %0 = logos.to_dm %t layout("1") : tensor<f32> -> !dm
  %1 = logos.fetch %0 : !dm -> !fetched
  %2 = logos.collect %1 : !fetched -> !flits
  %3 = logos.vector_init %2 : !flits -> !lanes
  %4 = logos.vector_reduce %3 kind(Add) : !lanes -> !folded
  %5 = logos.vector_final %4 : !folded -> !final
  %6 = logos.commit %5 : !final -> !dm
  // expected-error @+1 {{drops "A # 16 / 8"}}
  %7 = logos.from_dm %6 layout("1") : !dm -> tensor<f32>
  return %7 : tensor<f32>
}

func.func @ragged_maximum(%t: tensor<f32>) -> tensor<f32> {
  %0 = logos.to_dm %t layout("1") : tensor<f32> -> !dm
  %1 = logos.fetch %0 : !dm -> !fetched
  %2 = logos.collect %1 : !fetched -> !flits
  %3 = logos.vector_init %2 : !flits -> !lanes
  %4 = logos.vector_reduce %3 kind(Max) : !lanes -> !folded
  %5 = logos.vector_final %4 : !folded -> !final
  %6 = logos.commit %5 : !final -> !dm
  %7 = logos.from_dm %6 layout("1") : !dm -> tensor<f32>
  return %7 : tensor<f32>
}

// -----

#ax = #logos.axes<A = 4>
!dm = !logos.dm<f32, #ax, element = "A">
!twice = !logos.stream<fetch, f32, #ax, time = "A / 2", packet = "A">

// expected-error @+1 {{the argument holds "A / 2" twice}}
func.func @argument(%s: !twice) { return }

func.func @fetch(%dm: !dm) {
  // expected-error @+1 {{the result holds "A / 2" twice}}
  %0 = logos.fetch %dm : !dm -> !twice
  return
}

func.func @layouts(%t: tensor<4x4xf32>, %dm: !dm) {
  // expected-error @+1 {{the layout holds "A" twice}}
  %0 = logos.to_dm %t layout("A, A") : tensor<4x4xf32> -> !dm
  // expected-error @+1 {{the layout holds "A" twice}}
  %1 = logos.from_dm %dm layout("A, A") : !dm -> tensor<4x4xf32>
  return
}

// -----

!dm = !logos.dm<f32, #logos.axes<A = 15>, element = "A">

func.func @cuts(%t: tensor<3xf32>) -> tensor<3x5xf32> {
  %0 = logos.to_dm %t layout("A % 3") : tensor<3xf32> -> !dm
  // expected-error @+1 {{their cuts at 3 and 5 do not divide one another}}
  %1 = logos.from_dm %0 layout("A % 5, A / 5") : !dm -> tensor<3x5xf32>
  return %1 : tensor<3x5xf32>
}

// -----

#ax = #logos.axes<B = 4, C = 3>
!in = !logos.stream<vector, f32, #ax, time = "[B, C # 6] / 8", packet = "[B, C # 6] % 8">
!out = !logos.stream<vector, f32, #ax, time = "[B, C # 6] / 8", packet = "1 # 8">

// Position 16 is padding, but 18 to 20, which would be summed into it, are not.
func.func @group_with_holes(%s: !in) {
  // expected-error @+1 {{folds a part of [B, C # 6] and keeps}}
  %0 = logos.vector_reduce %s kind(Add) : !in -> !out
  return
}

// expected-error @+1 {{holds "C" twice, once in a group that it has part of}}
func.func @part_and_digit(%dm: !logos.dm<f32, #ax, element = "[B, C] = 4, C">) { return }

// -----

// A module is a graph region, in which nothing else forbids this.
!dm = !logos.dm<f32, #logos.axes<>>
// expected-error @+1 {{uses a value before its definition}}
%t = logos.from_dm %dm layout("1") : !dm -> tensor<f32>
%dm = logos.to_dm %u layout("1") : tensor<f32> -> !dm
%u = tensor.empty() : tensor<f32>
