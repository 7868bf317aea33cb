// Step 2 of docs/tutorial.md: A becomes a stream of flits.
#ax = #logos.axes<M = 64, N = 64, K = 128>

!a_dm      = !logos.dm<bf16, #ax, slice = "M / 32, N / 32", element = "M % 32, K">
!a_fetched = !logos.stream<fetch, bf16, #ax, slice = "M / 32, N / 32", time = "M % 32, N / 8 % 4", packet = "K">
!a_flits   = !logos.stream<collect, bf16, #ax, slice = "M / 32, N / 32", time = "M % 32, N / 8 % 4, K / 16", packet = "K % 16">

func.func @main(%a: tensor<64x128xbf16>) -> !a_flits {
  %a0 = logos.to_dm %a layout("M, K") : tensor<64x128xbf16> -> !a_dm
  %a1 = logos.fetch %a0 : !a_dm -> !a_fetched
  %a2 = logos.collect %a1 : !a_fetched -> !a_flits
  return %a2 : !a_flits
}
