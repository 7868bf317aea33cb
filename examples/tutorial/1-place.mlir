// Step 1 of docs/tutorial.md: A goes into data memory, and comes back transposed.
#ax = #logos.axes<M = 64, N = 64, K = 128>

!a_dm      = !logos.dm<bf16, #ax, slice = "M / 32, N / 32", element = "M % 32, K">

func.func @main(%a: tensor<64x128xbf16>) -> tensor<128x64xbf16> {
  %a0 = logos.to_dm %a layout("M, K") : tensor<64x128xbf16> -> !a_dm
  %t = logos.from_dm %a0 layout("K, M") : !a_dm -> tensor<128x64xbf16>
  return %t : tensor<128x64xbf16>
}
