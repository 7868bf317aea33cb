// r = m * v, in bf16: the dot product of dot.mlir on each of 256 slices.
#ax = #logos.axes<I = 256, J = 2048>

!vector_dm = !logos.dm<bf16, #ax, cluster = "1 # 2", slice = "I", element = "J">
!whole     = !logos.stream<fetch, bf16, #ax, cluster = "1 # 2", slice = "I", packet = "J">
!row       = !logos.stream<fetch, bf16, #ax, cluster = "1 # 2", slice = "I", time = "J / 16", packet = "J % 16">
!flits     = !logos.stream<collect, bf16, #ax, cluster = "1 # 2", slice = "I", time = "J / 16", packet = "J % 16">
!trf       = !logos.trf<bf16, #ax, cluster = "1 # 2", slice = "I", element = "J">
!pairs     = !logos.stream<align, bf16, #ax, cluster = "1 # 2", slice = "I", time = "J / 32", packet = "J % 32">
!partials  = !logos.stream<contract, f32, #ax, cluster = "1 # 2", slice = "I", time = "J / 32">
!sum       = !logos.stream<accumulate, f32, #ax, cluster = "1 # 2", slice = "I", packet = "1 # 8">
!rounded   = !logos.stream<cast, bf16, #ax, cluster = "1 # 2", slice = "I", packet = "1 # 16">
!scalar_dm = !logos.dm<bf16, #ax, cluster = "1 # 2", slice = "I", element = "1 # 4">

func.func @main(%m: tensor<256x2048xbf16>, %v: tensor<2048xbf16>) -> tensor<256xbf16> {
  // The layout has no I, so every slice gets the whole vector.
  %v0 = logos.to_dm %v layout("J") : tensor<2048xbf16> -> !vector_dm
  %v1 = logos.fetch %v0 : !vector_dm -> !whole
  %v2 = logos.collect %v1 : !whole -> !flits
  %vector = logos.to_trf %v2 : !flits -> !trf

  // The same dm type holds the matrix, whose layout does have I: a row a slice.
  %m0 = logos.to_dm %m layout("I, J") : tensor<256x2048xbf16> -> !vector_dm
  %m1 = logos.fetch %m0 : !vector_dm -> !row
  %m2 = logos.collect %m1 : !row -> !flits

  %pairs = logos.align %m2, %vector : !flits, !trf -> !pairs
  %partials = logos.contract %pairs : !pairs -> !partials
  %sum = logos.accumulate %partials kind(Interleaved) : !partials -> !sum
  %rounded = logos.cast %sum : !sum -> !rounded

  // RNGD writes at least 8 bytes a step, so three lanes of padding stay.
  %r0 = logos.commit %rounded : !rounded -> !scalar_dm
  %r = logos.from_dm %r0 layout("I") : !scalar_dm -> tensor<256xbf16>
  return %r : tensor<256xbf16>
}
