// RUN: logos-opt %s --logos-gather-slices | FileCheck %s

!whole = tensor<4x64x99xf32>
!part = tensor<64x32xf32>

// CHECK-LABEL: func @read(
// CHECK-NOT: extract_slice
// CHECK: %[[I:.+]] = linalg.index 0
// CHECK: %[[J:.+]] = linalg.index 1
// CHECK: %[[STEP:.+]] = arith.muli %[[J]], %c3
// CHECK: %[[AT:.+]] = arith.addi %[[STEP]], %c1
// CHECK: tensor.extract %{{.+}}[%{{.+}}, %[[I]], %[[AT]]]
func.func @read(%x: !whole, %out: !part) -> !part {
  %slice = tensor.extract_slice %x[2, 0, 1] [1, 64, 32] [1, 1, 3] : !whole to !part
  %r = linalg.exp ins(%slice : !part) outs(%out : !part) -> !part
  return %r : !part
}

// CHECK-LABEL: func @destination(
// CHECK: tensor.extract_slice
func.func @destination(%x: !whole, %in: !part) -> !part {
  %slice = tensor.extract_slice %x[2, 0, 0] [1, 64, 32] [1, 1, 1] : !whole to !part
  %r = linalg.exp ins(%in : !part) outs(%slice : !part) -> !part
  return %r : !part
}
