// RUN: logos-opt %s --convert-linalg-to-plan --logos-fuse | FileCheck %s
// RUN: %python -m check_functions %s

!x = tensor<6x20xf32>
!w = tensor<20x20xf32>
!row = tensor<6xf32>

// A value may branch and rejoin.
// CHECK-LABEL: func @epilogue(
// CHECK:         plan.nest sealed (M: 6, N: 20, K: 20 folded)
// CHECK:           contract Mul
// CHECK-NEXT:      then {
// CHECK-NEXT:      ^bb0(%[[SUM:.*]]: f32):
// CHECK-NEXT:        %[[TANH:.*]] = math.tanh %[[SUM]]
// CHECK-NEXT:        arith.mulf %[[SUM]], %[[TANH]]
// CHECK-NOT:     plan.nest
func.func @epilogue(%x: !x, %w: !w) -> !x {
  %zero = arith.constant dense<0.0> : !x
  %0 = linalg.matmul ins(%x, %w : !x, !w) outs(%zero : !x) -> !x
  %1 = linalg.tanh ins(%0 : !x) outs(%zero : !x) -> !x
  %2 = linalg.mul ins(%0, %1 : !x, !x) outs(%zero : !x) -> !x
  return %2 : !x
}

// CHECK-LABEL: func @around_a_reduction(
// CHECK:         plan.nest sealed (D: 6, R: 20 folded)
// CHECK:           math.exp
// CHECK:           reduce addf
// CHECK:           math.log
// CHECK-NOT:     plan.nest
func.func @around_a_reduction(%x: !x) -> !row {
  %zero = arith.constant dense<0.0> : !row
  %0 = linalg.exp ins(%x : !x) outs(%x : !x) -> !x
  %1 = linalg.reduce { arith.addf } ins(%0 : !x) outs(%zero : !row) dimensions = [1]
  %2 = linalg.log ins(%1 : !row) outs(%zero : !row) -> !row
  return %2 : !row
}

// The product is needed raw, so it is stored.
// CHECK-LABEL: func @used_twice(
// CHECK:           contract Mul
// CHECK-NEXT:      write
// CHECK:         plan.nest sealed (D: 120)
func.func @used_twice(%x: !x, %w: !w) -> (!x, !x) {
  %zero = arith.constant dense<0.0> : !x
  %0 = linalg.matmul ins(%x, %w : !x, !w) outs(%zero : !x) -> !x
  %1 = linalg.tanh ins(%0 : !x) outs(%zero : !x) -> !x
  return %0, %1 : !x, !x
}

// The reader takes each element of the map in two places.
// CHECK-LABEL: func @read_two_ways(
// CHECK:         %[[MAP:.*]] = plan.nest
// CHECK:         plan.nest
// CHECK-NEXT:      read %[[MAP]][20, 1]
// CHECK-NEXT:           %[[MAP]][1, 20]
// CHECK-NOT:     plan.nest
func.func @read_two_ways(%w: !w) -> !w {
  %0 = linalg.exp ins(%w : !w) outs(%w : !w) -> !w
  %1 = linalg.transpose ins(%0 : !w) outs(%w : !w) permutation = [1, 0]
  %2 = linalg.sub ins(%0, %1 : !w, !w) outs(%w : !w) -> !w
  return %2 : !w
}

// A contraction reads its sides many times, so it does not compute them.
// CHECK-LABEL: func @before_a_product(
// CHECK:         plan.nest sealed (D: 120)
// CHECK:         plan.nest sealed (M: 6, N: 20, K: 20 folded)
func.func @before_a_product(%x: !x, %w: !w) -> !x {
  %zero = arith.constant dense<0.0> : !x
  %0 = linalg.tanh ins(%x : !x) outs(%zero : !x) -> !x
  %1 = linalg.matmul ins(%0, %w : !x, !w) outs(%zero : !x) -> !x
  return %1 : !x
}

// A nest folds once, and the reduction needs the product both raw and mapped.
// CHECK-LABEL: func @two_values_to_a_second_fold(
// CHECK:           contract Mul
// CHECK-NEXT:      write
// CHECK:           math.tanh
// CHECK:           reduce maximumf
func.func @two_values_to_a_second_fold(%x: !x, %w: !w, %start: !row) -> !row {
  %zero = arith.constant dense<0.0> : !x
  %0 = linalg.matmul ins(%x, %w : !x, !w) outs(%zero : !x) -> !x
  %1 = linalg.tanh ins(%0 : !x) outs(%zero : !x) -> !x
  %2 = linalg.generic {
      indexing_maps = [affine_map<(i, j) -> (i, j)>, affine_map<(i, j) -> (i, j)>,
                       affine_map<(i, j) -> (i)>],
      iterator_types = ["parallel", "reduction"]}
      ins(%0, %1 : !x, !x) outs(%start : !row) {
  ^bb0(%raw: f32, %mapped: f32, %most: f32):
    %term = arith.subf %raw, %mapped : f32
    %next = arith.maximumf %most, %term : f32
    linalg.yield %next : f32
  } -> !row
  return %2 : !row
}
