// RUN: logos-opt %s --convert-linalg-to-plan --logos-fuse=attention \
// RUN:   | FileCheck %s
// RUN: %python -m check_functions %s

!t = tensor<20x20xf32>

// CHECK-LABEL: func @attention(
// CHECK-NEXT:    plan.kernel rows(20)
// CHECK:           contract Mul
// CHECK:           reduce max
// CHECK:           reduce addf
// CHECK:           contract Mul
// CHECK:           plan.yield
func.func @attention(%q: !t, %k: !t, %v: !t) -> !t {
  %zero = arith.constant dense<0.0> : !t
  %scores = linalg.matmul ins(%q, %k : !t, !t) outs(%zero : !t) -> !t
  %weights = linalg.softmax dimension(1) ins(%scores : !t) outs(%zero : !t) -> !t
  %y = linalg.matmul ins(%weights, %v : !t, !t) outs(%zero : !t) -> !t
  return %y : !t
}

// The product that makes the values runs first, and the scores keep their place in a ledger.
// CHECK-LABEL: func @late_values(
// CHECK:         contract Mul
// CHECK:         plan.kernel rows(20)
// CHECK:           plan.overtaken = 1
func.func @late_values(%q: !t, %k: !t, %w: !t) -> !t {
  %zero = arith.constant dense<0.0> : !t
  %scores = linalg.matmul ins(%q, %k : !t, !t) outs(%zero : !t) -> !t
  %weights = linalg.softmax dimension(1) ins(%scores : !t) outs(%zero : !t) -> !t
  %v = linalg.matmul ins(%q, %w : !t, !t) outs(%zero : !t) -> !t
  %y = linalg.matmul ins(%weights, %v : !t, !t) outs(%zero : !t) -> !t
  return %y : !t
}

// CHECK-LABEL: func @weights_are_a_result(
// CHECK:         contract Mul
// CHECK:         plan.kernel rows(20)
// CHECK-NOT:       contract
// CHECK:           plan.yield
func.func @weights_are_a_result(%q: !t, %k: !t, %v: !t) -> (!t, !t) {
  %zero = arith.constant dense<0.0> : !t
  %scores = linalg.matmul ins(%q, %k : !t, !t) outs(%zero : !t) -> !t
  %weights = linalg.softmax dimension(1) ins(%scores : !t) outs(%zero : !t) -> !t
  %y = linalg.matmul ins(%weights, %v : !t, !t) outs(%zero : !t) -> !t
  return %y, %weights : !t, !t
}

// Constant weights are better packed once, for tiles.
// CHECK-LABEL: func @constant_keys(
// CHECK:         contract Mul
// CHECK:         plan.kernel rows(2)
// CHECK-NOT:       contract
// CHECK:           plan.yield
func.func @constant_keys(%q: tensor<2x2xf32>, %v: tensor<2x2xf32>) -> tensor<2x2xf32> {
  %zero = arith.constant dense<0.0> : tensor<2x2xf32>
  %k = arith.constant dense<[[0.1, 0.2], [0.3, 0.4]]> : tensor<2x2xf32>
  %scores = linalg.matmul ins(%q, %k : tensor<2x2xf32>, tensor<2x2xf32>)
      outs(%zero : tensor<2x2xf32>) -> tensor<2x2xf32>
  %weights = linalg.softmax dimension(1) ins(%scores : tensor<2x2xf32>)
      outs(%zero : tensor<2x2xf32>) -> tensor<2x2xf32>
  %y = linalg.matmul ins(%weights, %v : tensor<2x2xf32>, tensor<2x2xf32>)
      outs(%zero : tensor<2x2xf32>) -> tensor<2x2xf32>
  return %y : tensor<2x2xf32>
}

// Each row of the weights needs every row of the scores.
// CHECK-LABEL: func @down_the_columns(
// CHECK-NOT:     plan.kernel
// CHECK:         return
func.func @down_the_columns(%q: !t, %k: !t, %v: !t) -> !t {
  %zero = arith.constant dense<0.0> : !t
  %scores = linalg.matmul ins(%q, %k : !t, !t) outs(%zero : !t) -> !t
  %weights = linalg.softmax dimension(0) ins(%scores : !t) outs(%zero : !t) -> !t
  %y = linalg.matmul ins(%weights, %v : !t, !t) outs(%zero : !t) -> !t
  return %y : !t
}
