// A 3x3 convolution of a 16x16 image, from 16 channels to 8, with a border of zeros.
//
// Y and X count the pixels of the image with its border. The window $(H:1, R:1) then reads row
// H + R of that, so each pixel serves up to nine sums and none is copied.
#ax = #logos.axes<Y = 18, X = 18, H = 16, W = 16, R = 3, S = 3, C = 16, O = 8>

!image = !logos.dm<bf16, #ax, element = "Y = 16, X = 16, C">
!image_fetched = !logos.stream<fetch, bf16, #ax, time = "Y = 16, X = 16", packet = "C">
!image_flits = !logos.stream<collect, bf16, #ax, time = "Y = 16, X = 16", packet = "C">
!framed = !logos.dm<bf16, #ax, element = "Y, X, C">

!w_dm = !logos.dm<bf16, #ax, element = "O, R, S, C">
!w_fetched = !logos.stream<fetch, bf16, #ax, time = "O, R, S", packet = "C">
!w_flits = !logos.stream<collect, bf16, #ax, time = "O, R, S", packet = "C">
!w_trf = !logos.trf<bf16, #ax, row = "O", element = "R, S, C">

!windows = !logos.dm<bf16, #ax, element = "$(H:1, R:1), $(W:1, S:1), C">
!fetched = !logos.stream<fetch, bf16, #ax, time = "H, W, R, S", packet = "C">
!flits = !logos.stream<collect, bf16, #ax, time = "H, W, R, S", packet = "C">
!pairs = !logos.stream<align, bf16, #ax, row = "O", time = "H, W, R, S", packet = "C #{0} 32">
!partials = !logos.stream<contract, f32, #ax, row = "O", time = "H, W, R, S">
!sums = !logos.stream<accumulate, f32, #ax, time = "H, W", packet = "O">
!result = !logos.dm<f32, #ax, element = "H, W, O">

func.func @convolve(%x: tensor<16x16x16xbf16>, %w: tensor<8x3x3x16xbf16> {logos.stationary})
    -> tensor<16x16x8xf32> {
  %zeros = arith.constant dense<0.0> : tensor<18x18x16xbf16>
  %border = logos.to_dm %zeros layout("Y, X, C") : tensor<18x18x16xbf16> -> !framed
  %x0 = logos.to_dm %x layout("Y = 16, X = 16, C") : tensor<16x16x16xbf16> -> !image
  %x1 = logos.fetch %x0 : !image -> !image_fetched
  %x2 = logos.collect %x1 : !image_fetched -> !image_flits
  %x3 = logos.commit_view %x2 into %border along("Y, X") at [1, 1] : !image_flits -> !framed
  %padded = logos.from_dm %x3 layout("Y, X, C") : !framed -> tensor<18x18x16xbf16>

  %w0 = logos.to_dm %w layout("O, R, S, C") : tensor<8x3x3x16xbf16> -> !w_dm
  %w1 = logos.fetch %w0 : !w_dm -> !w_fetched
  %w2 = logos.collect %w1 : !w_fetched -> !w_flits
  %weights = logos.to_trf %w2 : !w_flits -> !w_trf

  %p0 = logos.to_dm %padded layout("$(H:1, R:1), $(W:1, S:1), C") : tensor<18x18x16xbf16> -> !windows
  %p1 = logos.fetch %p0 : !windows -> !fetched
  %p2 = logos.collect %p1 : !fetched -> !flits
  %pairs = logos.align %p2, %weights : !flits, !w_trf -> !pairs
  %partials = logos.contract %pairs : !pairs -> !partials
  %sums = logos.accumulate %partials kind(Interleaved) : !partials -> !sums
  %y0 = logos.commit %sums : !sums -> !result
  %y = logos.from_dm %y0 layout("H, W, O") : !result -> tensor<16x16x8xf32>
  return %y : tensor<16x16x8xf32>
}
