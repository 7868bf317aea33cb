// Step 4 of docs/tutorial.md: the whole product, in f32.
#ax = #logos.axes<M = 64, N = 64, K = 128>

!b_dm      = !logos.dm<bf16, #ax, slice = "M / 32, N / 32", element = "N % 32, K">
!b_fetched = !logos.stream<fetch, bf16, #ax, slice = "M / 32, N / 32", time = "N % 8, N / 8 % 4", packet = "K">
!b_flits   = !logos.stream<collect, bf16, #ax, slice = "M / 32, N / 32", time = "N % 8, N / 8 % 4, K / 16", packet = "K % 16">
!b_trf     = !logos.trf<bf16, #ax, slice = "M / 32, N / 32", row = "N % 8", element = "N / 8 % 4, K">

!a_dm      = !logos.dm<bf16, #ax, slice = "M / 32, N / 32", element = "M % 32, K">
!a_fetched = !logos.stream<fetch, bf16, #ax, slice = "M / 32, N / 32", time = "M % 32, N / 8 % 4", packet = "K">
!a_flits   = !logos.stream<collect, bf16, #ax, slice = "M / 32, N / 32", time = "M % 32, N / 8 % 4, K / 16", packet = "K % 16">
!pairs     = !logos.stream<align, bf16, #ax, slice = "M / 32, N / 32", row = "N % 8", time = "M % 32, N / 8 % 4, K / 32", packet = "K % 32">
!partials  = !logos.stream<contract, f32, #ax, slice = "M / 32, N / 32", row = "N % 8", time = "M % 32, N / 8 % 4, K / 32">
!sums      = !logos.stream<accumulate, f32, #ax, slice = "M / 32, N / 32", time = "M % 32, N / 8 % 4", packet = "N % 8">
!c_dm      = !logos.dm<f32, #ax, slice = "M / 32, N / 32", element = "M % 32, N % 32">

func.func @main(%a: tensor<64x128xbf16>, %b: tensor<128x64xbf16>) -> tensor<64x64xf32> {
  %b0 = logos.to_dm %b layout("K, N") : tensor<128x64xbf16> -> !b_dm
  %b1 = logos.fetch %b0 : !b_dm -> !b_fetched
  %b2 = logos.collect %b1 : !b_fetched -> !b_flits
  %weights = logos.to_trf %b2 address(Full) : !b_flits -> !b_trf

  %a0 = logos.to_dm %a layout("M, K") : tensor<64x128xbf16> -> !a_dm
  %a1 = logos.fetch %a0 : !a_dm -> !a_fetched
  %a2 = logos.collect %a1 : !a_fetched -> !a_flits
  %pairs = logos.align %a2, %weights : !a_flits, !b_trf -> !pairs
  %partials = logos.contract %pairs : !pairs -> !partials
  %sums = logos.accumulate %partials kind(Interleaved) : !partials -> !sums
  %c0 = logos.commit %sums : !sums -> !c_dm
  %c = logos.from_dm %c0 layout("M, N") : !c_dm -> tensor<64x64xf32>
  return %c : tensor<64x64xf32>
}
