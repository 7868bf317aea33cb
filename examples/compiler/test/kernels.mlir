// Logos compiles the layer, and upstream's tools lower and run the rest.
// RUN: nnc %s --emit-kernels \
// RUN:   | mlir-opt --one-shot-bufferize=bufferize-function-boundaries --buffer-deallocation-pipeline \
// RUN:       --convert-scf-to-cf --convert-to-llvm --reconcile-unrealized-casts \
// RUN:   | mlir-runner -e main | FileCheck %s

func.func private @layer(%x: tensor<1x2xf32>, %w: tensor<2x1xf32>, %b: tensor<1xf32>) -> f32 {
  %y = nn.dense %x, %w, %b : (tensor<1x2xf32>, tensor<2x1xf32>, tensor<1xf32>) -> tensor<1x1xf32>
  %first = arith.constant 0 : index
  %element = tensor.extract %y[%first, %first] : tensor<1x1xf32>
  return %element : f32
}

// 1 * 10 + 2 * 100 + 0.5
// CHECK: 2.105000e+02
func.func @main() -> f32 {
  %x = arith.constant dense<[[1.0, 2.0]]> : tensor<1x2xf32>
  %w = arith.constant dense<[[10.0], [100.0]]> : tensor<2x1xf32>
  %b = arith.constant dense<0.5> : tensor<1xf32>
  %y = call @layer(%x, %w, %b) : (tensor<1x2xf32>, tensor<2x1xf32>, tensor<1xf32>) -> f32
  return %y : f32
}
