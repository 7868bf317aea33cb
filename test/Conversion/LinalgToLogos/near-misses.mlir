// RUN: logos-opt %s --convert-linalg-to-logos=remarks --verify-diagnostics \
// RUN:   | FileCheck %s --implicit-check-not=logos.
// RUN: %python -m check_functions %s

// CHECK-LABEL: func @alone_subtracted(
// CHECK: linalg.generic
func.func @alone_subtracted(%a: tensor<4x5xf32>, %b: tensor<5x6xf32>, %c: tensor<4x6xf32>) -> tensor<4x6xf32> {
  // expected-remark @below {{it folds by arith.subf, which no reduction does}}
  %result = linalg.generic {
      indexing_maps = [affine_map<(m, n, k) -> (m, k)>,
                       affine_map<(m, n, k) -> (k, n)>,
                       affine_map<(m, n, k) -> (m, n)>],
      iterator_types = ["parallel", "parallel", "reduction"]}
      ins(%a, %b : tensor<4x5xf32>, tensor<5x6xf32>)
      outs(%c : tensor<4x6xf32>) {
  ^bb0(%x: f32, %y: f32, %acc: f32):
    %p = arith.mulf %x, %y : f32
    %r = arith.subf %acc, %p : f32
    linalg.yield %r : f32
  } -> tensor<4x6xf32>
  return %result : tensor<4x6xf32>
}

// CHECK-LABEL: func @alone_scaled_factor(
// CHECK: linalg.generic
func.func @alone_scaled_factor(%a: tensor<4x5xf32>, %b: tensor<5x6xf32>, %c: tensor<4x6xf32>) -> tensor<4x6xf32> {
  // expected-remark @below {{its term is not the product of two inputs}}
  %result = linalg.generic {
      indexing_maps = [affine_map<(m, n, k) -> (m, k)>,
                       affine_map<(m, n, k) -> (k, n)>,
                       affine_map<(m, n, k) -> (m, n)>],
      iterator_types = ["parallel", "parallel", "reduction"]}
      ins(%a, %b : tensor<4x5xf32>, tensor<5x6xf32>)
      outs(%c : tensor<4x6xf32>) {
  ^bb0(%x: f32, %y: f32, %acc: f32):
    %t = arith.addf %x, %x : f32
    %p = arith.mulf %t, %y : f32
    %r = arith.addf %acc, %p : f32
    linalg.yield %r : f32
  } -> tensor<4x6xf32>
  return %result : tensor<4x6xf32>
}

// CHECK-LABEL: func @alone_rounded_product(
// CHECK: linalg.generic
func.func @alone_rounded_product(%a: tensor<4x5xbf16>, %b: tensor<5x6xbf16>, %c: tensor<4x6xf32>) -> tensor<4x6xf32> {
  // expected-remark @below {{it sums the result of arith.extf, not a product}}
  %result = linalg.generic {
      indexing_maps = [affine_map<(m, n, k) -> (m, k)>,
                       affine_map<(m, n, k) -> (k, n)>,
                       affine_map<(m, n, k) -> (m, n)>],
      iterator_types = ["parallel", "parallel", "reduction"]}
      ins(%a, %b : tensor<4x5xbf16>, tensor<5x6xbf16>)
      outs(%c : tensor<4x6xf32>) {
  ^bb0(%x: bf16, %y: bf16, %acc: f32):
    %p = arith.mulf %x, %y : bf16
    %q = arith.extf %p : bf16 to f32
    %r = arith.addf %acc, %q : f32
    linalg.yield %r : f32
  } -> tensor<4x6xf32>
  return %result : tensor<4x6xf32>
}

// CHECK-LABEL: func @alone_wrapped_product(
// CHECK: linalg.generic
func.func @alone_wrapped_product(%a: tensor<4x5xi8>, %b: tensor<5x6xi8>, %c: tensor<4x6xi32>) -> tensor<4x6xi32> {
  // expected-remark @below {{it sums the result of arith.extsi, not a product}}
  %result = linalg.generic {
      indexing_maps = [affine_map<(m, n, k) -> (m, k)>,
                       affine_map<(m, n, k) -> (k, n)>,
                       affine_map<(m, n, k) -> (m, n)>],
      iterator_types = ["parallel", "parallel", "reduction"]}
      ins(%a, %b : tensor<4x5xi8>, tensor<5x6xi8>)
      outs(%c : tensor<4x6xi32>) {
  ^bb0(%x: i8, %y: i8, %acc: i32):
    %p = arith.muli %x, %y : i8
    %q = arith.extsi %p : i8 to i32
    %r = arith.addi %acc, %q : i32
    linalg.yield %r : i32
  } -> tensor<4x6xi32>
  return %result : tensor<4x6xi32>
}

// CHECK-LABEL: func @alone_overwritten(
// CHECK: linalg.generic
func.func @alone_overwritten(%a: tensor<4x5xf32>, %b: tensor<5x6xf32>, %c: tensor<4x6xf32>) -> tensor<4x6xf32> {
  // expected-remark @below {{it does not end by combining a term with its accumulator}}
  %result = linalg.generic {
      indexing_maps = [affine_map<(m, n, k) -> (m, k)>,
                       affine_map<(m, n, k) -> (k, n)>,
                       affine_map<(m, n, k) -> (m, n)>],
      iterator_types = ["parallel", "parallel", "reduction"]}
      ins(%a, %b : tensor<4x5xf32>, tensor<5x6xf32>)
      outs(%c : tensor<4x6xf32>) {
  ^bb0(%x: f32, %y: f32, %acc: f32):
    %r = arith.mulf %x, %y : f32
    linalg.yield %r : f32
  } -> tensor<4x6xf32>
  return %result : tensor<4x6xf32>
}

// CHECK-LABEL: func @alone_feedback(
// CHECK: linalg.generic
func.func @alone_feedback(%a: tensor<4x5xf32>, %b: tensor<5x6xf32>, %c: tensor<4x6xf32>) -> tensor<4x6xf32> {
  // expected-remark @below {{it reads its accumulator for more than to fold into it}}
  %result = linalg.generic {
      indexing_maps = [affine_map<(m, n, k) -> (m, k)>,
                       affine_map<(m, n, k) -> (k, n)>,
                       affine_map<(m, n, k) -> (m, n)>],
      iterator_types = ["parallel", "parallel", "reduction"]}
      ins(%a, %b : tensor<4x5xf32>, tensor<5x6xf32>)
      outs(%c : tensor<4x6xf32>) {
  ^bb0(%x: f32, %y: f32, %acc: f32):
    %p = arith.mulf %x, %acc : f32
    %r = arith.addf %acc, %p : f32
    linalg.yield %r : f32
  } -> tensor<4x6xf32>
  return %result : tensor<4x6xf32>
}

// CHECK-LABEL: func @alone_sign_extended_bits(
// CHECK: linalg.generic
func.func @alone_sign_extended_bits(%a: tensor<4x5xi8>, %b: tensor<5x6xi8>, %c: tensor<4x6xi32>) -> tensor<4x6xi32> {
  // expected-remark @below {{it sums the result of math.ctpop}}
  %result = linalg.generic {
      indexing_maps = [affine_map<(m, n, k) -> (m, k)>,
                       affine_map<(m, n, k) -> (k, n)>,
                       affine_map<(m, n, k) -> (m, n)>],
      iterator_types = ["parallel", "parallel", "reduction"]}
      ins(%a, %b : tensor<4x5xi8>, tensor<5x6xi8>)
      outs(%c : tensor<4x6xi32>) {
  ^bb0(%x: i8, %y: i8, %acc: i32):
    %diff = arith.xori %x, %y : i8
    %q = arith.extsi %diff : i8 to i32
    %p = math.ctpop %q : i32
    %r = arith.addi %acc, %p : i32
    linalg.yield %r : i32
  } -> tensor<4x6xi32>
  return %result : tensor<4x6xi32>
}

// CHECK-LABEL: func @diagonal(
// CHECK: linalg.generic
func.func @diagonal(%a: tensor<5x5xf32>, %b: tensor<5x6xf32>, %c: tensor<6xf32>) -> tensor<6xf32> {
  // expected-remark @below {{it reads a part of a tensor}}
  %result = linalg.generic {
      indexing_maps = [affine_map<(n, k) -> (k, k)>,
                       affine_map<(n, k) -> (k, n)>,
                       affine_map<(n, k) -> (n)>],
      iterator_types = ["parallel", "reduction"]}
      ins(%a, %b : tensor<5x5xf32>, tensor<5x6xf32>)
      outs(%c : tensor<6xf32>) {
  ^bb0(%x: f32, %y: f32, %acc: f32):
    %p = arith.mulf %x, %y : f32
    %r = arith.addf %acc, %p : f32
    linalg.yield %r : f32
  } -> tensor<6xf32>
  return %result : tensor<6xf32>
}

// CHECK-LABEL: func @alone_doubles(
// CHECK: linalg.generic
func.func @alone_doubles(%a: tensor<4x5xf64>, %b: tensor<5x6xf64>, %c: tensor<4x6xf64>) -> tensor<4x6xf64> {
  // expected-remark @below {{a contraction cannot take tensor<4x5xf64>}}
  %result = linalg.generic {
      indexing_maps = [affine_map<(m, n, k) -> (m, k)>,
                       affine_map<(m, n, k) -> (k, n)>,
                       affine_map<(m, n, k) -> (m, n)>],
      iterator_types = ["parallel", "parallel", "reduction"]}
      ins(%a, %b : tensor<4x5xf64>, tensor<5x6xf64>)
      outs(%c : tensor<4x6xf64>) {
  ^bb0(%x: f64, %y: f64, %acc: f64):
    %p = arith.mulf %x, %y : f64
    %r = arith.addf %acc, %p : f64
    linalg.yield %r : f64
  } -> tensor<4x6xf64>
  return %result : tensor<4x6xf64>
}

// CHECK-LABEL: func @alone_float_product(
// CHECK: linalg.generic
func.func @alone_float_product(%a: tensor<4x5xf32>, %c: tensor<4xf32>) -> tensor<4xf32> {
  // expected-remark @below {{it folds by arith.mulf}}
  %result = linalg.generic {
      indexing_maps = [affine_map<(i, j) -> (i, j)>,
                       affine_map<(i, j) -> (i)>],
      iterator_types = ["parallel", "reduction"]}
      ins(%a : tensor<4x5xf32>)
      outs(%c : tensor<4xf32>) {
  ^bb0(%x: f32, %acc: f32):
    %r = arith.mulf %x, %acc : f32
    linalg.yield %r : f32
  } -> tensor<4xf32>
  return %result : tensor<4xf32>
}

// CHECK-LABEL: func @indexed(
// CHECK: linalg.generic
func.func @indexed(%a: tensor<5xi32>, %c: tensor<5xi32>) -> tensor<5xi32> {
  // expected-remark @below {{it reads a loop's index}}
  %result = linalg.generic {
      indexing_maps = [affine_map<(i) -> (i)>,
                       affine_map<(i) -> (i)>],
      iterator_types = ["parallel"]}
      ins(%a : tensor<5xi32>)
      outs(%c : tensor<5xi32>) {
  ^bb0(%x: i32, %acc: i32):
    %i = linalg.index 0 : index
    %n = arith.index_cast %i : index to i32
    %r = arith.addi %x, %n : i32
    linalg.yield %r : i32
  } -> tensor<5xi32>
  return %result : tensor<5xi32>
}
