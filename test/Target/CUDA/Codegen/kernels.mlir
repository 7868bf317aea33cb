// RUN: logos-opt %s --split-input-file --convert-linalg-to-logos --convert-logos-to-gpu \
// RUN:   | FileCheck %s

// The weights are packed, the rows read in place, and the epilogue follows the
// read-back.
// CHECK-LABEL: func.func @linear(
// CHECK-SAME: %[[X:.*]]: memref<4096xbf16>, %[[W:.*]]: memref<65536xbf16> {logos.stationary},
// CHECK-SAME: %[[Y:.*]]: memref<256xf32> {bufferize.result})
// CHECK: %[[PACKED:.*]] = memref.alloc() : memref<65536xbf16>
// CHECK: gpu.launch_func @logos_kernels::@pack_0 {{.*}} args(%[[PACKED]] : {{.*}}, %[[W]] :
// CHECK: gpu.launch_func @logos_kernels::@product_1 {{.*}} args(%[[Y]] : {{.*}}, %[[X]] : {{.*}}, %[[PACKED]] :
// CHECK: gpu.func @product_1
// CHECK-SAME: known_block_size = array<i32: 64, 1, 1>
// CHECK: vector.load {{.*}} {alignment = 16 : i64} : memref<65536xbf16>, vector<8xbf16>
// CHECK: nvvm.mma.sync {{.*}} #nvvm.mma_type<bf16>
// CHECK: %[[ACC:.*]] = smem.open column(%{{.*}}) : !smem.accumulator<4x16xf32, Cyclic, writers = 2>
// CHECK: smem.drain %{{.*}} into %[[ACC]] writers [0, 1]
// CHECK: smem.source %[[ACC]]
// CHECK: math.tanh
// CHECK: memref.store
func.func @linear(%x: tensor<4x1024xbf16>, %w: tensor<1024x64xbf16> {logos.stationary})
    -> tensor<4x64xf32> {
  %zero = arith.constant dense<0.0> : tensor<4x64xf32>
  %y = linalg.matmul {logos.schedule = "Cyclic", logos.writers = 2}
      ins(%x, %w : tensor<4x1024xbf16>, tensor<1024x64xbf16>)
      outs(%zero : tensor<4x64xf32>) -> tensor<4x64xf32>
  %z = linalg.tanh ins(%y : tensor<4x64xf32>) outs(%y : tensor<4x64xf32>) -> tensor<4x64xf32>
  return %z : tensor<4x64xf32>
}

// -----

// Equal layers share their kernels, and a weight is packed once. A lone writer
// needs no shared memory.
// CHECK-LABEL: func.func @twice(
// CHECK: gpu.launch_func @logos_kernels::@pack_0
// CHECK-NOT: @pack
// CHECK-COUNT-2: gpu.launch_func @logos_kernels::@product_1
// CHECK: gpu.func @product_1
// CHECK-NOT: mma
// CHECK: math.fma
// CHECK-NOT: {{smem|gpu.func}}
func.func @twice(%x: tensor<2x16xf32>, %w: tensor<16x16xf32>) -> tensor<2x16xf32> {
  %zero = arith.constant dense<0.0> : tensor<2x16xf32>
  %y = linalg.matmul ins(%x, %w : tensor<2x16xf32>, tensor<16x16xf32>)
      outs(%zero : tensor<2x16xf32>) -> tensor<2x16xf32>
  %z = linalg.matmul ins(%y, %w : tensor<2x16xf32>, tensor<16x16xf32>)
      outs(%zero : tensor<2x16xf32>) -> tensor<2x16xf32>
  return %z : tensor<2x16xf32>
}

// -----

// CHECK-LABEL: gpu.func @reduction_0
// CHECK: vector.load {{.*}} vector<8xi32>
// CHECK: smem.open : !smem.accumulator<1x32xi32, Slots, writers = 4, kind = Min>
// CHECK-COUNT-5: gpu.shuffle xor
func.func @least(%x: tensor<3x4096xi32>) -> tensor<3xi32> {
  %most = arith.constant dense<2147483647> : tensor<3xi32>
  %y = linalg.reduce { arith.minsi } ins(%x : tensor<3x4096xi32>) outs(%most : tensor<3xi32>)
      dimensions = [1]
  return %y : tensor<3xi32>
}

// -----

// A reshape is free, and the op that gives its shape needs no kernel.
// CHECK-LABEL: func.func @reshaped(
// CHECK-COUNT-1: gpu.launch_func @logos_kernels::@copy_0
// CHECK-NEXT: return
func.func @reshaped(%x: tensor<6xf32>) -> tensor<2x3xf32> {
  %two = arith.constant 2 : index
  %three = arith.constant 3 : index
  %shape = tensor.from_elements %two, %three : tensor<2xindex>
  %y = tensor.reshape %x(%shape) : (tensor<6xf32>, tensor<2xindex>) -> tensor<2x3xf32>
  return %y : tensor<2x3xf32>
}
