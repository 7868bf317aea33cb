// RUN: logos-opt %s --logos-hoist-packing | FileCheck %s

!t = tensor<16xf32>
!m = memref<16xf32>
func.func private @logos.part(%to: !m, %from: !m) attributes {no_inline} { return }
func.func private @logos.pack(%from: !m, %to: !m) attributes {no_inline, logos.packs} { return }
func.func private @logos.read(%packed: !m) attributes {no_inline} { return }
func.func private @foreign(!m)

// A copy and then two kernels write the weights, and all three move.
// CHECK-LABEL: func @several_writers(
// CHECK-NOT:     call @logos.p
// CHECK:         call @logos.read
// CHECK-LABEL: func @several_writers_prepare(
// CHECK:         %[[W:.+]] = memref.alloc
// CHECK:         materialize_in_destination %{{.*}} in writable %[[W]]
// CHECK-COUNT-2: call @logos.part(%[[W]],
// CHECK:         call @logos.pack
func.func @several_writers(%a: !t {logos.stationary}, %b: !t {logos.stationary}) {
  %from = bufferization.to_buffer %b read_only : !t to !m
  %w = memref.alloc() : !m
  bufferization.materialize_in_destination %a in writable %w : (!t, !m) -> ()
  call @logos.part(%w, %from) : (!m, !m) -> ()
  call @logos.part(%w, %from) : (!m, !m) -> ()
  %packed = memref.alloc() : !m
  call @logos.pack(%w, %packed) : (!m, !m) -> ()
  call @logos.read(%packed) : (!m) -> ()
  return
}

// One writer waits for the run, so all do.
// CHECK-LABEL: func @late_writer(
// CHECK:         materialize_in_destination
// CHECK:         call @logos.part
// CHECK:         call @logos.pack
// CHECK-LABEL: func @late_writer_prepare(
// CHECK-NOT:     call
func.func @late_writer(%a: !t {logos.stationary}, %x: !t) {
  %from = bufferization.to_buffer %x read_only : !t to !m
  %w = memref.alloc() : !m
  bufferization.materialize_in_destination %a in writable %w : (!t, !m) -> ()
  call @logos.part(%w, %from) : (!m, !m) -> ()
  %packed = memref.alloc() : !m
  call @logos.pack(%w, %packed) : (!m, !m) -> ()
  call @logos.read(%packed) : (!m) -> ()
  return
}

// The first packing sees other bytes than the second, and stays between the writers.
// CHECK-LABEL: func @between_writers(
// CHECK:         materialize_in_destination
// CHECK:         call @logos.pack
// CHECK-NOT:     call @logos.pack
// CHECK-LABEL: func @between_writers_prepare(
// CHECK:         call @logos.part
// CHECK-NEXT:    call @logos.pack
func.func @between_writers(%a: !t {logos.stationary}) {
  %from = bufferization.to_buffer %a read_only : !t to !m
  %w = memref.alloc() : !m
  %early = memref.alloc() : !m
  %late = memref.alloc() : !m
  bufferization.materialize_in_destination %a in writable %w : (!t, !m) -> ()
  call @logos.pack(%w, %early) : (!m, !m) -> ()
  call @logos.part(%w, %from) : (!m, !m) -> ()
  call @logos.pack(%w, %late) : (!m, !m) -> ()
  call @logos.read(%early) : (!m) -> ()
  call @logos.read(%late) : (!m) -> ()
  return
}

// Nothing moves if a writer may not run, or if foreign code has the buffer.
// CHECK-LABEL: func @unknown_writers(
// CHECK-COUNT-2: call @logos.pack
// CHECK-LABEL: func @unknown_writers_prepare(
// CHECK-NOT:     call
func.func @unknown_writers(%a: !t {logos.stationary}, %flag: i1) {
  %from = bufferization.to_buffer %a read_only : !t to !m
  %v = memref.alloc() : !m
  scf.if %flag {
    func.call @logos.part(%v, %from) : (!m, !m) -> ()
  }
  %w = memref.alloc() : !m
  call @foreign(%w) : (!m) -> ()
  %p = memref.alloc() : !m
  %q = memref.alloc() : !m
  call @logos.pack(%v, %p) : (!m, !m) -> ()
  call @logos.pack(%w, %q) : (!m, !m) -> ()
  call @logos.read(%p) : (!m) -> ()
  call @logos.read(%q) : (!m) -> ()
  return
}

// Views at different offsets are different weights.
// CHECK-LABEL: func @offsets(
// CHECK-SAME:    memref<128xi8> {logos.packed}
// CHECK-LABEL: func @offsets_prepare(
// CHECK-COUNT-2: call @logos.pack
// CHECK-NEXT:    return
func.func @offsets(%a: tensor<128xi8> {logos.stationary}) {
  %bytes = bufferization.to_buffer %a read_only : tensor<128xi8> to memref<128xi8>
  %0 = arith.constant 0 : index
  %64 = arith.constant 64 : index
  %low = memref.view %bytes[%0][] : memref<128xi8> to !m
  %high = memref.view %bytes[%64][] : memref<128xi8> to !m
  %again = memref.view %bytes[%64][] : memref<128xi8> to !m
  %p = memref.alloc() : !m
  %q = memref.alloc() : !m
  %r = memref.alloc() : !m
  call @logos.pack(%low, %p) : (!m, !m) -> ()
  call @logos.pack(%high, %q) : (!m, !m) -> ()
  call @logos.pack(%again, %r) : (!m, !m) -> ()
  call @logos.read(%p) : (!m) -> ()
  call @logos.read(%q) : (!m) -> ()
  call @logos.read(%r) : (!m) -> ()
  return
}

// The second packing builds on the first one's work, which is done once.
// CHECK-LABEL: func @chained(
// CHECK-NOT:     arith.negf
// CHECK:       func private @{{.*}}() attributes {logos.initializer}
// CHECK:         arith.negf
// CHECK-NOT:     arith.negf
// CHECK:         call @logos.pack
// CHECK:         arith.negf
// CHECK-NOT:     arith.negf
// CHECK:         call @logos.pack
// CHECK-NOT:   logos.initializer
func.func @chained() {
  %c = arith.constant dense<1.0> : !t
  %a = arith.negf %c : !t
  %b = arith.negf %a : !t
  %from_a = bufferization.to_buffer %a read_only : !t to !m
  %from_b = bufferization.to_buffer %b read_only : !t to !m
  %p = memref.alloc() : !m
  %q = memref.alloc() : !m
  call @logos.pack(%from_a, %p) : (!m, !m) -> ()
  call @logos.pack(%from_b, %q) : (!m, !m) -> ()
  call @logos.read(%p) : (!m) -> ()
  call @logos.read(%q) : (!m) -> ()
  return
}
