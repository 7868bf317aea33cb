// RUN: logos-opt %s --logos-specialize-shapes=extents=6 -split-input-file -verify-diagnostics | FileCheck %s

// CHECK-LABEL: @flows(
//  CHECK-SAME:     %[[X:.+]]: tensor<6x4xf32>) -> tensor<3x2x4xf32>
//  CHECK-NEXT:   %[[R:.+]] = tensor.expand_shape %[[X]] {{.+}} output_shape [3, 2, 4]
//  CHECK-NEXT:   return %[[R]]
func.func @flows(%x: tensor<?x4xf32>) -> tensor<?x2x4xf32> {
  %c0 = arith.constant 0 : index
  %c2 = arith.constant 2 : index
  %n = tensor.dim %x, %c0 : tensor<?x4xf32>
  %some = arith.cmpi sgt, %n, %c0 : index
  cf.assert %some, "empty"
  %half = arith.divui %n, %c2 : index
  %r = tensor.expand_shape %x [[0, 1], [2]] output_shape [%half, 2, 4] : tensor<?x4xf32> into tensor<?x2x4xf32>
  return %r : tensor<?x2x4xf32>
}

// -----

// CHECK-LABEL: @broadcasts(
//  CHECK-SAME:     %[[X:.+]]: tensor<6xf32>)
//       CHECK:   linalg.generic {{.+}} ins(%[[X]] : tensor<6xf32>)
//  CHECK-NEXT:   ^bb0(%[[IN:.+]]: f32, %{{.+}}: f32):
//  CHECK-NEXT:     linalg.yield %[[IN]]
func.func @broadcasts(%x: tensor<?xf32>) -> tensor<?x3xf32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %n = tensor.dim %x, %c0 : tensor<?xf32>
  %empty = tensor.empty(%n) : tensor<?x3xf32>
  %r = linalg.generic {indexing_maps = [affine_map<(i, j) -> (i, j)>], iterator_types = ["parallel", "parallel"]}
      outs(%empty : tensor<?x3xf32>) {
  ^bb0(%out: f32):
    %i = linalg.index 0 : index
    %one = arith.cmpi eq, %n, %c1 : index
    %row = arith.select %one, %c0, %i : index
    %e = tensor.extract %x[%row] : tensor<?xf32>
    linalg.yield %e : f32
  } -> tensor<?x3xf32>
  return %r : tensor<?x3xf32>
}

// -----

// A tensor that grows in a loop keeps its `?`.
// CHECK-LABEL: @grows(
//       CHECK:   scf.for {{.+}} -> (tensor<?xf32>)
func.func @grows(%x: tensor<?xf32>, %n: index) -> index {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %r = scf.for %i = %c0 to %n step %c1 iter_args(%t = %x) -> tensor<?xf32> {
    %twice = tensor.concat dim(0) %t, %t : (tensor<?xf32>, tensor<?xf32>) -> tensor<?xf32>
    scf.yield %twice : tensor<?xf32>
  }
  %length = tensor.dim %r, %c0 : tensor<?xf32>
  return %length : index
}

// -----

func.func @overruns(%x: tensor<?xf32>) -> tensor<4xf32> {
  // expected-error @below {{out-of-bounds}}
  %r = tensor.extract_slice %x[3] [4] [1] : tensor<?xf32> to tensor<4xf32>
  return %r : tensor<4xf32>
}
