// Step 2 of docs/tutorial.md, with the flits in the wrong order.
#ax = #logos.axes<M = 64, N = 64, K = 128>

!a_fetched = !logos.stream<fetch, bf16, #ax, slice = "M / 32, N / 32", time = "M % 32, N / 8 % 4", packet = "K">
!a_flits   = !logos.stream<collect, bf16, #ax, slice = "M / 32, N / 32", time = "M % 32, K / 16, N / 8 % 4", packet = "K % 16">

func.func @main(%a1: !a_fetched) -> !a_flits {
  // expected-error @below {{breaks collect_c2: expected result time "M % 32, N / 8 % 4, K / 16", but found "M % 32, K / 16, N / 8 % 4"; they first differ at position 1, which should be {K = 16} but is {N = 8}}}
  %a2 = logos.collect %a1 : !a_fetched -> !a_flits
  return %a2 : !a_flits
}
