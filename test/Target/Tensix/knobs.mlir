// DEFINE: %{resolve} = logos-opt %s --convert-linalg-to-logos --logos-resolve-tensix-knobs
// RUN: %{resolve} | FileCheck %s --check-prefixes=CHECK,DEFAULTS -DARCH=blackhole -DFLOAT=HiFi4 -DINT=HiFi4 -DOWN=LoFi
// RUN: %{resolve}=arch=wormhole | FileCheck %s --check-prefixes=CHECK,DEFAULTS -DARCH=wormhole -DFLOAT=HiFi3 -DINT=HiFi4 -DOWN=LoFi
// RUN: env LOGOS_TT_FIDELITY=HiFi2 %{resolve} | FileCheck %s -DARCH=blackhole -DFLOAT=HiFi2 -DINT=HiFi2 -DOWN=HiFi2
// RUN: env LOGOS_TT_FIDELITY=HiFi2 %{resolve}=fidelity=hifi3 | FileCheck %s -DARCH=blackhole -DFLOAT=HiFi3 -DINT=HiFi3 -DOWN=HiFi3
// RUN: not %{resolve}=packer=maybe 2>&1 | FileCheck %s --check-prefix=INVALID
// INVALID: invalid packer 'maybe': expected one of No, InLocalMemory, IntoTheOutput

// CHECK: logos.arch = "[[ARCH]]"
// CHECK-LABEL: func @floats
// CHECK:         knobs {dst = "f32", fidelity = "[[FLOAT]]",
// DEFAULTS-SAME:   k_block = 160 : i64, packer = "IntoTheOutput", partial = "f32", reload = "Exact",
// CHECK-SAME:      weights = "bf16"}
func.func @floats(%a: tensor<8x300xbf16>, %b: tensor<300x8xbf16>) -> tensor<8x8xf32> {
  %zero = arith.constant dense<0.0> : tensor<8x8xf32>
  %c = linalg.matmul ins(%a, %b : tensor<8x300xbf16>, tensor<300x8xbf16>)
                     outs(%zero : tensor<8x8xf32>) -> tensor<8x8xf32>
  return %c : tensor<8x8xf32>
}

// CHECK-LABEL: func @integers
// CHECK:         knobs {fidelity = "[[INT]]",
// DEFAULTS-SAME:   k_block = 320 : i64, packer = "InLocalMemory"}
func.func @integers(%a: tensor<8x300xi8>, %b: tensor<300x8xi8>) -> tensor<8x8xi32> {
  %zero = arith.constant dense<0> : tensor<8x8xi32>
  %c = linalg.matmul ins(%a, %b : tensor<8x300xi8>, tensor<300x8xi8>)
                     outs(%zero : tensor<8x8xi32>) -> tensor<8x8xi32>
  return %c : tensor<8x8xi32>
}

// CHECK-LABEL: func @own_knobs
// CHECK:         knobs {dst = "f32", fidelity = "[[OWN]]",
// DEFAULTS-SAME:   k_block = 160 : i64, packer = "InLocalMemory", partial = "f32",
// CHECK-SAME:      tier = "Avx2", weights = "bfp8_b"}
func.func @own_knobs(%a: tensor<8x300xbf16>, %b: tensor<300x8xbf16>) -> tensor<8x8xbf16> {
  %zero = arith.constant dense<0.0> : tensor<8x8xbf16>
  %c = linalg.matmul {logos.fidelity = "LoFi", logos.weights = "bfp8_b", logos.tier = "Avx2"}
                     ins(%a, %b : tensor<8x300xbf16>, tensor<300x8xbf16>)
                     outs(%zero : tensor<8x8xbf16>) -> tensor<8x8xbf16>
  return %c : tensor<8x8xbf16>
}
