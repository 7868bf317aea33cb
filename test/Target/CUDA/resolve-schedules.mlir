// RUN: logos-opt %s --convert-linalg-to-logos -o %t
// RUN: logos-opt %t --logos-resolve-schedules | FileCheck %s
// RUN: logos-opt %t --logos-resolve-schedules='arch=SM80 schedule=cyclic writers=5' \
// RUN:   | FileCheck %s --check-prefix=FORCED
// RUN: not logos-opt %t --logos-resolve-schedules=writers=33 2>&1 | FileCheck %s --check-prefix=MANY
// RUN: not logos-opt %t --logos-resolve-schedules=arch=wormhole 2>&1 | FileCheck %s --check-prefix=ARCH
// RUN: not logos-opt %t --logos-resolve-schedules=schedule=atomic 2>&1 | FileCheck %s --check-prefix=WORD

// CHECK: module attributes {logos.arch = "sm_90"}
// FORCED: module attributes {logos.arch = "sm_80"}
// FORCED-COUNT-4: knobs {schedule = "Cyclic", writers = 5 : i64}
// MANY: error: cannot have 33 writers: each is a warp, and a workgroup has 1 to 32
// ARCH: error: invalid arch 'wormhole' for a GPU: expected one of sm_80, sm_90
// WORD: error: invalid schedule 'atomic': expected one of Cyclic, Slots

// The default is the same for one row and for many.
// CHECK-LABEL: @defaults
// CHECK-COUNT-2: knobs {schedule = "Slots", writers = 8 : i64}
func.func @defaults(%one: tensor<1x4096xbf16>, %many: tensor<999x4096xbf16>,
                    %w: tensor<4096x4096xbf16>, %a: tensor<1x4096xf32>, %b: tensor<999x4096xf32>)
    -> (tensor<1x4096xf32>, tensor<999x4096xf32>) {
  %0 = linalg.matmul ins(%one, %w : tensor<1x4096xbf16>, tensor<4096x4096xbf16>)
      outs(%a : tensor<1x4096xf32>) -> tensor<1x4096xf32>
  %1 = linalg.matmul ins(%many, %w : tensor<999x4096xbf16>, tensor<4096x4096xbf16>)
      outs(%b : tensor<999x4096xf32>) -> tensor<999x4096xf32>
  return %0, %1 : tensor<1x4096xf32>, tensor<999x4096xf32>
}

// CHECK-LABEL: @own_knobs
// CHECK: contract Mul
// CHECK-NEXT: knobs {schedule = "Cyclic", writers = 1 : i64}
// CHECK: reduce addf
// CHECK-NEXT: knobs {schedule = "Slots", writers = 3 : i64}
func.func @own_knobs(%x: tensor<16x16xf32>, %y: tensor<16xf32>)
    -> (tensor<16x16xf32>, tensor<16xf32>) {
  %0 = linalg.matmul {logos.schedule = "Cyclic"} ins(%x, %x : tensor<16x16xf32>, tensor<16x16xf32>)
      outs(%x : tensor<16x16xf32>) -> tensor<16x16xf32>
  %1 = linalg.reduce { arith.addf } ins(%x : tensor<16x16xf32>) outs(%y : tensor<16xf32>)
      dimensions = [1] {logos.writers = 3}
  return %0, %1 : tensor<16x16xf32>, tensor<16xf32>
}
