// RUN: logos-opt %s --convert-linalg-to-logos | FileCheck %s --implicit-check-not=linalg.
// RUN: %python -m check_functions %s

// CHECK-LABEL: func @bias_residual_and_narrowing(
// CHECK: logos.contract
// CHECK-NOT: logos.commit
// CHECK: logos.vector_map
// CHECK: arith.addf
// CHECK: arith.addf
// CHECK-NEXT: logos.yield
// CHECK: logos.cast
// CHECK-NEXT: logos.commit
func.func @bias_residual_and_narrowing(%a: tensor<13x40xf32>, %b: tensor<40x21xf32>, %bias: tensor<21xbf16>, %skip: tensor<21x13xf32>) -> tensor<13x21xbf16> {
  %c = arith.constant dense<0.0> : tensor<13x21xf32>
  %p = linalg.matmul ins(%a, %b : tensor<13x40xf32>, tensor<40x21xf32>)
      outs(%c : tensor<13x21xf32>) -> tensor<13x21xf32>
  %e = tensor.empty() : tensor<13x21xf32>
  %q = linalg.generic {
      indexing_maps = [affine_map<(i, j) -> (i, j)>,
                       affine_map<(i, j) -> (j)>,
                       affine_map<(i, j) -> (j, i)>,
                       affine_map<(i, j) -> (i, j)>],
      iterator_types = ["parallel", "parallel"]}
      ins(%p, %bias, %skip : tensor<13x21xf32>, tensor<21xbf16>, tensor<21x13xf32>)
      outs(%e : tensor<13x21xf32>) {
  ^bb0(%x: f32, %y: bf16, %z: f32, %acc: f32):
    %wide = arith.extf %y : bf16 to f32
    %s = arith.addf %x, %wide : f32
    %r = arith.addf %s, %z : f32
    linalg.yield %r : f32
  } -> tensor<13x21xf32>
  %e1 = tensor.empty() : tensor<13x21xbf16>
  %result = linalg.generic {
      indexing_maps = [affine_map<(i, j) -> (i, j)>,
                       affine_map<(i, j) -> (i, j)>],
      iterator_types = ["parallel", "parallel"]}
      ins(%q : tensor<13x21xf32>)
      outs(%e1 : tensor<13x21xbf16>) {
  ^bb0(%x: f32, %acc: bf16):
    %r = arith.truncf %x : f32 to bf16
    linalg.yield %r : bf16
  } -> tensor<13x21xbf16>
  return %result : tensor<13x21xbf16>
}

// x * exp(x), one op at a time.
// CHECK-LABEL: func @branches_that_rejoin(
// CHECK: logos.contract
// CHECK-NOT: logos.commit
// CHECK: math.exp
// CHECK-NEXT: arith.mulf
func.func @branches_that_rejoin(%a: tensor<13x40xf32>, %b: tensor<40x21xf32>) -> tensor<13x21xf32> {
  %c = arith.constant dense<0.0> : tensor<13x21xf32>
  %p = linalg.matmul ins(%a, %b : tensor<13x40xf32>, tensor<40x21xf32>)
      outs(%c : tensor<13x21xf32>) -> tensor<13x21xf32>
  %e = tensor.empty() : tensor<13x21xf32>
  %q = linalg.exp ins(%p : tensor<13x21xf32>)
      outs(%e : tensor<13x21xf32>) -> tensor<13x21xf32>
  %result = linalg.mul ins(%p, %q : tensor<13x21xf32>, tensor<13x21xf32>)
      outs(%e : tensor<13x21xf32>) -> tensor<13x21xf32>
  return %result : tensor<13x21xf32>
}

// The raw product is needed, so it ends its chain.
// CHECK-LABEL: func @result_used_elsewhere(
// CHECK: logos.accumulate
// CHECK-NEXT: logos.commit
// CHECK: math.tanh
func.func @result_used_elsewhere(%a: tensor<13x40xf32>, %b: tensor<40x21xf32>) -> tensor<26x21xf32> {
  %c = arith.constant dense<0.0> : tensor<13x21xf32>
  %p = linalg.matmul ins(%a, %b : tensor<13x40xf32>, tensor<40x21xf32>)
      outs(%c : tensor<13x21xf32>) -> tensor<13x21xf32>
  %e = tensor.empty() : tensor<13x21xf32>
  %q = linalg.tanh ins(%p : tensor<13x21xf32>)
      outs(%e : tensor<13x21xf32>) -> tensor<13x21xf32>
  %result = tensor.concat dim(0) %p, %q
      : (tensor<13x21xf32>, tensor<13x21xf32>) -> tensor<26x21xf32>
  return %result : tensor<26x21xf32>
}

// p + transpose(p) needs elements that the stream has not reached.
// CHECK-LABEL: func @read_in_two_orders(
// CHECK: logos.accumulate
// CHECK-NEXT: logos.commit
func.func @read_in_two_orders(%a: tensor<9x40xf32>, %b: tensor<40x9xf32>) -> tensor<9x9xf32> {
  %c = arith.constant dense<0.0> : tensor<9x9xf32>
  %p = linalg.matmul ins(%a, %b : tensor<9x40xf32>, tensor<40x9xf32>)
      outs(%c : tensor<9x9xf32>) -> tensor<9x9xf32>
  %result = linalg.generic {
      indexing_maps = [affine_map<(i, j) -> (i, j)>,
                       affine_map<(i, j) -> (j, i)>,
                       affine_map<(i, j) -> (i, j)>],
      iterator_types = ["parallel", "parallel"]}
      ins(%p, %p : tensor<9x9xf32>, tensor<9x9xf32>)
      outs(%c : tensor<9x9xf32>) {
  ^bb0(%x: f32, %y: f32, %acc: f32):
    %r = arith.addf %x, %y : f32
    linalg.yield %r : f32
  } -> tensor<9x9xf32>
  return %result : tensor<9x9xf32>
}

// CHECK-LABEL: func @requantize(
// CHECK: logos.contract
// CHECK-NOT: logos.commit
// CHECK: arith.sitofp
// CHECK: arith.fptosi
// CHECK: logos.cast {{.*}} -> !logos.stream<cast, i8
func.func @requantize(%a: tensor<13x40xi8>, %b: tensor<40x21xi8>, %scale: f32) -> tensor<13x21xi8> {
  %low = arith.constant -128.0 : f32
  %high = arith.constant 127.0 : f32
  %step = arith.constant 1.0e-3 : f32
  %c = arith.constant dense<0> : tensor<13x21xi32>
  %p = linalg.matmul ins(%a, %b : tensor<13x40xi8>, tensor<40x21xi8>)
      outs(%c : tensor<13x21xi32>) -> tensor<13x21xi32>
  %e = tensor.empty() : tensor<13x21xi8>
  %result = linalg.generic {
      indexing_maps = [affine_map<(i, j) -> (i, j)>,
                       affine_map<(i, j) -> (i, j)>],
      iterator_types = ["parallel", "parallel"]}
      ins(%p : tensor<13x21xi32>)
      outs(%e : tensor<13x21xi8>) {
  ^bb0(%x: i32, %acc: i8):
    %f = arith.sitofp %x : i32 to f32
    %g = arith.mulf %f, %scale : f32
    %h = arith.mulf %g, %step : f32
    %n = math.roundeven %h : f32
    %lo = arith.maximumf %n, %low : f32
    %hi = arith.minimumf %lo, %high : f32
    %r = arith.fptosi %hi : f32 to i8
    linalg.yield %r : i8
  } -> tensor<13x21xi8>
  return %result : tensor<13x21xi8>
}

// CHECK-LABEL: func @through_a_reshape(
// CHECK: logos.contract
// CHECK-NOT: logos.commit
// CHECK: logos.to_dm %{{.*}} layout("N0")
func.func @through_a_reshape(%a: tensor<13x40xf32>, %b: tensor<40x21xf32>, %bias: tensor<3xf32>) -> tensor<13x3x7xf32> {
  %c = arith.constant dense<0.0> : tensor<13x21xf32>
  %p = linalg.matmul ins(%a, %b : tensor<13x40xf32>, tensor<40x21xf32>)
      outs(%c : tensor<13x21xf32>) -> tensor<13x21xf32>
  %e = tensor.empty() : tensor<13x21xf32>
  %groups = tensor.expand_shape %p [[0], [1, 2]] output_shape [13, 3, 7]
      : tensor<13x21xf32> into tensor<13x3x7xf32>
  %result = linalg.generic {
      indexing_maps = [affine_map<(i, j, k) -> (i, j, k)>,
                       affine_map<(i, j, k) -> (j)>,
                       affine_map<(i, j, k) -> (i, j, k)>],
      iterator_types = ["parallel", "parallel", "parallel"]}
      ins(%groups, %bias : tensor<13x3x7xf32>, tensor<3xf32>)
      outs(%groups : tensor<13x3x7xf32>) {
  ^bb0(%x: f32, %y: f32, %acc: f32):
    %r = arith.addf %x, %y : f32
    linalg.yield %r : f32
  } -> tensor<13x3x7xf32>
  return %result : tensor<13x3x7xf32>
}

// CHECK-LABEL: func @mask(
// CHECK: logos.contract
// CHECK-NOT: logos.commit
// CHECK: arith.select
func.func @mask(%a: tensor<13x40xf32>, %b: tensor<40x21xf32>, %mask: tensor<13x21xi1>) -> tensor<13x21xf32> {
  %low = arith.constant -1.0e9 : f32
  %c = arith.constant dense<0.0> : tensor<13x21xf32>
  %p = linalg.matmul ins(%a, %b : tensor<13x40xf32>, tensor<40x21xf32>)
      outs(%c : tensor<13x21xf32>) -> tensor<13x21xf32>
  %e = tensor.empty() : tensor<13x21xf32>
  %result = linalg.generic {
      indexing_maps = [affine_map<(i, j) -> (i, j)>,
                       affine_map<(i, j) -> (i, j)>,
                       affine_map<(i, j) -> (i, j)>],
      iterator_types = ["parallel", "parallel"]}
      ins(%mask, %p : tensor<13x21xi1>, tensor<13x21xf32>)
      outs(%e : tensor<13x21xf32>) {
  ^bb0(%x: i1, %y: f32, %acc: f32):
    %r = arith.select %x, %y, %low : f32
    linalg.yield %r : f32
  } -> tensor<13x21xf32>
  return %result : tensor<13x21xf32>
}

// A nest folds once, so the product is stored.
// CHECK-LABEL: func @nearest_row(
// CHECK: logos.contract
// CHECK: logos.commit
// CHECK: logos.vector_reduce %{{.*}} kind(Max)
func.func @nearest_row(%a: tensor<13x40xf32>, %b: tensor<40x21xf32>, %best: tensor<13xf32>) -> tensor<13xf32> {
  %c = arith.constant dense<0.0> : tensor<13x21xf32>
  %p = linalg.matmul ins(%a, %b : tensor<13x40xf32>, tensor<40x21xf32>)
      outs(%c : tensor<13x21xf32>) -> tensor<13x21xf32>
  %e = tensor.empty() : tensor<13x21xf32>
  %result = linalg.generic {
      indexing_maps = [affine_map<(i, j) -> (i, j)>,
                       affine_map<(i, j) -> (i)>],
      iterator_types = ["parallel", "reduction"]}
      ins(%p : tensor<13x21xf32>)
      outs(%best : tensor<13xf32>) {
  ^bb0(%x: f32, %acc: f32):
    %r = arith.maximumf %acc, %x : f32
    linalg.yield %r : f32
  } -> tensor<13xf32>
  return %result : tensor<13xf32>
}

// logos.cast would saturate where truncf gives NaN.
// CHECK-LABEL: func @overflow_to_nan(
// CHECK: arith.truncf %{{.*}} : f32 to f8E4M3FN
// CHECK-NEXT: arith.extf
func.func @overflow_to_nan(%a: tensor<50xf32>, %c: tensor<50xf8E4M3FN>) -> tensor<50xf8E4M3FN> {
  %scale = arith.constant 900.0 : f32
  %result = linalg.generic {
      indexing_maps = [affine_map<(i) -> (i)>,
                       affine_map<(i) -> (i)>],
      iterator_types = ["parallel"]}
      ins(%a : tensor<50xf32>)
      outs(%c : tensor<50xf8E4M3FN>) {
  ^bb0(%x: f32, %acc: f8E4M3FN):
    %big = arith.mulf %x, %scale : f32
    %r = arith.truncf %big : f32 to f8E4M3FN
    linalg.yield %r : f8E4M3FN
  } -> tensor<50xf8E4M3FN>
  return %result : tensor<50xf8E4M3FN>
}

// CHECK-LABEL: func @comparison(
// CHECK: logos.cast {{.*}} -> !logos.stream<cast, i1
func.func @comparison(%a: tensor<5xi8>, %b: tensor<19xi8>, %c: tensor<5x19xi1>) -> tensor<5x19xi1> {
  %result = linalg.generic {
      indexing_maps = [affine_map<(i, j) -> (i)>,
                       affine_map<(i, j) -> (j)>,
                       affine_map<(i, j) -> (i, j)>],
      iterator_types = ["parallel", "parallel"]}
      ins(%a, %b : tensor<5xi8>, tensor<19xi8>)
      outs(%c : tensor<5x19xi1>) {
  ^bb0(%x: i8, %y: i8, %acc: i1):
    %r = arith.cmpi ult, %x, %y : i8
    linalg.yield %r : i1
  } -> tensor<5x19xi1>
  return %result : tensor<5x19xi1>
}

// A move that nothing absorbs has a chain of its own.
// CHECK-LABEL: func @copy(
// CHECK: logos.to_dm %{{.*}} layout("D1, D0")
// CHECK-NOT: vector_init
// CHECK: logos.from_dm %{{.*}} layout("D0, D1")
func.func @copy(%a: tensor<19x21xbf16>, %c: tensor<21x19xbf16>) -> tensor<21x19xbf16> {
  %result = linalg.generic {
      indexing_maps = [affine_map<(i, j) -> (j, i)>,
                       affine_map<(i, j) -> (i, j)>],
      iterator_types = ["parallel", "parallel"]}
      ins(%a : tensor<19x21xbf16>)
      outs(%c : tensor<21x19xbf16>) {
  ^bb0(%x: bf16, %acc: bf16):
    linalg.yield %x : bf16
  } -> tensor<21x19xbf16>
  return %result : tensor<21x19xbf16>
}
