// Step 3 of docs/tutorial.md: B is loaded into the tensor register file.
#ax = #logos.axes<M = 64, N = 64, K = 128>

!b_dm      = !logos.dm<bf16, #ax, slice = "M / 32, N / 32", element = "N % 32, K">
!b_fetched = !logos.stream<fetch, bf16, #ax, slice = "M / 32, N / 32", time = "N % 8, N / 8 % 4", packet = "K">
!b_flits   = !logos.stream<collect, bf16, #ax, slice = "M / 32, N / 32", time = "N % 8, N / 8 % 4, K / 16", packet = "K % 16">
!b_trf     = !logos.trf<bf16, #ax, slice = "M / 32, N / 32", row = "N % 8", element = "N / 8 % 4, K">

func.func @main(%b: tensor<128x64xbf16>) -> !b_trf {
  %b0 = logos.to_dm %b layout("K, N") : tensor<128x64xbf16> -> !b_dm
  %b1 = logos.fetch %b0 : !b_dm -> !b_fetched
  %b2 = logos.collect %b1 : !b_fetched -> !b_flits
  %weights = logos.to_trf %b2 address(Full) : !b_flits -> !b_trf
  return %weights : !b_trf
}
