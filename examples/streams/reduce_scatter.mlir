// x * w, with the sum over K split across four chips.
//
// Each chip multiplies a quarter of K. chip_reduce then adds the partial sums in the order of the
// chips, and leaves each with a quarter of the columns. It runs in one process, or with the same
// bits under `mpiexec -n 4 logos-run --chips 4`.
#ax = #logos.axes<M = 8, N = 64, K = 256>

!w_dm = !logos.dm<bf16, #ax, chip = "K / 64", element = "K % 64, N">
!w_fetched = !logos.stream<fetch, bf16, #ax, chip = "K / 64", time = "N % 8, N / 8", packet = "K % 64">
!w_flits = !logos.stream<collect, bf16, #ax, chip = "K / 64", time = "N % 8, N / 8, K / 16 % 4", packet = "K % 16">
!w_trf = !logos.trf<bf16, #ax, chip = "K / 64", row = "N % 8", element = "N / 8, K % 64">

!x_dm = !logos.dm<bf16, #ax, chip = "K / 64", element = "M, K % 64">
!x_fetched = !logos.stream<fetch, bf16, #ax, chip = "K / 64", time = "M, N / 8", packet = "K % 64">
!x_flits = !logos.stream<collect, bf16, #ax, chip = "K / 64", time = "M, N / 8, K / 16 % 4", packet = "K % 16">
!pairs = !logos.stream<align, bf16, #ax, chip = "K / 64", row = "N % 8", time = "M, N / 8, K / 32 % 2", packet = "K % 32">
!partials = !logos.stream<contract, f32, #ax, chip = "K / 64", row = "N % 8", time = "M, N / 8, K / 32 % 2">
!sums = !logos.stream<accumulate, f32, #ax, chip = "K / 64", time = "M, N / 8", packet = "N % 8">

!parts = !logos.dm<f32, #ax, chip = "K / 64", element = "M, N">
!shares = !logos.dm<f32, #ax, chip = "N / 16", element = "M, N % 16">

func.func @project(%x: tensor<8x256xbf16>, %w: tensor<256x64xbf16> {logos.stationary})
    -> tensor<8x64xf32> {
  %w0 = logos.to_dm %w layout("K, N") : tensor<256x64xbf16> -> !w_dm
  %w1 = logos.fetch %w0 : !w_dm -> !w_fetched
  %w2 = logos.collect %w1 : !w_fetched -> !w_flits
  %weights = logos.to_trf %w2 : !w_flits -> !w_trf

  %x0 = logos.to_dm %x layout("M, K") : tensor<8x256xbf16> -> !x_dm
  %x1 = logos.fetch %x0 : !x_dm -> !x_fetched
  %x2 = logos.collect %x1 : !x_fetched -> !x_flits
  %pairs = logos.align %x2, %weights : !x_flits, !w_trf -> !pairs
  %partials = logos.contract %pairs : !pairs -> !partials
  %sums = logos.accumulate %partials kind(Interleaved) : !partials -> !sums
  %parts = logos.commit %sums : !sums -> !parts

  %shares = logos.chip_reduce %parts kind(Add) : !parts -> !shares

  // Every rank returns the whole result, so this gathers the shares.
  %y = logos.from_dm %shares layout("M, N") : !shares -> tensor<8x64xf32>
  return %y : tensor<8x64xf32>
}
