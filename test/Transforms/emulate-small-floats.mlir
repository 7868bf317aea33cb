// RUN: logos-opt %s --logos-emulate-small-floats -split-input-file -verify-diagnostics | FileCheck %s

// CHECK-LABEL: @bf16(%arg0: vector<8xi16>)
// CHECK-NEXT: arith.extui
// CHECK-NEXT: arith.constant dense<16>
// CHECK-NEXT: arith.shli
// CHECK-NEXT: arith.bitcast
// CHECK-NEXT: return
func.func @bf16(%x: vector<8xbf16>) -> vector<8xf32> {
  %r = arith.extf %x : vector<8xbf16> to vector<8xf32>
  return %r : vector<8xf32>
}

// CHECK-LABEL: @native_f16
// CHECK: arith.extf {{.+}} : f16 to f32
// CHECK: math.sqrt {{.+}} : f32
// CHECK: arith.truncf {{.+}} : f32 to f16
func.func @native_f16(%x: f16) -> f16 attributes {logos.target_features = "+avx2,+f16c"} {
  %r = math.sqrt %x : f16
  return %r : f16
}

// CHECK-LABEL: @intrinsic
// CHECK: llvm.call_intrinsic {{.+}} : (vector<4xf32>, vector<8xbf16>, vector<8xbf16>)
func.func @intrinsic(%sum: vector<4xf32>, %x: vector<8xbf16>) -> vector<4xf32> {
  %r = llvm.call_intrinsic "llvm.x86.avx512bf16.dpbf16ps.128"(%sum, %x, %x)
      : (vector<4xf32>, vector<8xbf16>, vector<8xbf16>) -> vector<4xf32>
  return %r : vector<4xf32>
}

// -----

func.func @quad(%x: f32) -> f128 {
  // expected-error @+1 {{computes in 'f128', which is not supported}}
  %r = arith.extf %x : f32 to f128
  return %r : f128
}

// -----

func.func @atomic(%x: bf16, %sum: memref<bf16>) -> bf16 {
  // expected-error @+1 {{is not supported on 'bf16'}}
  %r = memref.atomic_rmw addf %x, %sum[] : (bf16, memref<bf16>) -> bf16
  return %r : bf16
}
