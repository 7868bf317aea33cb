// RUN: logos-opt %s --convert-linalg-to-plan | FileCheck %s
// RUN: logos-opt %s --convert-linalg-to-plan=only-chains | not grep plan.nest
// RUN: %python -m check_functions %s

!x = tensor<6x20xf32>
!part = tensor<2x5xf32>

// CHECK-LABEL: func @slice(
// CHECK-NEXT:    plan.nest sealed (D0: 2, D1: 5)
// CHECK-NEXT:      read %{{.*}}[40, 3] + 24 : tensor<6x20xf32>
// CHECK-NEXT:      write [5, 1] : tensor<2x5xf32>
func.func @slice(%x: !x) -> !part {
  %y = tensor.extract_slice %x[1, 4] [2, 5] [2, 3] : !x to !part
  return %y : !part
}

// CHECK-LABEL: func @insert(
// CHECK-SAME:      %[[X:.*]]: tensor<6x20xf32>, %[[PART:.*]]: tensor<2x5xf32>
// CHECK-NEXT:    plan.nest sealed (D0: 2, D1: 5)
// CHECK-NEXT:      read %[[PART]][5, 1]
// CHECK-NEXT:      write [20, 1] + 61 into %[[X]] : tensor<6x20xf32>
func.func @insert(%x: !x, %part: !part) -> !x {
  %y = tensor.insert_slice %part into %x[3, 1] [2, 5] [1, 1] : !part into !x
  return %y : !x
}

// CHECK-LABEL: func @concat(
// CHECK-NEXT:    %[[EMPTY:.*]] = tensor.empty
// CHECK-NEXT:    %[[HALF:.*]] = plan.nest
// CHECK:           write [10, 1] into %[[EMPTY]]
// CHECK:           write [10, 1] + 5 into %[[HALF]]
func.func @concat(%a: !part, %b: !part) -> tensor<2x10xf32> {
  %y = tensor.concat dim(1) %a, %b : (!part, !part) -> tensor<2x10xf32>
  return %y : tensor<2x10xf32>
}

// CHECK-LABEL: func @pad(
// CHECK:         %[[ONES:.*]] = tensor.splat
// CHECK:           write [20, 1] + 22 into %[[ONES]]
func.func @pad(%part: !part) -> !x {
  %one = arith.constant 1.0 : f32
  %y = tensor.pad %part low[1, 2] high[3, 13] {
  ^bb0(%i: index, %j: index):
    tensor.yield %one : f32
  } : !part to !x
  return %y : !x
}

// An offset that is a value needs a guard.
// CHECK-LABEL: func @moving_slice(
// CHECK-NOT:     plan.nest
// CHECK:         tensor.extract_slice
func.func @moving_slice(%x: !x, %flag: i1) -> !part {
  %row = arith.index_castui %flag : i1 to index
  %y = tensor.extract_slice %x[%row, 0] [2, 5] [1, 1] : !x to !part
  return %y : !part
}

// Negative padding crops.
// CHECK-LABEL: func @crop(
// CHECK-NOT:     plan.nest
// CHECK:         tensor.pad
func.func @crop(%x: !x) -> tensor<7x19xf32> {
  %one = arith.constant 1.0 : f32
  %y = tensor.pad %x low[1, -1] high[0, 0] {
  ^bb0(%i: index, %j: index):
    tensor.yield %one : f32
  } : !x to tensor<7x19xf32>
  return %y : tensor<7x19xf32>
}
