// A late pass says what must run before it, and does not leave broken IR.

// RUN: split-file %s %t
// DEFINE: %{refuse} = logos-opt --verify-diagnostics
// RUN: %{refuse} %t/contraction.mlir --logos-emulate-small-floats
// RUN: %{refuse} %t/division.mlir --logos-guard-traps
// RUN: %{refuse} %t/function.mlir --logos-inline-math
// RUN: %{refuse} %t/bitcast.mlir --logos-prepare-bufferization
// RUN: %{refuse} %t/crop.mlir --logos-bufferize
// RUN: %{refuse} %t/allocator.mlir --logos-return-status

//--- contraction.mlir
!t = tensor<2x2xbf16>
func.func @f(%x: !t) -> !t {
  // expected-error @+1 {{must be lowered to loops before this pass}}
  %r = linalg.matmul ins(%x, %x : !t, !t) outs(%x : !t) -> !t
  return %r : !t
}

//--- division.mlir
func.func @f(%x: tensor<2xi32>, %y: tensor<2xi32>) -> tensor<2xi32> {
  // expected-error @+1 {{must be lowered to loops before this pass}}
  %r = arith.divsi %x, %y : tensor<2xi32>
  return %r : tensor<2xi32>
}

//--- function.mlir
func.func @f(%x: tensor<2xf32>) -> tensor<2xf32> {
  // expected-error @+1 {{must be lowered to loops before this pass}}
  %r = math.tanh %x : tensor<2xf32>
  return %r : tensor<2xf32>
}

//--- bitcast.mlir
func.func @f(%x: tensor<2xui8>) -> tensor<2xi8> {
  // expected-error @+1 {{needs logos-make-signless first}}
  %r = tensor.bitcast %x : tensor<2xui8> to tensor<2xi8>
  return %r : tensor<2xi8>
}

//--- crop.mlir
func.func @f(%x: tensor<4xf32>, %zero: f32) -> tensor<3xf32> {
  // expected-error @+1 {{needs logos-expand-tensor-ops first}}
  %r = tensor.pad %x low[-1] high[0] {
  ^bb0(%i: index):
    tensor.yield %zero : f32
  } : tensor<4xf32> to tensor<3xf32>
  return %r : tensor<3xf32>
}

//--- allocator.mlir
// expected-error @+1 {{must be converted to LLVM before this pass}}
func.func private @malloc()
