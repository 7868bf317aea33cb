// RUN: logos-opt %s --logos-decompose-softmax --convert-linalg-to-plan --logos-fuse=attention \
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
