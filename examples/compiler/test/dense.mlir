// A layer is one fused kernel, and agrees with the reference on the CPU and on the example's target.
// RUN: nnc %s --check=cpu | FileCheck %s
// RUN: nnc %s --check=c | FileCheck %s

// CHECK: contract Mul, batch=1 m=5 n=7 k=24
// CHECK-NOT: plan 1
// CHECK: {{^}}pass
func.func @f(%x: tensor<5x24xf32>, %w: tensor<24x7xf32>, %b: tensor<7xf32>) -> tensor<5x7xf32> {
  %y = nn.dense %x, %w, %b : (tensor<5x24xf32>, tensor<24x7xf32>, tensor<7xf32>) -> tensor<5x7xf32>
  return %y : tensor<5x7xf32>
}
