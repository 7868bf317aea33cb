// RUN: logos-opt %s --logos-forward-results | FileCheck %s

func.func private @write(memref<6xf32>)

// CHECK-LABEL: @reshaped_and_returned_twice(
// CHECK-SAME: %[[FIRST:.+]]: memref<2x3xf32> {bufferize.result}, %[[SECOND:.+]]: memref<6xf32>
// CHECK-NEXT: %[[FLAT:.+]] = memref.reinterpret_cast %[[FIRST]]
// CHECK-NEXT: call @write(%[[FLAT]])
// CHECK-NEXT: memref.expand_shape
// CHECK-NEXT: memref.copy %[[FLAT]], %[[SECOND]]
func.func @reshaped_and_returned_twice(%first: memref<2x3xf32> {bufferize.result},
                                       %second: memref<6xf32> {bufferize.result}) {
  %flat = memref.alloc() : memref<6xf32>
  call @write(%flat) : (memref<6xf32>) -> ()
  %rows = memref.expand_shape %flat [[0, 1]] output_shape [2, 3] : memref<6xf32> into memref<2x3xf32>
  memref.copy %rows, %first : memref<2x3xf32> to memref<2x3xf32>
  memref.copy %flat, %second : memref<6xf32> to memref<6xf32>
  return
}

// CHECK-LABEL: @part_of_a_buffer
// CHECK: memref.alloc
// CHECK: memref.copy
func.func @part_of_a_buffer(%out: memref<4xf32> {bufferize.result}) {
  %all = memref.alloc() : memref<6xf32>
  call @write(%all) : (memref<6xf32>) -> ()
  %part = memref.reinterpret_cast %all to offset: [0], sizes: [4], strides: [1] : memref<6xf32> to memref<4xf32>
  memref.copy %part, %out : memref<4xf32> to memref<4xf32>
  return
}
