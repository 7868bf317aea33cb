// The op's verifier names the shapes that it takes.
// RUN: not nnc %s 2>&1 | FileCheck %s

func.func @f(%x: tensor<1x2xf32>, %w: tensor<3x2xf32>, %b: tensor<2xf32>) -> tensor<1x2xf32> {
  // CHECK: invalid.mlir:[[@LINE+1]]:8: error: 'nn.dense' op takes MxK
  %y = nn.dense %x, %w, %b : (tensor<1x2xf32>, tensor<3x2xf32>, tensor<2xf32>) -> tensor<1x2xf32>
  return %y : tensor<1x2xf32>
}
