// RUN: logos-opt %s --split-input-file --verify-diagnostics -o /dev/null

#ax = #logos.axes<T = 16, D = 64, V = 6, K = 4>
!in = !logos.dm<f32, #ax, element = "T, D">
!out = !logos.dm<f32, #ax, element = "D">
func.func @view_c1(%x: !in) {
  // expected-error @below {{breaks view_c1: invalid along: unknown axis 'Z'}}
  %0 = logos.tile %x along("Z") at [0] : !in -> !out
  return
}

// -----

#ax = #logos.axes<T = 16, D = 64, V = 6, K = 4>
!in = !logos.dm<f32, #ax, element = "T, D">
!out = !logos.dm<f32, #ax, element = "T, D">
func.func @view_c1(%x: !in) {
  // expected-error @below {{breaks view_c1: along needs one or more digits}}
  %0 = logos.tile %x along("1") at [] : !in -> !out
  return
}

// -----

#ax = #logos.axes<T = 16, D = 64, V = 6, K = 4>
!in = !logos.dm<f32, #ax, element = "T, D">
!out = !logos.dm<f32, #ax, element = "T, D">
func.func @view_c1(%x: !in) {
  // expected-error @below {{breaks view_c1:}}
  %0 = logos.tile %x along("V") at [0] : !in -> !out
  return
}

// -----

#ax = #logos.axes<T = 16, D = 64, V = 6, K = 4>
!in = !logos.dm<f32, #ax, element = "T, D">
!out = !logos.dm<f32, #ax, element = "D = 32">
func.func @view_c2(%x: !in) {
  // expected-error @below {{breaks view_c2:}}
  %0 = logos.tile %x along("D") at [0] : !in -> !out
  return
}

// -----

#ax = #logos.axes<T = 16, D = 64, V = 6, K = 4>
!in = !logos.dm<f32, #ax, element = "T, D">
!out = !logos.dm<f32, #ax, element = "D">
func.func @view_c3(%x: !in) {
  // expected-error @below {{breaks view_c3: along has 1 digit(s), but at has 2 start(s)}}
  %0 = logos.tile %x along("T") at [0, 0] : !in -> !out
  return
}

// -----

#ax = #logos.axes<T = 16, D = 64, V = 6, K = 4>
!in = !logos.dm<f32, #ax, element = "T, D">
!out = !logos.dm<f32, #ax, element = "T, D = 32">
func.func @view_c3(%x: !in) {
  // expected-error @below {{breaks view_c3: 32 coordinate(s) from 33 do not fit in the 64 of "D"}}
  %0 = logos.tile %x along("D") at [33] : !in -> !out
  return
}

// -----

#ax = #logos.axes<T = 16, D = 64, V = 6, K = 4>
!in = !logos.stream<collect, f32, #ax, time = "D / 8", packet = "D % 8">
!out = !logos.dm<f32, #ax, element = "T, D">
func.func @view_c3(%x: !in, %y: !out) {
  // expected-error @below {{breaks view_c3: 1 coordinate(s) from -1 do not fit}}
  %0 = logos.commit_view %x into %y along("T") at [-1] : !in -> !out
  return
}

// -----

#ax = #logos.axes<T = 16, D = 64, V = 6, K = 4>
!in = !logos.dm<f32, #ax, element = "V, D">
!out = !logos.dm<f32, #ax, element = "T">
!ids = !logos.dm<i32, #ax, element = "T">
func.func @dma_c1(%x: !in, %ids: !ids) {
  // expected-error @below {{breaks dma_c1: along has 2 digits}}
  %0 = logos.dma_gather %x along("V, D") by %ids : !in, !ids -> !out
  return
}

// -----

#ax = #logos.axes<T = 16, D = 64, V = 6, K = 4>
!in = !logos.dm<f32, #ax, element = "V, D">
!out = !logos.dm<f32, #ax, element = "T, D">
!ids = !logos.dm<f32, #ax, element = "T">
func.func @dma_c1(%x: !in, %ids: !ids) {
  // expected-error @below {{breaks dma_c1: the index holds 'f32'}}
  %0 = logos.dma_gather %x along("V") by %ids : !in, !ids -> !out
  return
}

// -----

#ax = #logos.axes<T = 16, D = 64, V = 6, K = 4>
!in = !logos.dm<f32, #ax, element = "V, D">
!out = !logos.dm<f32, #ax, element = "D">
!ids = !logos.dm<i32, #ax, element = "T">
func.func @dma_c2(%x: !in, %ids: !ids) {
  // expected-error @below {{breaks dma_c2:}}
  %0 = logos.dma_gather %x along("V") by %ids : !in, !ids -> !out
  return
}

// -----

#ax = #logos.axes<T = 16, D = 64, V = 6, K = 4>
!in = !logos.dm<i4, #ax, element = "T, D">
!out = !logos.dm<i4, #ax, element = "V, D">
!ids = !logos.dm<i32, #ax, element = "T">
func.func @dma_scatter_c1(%x: !in, %y: !out, %ids: !ids) {
  // expected-error @below {{breaks dma_scatter_c1: cannot scatter i4}}
  %0 = logos.dma_scatter %x into %y along("V") by %ids : !in, !ids -> !out
  return
}
