// RUN: logos-opt %s --logos-expand-copies --logos-outline-loops | FileCheck %s

// CHECK-LABEL: @main
// CHECK: call @[[ZERO:linalg.fill.[0-9]+]](%arg0)
// CHECK-NEXT: call @[[ZERO]](%arg1)
// CHECK-NEXT: call @[[ONE:linalg.fill.[0-9]+]](%arg1)
// CHECK-NEXT: memref.copy
// CHECK-NEXT: memref.cast {{.+}} offset: ?
// CHECK-NEXT: call @linalg.copy
// CHECK: func.func private @[[ZERO]]
// CHECK-NEXT: arith.constant 0.0
// CHECK: func.func private @[[ONE]]
// CHECK-NEXT: arith.constant 1.0
func.func @main(%a: memref<4xf32>, %b: memref<4xf32>, %strided: memref<4xf32, strided<[2]>>) {
  %zero = arith.constant 0.0 : f32
  %one = arith.constant 1.0 : f32
  linalg.fill ins(%zero : f32) outs(%a : memref<4xf32>)
  linalg.fill ins(%zero : f32) outs(%b : memref<4xf32>)
  linalg.fill ins(%one : f32) outs(%b : memref<4xf32>)
  memref.copy %a, %b : memref<4xf32> to memref<4xf32>
  memref.copy %a, %strided : memref<4xf32> to memref<4xf32, strided<[2]>>
  return
}
