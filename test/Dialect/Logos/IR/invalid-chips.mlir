// RUN: logos-opt %s --split-input-file --verify-diagnostics -o /dev/null

#ax = #logos.axes<T = 16, D = 64, V = 6, K = 4>
!in = !logos.dm<f32, #ax, chip = "K", element = "D">
!out = !logos.dm<f32, #ax, chip = "1 # 2", element = "K, D">
func.func @chip_c1(%x: !in) {
  // expected-error @below {{breaks chip_c1: cannot turn 4 chips into 2}}
  %0 = logos.chip_gather %x : !in -> !out
  return
}

// -----

#ax = #logos.axes<T = 16, D = 64, V = 6, K = 4>
!in = !logos.dm<f32, #ax, chip = "K", element = "D">
!out = !logos.dm<f32, #ax, chip = "D / 16", element = "D">
func.func @chip_c2(%x: !in) {
  // expected-error @below {{breaks chip_c2:}}
  %0 = logos.chip_reduce %x kind(Add) : !in -> !out
  return
}

// -----

#ax = #logos.axes<T = 16, D = 64, V = 6, K = 4>
!in = !logos.dm<f32, #ax, chip = "1 # 4", element = "D">
!out = !logos.dm<f32, #ax, chip = "D / 16", element = "D % 8">
func.func @chip_c2(%x: !in) {
  // expected-error @below {{breaks chip_c2:}}
  %0 = logos.chip_scatter %x : !in -> !out
  return
}

// -----

#ax = #logos.axes<T = 16, D = 64, V = 6, K = 4>
!in = !logos.dm<f32, #ax, chip = "K", element = "D">
!out = !logos.dm<f32, #ax, chip = "1 # 4", element = "D">
func.func @chip_gather_c1(%x: !in) {
  // expected-error @below {{breaks chip_gather_c1:}}
  %0 = logos.chip_gather %x : !in -> !out
  return
}

// -----

#ax = #logos.axes<T = 16, D = 64, V = 6, K = 4>
!in = !logos.dm<bf16, #ax, chip = "K", element = "D">
!out = !logos.dm<bf16, #ax, chip = "1 # 4", element = "D">
func.func @chip_reduce_c1(%x: !in) {
  // expected-error @below {{breaks chip_reduce_c1: folds i32 or f32, not 'bf16'}}
  %0 = logos.chip_reduce %x kind(Add) : !in -> !out
  return
}

// -----

#ax = #logos.axes<T = 16, D = 64, V = 6, K = 4>
!in = !logos.dm<f32, #ax, chip = "K", element = "D">
!out = !logos.dm<f32, #ax, chip = "K", element = "D">
func.func @chip_reduce_c1(%x: !in) {
  // expected-error @below {{breaks chip_reduce_c1: folds from 2 to 1024 chips, not 1}}
  %0 = logos.chip_reduce %x kind(Add) : !in -> !out
  return
}
