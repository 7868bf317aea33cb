// RUN: logos-opt %s --convert-linalg-to-plan --logos-fuse | FileCheck %s
// RUN: %python -m check_functions %s
// RUN: logos-opt %s --convert-linalg-to-plan --logos-fuse --logos-split-kernels \
// RUN:   | FileCheck %s --check-prefix=SPLIT --implicit-check-not=plan.kernel

#all = affine_map<(k, n) -> (k, n)>
#column = affine_map<(k, n) -> (n)>
!x = tensor<6x32xf32>
!w = tensor<32x32xf32>
!codes = tensor<32x32xi8>

// Each contraction gets a copy, and splitting makes one of them again.
// CHECK-LABEL: func @shared_weights(
// CHECK-NEXT:    plan.kernel -> tensor<6x32xf32>
// CHECK:           arith.sitofp
// CHECK:           contract Mul
// CHECK:         plan.kernel -> tensor<6x32xf32>
// CHECK:           arith.sitofp
// CHECK:           contract Mul
// SPLIT-LABEL: func @shared_weights(
// SPLIT:         arith.sitofp
// SPLIT-NOT:     arith.sitofp
// SPLIT-COUNT-2: contract Mul
func.func @shared_weights(%x: !x, %codes: !codes, %scales: tensor<32xf32>) -> !x {
  %zero = arith.constant dense<0.0> : !x
  %empty = tensor.empty() : !w
  %w = linalg.generic {indexing_maps = [#all, #column, #all],
                       iterator_types = ["parallel", "parallel"]}
      ins(%codes, %scales : !codes, tensor<32xf32>) outs(%empty : !w) {
  ^bb0(%code: i8, %scale: f32, %out: f32):
    %value = arith.sitofp %code : i8 to f32
    %scaled = arith.mulf %value, %scale : f32
    linalg.yield %scaled : f32
  } -> !w
  %0 = linalg.matmul ins(%x, %w : !x, !w) outs(%zero : !x) -> !x
  %1 = linalg.matmul ins(%0, %w : !x, !w) outs(%zero : !x) -> !x
  return %1 : !x
}

// The kernel would have to store the weights for the other side.
// CHECK-LABEL: func @both_sides(
// CHECK-NOT:     plan.kernel
func.func @both_sides(%codes: !codes) -> !w {
  %zero = arith.constant dense<0.0> : !w
  %w = linalg.copy ins(%codes : !codes) outs(%zero : !w) -> !w
  %y = linalg.matmul ins(%w, %w : !w, !w) outs(%zero : !w) -> !w
  return %y : !w
}

// CHECK-LABEL: func @no_codes(
// CHECK-NOT:     plan.kernel
func.func @no_codes(%x: !x, %wide: tensor<32x32xi32>) -> !x {
  %zero = arith.constant dense<0.0> : !x
  %empty = tensor.empty() : !w
  %w = linalg.copy ins(%wide : tensor<32x32xi32>) outs(%empty : !w) -> !w
  %y = linalg.matmul ins(%x, %w : !x, !w) outs(%zero : !x) -> !x
  return %y : !x
}
