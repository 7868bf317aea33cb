#ax = #logos.axes<T = 16, D = 8, V = 100, K = 4, W = 14, F = 3>
!rows = !logos.dm<f32, #ax, element = "T, D">
!row = !logos.dm<f32, #ax, element = "D = 4 #{0} 8">
!flit = !logos.stream<collect, f32, #ax, packet = "D">
!table = !logos.dm<f32, #ax, element = "V, D">
!ids = !logos.dm<i32, #ax, element = "T">
!windows = !logos.dm<f32, #ax, element = "$(W:1, F:1)">

func.func @views(%x: !table, %ids: !ids, %s: !flit, %t: index, %line: tensor<16xf32>)
    -> (!row, !table, !windows) {
  %rows = logos.dma_gather %x along("V") by %ids : !table, !ids -> !rows
  %row = logos.tile %rows along("T, D") at [%t, 4] : !rows -> !row
  %new = logos.commit_view %s into %rows along("T") at [%t] : !flit -> !rows
  %y = logos.dma_scatter %new into %x along("V") by %ids : !rows, !ids -> !table
  %windows = logos.to_dm %line layout("$(W:1, F:1)") : tensor<16xf32> -> !windows
  return %row, %y, %windows : !row, !table, !windows
}

!parts = !logos.dm<f32, #ax, chip = "K", element = "D">
!shares = !logos.dm<f32, #ax, chip = "D / 2", element = "D % 2">
!whole = !logos.dm<f32, #ax, chip = "1 # 4", element = "D">

func.func @chips(%parts: !parts) -> !shares {
  %shares = logos.chip_reduce %parts kind(Add) : !parts -> !shares
  %whole = logos.chip_gather %shares : !shares -> !whole
  %again = logos.chip_scatter %whole : !whole -> !shares
  return %again : !shares
}

func.func @state(%cache: tensor<4xf32> {logos.opaque, logos.state = 0}) -> tensor<4xf32> {
  return %cache : tensor<4xf32>
}
