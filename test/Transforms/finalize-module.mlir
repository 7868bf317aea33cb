// RUN: logos-opt %s --logos-finalize-module -split-input-file -verify-diagnostics | FileCheck %s

// CHECK: module {
module attributes {logos.target_cpu = "x86-64-v3", logos.target_features = "+avx2,+fma"} {
  // CHECK: llvm.func @logos_main() attributes {no_unwind, target_cpu = "x86-64-v3", target_features = #llvm.target_features<["+avx2", "+fma"]>}
  llvm.func @logos_main() attributes {logos.entry} {
    llvm.return
  }
  // CHECK: llvm.func internal @pack() attributes {no_unwind, target_cpu = "x86-64"}
  llvm.func @pack() attributes {logos.initializer, logos.target_cpu = "x86-64", logos.target_features = ""} {
    llvm.return
  }
  // CHECK: llvm.mlir.global_ctors ctors = [@pack]
}

// -----

// expected-error @+1 {{has no lowering to LLVM}}
%0 = tensor.empty() : tensor<4xf32>
