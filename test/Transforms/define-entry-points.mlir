// RUN: logos-opt %s --logos-define-entry-points -split-input-file -verify-diagnostics | FileCheck %s

// CHECK: func.func @logos_f(%{{.+}}: memref<2x2xi8>, %{{.+}}: memref<f32>, %{{.+}}: memref<64xi8>, %{{.+}}: memref<f32> {bufferize.result})
// CHECK: call @f.local
// CHECK: memref.global constant @logos_f_packed_bytes : memref<i64> = dense<64>
// CHECK: func.func private @f.local
func.func @f(%x: tensor<2x3xi4>, %s: f32, %w: memref<64xi8> {logos.packed}) -> f32 {
  return %s : f32
}

// CHECK: func.func @logos_f_prepare
// CHECK-NOT: packed_bytes
func.func @f_prepare(%w: memref<64xi8> {logos.packed}) {
  return
}

// -----

// expected-error @+1 {{'tensor<?xf32>': its shape must be static}}
func.func @dynamic(%x: tensor<?xf32>) {
  return
}

// -----

// expected-error @+1 {{the element type is not supported}}
func.func @odd_width(%x: tensor<4xi7>) {
  return
}

// -----

// expected-error @+1 {{a buffer must be plain, row-major}}
func.func @strided(%x: memref<4xf32, strided<[2]>>) {
  return
}
