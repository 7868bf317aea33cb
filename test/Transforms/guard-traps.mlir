// RUN: logos-opt %s --logos-guard-traps -split-input-file -verify-diagnostics | FileCheck %s

// CHECK-LABEL: @lanes
// CHECK: vector.reduction <and>
// CHECK-NEXT: cf.assert %{{.+}}, "integer division by zero"
// CHECK-NEXT: arith.remui
func.func @lanes(%a: vector<3xi8>, %b: vector<3xi8>) -> vector<3xi8> {
  %r = arith.remui %a, %b : vector<3xi8>
  return %r : vector<3xi8>
}

// CHECK-LABEL: @logos.kernel
// CHECK-NOT: cf.assert
func.func @logos.kernel(%buffer: memref<8xf32>, %i: index) -> f32 attributes {no_inline} {
  %c4 = arith.constant 4 : index
  %j = arith.divsi %i, %c4 : index
  %r = memref.load %buffer[%j] : memref<8xf32>
  return %r : f32
}

// -----

func.func @huge() {
  // expected-error @+1 {{is too large to address}}
  %0 = memref.alloc() : memref<4294967296x4294967296xf32>
  return
}
