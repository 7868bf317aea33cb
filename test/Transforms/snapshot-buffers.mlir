// RUN: logos-opt %s --logos-snapshot-buffers -split-input-file | FileCheck %s

// CHECK-LABEL: @written_before_a_consumer
// CHECK:      %[[TENSOR:.+]] = bufferization.to_tensor
// CHECK-NEXT: %[[COPY:.+]] = bufferization.alloc_tensor() copy(%[[TENSOR]])
// CHECK-NEXT: arith.negf %[[COPY]]
func.func @written_before_a_consumer(%m: memref<4xf32>, %x: f32) -> tensor<4xf32> {
  %t = bufferization.to_tensor %m restrict : memref<4xf32> to tensor<4xf32>
  %a = arith.negf %t : tensor<4xf32>
  %view = memref.cast %m : memref<4xf32> to memref<?xf32>
  linalg.fill ins(%x : f32) outs(%view : memref<?xf32>)
  %b = arith.negf %a : tensor<4xf32>
  return %b : tensor<4xf32>
}

// -----

// CHECK-LABEL: @written_before_another_block
// CHECK: bufferization.alloc_tensor() copy
func.func @written_before_another_block(%m: memref<4xf32>, %x: f32) -> tensor<4xf32> {
  %t = bufferization.to_tensor %m restrict : memref<4xf32> to tensor<4xf32>
  cf.br ^next
^next:
  linalg.fill ins(%x : f32) outs(%m : memref<4xf32>)
  return %t : tensor<4xf32>
}

// -----

// Another buffer is written meanwhile, and this one only by the last use.
// CHECK-LABEL: @updated_in_place
// CHECK-NOT: alloc_tensor
func.func @updated_in_place(%m: memref<4xf32>, %x: f32) {
  %other = memref.alloc() : memref<4xf32>
  linalg.fill ins(%x : f32) outs(%m : memref<4xf32>)
  %t = bufferization.to_tensor %m restrict writable : memref<4xf32> to tensor<4xf32>
  %a = arith.negf %t : tensor<4xf32>
  bufferization.materialize_in_destination %a in writable %other
      : (tensor<4xf32>, memref<4xf32>) -> ()
  %b = arith.negf %a : tensor<4xf32>
  bufferization.materialize_in_destination %b in writable %m
      : (tensor<4xf32>, memref<4xf32>) -> ()
  return
}
