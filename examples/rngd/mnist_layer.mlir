// r = max(w * x + bias, 0), in bf16: the first layer of an MNIST classifier,
// with the 784 pixels padded to 800.
//
// Two chains meet in data memory. The first is gemv.mlir. The second widens its
// result, adds the bias from the VRF and clips.
#ax = #logos.axes<X = 800, H = 256>

!vector_dm = !logos.dm<bf16, #ax, cluster = "1 # 2", slice = "H", element = "X">
!whole     = !logos.stream<fetch, bf16, #ax, cluster = "1 # 2", slice = "H", packet = "X">
!row       = !logos.stream<fetch, bf16, #ax, cluster = "1 # 2", slice = "H", time = "X / 16", packet = "X % 16">
!flits     = !logos.stream<collect, bf16, #ax, cluster = "1 # 2", slice = "H", time = "X / 16", packet = "X % 16">
!trf       = !logos.trf<bf16, #ax, cluster = "1 # 2", slice = "H", element = "X">
!pairs     = !logos.stream<align, bf16, #ax, cluster = "1 # 2", slice = "H", time = "X / 32", packet = "X % 32">
!partials  = !logos.stream<contract, f32, #ax, cluster = "1 # 2", slice = "H", time = "X / 32">
!sum       = !logos.stream<accumulate, f32, #ax, cluster = "1 # 2", slice = "H", packet = "1 # 8">
!rounded   = !logos.stream<cast, bf16, #ax, cluster = "1 # 2", slice = "H", packet = "1 # 16">
!scalar_dm = !logos.dm<bf16, #ax, cluster = "1 # 2", slice = "H", element = "1 # 16">

!wide      = !logos.stream<fetch, f32, #ax, cluster = "1 # 2", slice = "H", packet = "1 # 2">
!wide_flit = !logos.stream<collect, f32, #ax, cluster = "1 # 2", slice = "H", packet = "1 # 8">
!bias_vrf  = !logos.vrf<f32, #ax, cluster = "1 # 2", slice = "H", element = "1 # 8">
!lanes     = !logos.stream<vector, f32, #ax, cluster = "1 # 2", slice = "H", packet = "1 # 8">
!activated = !logos.stream<vector_final, f32, #ax, cluster = "1 # 2", slice = "H", packet = "1 # 8">
!result_dm = !logos.dm<bf16, #ax, cluster = "1 # 2", slice = "H", element = "1 # 4">

func.func @main(%x: tensor<800xbf16>, %w: tensor<256x800xbf16>, %bias: tensor<256xbf16>)
    -> tensor<256xbf16> {
  // The layout has no H, so every slice gets the whole vector.
  %x0 = logos.to_dm %x layout("X") : tensor<800xbf16> -> !vector_dm
  %x1 = logos.fetch %x0 : !vector_dm -> !whole
  %x2 = logos.collect %x1 : !whole -> !flits
  %vector = logos.to_trf %x2 : !flits -> !trf

  // The same dm type holds the matrix, whose layout does have H: a row a slice.
  %w0 = logos.to_dm %w layout("H, X") : tensor<256x800xbf16> -> !vector_dm
  %w1 = logos.fetch %w0 : !vector_dm -> !row
  %w2 = logos.collect %w1 : !row -> !flits

  %pairs = logos.align %w2, %vector : !flits, !trf -> !pairs
  %partials = logos.contract %pairs : !pairs -> !partials
  %sum = logos.accumulate %partials kind(Interleaved) : !partials -> !sum
  %rounded = logos.cast %sum : !sum -> !rounded
  %y0 = logos.commit %rounded : !rounded -> !scalar_dm

  // The vector engine works in f32. Two lanes are the 8 bytes that a fetch needs.
  %b0 = logos.to_dm %bias layout("H") : tensor<256xbf16> -> !scalar_dm
  %b1 = logos.fetch %b0 : !scalar_dm -> !wide
  %b2 = logos.collect %b1 : !wide -> !wide_flit
  %addend = logos.to_vrf %b2 : !wide_flit -> !bias_vrf

  %y1 = logos.fetch %y0 : !scalar_dm -> !wide
  %y2 = logos.collect %y1 : !wide -> !wide_flit
  %y3 = logos.vector_init %y2 : !wide_flit -> !lanes
  %y4 = logos.vector_map %y3, %addend : !lanes, !bias_vrf -> !lanes {
  ^bb0(%y: f32, %b: f32):
    %zero = arith.constant 0.0 : f32
    %biased = arith.addf %y, %b : f32
    %clipped = arith.maximumf %biased, %zero : f32
    logos.yield %clipped : f32
  }
  %y5 = logos.vector_final %y4 : !lanes -> !activated
  %y6 = logos.cast %y5 : !activated -> !rounded
  %r0 = logos.commit %y6 : !rounded -> !result_dm
  %r = logos.from_dm %r0 layout("H") : !result_dm -> tensor<256xbf16>
  return %r : tensor<256xbf16>
}
