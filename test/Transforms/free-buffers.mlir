// RUN: logos-opt %s --logos-free-buffers -split-input-file | FileCheck %s

func.func private @use(memref<?xf32>)

// CHECK-LABEL: @after_the_last_view
// CHECK: %[[BUFFER:.+]] = memref.alloc
// CHECK: scf.if
// CHECK: }
// CHECK-NEXT: memref.dealloc %[[BUFFER]]
// CHECK-NEXT: call @use
func.func @after_the_last_view(%condition: i1, %other: memref<?xf32>) {
  %buffer = memref.alloc() : memref<4xf32>
  %view = memref.cast %buffer : memref<4xf32> to memref<?xf32>
  scf.if %condition {
    func.call @use(%view) : (memref<?xf32>) -> ()
  }
  call @use(%other) : (memref<?xf32>) -> ()
  return
}

// -----

func.func private @use(memref<4xf32>)

// CHECK-LABEL: @yielded
// CHECK: call @use
// CHECK: scf.if
// CHECK-NEXT: memref.dealloc
func.func @yielded(%condition: i1, %other: memref<4xf32>) {
  %either = scf.if %condition -> memref<4xf32> {
    %buffer = memref.alloc() : memref<4xf32>
    scf.yield %buffer : memref<4xf32>
  } else {
    scf.yield %other : memref<4xf32>
  }
  call @use(%either) : (memref<4xf32>) -> ()
  return
}

// -----

func.func private @use(memref<4xf32>)

// CHECK-LABEL: @yielded_views_that_cancel
// CHECK: call @use
// CHECK: scf.if
// CHECK-NEXT: memref.dealloc
func.func @yielded_views_that_cancel(%condition: i1, %other: memref<4xf32>) {
  %buffer = memref.alloc() : memref<4xf32>
  %either = scf.if %condition -> memref<4xf32> {
    %column = memref.expand_shape %other [[0, 1]] output_shape [4, 1]
        : memref<4xf32> into memref<4x1xf32>
    %same = memref.collapse_shape %column [[0, 1]]
        : memref<4x1xf32> into memref<4xf32>
    scf.yield %same : memref<4xf32>
  } else {
    scf.yield %buffer : memref<4xf32>
  }
  call @use(%either) : (memref<4xf32>) -> ()
  return
}
