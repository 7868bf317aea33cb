// RUN: logos-opt %s --logos-decompose-softmax --logos-group-rows | FileCheck %s
// RUN: %python -m check_functions %s

!x = tensor<6x20xf32>

// The product keeps its epilogue, and the reshape that only others read stays out.
// CHECK-LABEL: func @after_a_product(
// CHECK: linalg.matmul
// CHECK: linalg.tanh
// CHECK: %[[ROWS:.+]] = scf.execute_region -> tensor<6x20xf32>
// CHECK-COUNT-4: linalg.generic
// CHECK: scf.yield
// CHECK-NEXT: {logos.rows = array<i64: 6, 20>}
// CHECK-NEXT: tensor.collapse_shape %[[ROWS]]
func.func @after_a_product(%x: !x, %w: tensor<20x20xf32>) -> tensor<120xf32> {
  %zero = arith.constant dense<0.0> : !x
  %0 = linalg.matmul ins(%x, %w : !x, tensor<20x20xf32>) outs(%zero : !x) -> !x
  %1 = linalg.tanh ins(%0 : !x) outs(%zero : !x) -> !x
  %2 = linalg.softmax dimension(1) ins(%1 : !x) outs(%zero : !x) -> !x
  %3 = tensor.collapse_shape %2 [[0, 1]] : !x into tensor<120xf32>
  return %3 : tensor<120xf32>
}

// The last op would read other rows than its own.
// CHECK-LABEL: func @transposed(
// CHECK: logos.rows = array<i64: 6, 20>
// CHECK: linalg.transpose
// CHECK-NOT: logos.rows
func.func @transposed(%x: !x, %out: tensor<20x6xf32>) -> tensor<20x6xf32> {
  %0 = linalg.softmax dimension(1) ins(%x : !x) outs(%x : !x) -> !x
  %1 = linalg.transpose ins(%0 : !x) outs(%out : tensor<20x6xf32>) permutation = [1, 0]
  return %1 : tensor<20x6xf32>
}

// One chain holds the first two, and a row is not what the softmax folds.
// CHECK-LABEL: func @chains(
// CHECK-NOT: logos.rows
func.func @chains(%x: !x, %sums: tensor<6xf32>) -> (tensor<6xf32>, !x) {
  %0 = linalg.exp ins(%x : !x) outs(%x : !x) -> !x
  %1 = linalg.reduce { arith.addf } ins(%0 : !x) outs(%sums : tensor<6xf32>) dimensions = [1]
  %2 = linalg.softmax dimension(0) ins(%x : !x) outs(%x : !x) -> !x
  return %1, %2 : tensor<6xf32>, !x
}
