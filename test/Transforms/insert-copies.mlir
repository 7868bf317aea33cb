// RUN: logos-opt %s --logos-insert-copies -split-input-file -verify-diagnostics | FileCheck %s

!t = tensor<8xf32>

// The caller's tensor is copied once. Both branches then work on the loop's own.
// CHECK-LABEL: @in_place
// CHECK: alloc_tensor() copy(%arg0)
// CHECK-NOT: alloc_tensor
// CHECK: return
func.func @in_place(%x: !t, %v: f32, %n: index, %flag: i1) -> !t {
  %r = scf.for %i = %n to %n step %n iter_args(%t = %x) -> !t {
    %next = scf.if %flag -> !t {
      %folded = tensor.expand_shape %t [[0, 1]] output_shape [2, 4] : !t into tensor<2x4xf32>
      %written = tensor.insert %v into %folded[%i, %i] : tensor<2x4xf32>
      %flat = tensor.collapse_shape %written [[0, 1]] : tensor<2x4xf32> into !t
      scf.yield %flat : !t
    } else {
      scf.yield %t : !t
    }
    scf.yield %next : !t
  }
  return %r : !t
}

// CHECK-LABEL: @slice_outlives_write
// CHECK: %[[SLICE:.+]] = tensor.extract_slice %[[WHOLE:.+]][0]
// CHECK-NEXT: %[[COPY:.+]] = bufferization.alloc_tensor() copy(%[[SLICE]])
// CHECK-NEXT: tensor.insert_slice %[[COPY]] into %[[WHOLE]][1]
func.func @slice_outlives_write(%v: f32) -> !t {
  %t = tensor.splat %v : !t
  %part = tensor.extract_slice %t[0] [2] [1] : !t to tensor<2xf32>
  %r = tensor.insert_slice %part into %t[1] [2] [1] : tensor<2xf32> into !t
  return %r : !t
}

// A loop would read what its last turn wrote.
// CHECK-LABEL: @defined_outside
// CHECK: scf.for
// CHECK-NEXT: alloc_tensor() copy
func.func @defined_outside(%v: f32, %n: index, %out: memref<f32>) {
  %t = tensor.splat %v : !t
  scf.for %i = %n to %n step %n {
    %u = tensor.insert %v into %t[%i] : !t
    %w = tensor.extract %u[%n] : !t
    memref.store %w, %out[] : memref<f32>
  }
  return
}

// What is overwritten whole needs a buffer, but no copy. A choice that is only read needs neither.
// CHECK-LABEL: @no_copy
// CHECK-NOT: copy
// CHECK: alloc_tensor() : tensor<8xf32>
// CHECK-NEXT: linalg.exp
func.func @no_copy(%x: !t, %y: !t, %flag: i1) -> !t {
  %chosen = scf.if %flag -> !t {
    scf.yield %x : !t
  } else {
    scf.yield %y : !t
  }
  %r = linalg.exp ins(%chosen : !t) outs(%x : !t) -> !t
  return %r : !t
}

// -----

!t = tensor<8xf32>
func.func @lost_write(%x: !t, %m: memref<8xf32>) -> !t {
  %t = bufferization.to_tensor %m restrict writable : memref<8xf32> to !t
  // expected-error @+1 {{cannot write in place}}
  %u = bufferization.materialize_in_destination %x in %t : (!t, !t) -> !t
  %r = arith.addf %t, %u : !t
  return %r : !t
}
