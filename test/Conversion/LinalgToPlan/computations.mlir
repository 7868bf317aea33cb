// RUN: logos-opt %s --convert-linalg-to-plan | FileCheck %s --implicit-check-not=linalg.
// RUN: %python -m check_functions %s

#all = affine_map<(i, j) -> (i, j)>
#row = affine_map<(i, j) -> (i)>
!x = tensor<6x20xf32>

// The accumulator is added to the finished sum.
// CHECK-LABEL: func @matmul(
// CHECK-SAME:      %[[A:[a-z0-9]+]]: {{.*}}, %[[B:[a-z0-9]+]]: {{.*}}, %[[C:[a-z0-9]+]]: tensor<6x20xf32>)
// CHECK-NEXT:    plan.nest (M: 6, N: 20, K: 8 folded)
// CHECK-NEXT:      read %[[A]][8, 0, 1] : tensor<6x8xbf16>,
// CHECK-NEXT:           %[[B]][0, 1, 20] : tensor<8x20xbf16>,
// CHECK-NEXT:           %[[C]][20, 1, 0] : tensor<6x20xf32>
// CHECK-NEXT:      contract Mul
// CHECK-NEXT:      knobs {fidelity = "HiFi2"}
// CHECK-NEXT:      then {
// CHECK:             arith.addf
// CHECK:           write [20, 1, 0] : tensor<6x20xf32>
func.func @matmul(%a: tensor<6x8xbf16>, %b: tensor<8x20xbf16>, %c: !x) -> !x {
  %y = linalg.matmul {logos.fidelity = "HiFi2"}
      ins(%a, %b : tensor<6x8xbf16>, tensor<8x20xbf16>) outs(%c : !x) -> !x
  return %y : !x
}

// Loops that every operand walks as one are merged. Nothing is fused.
// CHECK-LABEL: func @two_maps(
// CHECK:         %[[FIRST:.*]] = plan.nest (D: 120)
// CHECK:           math.exp
// CHECK:         plan.nest (D: 120)
// CHECK-NEXT:      read %[[FIRST]][1]
// CHECK:           math.absf
func.func @two_maps(%x: !x) -> !x {
  %0 = linalg.exp ins(%x : !x) outs(%x : !x) -> !x
  %1 = linalg.abs ins(%0 : !x) outs(%x : !x) -> !x
  return %1 : !x
}

// CHECK-LABEL: func @wide_fold(
// CHECK:         plan.nest (D: 20, R: 6 folded)
// CHECK-NEXT:      read %{{.*}}[1, 20] : tensor<6x20xi64>
// CHECK-NEXT:      reduce xori from 0 : i64
// CHECK-NEXT:      write [1, 0] : tensor<20xi64>
func.func @wide_fold(%x: tensor<6x20xi64>) -> tensor<20xi64> {
  %zero = arith.constant dense<0> : tensor<20xi64>
  %y = linalg.reduce { arith.xori } ins(%x : tensor<6x20xi64>) outs(%zero : tensor<20xi64>)
      dimensions = [0]
  return %y : tensor<20xi64>
}

// CHECK-LABEL: func @negative_zero(
// CHECK:         reduce addf from -0.000000e+00 : f32
// CHECK-NEXT:    write
func.func @negative_zero(%x: !x) -> tensor<6xf32> {
  %zero = arith.constant dense<-0.0> : tensor<6xf32>
  %y = linalg.reduce { arith.addf } ins(%x : !x) outs(%zero : tensor<6xf32>) dimensions = [1]
  return %y : tensor<6xf32>
}

// CHECK-LABEL: func @gather(
// CHECK:         plan.nest (D0: 6, D1: 20)
// CHECK-NEXT:      read %{{.*}}[1, 0] to i32 : tensor<6xi8>,
// CHECK-NEXT:           %{{.*}} table : tensor<256x20xf32>,
// CHECK-NEXT:           [0, 1] as index
// CHECK:             tensor.extract
func.func @gather(%ids: tensor<6xi8>, %table: tensor<256x20xf32>) -> !x {
  %empty = tensor.empty() : !x
  %y = linalg.generic {indexing_maps = [#row, #all], iterator_types = ["parallel", "parallel"]}
      ins(%ids : tensor<6xi8>) outs(%empty : !x) {
  ^bb0(%id: i8, %out: f32):
    %i = arith.index_castui %id : i8 to index
    %j = linalg.index 1 : index
    %element = tensor.extract %table[%i, %j] : tensor<256x20xf32>
    linalg.yield %element : f32
  } -> !x
  return %y : !x
}

// A float product may not be reassociated.
// CHECK-LABEL: func @alone_product(
// CHECK-NEXT:    linalg.reduce
func.func @alone_product(%x: !x, %start: tensor<6xf32>) -> tensor<6xf32> {
  %y = linalg.reduce { arith.mulf } ins(%x : !x) outs(%start : tensor<6xf32>) dimensions = [1]
  return %y : tensor<6xf32>
}

// The channels go last, and the taps are the slower part of the sum.
// CHECK-LABEL: func @convolution(
// CHECK:         %[[IMAGE:.+]] = plan.nest (D0: 9, D1: 4)
// CHECK-NEXT:      read %arg0[1, 9]
// CHECK:         %[[SUMS:.+]] = plan.nest (M: 4, N: 5, K0: 3 folded, K1: 4 folded)
// CHECK-NEXT:      read %[[IMAGE]][8, 0, 4, 1]
// CHECK-NEXT:      %arg1[0, 12, 1, 3]
// CHECK-NEXT:      contract Mul
// CHECK-NEXT:      order = "Ascending"
// CHECK:         read %[[SUMS]][1, 5]
func.func @convolution(%x: tensor<1x4x9xf32>, %w: tensor<5x4x3xf32>) -> tensor<1x5x4xf32> {
  %zeros = arith.constant dense<0.0> : tensor<1x5x4xf32>
  %y = linalg.conv_1d_ncw_fcw {strides = dense<2> : tensor<1xi64>}
      ins(%x, %w : tensor<1x4x9xf32>, tensor<5x4x3xf32>)
      outs(%zeros : tensor<1x5x4xf32>) -> tensor<1x5x4xf32>
  return %y : tensor<1x5x4xf32>
}

// CHECK-LABEL: func @diagonal(
// CHECK:         read %arg0[8] + 1
func.func @diagonal(%x: tensor<6x7xf32>, %into: tensor<6xf32>) -> tensor<6xf32> {
  %y = linalg.generic {indexing_maps = [affine_map<(i) -> (i, i + 1)>, affine_map<(i) -> (i)>],
                       iterator_types = ["parallel"]}
      ins(%x : tensor<6x7xf32>) outs(%into : tensor<6xf32>) {
  ^bb0(%a: f32, %out: f32):
    linalg.yield %a : f32
  } -> tensor<6xf32>
  return %y : tensor<6xf32>
}

// CHECK-LABEL: func @alone_backwards(
// CHECK-NEXT:    linalg.generic
// CHECK:         linalg.yield
func.func @alone_backwards(%x: tensor<6x6xf32>, %into: tensor<6xf32>) -> tensor<6xf32> {
  %y = linalg.generic {indexing_maps = [affine_map<(i) -> (i, 5 - i)>, affine_map<(i) -> (i)>],
                       iterator_types = ["parallel"]}
      ins(%x : tensor<6x6xf32>) outs(%into : tensor<6xf32>) {
  ^bb0(%a: f32, %out: f32):
    linalg.yield %a : f32
  } -> tensor<6xf32>
  return %y : tensor<6xf32>
}
