// RUN: logos-opt %s --logos-widen-accumulators | logos-opt | FileCheck %s

// CHECK-LABEL: @matmul
// CHECK: %[[INIT:.+]] = linalg.generic
// CHECK:   arith.extf
// CHECK: %[[SUM:.+]] = linalg.generic {{.+}} outs(%[[INIT]] : tensor<4x4xf32>)
// CHECK:   arith.mulf {{.+}} : f32
// CHECK-NEXT: arith.addf {{.+}} : f32
// CHECK: %[[ROUNDED:.+]] = linalg.generic {{.+}} ins(%[[SUM]]
// CHECK:   arith.truncf
// CHECK: return %[[ROUNDED]]
func.func @matmul(%a: tensor<4x4xbf16>) -> tensor<4x4xbf16> {
  %r = linalg.matmul ins(%a, %a : tensor<4x4xbf16>, tensor<4x4xbf16>) outs(%a : tensor<4x4xbf16>) -> tensor<4x4xbf16>
  return %r : tensor<4x4xbf16>
}

// CHECK-LABEL: @sum
// CHECK: arith.addf {{.+}} : f32
func.func @sum(%x: tensor<8xf16>, %init: tensor<f16>) -> tensor<f16> {
  %r = linalg.reduce { arith.addf } ins(%x : tensor<8xf16>) outs(%init : tensor<f16>) dimensions = [0]
  return %r : tensor<f16>
}

// CHECK-LABEL: @not_sums
// CHECK-NOT: f32
func.func @not_sums(%x: tensor<8xf16>, %init: tensor<f16>) -> (tensor<f16>, tensor<8xf16>) {
  %max = linalg.reduce { arith.maximumf } ins(%x : tensor<8xf16>) outs(%init : tensor<f16>) dimensions = [0]
  %add = linalg.add ins(%x, %x : tensor<8xf16>, tensor<8xf16>) outs(%x : tensor<8xf16>) -> tensor<8xf16>
  return %max, %add : tensor<f16>, tensor<8xf16>
}
