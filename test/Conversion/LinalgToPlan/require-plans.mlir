// RUN: logos-opt %s --convert-linalg-to-plan --convert-logos-to-plan \
// RUN:   --logos-require-plans=target=Abacus --split-input-file --verify-diagnostics | FileCheck %s

!x = tensor<6x20xf32>
func.func @needed(%x: !x, %start: tensor<6xf32>) -> tensor<6xf32> {
  // expected-error @+1 {{cannot run on Abacus: it folds by arith.mulf, which no reduction does}}
  %y = linalg.reduce { arith.mulf } ins(%x : !x) outs(%start : tensor<6xf32>) dimensions = [1]
  return %y : tensor<6xf32>
}

// -----

// CHECK-LABEL: func @unused(
// CHECK-NOT:     linalg
!x = tensor<6x20xf32>
func.func @unused(%x: !x, %start: tensor<6xf32>) -> !x {
  %y = linalg.reduce { arith.mulf } ins(%x : !x) outs(%start : tensor<6xf32>) dimensions = [1]
  return %x : !x
}

// -----

#ax = #logos.axes<A = 6, B = 8>
!dm = !logos.dm<f32, #ax, element = "A, B">
func.func @ragged(%x: tensor<2x8x4xf32>) -> tensor<6x8xf32> {
  %dm = logos.to_dm %x layout("A # 8 / 4, B, A # 8 % 4") : tensor<2x8x4xf32> -> !dm
  // expected-error @+1 {{cannot run on Abacus: axis A is split into unequal parts}}
  %y = logos.from_dm %dm layout("A, B") : !dm -> tensor<6x8xf32>
  return %y : tensor<6x8xf32>
}
