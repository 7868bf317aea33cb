#axes = #logos.axes<M = 4, N = 8, K = 32, X = 2, Y = 2>
#axes1 = #logos.axes<>
module {
  func.func private @mappings(!logos.dm<f32, #axes, chip = "X", cluster = "Y", slice = "M # 256", element = "[N, K] / 2 = 3">, !logos.vrf<i32, #axes, element = "K / 8, (K % 8)">, !logos.trf<i8, #axes, row = "N">)
  func.func private @element_types(!logos.dm<i1, #axes1>, !logos.dm<i4, #axes1>, !logos.dm<i8, #axes1>, !logos.dm<ui8, #axes1>, !logos.dm<i16, #axes1>, !logos.dm<i32, #axes1>, !logos.dm<f8E4M3FN, #axes1>, !logos.dm<f8E5M2, #axes1>, !logos.dm<f16, #axes1>, !logos.dm<bf16, #axes1>, !logos.dm<f32, #axes1>)
  func.func @moves(%arg0: tensor<4x32xi8> {logos.stationary}) -> tensor<32x4xi16> {
    %0 = logos.to_dm %arg0 layout("M, K") : tensor<4x32xi8> -> !logos.dm<i8, #axes, slice = "X", element = "M, K">
    %1 = logos.fetch %0 zero_point(-3) : !logos.dm<i8, #axes, slice = "X", element = "M, K"> -> !logos.stream<fetch, i16, #axes, slice = "X", time = "M", packet = "K">
    %2 = logos.switch %1 config(Broadcast01) s1(2) s0(1) t0(1) ring(2) : !logos.stream<fetch, i16, #axes, slice = "X", time = "M", packet = "K"> -> !logos.stream<switch, i16, #axes, slice = "Y", time = "M, X", packet = "K">
    %3 = logos.collect %2 {note = 1 : i64} : !logos.stream<switch, i16, #axes, slice = "Y", time = "M, X", packet = "K"> -> !logos.stream<collect, i16, #axes, slice = "Y", time = "M, X, K / 16", packet = "K % 16">
    %4 = logos.transpose %3 : !logos.stream<collect, i16, #axes, slice = "Y", time = "M, X, K / 16", packet = "K % 16"> -> !logos.stream<transpose, i16, #axes, slice = "Y", time = "M, K", packet = "X # 16">
    %5 = logos.commit %4 : !logos.stream<transpose, i16, #axes, slice = "Y", time = "M, K", packet = "X # 16"> -> !logos.dm<i16, #axes, slice = "Y", element = "M, K, X">
    %6 = logos.from_dm %5 layout("K, M") : !logos.dm<i16, #axes, slice = "Y", element = "M, K, X"> -> tensor<32x4xi16>
    return %6 : tensor<32x4xi16>
  }
  func.func @contraction(%arg0: !logos.stream<collect, i8, #axes, time = "M", packet = "K">, %arg1: !logos.stream<collect, i8, #axes, time = "N", packet = "K">) -> !logos.stream<cast, i4, #axes, time = "M", packet = "N # 64"> {
    %0 = logos.to_trf %arg1 address(SecondHalf) : !logos.stream<collect, i8, #axes, time = "N", packet = "K"> -> !logos.trf<i8, #axes, row = "N", element = "K">
    %1 = logos.align %arg0, %0 : !logos.stream<collect, i8, #axes, time = "M", packet = "K">, !logos.trf<i8, #axes, row = "N", element = "K"> -> !logos.stream<align, i8, #axes, row = "N", time = "M", packet = "K # 64">
    %2 = logos.contract %1 fidelity(LoFi) tier(NeonI8mm) weights(bfp8_b) product(Mul) : !logos.stream<align, i8, #axes, row = "N", time = "M", packet = "K # 64"> -> !logos.stream<contract, i32, #axes, row = "N", time = "M">
    %3 = logos.accumulate %2 kind(Interleaved) packer(No) k_block(64) dst(bf16) partial(f32) reload(Tf32) schedule(Slots) writers(4) : !logos.stream<contract, i32, #axes, row = "N", time = "M"> -> !logos.stream<accumulate, i32, #axes, time = "M", packet = "N">
    %4 = logos.cast %3 : !logos.stream<accumulate, i32, #axes, time = "M", packet = "N"> -> !logos.stream<cast, i4, #axes, time = "M", packet = "N # 64">
    return %4 : !logos.stream<cast, i4, #axes, time = "M", packet = "N # 64">
  }
  func.func @vector(%arg0: !logos.stream<accumulate, i32, #axes, time = "M", packet = "N">, %arg1: !logos.vrf<i32, #axes, element = "N">) -> !logos.vrf<i32, #axes, element = "N"> {
    %0 = logos.vector_init %arg0 : !logos.stream<accumulate, i32, #axes, time = "M", packet = "N"> -> !logos.stream<vector, i32, #axes, time = "M", packet = "N">
    %1 = logos.vector_map %0, %arg1, %arg1 : !logos.stream<vector, i32, #axes, time = "M", packet = "N">, !logos.vrf<i32, #axes, element = "N">, !logos.vrf<i32, #axes, element = "N"> -> !logos.stream<vector, i32, #axes, time = "M", packet = "N"> {
    ^bb0(%arg2: i32, %arg3: i32, %arg4: i32):
      %5 = arith.addi %arg3, %arg4 : i32
      logos.yield %5 : i32
    }
    %2 = logos.vector_reduce %1 kind(Min) schedule(Cyclic) writers(2) : !logos.stream<vector, i32, #axes, time = "M", packet = "N"> -> !logos.stream<vector, i32, #axes, packet = "N">
    %3 = logos.vector_final %2 : !logos.stream<vector, i32, #axes, packet = "N"> -> !logos.stream<vector_final, i32, #axes, packet = "N">
    %4 = logos.to_vrf %3 address(64) : !logos.stream<vector_final, i32, #axes, packet = "N"> -> !logos.vrf<i32, #axes, element = "N">
    return %4 : !logos.vrf<i32, #axes, element = "N">
  }
  module @attributes attributes {logos.arch = "wormhole", test.all = [#logos.trf_address<Full>, #logos.switch_config<Custom>, #logos.product<Xor>, #logos.accumulate_kind<Sequential>, #logos.reduce_kind<Mul>, #logos.tier<Sme2>, #logos.fidelity<HiFi3>, #logos.packer<IntoTheOutput>, #logos.sum_format<f32>, #logos.reload<Exact>, #logos.weights<bf16>, #logos.schedule<Slots>]} {
    %0 = tensor.empty() {logos.fidelity = "HiFi2", logos.k_block = 64 : i64} : tensor<f32>
  }
}
