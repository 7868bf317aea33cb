// RUN: logos-opt %s --logos-split-divided-loops --mlir-print-local-scope | FileCheck %s

#whole = affine_map<(k, n) -> (k, n)>
#scaled = {
  indexing_maps = [affine_map<(k, n) -> (k floordiv 4, n)>, #whole],
  iterator_types = ["parallel", "parallel"]
}

// CHECK-LABEL: func @groups(
// CHECK: %[[X:.+]] = tensor.expand_shape %{{.+}} into tensor<3x4x5xf32>
// CHECK: %[[R:.+]] = linalg.generic
// CHECK-SAME: (d0, d1, d2) -> (d0, d2)>, affine_map<(d0, d1, d2) -> (d0, d1, d2)>
// CHECK-SAME: outs(%[[X]] :
// CHECK: tensor.collapse_shape %[[R]] {{.+}} into tensor<12x5xf32>
func.func @groups(%scales: tensor<3x5xf32>, %x: tensor<12x5xf32>) -> tensor<12x5xf32> {
  %r = linalg.generic #scaled ins(%scales : tensor<3x5xf32>) outs(%x : tensor<12x5xf32>) {
  ^bb0(%scale: f32, %element: f32):
    %scaled = arith.mulf %element, %scale : f32
    linalg.yield %scaled : f32
  } -> tensor<12x5xf32>
  return %r : tensor<12x5xf32>
}

// CHECK-LABEL: func @short_last_group(
// CHECK-NOT: expand_shape
// CHECK: floordiv 4
func.func @short_last_group(%scales: tensor<3x5xf32>, %x: tensor<10x5xf32>) -> tensor<10x5xf32> {
  %r = linalg.generic #scaled ins(%scales : tensor<3x5xf32>) outs(%x : tensor<10x5xf32>) {
  ^bb0(%scale: f32, %element: f32):
    linalg.yield %scale : f32
  } -> tensor<10x5xf32>
  return %r : tensor<10x5xf32>
}
