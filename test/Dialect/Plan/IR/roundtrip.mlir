// RUN: logos-opt %s > %t.mlir
// RUN: FileCheck %s < %t.mlir
// RUN: logos-opt %t.mlir | diff %t.mlir -
// RUN: logos-opt %s --mlir-print-op-generic | logos-opt | diff %t.mlir -

// CHECK-LABEL: func @contraction(
// CHECK-SAME:      %[[A:.*]]: tensor<4x6xi8>, %[[W:.*]]: tensor<8x3xi8>, %[[INTO:.*]]: tensor<4x16xi16>
// CHECK-NEXT:    plan.nest sealed (M: 4, "N / 1": 8, K: 6 folded)
// CHECK-NEXT:      read %[[A]][6, 0, 1] as ui8 to i16 less 128 : tensor<4x6xi8>,
// CHECK-NEXT:           %[[W]][0, 6, 1] as i4 to i8 to i16 : tensor<8x3xi8>
// CHECK-NEXT:      contract Mul
// CHECK-NEXT:      knobs {tier = "Scalar"}
// CHECK-NEXT:      write [16, 2, 0] + 1 into %[[INTO]] : tensor<4x16xi16>
func.func @contraction(%a: tensor<4x6xi8>, %w: tensor<8x3xi8>, %into: tensor<4x16xi16>)
    -> tensor<4x16xi16> {
  %y = plan.nest sealed (M: 4, "N / 1": 8, K: 6 folded)
    read %a[6, 0, 1] as ui8 to i16 less 128 : tensor<4x6xi8>,
         %w[0, 6, 1] as i4 to i8 to i16 : tensor<8x3xi8>
    contract Mul knobs {tier = "Scalar"}
    write [16, 2, 0] + 1 into %into : tensor<4x16xi16>
  return %y : tensor<4x16xi16>
}

// CHECK-LABEL: func @every_clause(
// CHECK:         read [0, 1] + 2 as index,
// CHECK-NEXT:         %{{.*}} table : tensor<9xf64>,
// CHECK-NEXT:         %{{.*}}[1, 0] : tensor<3xf64>
// CHECK-NEXT:    map {
// CHECK:         reduce addf from -0.000000e+00 : f64
// CHECK-NEXT:    then {
// CHECK:         write [1, 0] {note} : tensor<3xf64>
func.func @every_clause(%table: tensor<9xf64>, %scale: tensor<3xf64>) -> tensor<3xf64> {
  %y = plan.nest (D: 3, R: 5 folded)
    read [0, 1] + 2 as index, %table table : tensor<9xf64>, %scale[1, 0] : tensor<3xf64>
    map {
    ^bb0(%i: index, %whole: tensor<9xf64>):
      %x = tensor.extract %whole[%i] : tensor<9xf64>
      logos.yield %x : f64
    }
    reduce addf from -0.0 : f64
    then {
    ^bb0(%sum: f64, %factor: f64):
      %x = arith.mulf %sum, %factor : f64
      logos.yield %x : f64
    }
    write [1, 0] {note} : tensor<3xf64>
  return %y : tensor<3xf64>
}

// CHECK-LABEL: func @kernel(
// CHECK-NEXT:    plan.kernel rows(1) -> tensor<f32>, tensor<1xf32> {
// CHECK-NEXT:      %[[A:.*]] = plan.nest ()
// CHECK:           %[[B:.*]] = plan.nest ()
// CHECK:           plan.yield %[[A]], %[[B]] : tensor<f32>, tensor<1xf32>
func.func @kernel(%x: tensor<4xf32>) -> (tensor<f32>, tensor<1xf32>) {
  %y:2 = plan.kernel rows(1) -> tensor<f32>, tensor<1xf32> {
    %a = plan.nest () read %x[] + 3 : tensor<4xf32> write [] : tensor<f32>
    %b = plan.nest () read %a[] : tensor<f32> write [] : tensor<1xf32>
    plan.yield %a, %b : tensor<f32>, tensor<1xf32>
  }
  return %y#0, %y#1 : tensor<f32>, tensor<1xf32>
}

// CHECK-LABEL: func @limits_and_shifts(
// CHECK:         plan.nest (D0: %arg2 upto 4, D1: 2)
// CHECK-NEXT:      read %arg0[2, 1] at %arg3 : tensor<16xf32>
// CHECK-NEXT:      write [4, 1] + 1 at %arg2 into %arg1 : tensor<32xf32>
func.func @limits_and_shifts(%x: tensor<16xf32>, %into: tensor<32xf32>, %n: index, %i: index)
    -> tensor<32xf32> {
  %y = plan.nest (D0: %n upto 4, D1: 2) read %x[2, 1] at %i : tensor<16xf32>
    write [4, 1] + 1 at %n into %into : tensor<32xf32>
  return %y : tensor<32xf32>
}

// CHECK-LABEL: func @exchange(
// CHECK:         plan.exchange %arg0 rows(8) limit(%arg1) starts [0, 0] sends [24, 24] receives [24, 16]
func.func @exchange(%x: tensor<24xf32>, %n: index) -> tensor<40xf32> {
  %y = plan.exchange %x rows(8) limit(%n) starts [0, 0] sends [24, 24] receives [24, 16]
    : tensor<24xf32> -> tensor<40xf32>
  return %y : tensor<40xf32>
}
