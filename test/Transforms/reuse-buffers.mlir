// RUN: logos-opt %s --logos-reuse-buffers | FileCheck %s

func.func private @use(memref<16xf32>, memref<20xf32>)

// The third takes the first's place, and no two that are live together overlap.
// CHECK-LABEL: func @shared(
// CHECK:      %[[ARENA:.+]] = memref.alloc() {alignment = 64 : i64} : memref<192xi8>
// CHECK-NEXT: %[[A:.+]] = arith.constant 0 : index
// CHECK-NEXT: memref.view %[[ARENA]][%[[A]]][] : memref<192xi8> to memref<16xf32>
// CHECK-NEXT: %[[B:.+]] = arith.constant 64 : index
// CHECK-NEXT: memref.view %[[ARENA]][%[[B]]][] : memref<192xi8> to memref<20xf32>
// CHECK-NEXT: call @use
// CHECK-NEXT: %[[C:.+]] = arith.constant 0 : index
// CHECK-NEXT: memref.view %[[ARENA]][%[[C]]][] : memref<192xi8> to memref<16xf32>
// CHECK-NEXT: call @use
// CHECK-NEXT: memref.dealloc %[[ARENA]]
// CHECK-NEXT: return
func.func @shared() {
  %a = memref.alloc() : memref<16xf32>
  %b = memref.alloc() : memref<20xf32>
  call @use(%a, %b) : (memref<16xf32>, memref<20xf32>) -> ()
  memref.dealloc %a : memref<16xf32>
  %c = memref.alloc() : memref<16xf32>
  call @use(%c, %b) : (memref<16xf32>, memref<20xf32>) -> ()
  memref.dealloc %b : memref<20xf32>
  memref.dealloc %c : memref<16xf32>
  return
}

// CHECK-LABEL: func @left_alone(
// CHECK-NOT: memref.view
func.func @left_alone(%size: index) -> memref<16xf32> {
  %returned = memref.alloc() : memref<16xf32>
  %dynamic = memref.alloc(%size) : memref<?xf32>
  %paged = memref.alloc() {alignment = 4096} : memref<16xf32>
  %only = memref.alloc() : memref<16xf32>
  memref.dealloc %dynamic : memref<?xf32>
  memref.dealloc %paged : memref<16xf32>
  memref.dealloc %only : memref<16xf32>
  return %returned : memref<16xf32>
}
