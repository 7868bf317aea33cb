// RUN: logos-opt %s --convert-linalg-to-plan --logos-fuse | FileCheck %s
// RUN: %python -m check_functions %s

!x = tensor<6x20xf32>
!half = tensor<6x10xf32>
!w = tensor<20x10xf32>

// RoPE's rotate-half reads and writes each element once.
// CHECK-LABEL: func @rotate_half(
// CHECK:         %[[EMPTY:.*]] = tensor.empty
// CHECK-NEXT:    %[[LEFT:.*]] = plan.nest
// CHECK-NEXT:      read %{{.*}}[20, 1] + 10
// CHECK:           arith.negf
// CHECK:           write [20, 1] into %[[EMPTY]]
// CHECK-NEXT:    plan.nest
// CHECK-NEXT:      read %{{.*}}[20, 1] :
// CHECK-NEXT:      write [20, 1] + 10 into %[[LEFT]]
// CHECK-NEXT:    return
func.func @rotate_half(%x: !x) -> !x {
  %left = tensor.extract_slice %x[0, 0] [6, 10] [1, 1] : !x to !half
  %right = tensor.extract_slice %x[0, 10] [6, 10] [1, 1] : !x to !half
  %negated = linalg.negf ins(%right : !half) outs(%right : !half) -> !half
  %y = tensor.concat dim(1) %negated, %left : (!half, !half) -> !x
  return %y : !x
}

// CHECK-LABEL: func @products_side_by_side(
// CHECK:           contract Mul
// CHECK-NEXT:      write [20, 1, 0] into
// CHECK:           contract Mul
// CHECK-NEXT:      write [20, 1, 0] + 10 into
// CHECK-NEXT:    return
func.func @products_side_by_side(%x: !x, %v: !w, %w: !w) -> !x {
  %zero = arith.constant dense<0.0> : !half
  %0 = linalg.matmul ins(%x, %v : !x, !w) outs(%zero : !half) -> !half
  %1 = linalg.matmul ins(%x, %w : !x, !w) outs(%zero : !half) -> !half
  %y = tensor.concat dim(1) %0, %1 : (!half, !half) -> !x
  return %y : !x
}

// Contractions keep their order, so the one that is placed second is copied.
// CHECK-LABEL: func @products_swapped(
// CHECK:         %[[FIRST:.*]] = plan.nest
// CHECK:           contract Mul
// CHECK-NEXT:      write [10, 1, 0] :
// CHECK:           contract Mul
// CHECK-NEXT:      write [20, 1, 0] into
// CHECK:           read %[[FIRST]]
func.func @products_swapped(%x: !x, %v: !w, %w: !w) -> !x {
  %zero = arith.constant dense<0.0> : !half
  %0 = linalg.matmul ins(%x, %v : !x, !w) outs(%zero : !half) -> !half
  %1 = linalg.matmul ins(%x, %w : !x, !w) outs(%zero : !half) -> !half
  %y = tensor.concat dim(1) %1, %0 : (!half, !half) -> !x
  return %y : !x
}

// CHECK-LABEL: func @part_needed_too(
// CHECK:           math.exp
// CHECK:           write [1] : tensor<6x10xf32>
// CHECK:           write [20, 1] into
func.func @part_needed_too(%x: !x, %part: !half) -> (!x, !half) {
  %0 = linalg.exp ins(%part : !half) outs(%part : !half) -> !half
  %y = tensor.insert_slice %0 into %x[0, 0] [6, 10] [1, 1] : !half into !x
  return %y, %0 : !x, !half
}

// The map reads elements that it would overwrite.
// CHECK-LABEL: func @shifted(
// CHECK:           math.exp
// CHECK:           write {{.*}} : tensor<6x10xf32>
// CHECK:           write [20, 1] + 1 into
func.func @shifted(%x: !x) -> !x {
  %left = tensor.extract_slice %x[0, 0] [6, 10] [1, 1] : !x to !half
  %0 = linalg.exp ins(%left : !half) outs(%left : !half) -> !half
  %y = tensor.insert_slice %0 into %x[0, 1] [6, 10] [1, 1] : !half into !x
  return %y : !x
}

// The second copy would read the old tensor after the first had updated it.
// CHECK-LABEL: func @swap(
// CHECK:         %[[LEFT:.*]] = plan.nest
// CHECK:           into
// CHECK:           read %[[LEFT]]
// CHECK-NEXT:      write [20, 1] + 10 into
func.func @swap(%x: !x) -> !x {
  %left = tensor.extract_slice %x[0, 0] [6, 10] [1, 1] : !x to !half
  %right = tensor.extract_slice %x[0, 10] [6, 10] [1, 1] : !x to !half
  %0 = tensor.insert_slice %right into %x[0, 0] [6, 10] [1, 1] : !half into !x
  %1 = tensor.insert_slice %left into %0[0, 10] [6, 10] [1, 1] : !half into !x
  return %1 : !x
}
