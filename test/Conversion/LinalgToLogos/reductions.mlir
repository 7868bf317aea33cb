// RUN: logos-opt %s --convert-linalg-to-logos | FileCheck %s --implicit-check-not=linalg.
// RUN: %python -m check_functions %s

// CHECK-LABEL: func @softmax(
// CHECK: logos.vector_reduce %{{.*}} kind(Max)
// CHECK: math.exp
// CHECK: logos.vector_reduce %{{.*}} kind(Add)
// CHECK: arith.divf
func.func @softmax(%a: tensor<3x5x37xf32>) -> tensor<3x5x37xf32> {
  %result = linalg.softmax dimension(2) ins(%a : tensor<3x5x37xf32>)
      outs(%a : tensor<3x5x37xf32>) -> tensor<3x5x37xf32>
  return %result : tensor<3x5x37xf32>
}

// Each statistic is one chain, with the arithmetic before and after its sum.
// CHECK-LABEL: func @layer_norm(
// CHECK: logos.vector_reduce %{{.*}} kind(Add)
// CHECK: arith.divf
// CHECK: logos.commit
// CHECK: arith.subf
// CHECK-NEXT: arith.mulf
// CHECK: logos.vector_reduce %{{.*}} kind(Add)
// CHECK: math.rsqrt
// CHECK: logos.commit
// CHECK: logos.commit
// CHECK-NOT: logos.commit
func.func @layer_norm(%a: tensor<6x50xf32>, %gain: tensor<50xf32>) -> tensor<6x50xf32> {
  %count = arith.constant 50.0 : f32
  %epsilon = arith.constant 1.0e-5 : f32
  %zeros = arith.constant dense<0.0> : tensor<6xf32>
  %e = tensor.empty() : tensor<6x50xf32>
  %sum = linalg.reduce { arith.addf } ins(%a : tensor<6x50xf32>)
      outs(%zeros : tensor<6xf32>) dimensions = [1]
  %mean = linalg.generic {
      indexing_maps = [affine_map<(i) -> (i)>,
                       affine_map<(i) -> (i)>],
      iterator_types = ["parallel"]}
      ins(%sum : tensor<6xf32>)
      outs(%zeros : tensor<6xf32>) {
  ^bb0(%x: f32, %acc: f32):
    %r = arith.divf %x, %count : f32
    linalg.yield %r : f32
  } -> tensor<6xf32>
  %squares = linalg.generic {
      indexing_maps = [affine_map<(i, j) -> (i, j)>,
                       affine_map<(i, j) -> (i)>,
                       affine_map<(i, j) -> (i, j)>],
      iterator_types = ["parallel", "parallel"]}
      ins(%a, %mean : tensor<6x50xf32>, tensor<6xf32>)
      outs(%e : tensor<6x50xf32>) {
  ^bb0(%x: f32, %y: f32, %acc: f32):
    %d = arith.subf %x, %y : f32
    %r = arith.mulf %d, %d : f32
    linalg.yield %r : f32
  } -> tensor<6x50xf32>
  %total = linalg.generic {
      indexing_maps = [affine_map<(i, j) -> (i, j)>,
                       affine_map<(i, j) -> (i)>],
      iterator_types = ["parallel", "reduction"]}
      ins(%squares : tensor<6x50xf32>)
      outs(%zeros : tensor<6xf32>) {
  ^bb0(%x: f32, %acc: f32):
    %r = arith.addf %x, %acc : f32
    linalg.yield %r : f32
  } -> tensor<6xf32>
  %scale = linalg.generic {
      indexing_maps = [affine_map<(i) -> (i)>,
                       affine_map<(i) -> (i)>],
      iterator_types = ["parallel"]}
      ins(%total : tensor<6xf32>)
      outs(%zeros : tensor<6xf32>) {
  ^bb0(%x: f32, %acc: f32):
    %v = arith.divf %x, %count : f32
    %s = arith.addf %v, %epsilon : f32
    %r = math.rsqrt %s : f32
    linalg.yield %r : f32
  } -> tensor<6xf32>
  %result = linalg.generic {
      indexing_maps = [affine_map<(i, j) -> (i, j)>,
                       affine_map<(i, j) -> (i)>,
                       affine_map<(i, j) -> (i)>,
                       affine_map<(i, j) -> (j)>,
                       affine_map<(i, j) -> (i, j)>],
      iterator_types = ["parallel", "parallel"]}
      ins(%a, %mean, %scale, %gain : tensor<6x50xf32>, tensor<6xf32>, tensor<6xf32>, tensor<50xf32>)
      outs(%e : tensor<6x50xf32>) {
  ^bb0(%x: f32, %y: f32, %z: f32, %w: f32, %acc: f32):
    %d = arith.subf %x, %y : f32
    %n = arith.mulf %d, %z : f32
    %r = arith.mulf %n, %w : f32
    linalg.yield %r : f32
  } -> tensor<6x50xf32>
  return %result : tensor<6x50xf32>
}

// CHECK-LABEL: func @columns(
// CHECK: logos.vector_reduce %{{.*}} kind(Min)
func.func @columns(%a: tensor<5x4x37xi8>, %c: tensor<37xi8>) -> tensor<37xi8> {
  %result = linalg.generic {
      indexing_maps = [affine_map<(i, j, k) -> (i, j, k)>,
                       affine_map<(i, j, k) -> (k)>],
      iterator_types = ["reduction", "reduction", "parallel"]}
      ins(%a : tensor<5x4x37xi8>)
      outs(%c : tensor<37xi8>) {
  ^bb0(%x: i8, %acc: i8):
    %r = arith.minsi %x, %acc : i8
    linalg.yield %r : i8
  } -> tensor<37xi8>
  return %result : tensor<37xi8>
}

// CHECK-LABEL: func @everything(
// CHECK: logos.vector_reduce %{{.*}} kind(Mul)
func.func @everything(%a: tensor<5x7xi32>, %c: tensor<i32>) -> tensor<i32> {
  %one = arith.constant 1 : i32
  %result = linalg.generic {
      indexing_maps = [affine_map<(i, j) -> (j, i)>,
                       affine_map<(i, j) -> ()>],
      iterator_types = ["reduction", "reduction"]}
      ins(%a : tensor<5x7xi32>)
      outs(%c : tensor<i32>) {
  ^bb0(%x: i32, %acc: i32):
    %odd = arith.ori %x, %one : i32
    %r = arith.muli %odd, %acc : i32
    linalg.yield %r : i32
  } -> tensor<i32>
  return %result : tensor<i32>
}

// CHECK-LABEL: func @narrow_squares(
// CHECK: arith.mulf %{{.*}} : f32
// CHECK: kind(Add)
func.func @narrow_squares(%a: tensor<5x300xbf16>, %c: tensor<5xbf16>) -> tensor<5xbf16> {
  %result = linalg.generic {
      indexing_maps = [affine_map<(i, j) -> (i, j)>,
                       affine_map<(i, j) -> (i)>],
      iterator_types = ["parallel", "reduction"]}
      ins(%a : tensor<5x300xbf16>)
      outs(%c : tensor<5xbf16>) {
  ^bb0(%x: bf16, %acc: bf16):
    %p = arith.mulf %x, %x : bf16
    %r = arith.addf %acc, %p : bf16
    linalg.yield %r : bf16
  } -> tensor<5xbf16>
  return %result : tensor<5xbf16>
}

// Half of the roots are NaN, and in some rows all are.
// CHECK-LABEL: func @largest_number(
// CHECK: logos.vector_reduce %{{.*}} kind(Max) : !logos.stream<vector, i32
func.func @largest_number(%a: tensor<64x3xf32>) -> tensor<64xf32> {
  %nan = arith.constant dense<0x7FC00000> : tensor<64xf32>
  %result = linalg.generic {
      indexing_maps = [affine_map<(i, j) -> (i, j)>,
                       affine_map<(i, j) -> (i)>],
      iterator_types = ["parallel", "reduction"]}
      ins(%a : tensor<64x3xf32>)
      outs(%nan : tensor<64xf32>) {
  ^bb0(%x: f32, %acc: f32):
    %root = math.sqrt %x : f32
    %log = math.log %root : f32
    %r = arith.maxnumf %log, %acc : f32
    linalg.yield %r : f32
  } -> tensor<64xf32>
  return %result : tensor<64xf32>
}

// Half of the roots are NaN, and in some rows all are.
// CHECK-LABEL: func @smallest_number(
// CHECK: logos.vector_reduce %{{.*}} kind(Min) : !logos.stream<vector, i32
func.func @smallest_number(%a: tensor<64x3xf32>) -> tensor<64xf32> {
  %nan = arith.constant dense<0x7FC00000> : tensor<64xf32>
  %result = linalg.generic {
      indexing_maps = [affine_map<(i, j) -> (i, j)>,
                       affine_map<(i, j) -> (i)>],
      iterator_types = ["parallel", "reduction"]}
      ins(%a : tensor<64x3xf32>)
      outs(%nan : tensor<64xf32>) {
  ^bb0(%x: f32, %acc: f32):
    %root = math.sqrt %x : f32
    %log = math.log %root : f32
    %r = arith.minnumf %log, %acc : f32
    linalg.yield %r : f32
  } -> tensor<64xf32>
  return %result : tensor<64xf32>
}
