// RUN: logos-opt %s --convert-linalg-to-plan --logos-fuse | FileCheck %s
// RUN: %python -m check_functions %s

!x = tensor<6x20xf32>
!half = tensor<6x10xf32>

// CHECK-LABEL: func @transposed_weights(
// CHECK-SAME:      %[[X:.*]]: tensor<6x20xf32>, %[[W:.*]]: tensor<200xbf16>
// CHECK-NEXT:    plan.nest sealed (M: 6, N: 10, K: 20 folded)
// CHECK-NEXT:      read %[[X]][20, 0, 1] : tensor<6x20xf32>,
// CHECK-NEXT:           %[[W]][0, 20, 1] to f32 : tensor<200xbf16>
// CHECK-NOT:     plan.nest
func.func @transposed_weights(%x: !x, %flat: tensor<200xbf16>) -> !half {
  %zero = arith.constant dense<0.0> : !half
  %empty = tensor.empty() : tensor<20x10xbf16>
  %0 = tensor.expand_shape %flat [[0, 1]] output_shape [10, 20]
      : tensor<200xbf16> into tensor<10x20xbf16>
  %1 = linalg.transpose ins(%0 : tensor<10x20xbf16>) outs(%empty : tensor<20x10xbf16>)
      permutation = [1, 0]
  %2 = linalg.matmul ins(%x, %1 : !x, tensor<20x10xbf16>) outs(%zero : !half) -> !half
  return %2 : !half
}

// CHECK-LABEL: func @slices(
// CHECK-SAME:      %[[X:.*]]: tensor<6x20xf32>
// CHECK-NEXT:    plan.nest sealed (D0: 6, D1: 10)
// CHECK-NEXT:      read %[[X]][20, 1] + 10 : tensor<6x20xf32>,
// CHECK-NEXT:           %[[X]][20, 2] : tensor<6x20xf32>
// CHECK-NOT:     plan.nest
func.func @slices(%x: !x) -> !half {
  %right = tensor.extract_slice %x[0, 10] [6, 10] [1, 1] : !x to !half
  %even = tensor.extract_slice %x[0, 0] [6, 10] [1, 2] : !x to !half
  %y = linalg.sub ins(%right, %even : !half, !half) outs(%right : !half) -> !half
  return %y : !half
}

// CHECK-LABEL: func @sliced_weights(
// CHECK-NEXT:    plan.nest sealed (M: 6, N: 10, K: 20 folded)
// CHECK-NEXT:      read
// CHECK-NEXT:           %{{.*}}[0, 1, 30] + 20 : tensor<20x30xf32>
func.func @sliced_weights(%x: !x, %w: tensor<20x30xf32>) -> !half {
  %zero = arith.constant dense<0.0> : !half
  %0 = tensor.extract_slice %w[0, 20] [20, 10] [1, 1] : tensor<20x30xf32> to tensor<20x10xf32>
  %1 = linalg.matmul ins(%x, %0 : !x, tensor<20x10xf32>) outs(%zero : !half) -> !half
  return %1 : !half
}

// K would no longer be contiguous, and a back end might sum it in another order.
// CHECK-LABEL: func @strided_k(
// CHECK:         %[[COPY:.*]] = plan.nest sealed (D: 60)
// CHECK:           read %[[COPY]][10, 0, 1]
func.func @strided_k(%x: !x, %w: tensor<10x10xf32>) -> !half {
  %zero = arith.constant dense<0.0> : !half
  %0 = tensor.extract_slice %x[0, 0] [6, 10] [1, 2] : !x to !half
  %1 = linalg.matmul ins(%0, %w : !half, tensor<10x10xf32>) outs(%zero : !half) -> !half
  return %1 : !half
}

// Rows of 6 do not lie evenly in the transpose of rows of 20.
// CHECK-LABEL: func @uneven(
// CHECK:         %[[COPY:.*]] = plan.nest sealed (D0: 20, D1: 6)
// CHECK:         plan.nest sealed (D: 6, R: 20 folded)
// CHECK-NEXT:      read %[[COPY]][20, 1]
func.func @uneven(%x: !x, %empty: tensor<20x6xf32>, %sums: tensor<6xf32>) -> tensor<6xf32> {
  %shape = arith.constant dense<[6, 20]> : tensor<2xi64>
  %0 = linalg.transpose ins(%x : !x) outs(%empty : tensor<20x6xf32>) permutation = [1, 0]
  %1 = tensor.reshape %0(%shape) : (tensor<20x6xf32>, tensor<2xi64>) -> !x
  %2 = linalg.reduce { arith.addf } ins(%1 : !x) outs(%sums : tensor<6xf32>) dimensions = [1]
  return %2 : tensor<6xf32>
}

// To read the old tensor after its update would take a copy of all of it.
// CHECK-LABEL: func @updated_meanwhile(
// CHECK:         %[[COPY:.*]] = plan.nest
// CHECK:           into
// CHECK:         plan.nest
// CHECK-NEXT:      read %[[COPY]][1]
func.func @updated_meanwhile(%x: !x, %new: !half) -> (!x, !half) {
  %old = tensor.extract_slice %x[0, 0] [6, 10] [1, 1] : !x to !half
  %updated = tensor.insert_slice %new into %x[0, 0] [6, 10] [1, 1] : !half into !x
  %y = linalg.exp ins(%old : !half) outs(%new : !half) -> !half
  return %updated, %y : !x, !half
}

// Each row would gather the column again.
// CHECK-LABEL: func @repeated_column(
// CHECK:         %[[COLUMN:.*]] = plan.nest sealed (D: 20)
// CHECK:           %[[COLUMN]][0, 1]
func.func @repeated_column(%x: !x, %w: tensor<20x30xf32>) -> !x {
  %0 = tensor.extract_slice %w[0, 0] [20, 1] [1, 1] : tensor<20x30xf32> to tensor<20xf32>
  %1 = linalg.broadcast ins(%0 : tensor<20xf32>) outs(%x : !x) dimensions = [0]
  %2 = linalg.add ins(%x, %1 : !x, !x) outs(%x : !x) -> !x
  return %2 : !x
}
