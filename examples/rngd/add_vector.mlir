// r[a, b] = x[a, b] + y[b], in i32: the smallest use of the vector engine.
//
// Each of 128 slices owns 8 rows of x, which are the 8 lanes of its packets.
// RNGD always has 2 clusters of 256 slices, so "#" pads the rest.
#ax = #logos.axes<A = 1024, B = 512>

!y_dm      = !logos.dm<i32, #ax, cluster = "1 # 2", slice = "A / 8 # 256", element = "B">
!y_fetched = !logos.stream<fetch, i32, #ax, cluster = "1 # 2", slice = "A / 8 # 256", packet = "B">
!y_flits   = !logos.stream<collect, i32, #ax, cluster = "1 # 2", slice = "A / 8 # 256", time = "B / 8", packet = "B % 8">
!y_vrf     = !logos.vrf<i32, #ax, cluster = "1 # 2", slice = "A / 8 # 256", element = "B">

!x_dm      = !logos.dm<i32, #ax, cluster = "1 # 2", slice = "A / 8 # 256", element = "B, A % 8">
!x_fetched = !logos.stream<fetch, i32, #ax, cluster = "1 # 2", slice = "A / 8 # 256", time = "B", packet = "A % 8">
!x_flits   = !logos.stream<collect, i32, #ax, cluster = "1 # 2", slice = "A / 8 # 256", time = "B", packet = "A % 8">
!lanes     = !logos.stream<vector, i32, #ax, cluster = "1 # 2", slice = "A / 8 # 256", time = "B", packet = "A % 8">
!sums      = !logos.stream<vector_final, i32, #ax, cluster = "1 # 2", slice = "A / 8 # 256", time = "B", packet = "A % 8">

func.func @main(%x: tensor<1024x512xi32>, %y: tensor<512xi32>) -> tensor<1024x512xi32> {
  // The layout has no A, so every slice gets the whole of y.
  %y0 = logos.to_dm %y layout("B") : tensor<512xi32> -> !y_dm
  %y1 = logos.fetch %y0 : !y_dm -> !y_fetched
  %y2 = logos.collect %y1 : !y_fetched -> !y_flits
  %addend = logos.to_vrf %y2 : !y_flits -> !y_vrf

  // Eight i32 are one flit already, so this collect moves nothing.
  %x0 = logos.to_dm %x layout("A, B") : tensor<1024x512xi32> -> !x_dm
  %x1 = logos.fetch %x0 : !x_dm -> !x_fetched
  %x2 = logos.collect %x1 : !x_fetched -> !x_flits

  // The VRF operand lacks the lanes' digit, so it repeats over them.
  %v0 = logos.vector_init %x2 : !x_flits -> !lanes
  %v1 = logos.vector_map %v0, %addend : !lanes, !y_vrf -> !lanes {
  ^bb0(%a: i32, %b: i32):
    %sum = arith.addi %a, %b : i32
    logos.yield %sum : i32
  }
  %v2 = logos.vector_final %v1 : !lanes -> !sums

  %r0 = logos.commit %v2 : !sums -> !x_dm
  %r = logos.from_dm %r0 layout("A, B") : !x_dm -> tensor<1024x512xi32>
  return %r : tensor<1024x512xi32>
}
