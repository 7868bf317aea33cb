// r = m * v, in i8, with the sum over B split across 128 slices.
//
// Each slice sums 32 products for each of its rows, and vector_reduce adds the
// slices' partial sums. Without it, from_dm would be refused for dropping "B /
// 32".
#ax = #logos.axes<A = 4096, B = 4096, X = 128>

!v_dm      = !logos.dm<i8, #ax, cluster = "A / 2048", slice = "A / 1024 % 2, B / 32", element = "B % 32">
!v_fetched = !logos.stream<fetch, i8, #ax, cluster = "A / 2048", slice = "A / 1024 % 2, B / 32", packet = "B % 32">
!v_flit    = !logos.stream<collect, i8, #ax, cluster = "A / 2048", slice = "A / 1024 % 2, B / 32", packet = "B % 32">
!v_trf     = !logos.trf<i8, #ax, cluster = "A / 2048", slice = "A / 1024 % 2, B / 32", element = "B % 32">

!m_dm      = !logos.dm<i8, #ax, cluster = "A / 2048", slice = "A / 1024 % 2, B / 32", element = "A % 1024, B % 32">
!m_fetched = !logos.stream<fetch, i8, #ax, cluster = "A / 2048", slice = "A / 1024 % 2, B / 32", time = "A % 1024", packet = "B % 32">
!m_flits   = !logos.stream<collect, i8, #ax, cluster = "A / 2048", slice = "A / 1024 % 2, B / 32", time = "A % 1024", packet = "B % 32">
!pairs     = !logos.stream<align, i8, #ax, cluster = "A / 2048", slice = "A / 1024 % 2, B / 32", time = "A / 2 % 512", packet = "A % 2, B % 32">
!partials  = !logos.stream<contract, i32, #ax, cluster = "A / 2048", slice = "A / 1024 % 2, B / 32", time = "A / 2 % 512", packet = "A % 2">
!sums      = !logos.stream<accumulate, i32, #ax, cluster = "A / 2048", slice = "A / 1024 % 2, B / 32", time = "A / 2 % 512", packet = "A % 2 # 8">
!lanes     = !logos.stream<vector, i32, #ax, cluster = "A / 2048", slice = "A / 1024 % 2, B / 32", time = "A / 2 % 512", packet = "A % 2 # 8">

!folded    = !logos.stream<vector, i32, #ax, cluster = "A / 2048", slice = "A / 1024 % 2, X", time = "A / 2 % 512", packet = "A % 2 # 8">
!totals    = !logos.stream<vector_final, i32, #ax, cluster = "A / 2048", slice = "A / 1024 % 2, X", time = "A / 2 % 512", packet = "A % 2 # 8">
!wrapped   = !logos.stream<cast, i8, #ax, cluster = "A / 2048", slice = "A / 1024 % 2, X", time = "A / 2 % 512", packet = "A % 2 # 32">
!r_dm      = !logos.dm<i8, #ax, cluster = "A / 2048", slice = "A / 1024 % 2, X", element = "A / 2 % 512, A % 2 # 8">

func.func @main(%m: tensor<4096x4096xi8>, %v: tensor<4096xi8>) -> tensor<4096xi8> {
  %v0 = logos.to_dm %v layout("B") : tensor<4096xi8> -> !v_dm
  %v1 = logos.fetch %v0 : !v_dm -> !v_fetched
  %v2 = logos.collect %v1 : !v_fetched -> !v_flit
  %weights = logos.to_trf %v2 : !v_flit -> !v_trf

  %m0 = logos.to_dm %m layout("A, B") : tensor<4096x4096xi8> -> !m_dm
  %m1 = logos.fetch %m0 : !m_dm -> !m_fetched
  %m2 = logos.collect %m1 : !m_fetched -> !m_flits

  // The two flits of a pair are two rows, so contract leaves two sums a step.
  // Sequential keeps them in the lanes.
  %pairs = logos.align %m2, %weights : !m_flits, !v_trf -> !pairs
  %partials = logos.contract %pairs : !pairs -> !partials
  %sums = logos.accumulate %partials kind(Sequential) : !partials -> !sums

  // The unused axis X takes the place of B / 32: all 128 slices get the total.
  %s0 = logos.vector_init %sums : !sums -> !lanes
  %s1 = logos.vector_reduce %s0 kind(Add) : !lanes -> !folded
  %s2 = logos.vector_final %s1 : !folded -> !totals

  // The cast keeps the low 8 bits. The result only repeats over X, so the layout
  // may leave it out.
  %wrapped = logos.cast %s2 : !totals -> !wrapped
  %r0 = logos.commit %wrapped : !wrapped -> !r_dm
  %r = logos.from_dm %r0 layout("A") : !r_dm -> tensor<4096xi8>
  return %r : tensor<4096xi8>
}
