// RUN: logos-opt %s --logos-share-packings | FileCheck %s

!m = memref<4xf32>
func.func private @logos.pack(!m, !m)
memref.global "private" constant @ones : !m = dense<1.0>
memref.global "private" constant @twos : !m = dense<2.0>

// The second initializer equals the first. The third reads another constant.
// CHECK:     memref.global "private" @logos.weights.1
// CHECK-NOT: @logos.weights.{{[23]}}
// CHECK:     memref.global "private" @logos.weights.4
// CHECK:     func private @first
// CHECK-NOT: func private @second
// CHECK:     func private @third
memref.global "private" @logos.weights.0 : !m = uninitialized
memref.global "private" @logos.weights.1 : !m = uninitialized
memref.global "private" @logos.weights.2 : !m = uninitialized
memref.global "private" @logos.weights.3 : !m = uninitialized
memref.global "private" @logos.weights.4 : !m = uninitialized
memref.global "private" @logos.weights.5 : !m = uninitialized
func.func private @first() attributes {logos.initializer} {
  %c = memref.get_global @ones : !m
  %a = memref.get_global @logos.weights.0 : !m
  call @logos.pack(%c, %a) : (!m, !m) -> ()
  %b = memref.get_global @logos.weights.1 : !m
  call @logos.pack(%a, %b) : (!m, !m) -> ()
  return
}
func.func private @second() attributes {logos.initializer} {
  %c = memref.get_global @ones : !m
  %a = memref.get_global @logos.weights.2 : !m
  call @logos.pack(%c, %a) : (!m, !m) -> ()
  %b = memref.get_global @logos.weights.3 : !m
  call @logos.pack(%a, %b) : (!m, !m) -> ()
  return
}
func.func private @third() attributes {logos.initializer} {
  %c = memref.get_global @twos : !m
  %a = memref.get_global @logos.weights.4 : !m
  call @logos.pack(%c, %a) : (!m, !m) -> ()
  %b = memref.get_global @logos.weights.5 : !m
  call @logos.pack(%a, %b) : (!m, !m) -> ()
  return
}

// CHECK-LABEL: func @block(
// CHECK-NEXT:    get_global @logos.weights.1
// CHECK-NEXT:    get_global @logos.weights.5
func.func @block() -> (!m, !m) attributes {logos.block} {
  %a = memref.get_global @logos.weights.3 : !m
  %b = memref.get_global @logos.weights.5 : !m
  return %a, %b : !m, !m
}
