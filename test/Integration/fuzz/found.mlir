// Programs that once showed a fault.

// DEFINE: %{check} = logos-run %s --check --entry
// RUN: %{check} scalar_resource | FileCheck %s
// RUN: %{check} extrema_without_infinity | FileCheck %s
// RUN: %{check} steps_never_taken | FileCheck %s
// RUN: %{check} narrow_sum_of_one_term | FileCheck %s
// RUN: %{check} many_epilogue_operands | FileCheck %s
// RUN: %{check} copies_of_one_sum --tier=Scalar | FileCheck %s
// RUN: prlimit --cpu=60 %{check} tangled_invariant | FileCheck %s
// RUN: %{check} sum_into_one_column | FileCheck %s
// RUN: %{check} nan_is_no_identity | FileCheck %s
// RUN: %{check} nan_is_no_identity --target=cuda-emulated | FileCheck %s
// RUN: %{check} product_with_two_users | FileCheck %s
// RUN: %{check} tie_at_the_packer --target=tensix | FileCheck %s
// CHECK: LOGOS_MM_PASS

func.func @scalar_resource(%x: tensor<f32>) -> (tensor<f32>, tensor<bf16>, tensor<i1>) {
  %a = arith.constant dense_resource<one> : tensor<f32>
  %b = arith.constant dense_resource<half> : tensor<bf16>
  %c = arith.constant dense_resource<yes> : tensor<i1>
  %sum = arith.addf %x, %a : tensor<f32>
  return %sum, %b, %c : tensor<f32>, tensor<bf16>, tensor<i1>
}

!row = tensor<3xf8E4M3FN>
!one = tensor<f8E4M3FN>
func.func @extrema_without_infinity(%x: !row, %start: !one) -> (!one, !one) {
  %most, %least = scf.execute_region -> (!one, !one) no_inline {
    %0 = linalg.reduce { arith.maximumf } ins(%x : !row) outs(%start : !one) dimensions = [0]
    %1 = linalg.reduce { arith.minimumf } ins(%x : !row) outs(%start : !one) dimensions = [0]
    scf.yield %0, %1 : !one, !one
  } {logos.rows = array<i64: 1, 3>}
  return %most, %least : !one, !one
}

func.func @steps_never_taken(%x: tensor<8x3x2xf32>) -> tensor<1xf32> {
  %y = tensor.extract_slice %x[4, 2, 0] [1, 1, 1] [2, 1, 2] : tensor<8x3x2xf32> to tensor<1xf32>
  return %y : tensor<1xf32>
}

func.func @narrow_sum_of_one_term(%a: tensor<16x1xf64>, %b: tensor<1x32xf64>,
                                  %c: tensor<16x32xbf16>) -> tensor<16x32xbf16> {
  %r = linalg.matmul ins(%a, %b : tensor<16x1xf64>, tensor<1x32xf64>)
                     outs(%c : tensor<16x32xbf16>) -> tensor<16x32xbf16>
  return %r : tensor<16x32xbf16>
}

!t = tensor<8x8xi32>
func.func @many_epilogue_operands(%a: !t, %b: !t, %c: !t, %d: !t, %e: !t, %f: !t, %g: !t,
                                  %h: !t, %i: !t, %j: !t) -> !t {
  %0 = linalg.matmul ins(%a, %b : !t, !t) outs(%c : !t) -> !t
  %1 = arith.xori %0, %d : !t
  %2 = arith.addi %1, %e : !t
  %3 = arith.xori %2, %f : !t
  %4 = arith.addi %3, %g : !t
  %5 = arith.xori %4, %h : !t
  %6 = arith.addi %5, %i : !t
  %7 = arith.xori %6, %j : !t
  return %7 : !t
}

// The reference adds the tenths in order, and a kernel in lanes. Each copy has the same error.
func.func @copies_of_one_sum(%x: tensor<1000xf32>) -> tensor<f64> {
  %tenth = arith.constant dense<0.1> : tensor<1000xf32>
  %tiny = arith.constant dense<1.0e-7> : tensor<1000xf32>
  %terms = math.fma %x, %tiny, %tenth : tensor<1000xf32>
  %zero = arith.constant dense<0.0> : tensor<f32>
  %sum = linalg.reduce { arith.addf } ins(%terms : tensor<1000xf32>) outs(%zero : tensor<f32>) dimensions = [0]
  %empty = tensor.empty() : tensor<10000xf32>
  %copies = linalg.broadcast ins(%sum : tensor<f32>) outs(%empty : tensor<10000xf32>) dimensions = [0]
  %wide = arith.extf %copies : tensor<10000xf32> to tensor<10000xf64>
  %start = arith.constant dense<0.0> : tensor<f64>
  %total = linalg.reduce { arith.addf } ins(%wide : tensor<10000xf64>) outs(%start : tensor<f64>) dimensions = [0]
  return %total : tensor<f64>
}

!small = f8E4M3FN
func.func @tangled_invariant(%x: tensor<!small>, %y: tensor<257x100x!small>) -> tensor<257x100x!small> {
  %r = linalg.map outs(%y : tensor<257x100x!small>) (%old: !small) {
    %0 = tensor.extract %x[] : tensor<!small>
    %1 = math.exp %0 : !small
    %2 = math.tanh %1 : !small
    %3 = math.exp %2 : !small
    %4 = math.tanh %3 : !small
    %5 = math.exp %4 : !small
    linalg.yield %5 : !small
  }
  return %r : tensor<257x100x!small>
}

func.func @sum_into_one_column(%x: tensor<4x8xi32>, %start: tensor<4x8xi32>) -> tensor<4x8xi32> {
  %r = linalg.generic {indexing_maps = [affine_map<(i, j) -> (i, j)>, affine_map<(i, j) -> (i, 0)>],
                       iterator_types = ["parallel", "reduction"]}
      ins(%x : tensor<4x8xi32>) outs(%start : tensor<4x8xi32>) {
  ^bb0(%term: i32, %total: i32):
    %sum = arith.addi %term, %total : i32
    linalg.yield %sum : i32
  } -> tensor<4x8xi32>
  return %r : tensor<4x8xi32>
}

func.func @nan_is_no_identity(%x: tensor<4x8x!small>) -> tensor<4x!small> {
  %nan = arith.constant dense<0xFF> : tensor<4x!small>
  %r = linalg.reduce { arith.maximumf } ins(%x : tensor<4x8x!small>) outs(%nan : tensor<4x!small>) dimensions = [1]
  return %r : tensor<4x!small>
}

!square = tensor<16x16xbf16>
#result = affine_map<(i, j, k) -> (i, j)>
func.func @product_with_two_users(%x: !square, %y: !square, %start: !square) -> !square {
  %r:2 = linalg.generic {
      indexing_maps = [affine_map<(i, j, k) -> (i, k)>, affine_map<(i, j, k) -> (k, j)>, #result, #result],
      iterator_types = ["parallel", "parallel", "reduction"]}
      ins(%x, %y : !square, !square) outs(%start, %start : !square, !square) {
  ^bb0(%a: bf16, %b: bf16, %total: bf16, %peak: bf16):
    %product = arith.mulf %a, %b : bf16
    %sum = arith.addf %product, %total : bf16
    %max = arith.maximumf %product, %peak : bf16
    linalg.yield %sum, %max : bf16, bf16
  } -> (!square, !square)
  return %r#0 : !square
}

// The clamp leaves no range, and -1028 lies halfway between two bf16.
func.func @tie_at_the_packer(%x: !square) -> !square {
  %start = arith.constant dense<0.0> : !square
  %r = linalg.matmul ins(%x, %x : !square, !square) outs(%start : !square) -> !square
  %low = arith.constant dense<-1024.0> : !square
  %clamped = arith.minimumf %r, %low : !square
  %half = arith.constant dense<4.0> : !square
  %tie = arith.subf %clamped, %half : !square
  return %tie : !square
}

{-# dialect_resources: {builtin: {
  one: "0x040000000000803F", half: "0x02000000003F", yes: "0x0100000001"
}} #-}
