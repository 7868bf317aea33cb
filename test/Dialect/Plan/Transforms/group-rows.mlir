// RUN: logos-opt %s --convert-linalg-to-plan --logos-fuse | FileCheck %s
// RUN: %python -m check_functions %s

!x = tensor<6x20xf32>

// The product keeps its epilogue.
// CHECK-LABEL: func @after_a_product(
// CHECK:           contract Mul
// CHECK:           math.tanh
// CHECK:         %[[ROWS:.+]] = plan.kernel rows(6) -> tensor<120xf32>
// CHECK-COUNT-4:   plan.nest
// CHECK:           plan.yield
// CHECK-NEXT:    }
// CHECK-NEXT:    return %[[ROWS]]
func.func @after_a_product(%x: !x, %w: tensor<20x20xf32>) -> tensor<120xf32> {
  %zero = arith.constant dense<0.0> : !x
  %0 = linalg.matmul ins(%x, %w : !x, tensor<20x20xf32>) outs(%zero : !x) -> !x
  %1 = linalg.tanh ins(%0 : !x) outs(%zero : !x) -> !x
  %2 = linalg.softmax dimension(1) ins(%1 : !x) outs(%zero : !x) -> !x
  %3 = tensor.collapse_shape %2 [[0, 1]] : !x into tensor<120xf32>
  return %3 : tensor<120xf32>
}

// No chain holds f64, so these were not merged.
// CHECK-LABEL: func @doubles(
// CHECK:         plan.kernel rows(6) -> tensor<6x20xf64>, tensor<6x20xf64>
// CHECK-COUNT-2:   plan.nest
func.func @doubles(%x: tensor<6x20xf64>) -> (tensor<6x20xf64>, tensor<6x20xf64>) {
  %0 = linalg.negf ins(%x : tensor<6x20xf64>) outs(%x : tensor<6x20xf64>) -> tensor<6x20xf64>
  %1 = linalg.abs ins(%0 : tensor<6x20xf64>) outs(%x : tensor<6x20xf64>) -> tensor<6x20xf64>
  return %0, %1 : tensor<6x20xf64>, tensor<6x20xf64>
}

// The last op would read other rows than its own.
// CHECK-LABEL: func @across_rows(
// CHECK:         plan.kernel rows(6)
// CHECK:           plan.yield
// CHECK:         plan.nest sealed (D: 20, R: 6 folded)
func.func @across_rows(%x: !x, %sums: tensor<20xf32>) -> (!x, tensor<20xf32>) {
  %0 = linalg.softmax dimension(1) ins(%x : !x) outs(%x : !x) -> !x
  %1 = linalg.reduce { arith.addf } ins(%0 : !x) outs(%sums : tensor<20xf32>) dimensions = [0]
  return %0, %1 : !x, tensor<20xf32>
}

// One nest holds the first two, and a row is not what the softmax folds.
// CHECK-LABEL: func @no_rows(
// CHECK-NOT:     plan.kernel
func.func @no_rows(%x: !x, %sums: tensor<6xf32>) -> (tensor<6xf32>, !x) {
  %0 = linalg.exp ins(%x : !x) outs(%x : !x) -> !x
  %1 = linalg.reduce { arith.addf } ins(%0 : !x) outs(%sums : tensor<6xf32>) dimensions = [1]
  %2 = linalg.softmax dimension(0) ins(%x : !x) outs(%x : !x) -> !x
  return %1, %2 : tensor<6xf32>, !x
}

// The kernel reads the tensor, so the update in place comes after it.
// CHECK-LABEL: func @back_into_its_input(
// CHECK:           plan.yield
// CHECK:           write [1] into
func.func @back_into_its_input(%x: !x) -> !x {
  %top = tensor.extract_slice %x[0, 0] [2, 20] [1, 1] : !x to tensor<2x20xf32>
  %0 = linalg.softmax dimension(1) ins(%top : tensor<2x20xf32>) outs(%top : tensor<2x20xf32>)
      -> tensor<2x20xf32>
  %1 = tensor.insert_slice %0 into %x[0, 0] [2, 20] [1, 1] : tensor<2x20xf32> into !x
  return %1 : !x
}
