// RUN: logos-opt %s --logos-map-elementwise --convert-linalg-to-plan --logos-fuse \
// RUN:   --convert-logos-to-gpu -o %t
// RUN: logos-opt %t --logos-merge-launches | FileCheck %s --check-prefix=MERGED
// RUN: logos-opt %t --logos-report-failures | FileCheck %s --check-prefix=STATUS

!row = tensor<64xi32>

// MERGED-LABEL: func.func @independent
// MERGED:     gpu.launch_func @logos_kernels::@merged
// MERGED-NOT: gpu.launch_func
// STATUS-LABEL: func.func @independent
// STATUS-NOT: cuda.status
func.func @independent(%x: !row, %y: !row) -> (!row, !row) {
  %sum = arith.addi %x, %x : !row
  %square = arith.muli %y, %y : !row
  return %sum, %square : !row, !row
}

// The second needs the first, and the third must not run if the second fails.
// MERGED-LABEL: func.func @in_order
// MERGED-COUNT-3: gpu.launch_func @logos_kernels::@map
// STATUS-LABEL: func.func @in_order
// STATUS-SAME: %[[STATUS:[a-z0-9]*]]: memref<1xi32> {cuda.status}
// STATUS-SAME: cuda.failures = [{{.*}}integer division by zero"]
// STATUS:      @map
// STATUS-NOT:  %[[STATUS]]
// STATUS:      @clear{{.*}}%[[STATUS]]
// STATUS:      @map{{.*}}%[[STATUS]]
// STATUS:      @map{{.*}}args(%[[STATUS]]
func.func @in_order(%x: !row, %y: !row) -> (!row, !row, !row) {
  %sum = arith.addi %x, %x : !row
  %share = arith.divui %sum, %y : !row
  %square = arith.muli %y, %y : !row
  return %sum, %share, %square : !row, !row, !row
}

// The two halves are computed where the last map reads them.
// MERGED-LABEL: func.func @rotated
// MERGED:     gpu.launch_func @logos_kernels::@map
// MERGED-NOT: gpu.launch_func
// MERGED:     return
func.func @rotated(%x: !row) -> !row {
  %low = tensor.extract_slice %x[0] [32] [1] : !row to tensor<32xi32>
  %high = tensor.extract_slice %x[32] [32] [1] : !row to tensor<32xi32>
  %twice = arith.addi %high, %high : tensor<32xi32>
  %turned = tensor.concat dim(0) %twice, %low : (tensor<32xi32>, tensor<32xi32>) -> !row
  %y = arith.muli %turned, %x : !row
  return %y : !row
}
