// RUN: logos-opt %s --convert-linalg-to-plan --split-input-file --verify-diagnostics | FileCheck %s

// Extents that must agree become one limit, and so do two spellings of one number.
// CHECK-LABEL: func @merged_extents(
// CHECK-LABEL: func @merged(
// CHECK:         %[[ROWS:.*]] = tensor.dim %arg0
// CHECK:         "dimension 0 of argument 0 is past its bound of 16"
// CHECK:         "the extents of its operands disagree"
// CHECK:         plan.nest (D0: %[[ROWS]] upto 16, D1: 8)
// CHECK:           arith.addf
// CHECK-NOT:     tensor.extract_slice
// CHECK:         plan.nest (D0: %[[ROWS]] upto 16, D1: 8)
// CHECK:           arith.negf
func.func @merged(%x: tensor<?x8xf32> {logos.bounds = array<i64: 16>},
                  %y: tensor<?x8xf32> {logos.bounds = array<i64: 16>}) -> tensor<?x4x2xf32> {
  %c0 = arith.constant 0 : index
  %c8 = arith.constant 8 : index
  %sum = linalg.add ins(%x, %y : tensor<?x8xf32>, tensor<?x8xf32>) outs(%x : tensor<?x8xf32>)
      -> tensor<?x8xf32>
  %flat = tensor.collapse_shape %sum [[0, 1]] : tensor<?x8xf32> into tensor<?xf32>
  %count = tensor.dim %flat, %c0 : tensor<?xf32>
  %rows = arith.divsi %count, %c8 : index
  %pairs = tensor.expand_shape %flat [[0, 1, 2]] output_shape [%rows, 4, 2]
      : tensor<?xf32> into tensor<?x4x2xf32>
  %empty = tensor.empty(%rows) : tensor<?x4x2xf32>
  %z = linalg.negf ins(%pairs : tensor<?x4x2xf32>) outs(%empty : tensor<?x4x2xf32>)
      -> tensor<?x4x2xf32>
  return %z : tensor<?x4x2xf32>
}

// -----

// CHECK-LABEL: func @append(
// CHECK:         "a slice runs out of bounds"
// CHECK:         plan.nest sealed (D0: %{{.*}} upto 4, D1: 8)
// CHECK:           write [8, 1] at %{{.*}} into %arg1
func.func @append(%new: tensor<?x8xf32> {logos.bounds = array<i64: 4>}, %cache: tensor<64x8xf32>,
                  %at: index) -> tensor<64x8xf32> {
  %c0 = arith.constant 0 : index
  %rows = tensor.dim %new, %c0 : tensor<?x8xf32>
  %y = tensor.insert_slice %new into %cache[%at, 0] [%rows, 8] [1, 1]
      : tensor<?x8xf32> into tensor<64x8xf32>
  return %y : tensor<64x8xf32>
}

// -----

func.func @from_data(%x: tensor<?xindex> {logos.bounds = array<i64: 4>}) -> tensor<?xf32> {
  %c0 = arith.constant 0 : index
  %size = tensor.extract %x[%c0] : tensor<?xindex>
  // expected-error @below {{result 0 is 'tensor<?xf32>', whose extents have no bound}}
  %y = tensor.empty(%size) : tensor<?xf32>
  return %y : tensor<?xf32>
}
