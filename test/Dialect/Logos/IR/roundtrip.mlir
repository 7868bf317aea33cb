// RUN: logos-opt %s > %t.mlir
// RUN: FileCheck %s < %t.mlir
// RUN: logos-opt %t.mlir | diff %t.mlir -
// RUN: logos-opt %s --mlir-print-op-generic | logos-opt | diff %t.mlir -
// RUN: logos-opt %s --emit-bytecode | logos-opt | diff %t.mlir -

// CHECK-DAG: #[[AX:.+]] = #logos.axes<M = 4, N = 8, K = 32, X = 2, Y = 2>
// CHECK-DAG: #[[NONE:.+]] = #logos.axes<>
#ax = #logos.axes<M = 4, N = 8, K = 32, X = 2, Y = 2>
#none = #logos.axes<>

// Mappings print in one order, evenly spaced and otherwise as written.
// CHECK-LABEL: @mappings
// CHECK-SAME:  !logos.dm<f32, #[[AX]], chip = "X", cluster = "Y", slice = "M # 256", element = "[N, K] / 2 = 3">
// CHECK-SAME:  !logos.vrf<i32, #[[AX]], element = "K / 8, (K % 8)">
// CHECK-SAME:  !logos.trf<i8, #[[AX]], row = "N">
func.func private @mappings(
    !logos.dm<f32, #ax, element = "[N,K]/2=3", slice = "M#256", cluster = "Y", chip = "X">,
    !logos.vrf<i32, #ax, element = "K / 8, (K % 8)">,
    !logos.trf<i8, #ax, row = "N", element = "1">)

// CHECK-LABEL: @element_types
// CHECK-SAME:  <i1, {{.*}}<i4, {{.*}}<i8, {{.*}}<ui8, {{.*}}<i16, {{.*}}<i32,
// CHECK-SAME:  <f8E4M3FN, {{.*}}<f8E5M2, {{.*}}<f16, {{.*}}<bf16, {{.*}}<f32, #[[NONE]]>
func.func private @element_types(
    !logos.dm<i1, #none>, !logos.dm<i4, #none>, !logos.dm<i8, #none>,
    !logos.dm<ui8, #none>, !logos.dm<i16, #none>, !logos.dm<i32, #none>,
    !logos.dm<f8E4M3FN, #none>, !logos.dm<f8E5M2, #none>, !logos.dm<f16, #none>,
    !logos.dm<bf16, #none>, !logos.dm<f32, #none>)

!dm = !logos.dm<i8, #ax, slice = "X", element = "M, K">
!fetched = !logos.stream<fetch, i16, #ax, slice = "X", time = "M", packet = "K">
!switched = !logos.stream<switch, i16, #ax, slice = "Y", time = "M, X", packet = "K">
!flits = !logos.stream<collect, i16, #ax, slice = "Y", time = "M, X, K / 16", packet = "K % 16">
!turned = !logos.stream<transpose, i16, #ax, slice = "Y", time = "M, K", packet = "X # 16">
!stored = !logos.dm<i16, #ax, slice = "Y", element = "M, K, X">

// CHECK-LABEL: @moves
// CHECK-SAME:  {logos.stationary}
// CHECK-NEXT:  logos.to_dm %arg0 layout("M, K") : tensor<4x32xi8> -> !logos.dm<i8,
// CHECK-NEXT:  logos.fetch %0 zero_point(-3) : {{.*}} -> !logos.stream<fetch, i16,
// CHECK-NEXT:  logos.switch %1 config(Broadcast01) s1(2) s0(1) t0(1) ring(2) : {{.*}} -> !logos.stream<switch,
// CHECK-NEXT:  logos.collect %2 {note = 1 : i64} : {{.*}} -> !logos.stream<collect,
// CHECK-NEXT:  logos.transpose %3 : {{.*}} -> !logos.stream<transpose,
// CHECK-NEXT:  logos.commit %4 : {{.*}} -> !logos.dm<i16,
// CHECK-NEXT:  logos.from_dm %5 layout("K, M") : {{.*}} -> tensor<32x4xi16>
func.func @moves(%t: tensor<4x32xi8> {logos.stationary}) -> tensor<32x4xi16> {
  %0 = logos.to_dm %t layout("M, K") : tensor<4x32xi8> -> !dm
  %1 = logos.fetch %0 zero_point(-3) : !dm -> !fetched
  %2 = logos.switch %1 ring(2) t0(1) s0(1) s1(2) config(Broadcast01) : !fetched -> !switched
  %3 = logos.collect %2 {note = 1} : !switched -> !flits
  %4 = logos.transpose %3 : !flits -> !turned
  %5 = logos.commit %4 : !turned -> !stored
  %6 = logos.from_dm %5 layout("K, M") : !stored -> tensor<32x4xi16>
  return %6 : tensor<32x4xi16>
}

!a = !logos.stream<collect, i8, #ax, time = "M", packet = "K">
!b = !logos.stream<collect, i8, #ax, time = "N", packet = "K">
!trf = !logos.trf<i8, #ax, row = "N", element = "K">
!pairs = !logos.stream<align, i8, #ax, row = "N", time = "M", packet = "K # 64">
!partials = !logos.stream<contract, i32, #ax, row = "N", time = "M">
!sums = !logos.stream<accumulate, i32, #ax, time = "M", packet = "N">
!narrow = !logos.stream<cast, i4, #ax, time = "M", packet = "N # 64">

// CHECK-LABEL: @contraction
// CHECK-NEXT:  logos.to_trf %arg1 address(SecondHalf) :
// CHECK-NEXT:  logos.align %arg0, %0 : {{.*}} -> !logos.stream<align,
// CHECK-NEXT:  logos.contract %1 fidelity(LoFi) tier(NeonI8mm) weights(bfp8_b) product(Mul) : {{.*}} -> !logos.stream<contract,
// CHECK-NEXT:  logos.accumulate %2 kind(Interleaved) packer(No) k_block(64) dst(bf16) partial(f32) reload(Tf32) schedule(Slots) writers(4) :
// CHECK-SAME:    -> !logos.stream<accumulate,
// CHECK-NEXT:  logos.cast %3 : {{.*}} -> !logos.stream<cast, i4,
func.func @contraction(%a: !a, %b: !b) -> !narrow {
  %0 = logos.to_trf %b address(SecondHalf) : !b -> !trf
  %1 = logos.align %a, %0 : !a, !trf -> !pairs
  %2 = logos.contract %1 product(Mul) weights(bfp8_b) tier(NeonI8mm) fidelity(LoFi) : !pairs -> !partials
  %3 = logos.accumulate %2 writers(4) schedule(Slots) reload(Tf32) partial(f32) dst(bf16)
      k_block(64) packer(No) kind(Interleaved) : !partials -> !sums
  %4 = logos.cast %3 : !sums -> !narrow
  return %4 : !narrow
}

!vrf = !logos.vrf<i32, #ax, element = "N">
!lanes = !logos.stream<vector, i32, #ax, time = "M", packet = "N">
!folded = !logos.stream<vector, i32, #ax, packet = "N">
!final = !logos.stream<vector_final, i32, #ax, packet = "N">

// CHECK-LABEL: @vector
// CHECK-NEXT:  logos.vector_init %arg0 : {{.*}} -> !logos.stream<vector,
// CHECK-NEXT:  logos.vector_map %0, %arg1, %arg1 : {{.*}} {
// CHECK-NEXT:  ^bb0(%{{.+}}: i32, %[[A:.+]]: i32, %[[B:.+]]: i32):
// CHECK-NEXT:    %[[SUM:.+]] = arith.addi %[[A]], %[[B]]
// CHECK-NEXT:    logos.yield %[[SUM]] : i32
// CHECK:       logos.vector_reduce %1 kind(Min) schedule(Cyclic) writers(2) :
// CHECK-NEXT:  logos.vector_final %2 : {{.*}} -> !logos.stream<vector_final,
// CHECK-NEXT:  logos.to_vrf %3 address(64) :
func.func @vector(%s: !sums, %r: !vrf) -> !vrf {
  %0 = logos.vector_init %s : !sums -> !lanes
  %1 = logos.vector_map %0, %r, %r : !lanes, !vrf, !vrf -> !lanes {
  ^bb0(%x: i32, %a: i32, %b: i32):
    %sum = arith.addi %a, %b : i32
    logos.yield %sum : i32
  }
  %2 = logos.vector_reduce %1 writers(2) schedule(Cyclic) kind(Min) : !lanes -> !folded
  %3 = logos.vector_final %2 : !folded -> !final
  %4 = logos.to_vrf %3 address(64) : !final -> !vrf
  return %4 : !vrf
}

// The padding hides from both types' digits that s0 is 3.
#padded = #logos.axes<M = 4>
!sixSlices = !logos.stream<fetch, i8, #padded, slice = "M # 6">
!threeSteps = !logos.stream<switch, i8, #padded, slice = "1 # 3, M # 6 / 3", time = "M # 6 % 3">
// CHECK-LABEL: func @hidden_cut
func.func @hidden_cut(%0: !sixSlices) {
  %1 = logos.switch %0 config(TransposedBroadcast1) : !sixSlices -> !threeSteps
  return
}

// CHECK-LABEL: module @attributes
// CHECK-SAME:  logos.arch = "wormhole"
// CHECK-SAME:  [#logos.trf_address<Full>, #logos.switch_config<Custom>, #logos.product<Xor>,
// CHECK-SAME:  #logos.accumulate_kind<Sequential>, #logos.reduce_kind<Mul>, #logos.tier<Sme2>,
// CHECK-SAME:  #logos.fidelity<HiFi3>, #logos.packer<IntoTheOutput>, #logos.sum_format<f32>,
// CHECK-SAME:  #logos.reload<Exact>, #logos.weights<bf16>, #logos.schedule<Slots>]
// CHECK:       tensor.empty() {logos.fidelity = "HiFi2", logos.k_block = 64 : i64}
module @attributes attributes {
  logos.arch = "wormhole",
  test.all = [#logos.trf_address<Full>, #logos.switch_config<Custom>, #logos.product<Xor>,
              #logos.accumulate_kind<Sequential>, #logos.reduce_kind<Mul>, #logos.tier<Sme2>,
              #logos.fidelity<HiFi3>, #logos.packer<IntoTheOutput>, #logos.sum_format<f32>,
              #logos.reload<Exact>, #logos.weights<bf16>, #logos.schedule<Slots>]
} {
  %0 = tensor.empty() {logos.fidelity = "HiFi2", logos.k_block = 64} : tensor<f32>
}
