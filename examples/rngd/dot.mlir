// The dot product of two bf16 vectors: the smallest contraction.
//
// One slice does all the work. One operand waits in the TRF while the other
// streams past it.
#ax = #logos.axes<A = 2048>

!vector_dm = !logos.dm<bf16, #ax, cluster = "1 # 2", slice = "1 # 256", element = "A">
!whole     = !logos.stream<fetch, bf16, #ax, cluster = "1 # 2", slice = "1 # 256", packet = "A">
!flits     = !logos.stream<collect, bf16, #ax, cluster = "1 # 2", slice = "1 # 256", time = "A / 16", packet = "A % 16">
!trf       = !logos.trf<bf16, #ax, cluster = "1 # 2", slice = "1 # 256", element = "A">
!pairs     = !logos.stream<align, bf16, #ax, cluster = "1 # 2", slice = "1 # 256", time = "A / 32", packet = "A % 32">
!partials  = !logos.stream<contract, f32, #ax, cluster = "1 # 2", slice = "1 # 256", time = "A / 32">
!sum       = !logos.stream<accumulate, f32, #ax, cluster = "1 # 2", slice = "1 # 256", packet = "1 # 8">
!rounded   = !logos.stream<cast, bf16, #ax, cluster = "1 # 2", slice = "1 # 256", packet = "1 # 16">
!scalar_dm = !logos.dm<bf16, #ax, cluster = "1 # 2", slice = "1 # 256", element = "1 # 8">

func.func @main(%x: tensor<2048xbf16>, %y: tensor<2048xbf16>) -> tensor<bf16> {
  // Collect cuts the one long packet into flits of 32 bytes, which is 16 bf16.
  %y0 = logos.to_dm %y layout("A") : tensor<2048xbf16> -> !vector_dm
  %y1 = logos.fetch %y0 : !vector_dm -> !whole
  %y2 = logos.collect %y1 : !whole -> !flits
  %weights = logos.to_trf %y2 : !flits -> !trf

  %x0 = logos.to_dm %x layout("A") : tensor<2048xbf16> -> !vector_dm
  %x1 = logos.fetch %x0 : !vector_dm -> !whole
  %x2 = logos.collect %x1 : !whole -> !flits

  // Align joins two flits, contract sums their 32 products, and accumulate sums
  // the 64 steps. Nothing names what is summed: it is what the result lacks.
  %pairs = logos.align %x2, %weights : !flits, !trf -> !pairs
  %partials = logos.contract %pairs : !pairs -> !partials
  %sum = logos.accumulate %partials kind(Interleaved) : !partials -> !sum

  %rounded = logos.cast %sum : !sum -> !rounded
  %r0 = logos.commit %rounded : !rounded -> !scalar_dm
  %r = logos.from_dm %r0 layout("1") : !scalar_dm -> tensor<bf16>
  return %r : tensor<bf16>
}
