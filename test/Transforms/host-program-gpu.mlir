// RUN: logos-opt %s --logos-hoist-packing=device --logos-reuse-buffers=device -o %t
// RUN: FileCheck %s < %t
// RUN: logos-opt %t --logos-hoist-packing=device --logos-reuse-buffers=device | diff - %t

!m = memref<16xf32>
module attributes {gpu.container_module} {
gpu.module @k {
  gpu.func @map(%to: !m, %from: !m {llvm.readonly}) kernel { gpu.return }
  gpu.func @both(%x: !m, %y: !m) kernel { gpu.return }
}
memref.global constant @data : !m = dense<1.0>

// Constants come first in their arena. What a later phase reads is kept.
// CHECK-LABEL: func @phases(
// CHECK-SAME:    %{{.*}}: memref<16xf32> {logos.memory = {kept, offset = 0 : i64}, logos.stationary}
// CHECK:         memref.alloc() {logos.memory = {kept, offset = 256 : i64}, logos.phase = "load"}
// CHECK-NEXT:    memref.get_global {{.*}} {logos.memory = {kept, offset = 0 : i64}, logos.phase = "load"}
// CHECK-NEXT:    gpu.launch_func {{.*}} {logos.phase = "load"}
// CHECK-NEXT:    memref.alloc() {logos.memory = {offset = 0 : i64}, logos.phase = "prepare"}
// CHECK-NEXT:    gpu.launch_func {{.*}} {logos.phase = "prepare"}
// CHECK-NEXT:    memref.alloc() {logos.memory = {kept, offset = 256 : i64}, logos.phase = "prepare"}
// CHECK-NEXT:    gpu.launch_func {{.*}} {logos.phase = "prepare"}
// CHECK-NOT:     logos.phase
func.func @phases(%w: !m {logos.stationary}, %y: !m) {
  %1 = arith.constant 1 : index
  %a = memref.alloc() : !m
  %c = memref.get_global @data : !m
  gpu.launch_func @k::@map blocks in (%1, %1, %1) threads in (%1, %1, %1) args(%a : !m, %c : !m)
  %b = memref.alloc() : !m
  gpu.launch_func @k::@map blocks in (%1, %1, %1) threads in (%1, %1, %1) args(%b : !m, %w : !m)
  %d = memref.alloc() : !m
  gpu.launch_func @k::@map blocks in (%1, %1, %1) threads in (%1, %1, %1) args(%d : !m, %b : !m)
  gpu.launch_func @k::@map blocks in (%1, %1, %1) threads in (%1, %1, %1) args(%y : !m, %a : !m)
  gpu.launch_func @k::@map blocks in (%1, %1, %1) threads in (%1, %1, %1) args(%y : !m, %d : !m)
  gpu.launch_func @k::@map blocks in (%1, %1, %1) threads in (%1, %1, %1) args(%y : !m, %w : !m)
  return
}

// Writers of one buffer share the latest of their phases, with a reader between them.
// CHECK-LABEL: func @several_writers(
// CHECK-COUNT-3: gpu.launch_func {{.*}} {logos.phase = "prepare"}
// CHECK-NOT:     logos.phase
func.func @several_writers(%w: !m {logos.stationary}, %y: !m) {
  %1 = arith.constant 1 : index
  %c = memref.get_global @data : !m
  %a = memref.alloc() : !m
  %b = memref.alloc() : !m
  gpu.launch_func @k::@map blocks in (%1, %1, %1) threads in (%1, %1, %1) args(%a : !m, %c : !m)
  gpu.launch_func @k::@map blocks in (%1, %1, %1) threads in (%1, %1, %1) args(%b : !m, %a : !m)
  gpu.launch_func @k::@map blocks in (%1, %1, %1) threads in (%1, %1, %1) args(%a : !m, %w : !m)
  gpu.launch_func @k::@map blocks in (%1, %1, %1) threads in (%1, %1, %1) args(%y : !m, %a : !m)
  return
}

// The run stays behind a later writer's input, a reader between writers, and an argument that
// is not marked as only read. Marks from before count for nothing.
// CHECK-LABEL: func @near_misses(
// CHECK-NOT:     logos.phase
func.func @near_misses(%w: !m {logos.stationary}, %x: !m) {
  %1 = arith.constant 1 : index
  %a = memref.alloc() {logos.phase = "load"} : !m
  gpu.launch_func @k::@map blocks in (%1, %1, %1) threads in (%1, %1, %1) args(%a : !m, %w : !m)
  gpu.launch_func @k::@map blocks in (%1, %1, %1) threads in (%1, %1, %1) args(%a : !m, %x : !m)
  %b = memref.alloc() : !m
  gpu.launch_func @k::@map blocks in (%1, %1, %1) threads in (%1, %1, %1) args(%b : !m, %w : !m)
  gpu.launch_func @k::@map blocks in (%1, %1, %1) threads in (%1, %1, %1) args(%x : !m, %b : !m)
  gpu.launch_func @k::@map blocks in (%1, %1, %1) threads in (%1, %1, %1) args(%b : !m, %w : !m)
  %d = memref.alloc() : !m
  gpu.launch_func @k::@map blocks in (%1, %1, %1) threads in (%1, %1, %1) args(%d : !m, %w : !m)
  gpu.launch_func @k::@both blocks in (%1, %1, %1) threads in (%1, %1, %1) args(%x : !m, %d : !m)
  return
}

// A buffer lives from its first launch to its last, whenever it is allocated.
// CHECK-LABEL: func @lifetimes(
// CHECK:         memref.alloc() {logos.memory = {offset = 0 : i64}}
// CHECK-NEXT:    memref.alloc() {logos.memory = {offset = 256 : i64}}
// CHECK-NEXT:    memref.alloc() {logos.memory = {offset = 0 : i64}}
func.func @lifetimes(%x: !m) {
  %1 = arith.constant 1 : index
  %a = memref.alloc() : !m
  %b = memref.alloc() : !m
  %d = memref.alloc() : !m
  gpu.launch_func @k::@map blocks in (%1, %1, %1) threads in (%1, %1, %1) args(%a : !m, %x : !m)
  gpu.launch_func @k::@map blocks in (%1, %1, %1) threads in (%1, %1, %1) args(%b : !m, %a : !m)
  gpu.launch_func @k::@map blocks in (%1, %1, %1) threads in (%1, %1, %1) args(%d : !m, %b : !m)
  return
}
}
