// RUN: logos-opt %s --logos-split-kernels | FileCheck %s --implicit-check-not=plan.kernel
// RUN: logos-opt %s --logos-select-cpu-kernels | FileCheck %s --check-prefix=CPU

!x = tensor<4x4xf32>
!row = tensor<4xf32>

// CHECK-LABEL: func @rows(
// CHECK-NEXT:    %[[SUMS:.*]] = plan.nest (D: 4, R: 4 folded)
// CHECK:         %[[WIDE:.*]] = plan.nest (I: 4, J: 4)
// CHECK-NEXT:      read %[[SUMS]]
// CHECK:         return %[[WIDE]], %[[SUMS]]
// CPU-LABEL: func @rows(
// CPU-NEXT:    plan.kernel rows(4)
func.func @rows(%x: !x) -> (!x, !row) {
  %y:2 = plan.kernel rows(4) -> !row, !x {
    %sums = plan.nest (D: 4, R: 4 folded) read %x[4, 1] : !x
      reduce addf from 0.0 : f32 write [1, 0] : !row
    %wide = plan.nest (I: 4, J: 4) read %sums[1, 0] : !row write [4, 1] : !x
    plan.yield %sums, %wide : !row, !x
  }
  return %y#1, %y#0 : !x, !row
}

// Each row reads the sums of all, so the CPU cannot run them a row at a time.
// CPU-LABEL: func @other_rows(
// CPU-NOT:     plan.kernel
func.func @other_rows(%x: !x) -> !x {
  %y = plan.kernel rows(4) -> !x {
    %sums = plan.nest (D: 4, R: 4 folded) read %x[4, 1] : !x
      reduce addf from 0.0 : f32 write [1, 0] : !row
    %wide = plan.nest (I: 4, J: 4) read %sums[0, 1] : !row write [4, 1] : !x
    plan.yield %wide : !x
  }
  return %y : !x
}
