// Writes the keys of four tokens to a cache, from a position that is known only at run time.
//
// The cache is state, so it is updated in place, and the cost is that of the four rows.
#ax = #logos.axes<H = 2, T = 256, D = 64>

!keys = !logos.dm<bf16, #ax, slice = "H", element = "T = 4, D">
!fetched = !logos.stream<fetch, bf16, #ax, slice = "H", time = "T = 4", packet = "D">
!flits = !logos.stream<collect, bf16, #ax, slice = "H", time = "T = 4, D / 16", packet = "D % 16">
!cache = !logos.dm<bf16, #ax, slice = "H", element = "T, D">

func.func @append(%keys: tensor<4x2x64xbf16>, %past: i64,
                  %cache: tensor<2x256x64xbf16> {logos.state = 0}) -> tensor<2x256x64xbf16> {
  %k0 = logos.to_dm %keys layout("T = 4, H, D") : tensor<4x2x64xbf16> -> !keys
  %k1 = logos.fetch %k0 : !keys -> !fetched
  %k2 = logos.collect %k1 : !fetched -> !flits

  %position = arith.index_cast %past : i64 to index
  %old = logos.to_dm %cache layout("H, T, D") : tensor<2x256x64xbf16> -> !cache
  %new = logos.commit_view %k2 into %old along("T") at [%position] : !flits -> !cache
  %next = logos.from_dm %new layout("H, T, D") : !cache -> tensor<2x256x64xbf16>
  return %next : tensor<2x256x64xbf16>
}
