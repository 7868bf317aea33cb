// RUN: logos-opt %s --convert-linalg-to-logos -o %t
// RUN: logos-opt %t --logos-resolve-tiers | FileCheck %s --check-prefix=IR
// RUN: env LOGOS_TIER=avx2 logos-opt %t --logos-resolve-tiers | FileCheck %s -DTIER=Avx2
// RUN: env LOGOS_TIER=avx2 logos-opt %t --logos-resolve-tiers=tier=SCALAR \
// RUN:   | FileCheck %s -DTIER=Scalar
// RUN: logos-opt %t --logos-resolve-tiers=tier=sme2 | FileCheck %s --check-prefix=SME
// RUN: env LOGOS_TIER=mmx not logos-opt %t --logos-resolve-tiers 2>&1 \
// RUN:   | FileCheck %s --check-prefix=UNKNOWN
// RUN: logos-opt %t --logos-resolve-tiers="tier=neon-i8mm-reserved threads=3" \
// RUN:   | FileCheck %s --check-prefix=ARM
// RUN: sed 's/tier(Scalar)/tier(NeonI8mmReserved)/' %t | not logos-opt --logos-resolve-tiers 2>&1 \
// RUN:   | FileCheck %s --check-prefix=MIXED
// RUN: sed 's/"Avx2"/"Sme2Reserved"/; s/tier(Scalar)//' %t | logos-opt --logos-resolve-tiers \
// RUN:   | FileCheck %s --check-prefix=SME

// ARM: llvm.target_triple = "aarch64-{{.*}}logos.threads = 3 : i64, logos.tier = "NeonI8mm"
// MIXED: error: tier Avx2 is for another architecture than the module's other tiers

// IR: module attributes {logos.target_cpu = "x86-64-v3", {{.*}} logos.tier = "Avx2"}
// IR: knobs {order = "Lanes", tier = "Scalar"}
// IR: knobs {order = "Ascending", tier = "Avx2"}

// CHECK: logos.tier = "[[TIER]]"
// CHECK-COUNT-2: knobs {order = "{{.*}}", tier = "[[TIER]]"}

// SME: llvm.target_triple = "aarch64-{{.*}}logos.tier = "Sme2"
// UNKNOWN: error: invalid LOGOS_TIER 'mmx': expected one of Scalar, Avx2,
!t = tensor<4x4xf32>
module attributes {logos.tier = "Avx2"} {
  func.func @main(%a: !t, %c: !t) -> !t {
    %p = linalg.matmul {logos.tier = "Scalar"} ins(%a, %a : !t, !t) outs(%c : !t) -> !t
    %q = linalg.matmul ins(%p, %a : !t, !t) outs(%c : !t) -> !t
    return %q : !t
  }
}
