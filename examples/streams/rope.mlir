// Rotary position embedding: y = x * cos + rotate_half(x) * sin.
//
// rotate_half takes each half of a row as a tile, and commits it into a view of the other half.
#ax = #logos.axes<T = 16, D = 64>

!rows = !logos.dm<f32, #ax, element = "T, D">
!fetched = !logos.stream<fetch, f32, #ax, time = "T", packet = "D">
!flits = !logos.stream<collect, f32, #ax, time = "T, D / 8", packet = "D % 8">
!lanes = !logos.stream<vector, f32, #ax, time = "T, D / 8", packet = "D % 8">
!final = !logos.stream<vector_final, f32, #ax, time = "T, D / 8", packet = "D % 8">
!vrf = !logos.vrf<f32, #ax, element = "T, D">

!half = !logos.dm<f32, #ax, element = "T, D = 32 # 64">
!half_fetched = !logos.stream<fetch, f32, #ax, time = "T", packet = "D = 32">
!half_flits = !logos.stream<collect, f32, #ax, time = "T, D = 32 / 8", packet = "D % 8">
!half_lanes = !logos.stream<vector, f32, #ax, time = "T, D = 32 / 8", packet = "D % 8">
!half_final = !logos.stream<vector_final, f32, #ax, time = "T, D = 32 / 8", packet = "D % 8">

func.func private @load(%dm: !rows) -> !vrf {
  %0 = logos.fetch %dm : !rows -> !fetched
  %1 = logos.collect %0 : !fetched -> !flits
  %vrf = logos.to_vrf %1 : !flits -> !vrf
  return %vrf : !vrf
}

func.func @rope(%x: tensor<16x64xf32>, %cos: tensor<16x64xf32>, %sin: tensor<16x64xf32>)
    -> tensor<16x64xf32> {
  %rows = logos.to_dm %x layout("T, D") : tensor<16x64xf32> -> !rows
  %zeros = arith.constant dense<0.0> : tensor<f32>
  %blank = logos.to_dm %zeros layout("1") : tensor<f32> -> !rows

  // The second half, negated, becomes the first.
  %a0 = logos.tile %rows along("D") at [32] : !rows -> !half
  %a1 = logos.fetch %a0 : !half -> !half_fetched
  %a2 = logos.collect %a1 : !half_fetched -> !half_flits
  %a3 = logos.vector_init %a2 : !half_flits -> !half_lanes
  %a4 = logos.vector_map %a3 : !half_lanes -> !half_lanes {
  ^bb0(%element: f32):
    %negated = arith.negf %element : f32
    logos.yield %negated : f32
  }
  %a5 = logos.vector_final %a4 : !half_lanes -> !half_final
  %begun = logos.commit_view %a5 into %blank along("D") at [0] : !half_final -> !rows

  // The first half becomes the second.
  %b0 = logos.tile %rows along("D") at [0] : !rows -> !half
  %b1 = logos.fetch %b0 : !half -> !half_fetched
  %b2 = logos.collect %b1 : !half_fetched -> !half_flits
  %turned = logos.commit_view %b2 into %begun along("D") at [32] : !half_flits -> !rows

  %cos_dm = logos.to_dm %cos layout("T, D") : tensor<16x64xf32> -> !rows
  %sin_dm = logos.to_dm %sin layout("T, D") : tensor<16x64xf32> -> !rows
  %cos_vrf = call @load(%cos_dm) : (!rows) -> !vrf
  %sin_vrf = call @load(%sin_dm) : (!rows) -> !vrf
  %turned_vrf = call @load(%turned) : (!rows) -> !vrf

  %y0 = logos.fetch %rows : !rows -> !fetched
  %y1 = logos.collect %y0 : !fetched -> !flits
  %y2 = logos.vector_init %y1 : !flits -> !lanes
  %y3 = logos.vector_map %y2, %cos_vrf, %turned_vrf, %sin_vrf : !lanes, !vrf, !vrf, !vrf -> !lanes {
  ^bb0(%element: f32, %c: f32, %other: f32, %s: f32):
    %kept = arith.mulf %element, %c : f32
    %moved = arith.mulf %other, %s : f32
    %sum = arith.addf %kept, %moved : f32
    logos.yield %sum : f32
  }
  %y4 = logos.vector_final %y3 : !lanes -> !final
  %y5 = logos.commit %y4 : !final -> !rows
  %y = logos.from_dm %y5 layout("T, D") : !rows -> tensor<16x64xf32>
  return %y : tensor<16x64xf32>
}
