// c = a * b, in bf16, on 256 slices that each own a 32x32 block of c.
//
// The TRF's 8 rows hold 8 columns of b, so each step of a meets 8 columns at
// once. docs/tutorial.md builds a smaller one, op by op.
#ax = #logos.axes<I = 512, J = 512, K = 64>

!b_dm      = !logos.dm<bf16, #ax, cluster = "1 # 2", slice = "I / 32, J / 32", element = "J % 32, K">
!b_fetched = !logos.stream<fetch, bf16, #ax, cluster = "1 # 2", slice = "I / 32, J / 32", time = "J % 8, J / 8 % 4", packet = "K">
!b_flits   = !logos.stream<collect, bf16, #ax, cluster = "1 # 2", slice = "I / 32, J / 32", time = "J % 8, J / 8 % 4, K / 16", packet = "K % 16">
!b_trf     = !logos.trf<bf16, #ax, cluster = "1 # 2", slice = "I / 32, J / 32", row = "J % 8", element = "J / 8 % 4, K">

!a_dm      = !logos.dm<bf16, #ax, cluster = "1 # 2", slice = "I / 32, J / 32", element = "I % 32, K">
!a_fetched = !logos.stream<fetch, bf16, #ax, cluster = "1 # 2", slice = "I / 32, J / 32", time = "I % 32, J / 8 % 4", packet = "K">
!a_flits   = !logos.stream<collect, bf16, #ax, cluster = "1 # 2", slice = "I / 32, J / 32", time = "I % 32, J / 8 % 4, K / 16", packet = "K % 16">
!pairs     = !logos.stream<align, bf16, #ax, cluster = "1 # 2", slice = "I / 32, J / 32", row = "J % 8", time = "I % 32, J / 8 % 4, K / 32", packet = "K % 32">
!partials  = !logos.stream<contract, f32, #ax, cluster = "1 # 2", slice = "I / 32, J / 32", row = "J % 8", time = "I % 32, J / 8 % 4, K / 32">
!sums      = !logos.stream<accumulate, f32, #ax, cluster = "1 # 2", slice = "I / 32, J / 32", time = "I % 32, J / 8 % 4", packet = "J % 8">
!rounded   = !logos.stream<cast, bf16, #ax, cluster = "1 # 2", slice = "I / 32, J / 32", time = "I % 32, J / 8 % 4", packet = "J % 8 # 16">
!c_dm      = !logos.dm<bf16, #ax, cluster = "1 # 2", slice = "I / 32, J / 32", element = "I % 32, J % 32">

func.func @main(%a: tensor<512x64xbf16>, %b: tensor<64x512xbf16>) -> tensor<512x512xbf16> {
  // The slowest steps of time become rows, so the fetch puts J % 8 first.
  %b0 = logos.to_dm %b layout("K, J") : tensor<64x512xbf16> -> !b_dm
  %b1 = logos.fetch %b0 : !b_dm -> !b_fetched
  %b2 = logos.collect %b1 : !b_fetched -> !b_flits
  %weights = logos.to_trf %b2 : !b_flits -> !b_trf

  // a does not depend on J, so the fetch sends each row four times: once for
  // each group of 8 columns.
  %a0 = logos.to_dm %a layout("I, K") : tensor<512x64xbf16> -> !a_dm
  %a1 = logos.fetch %a0 : !a_dm -> !a_fetched
  %a2 = logos.collect %a1 : !a_fetched -> !a_flits

  // Interleaved turns the 8 rows into the 8 lanes of the result.
  %pairs = logos.align %a2, %weights : !a_flits, !b_trf -> !pairs
  %partials = logos.contract %pairs : !pairs -> !partials
  %sums = logos.accumulate %partials kind(Interleaved) : !partials -> !sums

  %rounded = logos.cast %sums : !sums -> !rounded
  %c0 = logos.commit %rounded : !rounded -> !c_dm
  %c = logos.from_dm %c0 layout("I, J") : !c_dm -> tensor<512x512xbf16>
  return %c : tensor<512x512xbf16>
}
