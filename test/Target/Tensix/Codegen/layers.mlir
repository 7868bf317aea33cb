// RUN: logos-opt %s --convert-linalg-to-logos --convert-logos-to-tensix --tensix-verify \
// RUN:   --split-input-file | FileCheck %s

// A result stays on the device, and equal layers share a program.
// CHECK-LABEL: func @whole_tiles
// CHECK:         %[[FIRST:.*]] = tensix.launch @matmul(
// CHECK-NOT:     tensix.untilize
// CHECK:         tensix.launch @matmul(%[[FIRST]],
// CHECK:       tensix.program @matmul
// CHECK-NOT:   tensix.program
!x = tensor<5x64xf32>
func.func @whole_tiles(%x: !x, %w: tensor<64x64xf32>) -> !x {
  %zero = arith.constant dense<0.0> : !x
  %0 = linalg.matmul ins(%x, %w : !x, tensor<64x64xf32>) outs(%zero : !x) -> !x
  %1 = linalg.matmul ins(%0, %w : !x, tensor<64x64xf32>) outs(%zero : !x) -> !x
  return %1 : !x
}

// -----

// exp(0) in the padding would be multiplied in, so the reader clears it.
// CHECK-LABEL: func @ragged_k
// CHECK:         %[[FIRST:.*]] = tensix.launch @map(
// CHECK-NOT:     tensix.untilize
// CHECK:         tensix.launch @matmul(%[[FIRST]],
// CHECK:       tensix.program @matmul
// CHECK:         %[[CLEAN:.*]] = tensix.view %arg0
// CHECK:         tensix.read %[[CLEAN]][
!x = tensor<5x40xf32>
func.func @ragged_k(%x: !x, %w: tensor<40x40xf32>) -> !x {
  %zero = arith.constant dense<0.0> : !x
  %0 = linalg.exp ins(%x : !x) outs(%zero : !x) -> !x
  %1 = linalg.matmul ins(%0, %w : !x, tensor<40x40xf32>) outs(%zero : !x) -> !x
  return %1 : !x
}

// -----

// Weights stored with K along their rows go to the device as they are. A bias is
// one row of tiles, added in a second pass.
// CHECK-LABEL: func @linear
// CHECK:         tensix.tilize %arg1 sizes [6144] strides [1] : {{.*}}<bf16, 1x96x64>
// CHECK:         tensix.tilize %arg2 sizes [32, 96] strides [0, 1] : {{.*}}<f32, 1x32x96>
// CHECK:       tensix.kernel compute
// CHECK:         tensix.matmul {{.*}} transpose
// CHECK:         tensix.pack {{.*}} into %partials
// CHECK:         tensix.copy %partials[{{.*}}] into %[[DST:.*]][0]
// CHECK:         tensix.copy %in2[%c0] into %[[DST]][1]
// CHECK:         tensix.sfpu add %[[DST]][1, 0, 0]
// CHECK-NEXT:    tensix.sfpu relu %[[DST]][0]
// CHECK:         tensix.pack %[[DST]][0] into %out
!y = tensor<128x96xf32>
func.func @linear(%x: tensor<128x64xbf16>, %w: tensor<96x64xbf16>, %bias: tensor<96xf32>) -> !y {
  %zero = arith.constant dense<0.0> : !y
  %init = linalg.broadcast ins(%bias : tensor<96xf32>) outs(%zero : !y) dimensions = [0]
  %sum = linalg.matmul indexing_maps = [affine_map<(m, n, k) -> (m, k)>,
                                        affine_map<(m, n, k) -> (n, k)>,
                                        affine_map<(m, n, k) -> (m, n)>]
      ins(%x, %w : tensor<128x64xbf16>, tensor<96x64xbf16>) outs(%init : !y) -> !y
  %y = linalg.max ins(%sum, %zero : !y, !y) outs(%zero : !y) -> !y
  return %y : !y
}
