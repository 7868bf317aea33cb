// Softmax over T, in bf16, for 2 heads of 1024 rows. Each slice owns 8 rows.
//
// A stream is used once, so the rows are fetched three times: for their maxima,
// for the sums of their exponentials, and for the quotients. The VRF carries
// each pass's result to the next.
#ax = #logos.axes<N = 2, S = 1024, T = 1024>

!dm        = !logos.dm<bf16, #ax, cluster = "1 # 2", slice = "S / 8, N", element = "S % 8, T">
!fetched   = !logos.stream<fetch, f32, #ax, cluster = "1 # 2", slice = "S / 8, N", time = "S % 8, T / 8", packet = "T % 8">
!flits     = !logos.stream<collect, f32, #ax, cluster = "1 # 2", slice = "S / 8, N", time = "S % 8, T / 8", packet = "T % 8">
!lanes     = !logos.stream<vector, f32, #ax, cluster = "1 # 2", slice = "S / 8, N", time = "S % 8, T / 8", packet = "T % 8">

!folded    = !logos.stream<vector, f32, #ax, cluster = "1 # 2", slice = "S / 8, N", time = "S % 8", packet = "1 # 8">
!per_row   = !logos.stream<vector_final, f32, #ax, cluster = "1 # 2", slice = "S / 8, N", time = "S % 8", packet = "1 # 8">
!vrf       = !logos.vrf<f32, #ax, cluster = "1 # 2", slice = "S / 8, N", element = "S % 8">

!quotients = !logos.stream<vector_final, f32, #ax, cluster = "1 # 2", slice = "S / 8, N", time = "S % 8, T / 8", packet = "T % 8">
!rounded   = !logos.stream<cast, bf16, #ax, cluster = "1 # 2", slice = "S / 8, N", time = "S % 8, T / 8", packet = "T % 8 # 16">

func.func @main(%x: tensor<2x1024x1024xbf16>) -> tensor<2x1024x1024xbf16> {
  %dm = logos.to_dm %x layout("N, S, T") : tensor<2x1024x1024xbf16> -> !dm

  // The fetch widens to f32. The result of the reduce lacks T, in time and lanes.
  %a0 = logos.fetch %dm : !dm -> !fetched
  %a1 = logos.collect %a0 : !fetched -> !flits
  %a2 = logos.vector_init %a1 : !flits -> !lanes
  %a3 = logos.vector_reduce %a2 kind(Max) : !lanes -> !folded
  %a4 = logos.vector_final %a3 : !folded -> !per_row
  %maxima = logos.to_vrf %a4 : !per_row -> !vrf

  // Subtracting the maximum keeps exp from overflowing.
  %b0 = logos.fetch %dm : !dm -> !fetched
  %b1 = logos.collect %b0 : !fetched -> !flits
  %b2 = logos.vector_init %b1 : !flits -> !lanes
  %b3 = logos.vector_map %b2, %maxima : !lanes, !vrf -> !lanes {
  ^bb0(%element: f32, %max: f32):
    %shifted = arith.subf %element, %max : f32
    %exp = math.exp %shifted : f32
    logos.yield %exp : f32
  }
  %b4 = logos.vector_reduce %b3 kind(Add) : !lanes -> !folded
  %b5 = logos.vector_final %b4 : !folded -> !per_row
  %sums = logos.to_vrf %b5 : !per_row -> !vrf

  %c0 = logos.fetch %dm : !dm -> !fetched
  %c1 = logos.collect %c0 : !fetched -> !flits
  %c2 = logos.vector_init %c1 : !flits -> !lanes
  %c3 = logos.vector_map %c2, %maxima, %sums : !lanes, !vrf, !vrf -> !lanes {
  ^bb0(%element: f32, %max: f32, %sum: f32):
    %shifted = arith.subf %element, %max : f32
    %exp = math.exp %shifted : f32
    %quotient = arith.divf %exp, %sum : f32
    logos.yield %quotient : f32
  }
  %c4 = logos.vector_final %c3 : !lanes -> !quotients
  %c5 = logos.cast %c4 : !quotients -> !rounded
  %r0 = logos.commit %c5 : !rounded -> !dm
  %r = logos.from_dm %r0 layout("N, S, T") : !dm -> tensor<2x1024x1024xbf16>
  return %r : tensor<2x1024x1024xbf16>
}
