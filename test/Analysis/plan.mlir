// RUN: logos-run %examples/gemm.mlir --tier scalar --explain | FileCheck %s --check-prefix=GEMM
// RUN: logos-run %examples/rngd/split_k_gemv.mlir --explain | FileCheck %s --check-prefix=SPLIT
// RUN: logos-run %s --entry ragged --check 2>&1 | FileCheck %s --check-prefix=RAGGED
// RUN: logos-run %s --entry trimmed --check --explain | FileCheck %s --check-prefix=TRIMMED

// Slices, rows and flits are forgotten, and the moves are no Plans of their own.
// GEMM:      plan 0
// GEMM-NEXT:   loops    M: 64; N: 64; K: 128 (folded)
// GEMM-NEXT:   input    bf16, strides [128, 0, 1]
// GEMM-NEXT:   weights  bf16, strides [0, 1, 64]
// GEMM-NEXT:   contract Mul, batch=1 m=64 n=64 k=128
// GEMM-NEXT:   cast     bf16
// GEMM-NEXT:   result   bf16, strides [64, 1, 0]
// GEMM-NEXT:   tier     Scalar
// GEMM-NOT:  plan

// A K that is split over slices folds back into one.
// SPLIT:     contract Mul, batch=1 m=4096 n=1 k=4096
// SPLIT-NOT: reduce
// SPLIT-NOT: plan

// RAGGED: remark: 'logos.from_dm' falls back to plain loops: axis A is split into unequal parts
// RAGGED: LOGOS_MM_PASS
#ax = #logos.axes<A = 6, B = 8>
!dm = !logos.dm<f32, #ax, element = "A, B">
func.func @ragged(%x: tensor<2x8x4xf32>) -> tensor<6x8xf32> {
  %dm = logos.to_dm %x layout("A # 8 / 4, B, A # 8 % 4") : tensor<2x8x4xf32> -> !dm
  %y = logos.from_dm %dm layout("A, B") : !dm -> tensor<6x8xf32>
  return %y : tensor<6x8xf32>
}

// TRIMMED:      loops    B = 3: 3; A: 6
// TRIMMED-NEXT: input    f32, strides [1, 8]
// TRIMMED-NEXT: result   f32, strides [8, 1]
// TRIMMED:      LOGOS_MM_PASS
!fetched = !logos.stream<fetch, f32, #ax, time = "A", packet = "B">
!flits = !logos.stream<collect, f32, #ax, time = "A", packet = "B">
!short = !logos.dm<f32, #ax, element = "A, B = 3">
func.func @trimmed(%x: tensor<6x8xf32>) -> tensor<3x8xf32> {
  %dm = logos.to_dm %x layout("A, B") : tensor<6x8xf32> -> !dm
  %fetched = logos.fetch %dm : !dm -> !fetched
  %flits = logos.collect %fetched : !fetched -> !flits
  %short = logos.commit %flits : !flits -> !short
  %y = logos.from_dm %short layout("B = 3, A # 8") : !short -> tensor<3x8xf32>
  return %y : tensor<3x8xf32>
}
