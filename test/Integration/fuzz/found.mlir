// Programs on which the fuzzer found a fault.

// DEFINE: %{check} = logos-run %s --check --entry
// RUN: %{check} scalar_resource | FileCheck %s
// CHECK: LOGOS_MM_PASS

func.func @scalar_resource(%x: tensor<f32>) -> (tensor<f32>, tensor<bf16>, tensor<i1>) {
  %a = arith.constant dense_resource<one> : tensor<f32>
  %b = arith.constant dense_resource<half> : tensor<bf16>
  %c = arith.constant dense_resource<yes> : tensor<i1>
  %sum = arith.addf %x, %a : tensor<f32>
  return %sum, %b, %c : tensor<f32>, tensor<bf16>, tensor<i1>
}

{-# dialect_resources: {builtin: {
  one: "0x040000000000803F", half: "0x02000000003F", yes: "0x0100000001"
}} #-}
