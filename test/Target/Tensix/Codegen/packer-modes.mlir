// DEFINE: %{lower} = logos-opt %s --logos-to-tensix
// RUN: %{lower}='k-block=32 packer=No' | FileCheck %s --check-prefixes=CHECK,SPILL --implicit-check-not=l1_acc
// RUN: %{lower}='k-block=32 packer=in-local-memory' | FileCheck %s --check-prefixes=CHECK,LOCAL
// RUN: %{lower}='k-block=32' | FileCheck %s --check-prefixes=CHECK,OUTPUT --implicit-check-not=tensix.copy
// RUN: %{lower}='k-block=32 packer=No reload=Tf32' | FileCheck %s --check-prefix=TF32

// The lowered program prints, parses, verifies and runs on its own.
// RUN: %{lower}='fidelity=HiFi2' --emit-bytecode -o %t
// RUN: logos-opt %t --mlir-print-op-generic | logos-opt --tensix-verify -o %t.mlir
// RUN: logos-run %t.mlir --target tensix --output %t.lowered.npy --ledger - | FileCheck %s --check-prefix=LEDGER
// RUN: logos-run %s --target tensix --fidelity HiFi2 --output %t.source.npy
// RUN: cmp %t.lowered.npy %t.source.npy
// RUN: not logos-run %t.mlir --target tensix --fidelity LoFi 2>&1 | FileCheck %s --check-prefix=FIXED
// RUN: not logos-run %t.mlir --target tensix --check 2>&1 | FileCheck %s --check-prefix=UNCHECKED
// LEDGER: "fidelity":"HiFi2"
// FIXED: error: 'tensix.program' op is already lowered, so its fidelity cannot be set
// UNCHECKED: error: a lowered program has no reference

// CHECK: module attributes {logos.arch = "blackhole"}
// CHECK:   %[[A:.*]] = tensix.tilize %arg0 {{.*}} -> !tensix.tiles<bf16, 1x32x160>
// CHECK:   %[[B:.*]] = tensix.tilize %arg1 {{.*}} -> !tensix.tiles<bf16, 1x160x32>
// CHECK:   %[[C:.*]] = tensix.launch @matmul(%[[A]], %[[B]])
// CHECK:   tensix.untilize %[[C]]
// CHECK: tensix.program @matmul grid(1, 1) fidelity(HiFi4) dst(f32)
// CHECK:   %out = tensix.cb "out" address([[OUT:[0-9]+]]) : !tensix.cb<f32, 1>

// Every block but the first reloads.
// SPILL:      %partials = tensix.cb "partials" address({{.*}}) unpack_to_dst
// SPILL:      tensix.kernel compute
// SPILL:        tensix.pack {{.*}} into %partials
// SPILL:        scf.for %{{.*}} = %c0 to %c3
// SPILL:          tensix.copy %partials
// SPILL:          tensix.pack {{.*}} into %partials
// SPILL:        }
// SPILL:        tensix.copy %partials
// SPILL:        tensix.pack {{.*}} into %out

// TF32: %partials = tensix.cb "partials" address({{[0-9]+}}) :

// The middle blocks add in L1, and only the last reloads.
// LOCAL:      tensix.kernel compute
// LOCAL:        tensix.pack {{.*}} into %partials
// LOCAL:        tensix.l1_acc true
// LOCAL-NEXT:   scf.for %{{.*}} = %c0 to %c2
// LOCAL-NOT:    tensix.copy
// LOCAL:        tensix.l1_acc false
// LOCAL:        tensix.copy %partials
// LOCAL:        tensix.pack {{.*}} into %out

// One region under two indices, guarded against the writer, and no reload.
// OUTPUT:      %partials = tensix.cb "partials" address([[OUT]]) : !tensix.cb<f32, 1>
// OUTPUT:      tensix.startup
// OUTPUT-NEXT: tensix.reserve_back %out, 1
// OUTPUT:      tensix.pack {{.*}} into %partials
// OUTPUT:      tensix.l1_acc true
// OUTPUT-NEXT: scf.for %{{.*}} = %c0 to %c3
// OUTPUT:      tensix.pack {{.*}} into %out
// OUTPUT:      tensix.l1_acc false
func.func @main(%a: tensor<32x160xbf16>, %b: tensor<160x32xbf16>) -> tensor<32x32xf32> {
  %zero = arith.constant dense<0.0> : tensor<32x32xf32>
  %c = linalg.matmul ins(%a, %b : tensor<32x160xbf16>, tensor<160x32xbf16>)
                     outs(%zero : tensor<32x32xf32>) -> tensor<32x32xf32>
  return %c : tensor<32x32xf32>
}
