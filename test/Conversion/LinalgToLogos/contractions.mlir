// RUN: logos-opt %s --convert-linalg-to-logos | FileCheck %s --implicit-check-not=linalg.
// RUN: %python -m check_functions %s

// The second input is the weights, and a zero accumulator costs nothing.
// CHECK-LABEL: func @plain(
// CHECK-SAME: %[[A:.*]]: tensor<5x70xf32>, %[[B:.*]]: tensor<70x9xf32>
// CHECK: logos.to_dm %[[B]] layout("K, N")
// CHECK: %[[W:.*]] = logos.to_trf
// CHECK: logos.to_dm %[[A]] layout("M, K")
// CHECK: logos.align %{{.*}}, %[[W]]
// CHECK-NEXT: logos.contract
// CHECK-NEXT: logos.accumulate
// CHECK-NEXT: logos.commit
// CHECK-NEXT: logos.from_dm %{{.*}} layout("M, N")
func.func @plain(%a: tensor<5x70xf32>, %b: tensor<70x9xf32>) -> tensor<5x9xf32> {
  %c = arith.constant dense<0.0> : tensor<5x9xf32>
  %result = linalg.matmul ins(%a, %b : tensor<5x70xf32>, tensor<70x9xf32>)
      outs(%c : tensor<5x9xf32>) -> tensor<5x9xf32>
  return %result : tensor<5x9xf32>
}

// CHECK-LABEL: func @knobs(
// CHECK: logos.contract %{{.*}} fidelity(HiFi2) tier(Scalar)
// CHECK: logos.accumulate %{{.*}} packer(No) k_block(64) dst(bf16) writers(4)
// CHECK: logos.to_vrf
// CHECK: arith.addf
func.func @knobs(%a: tensor<3x8xf32>, %b: tensor<8x4xf32>, %c: tensor<3x4xf32>) -> tensor<3x4xf32> {
  %result = linalg.matmul {logos.fidelity = "HiFi2", logos.tier = "Scalar", logos.packer = "No",
      logos.k_block = 64, logos.dst = "bf16", logos.writers = "4"}
      ins(%a, %b : tensor<3x8xf32>, tensor<8x4xf32>)
      outs(%c : tensor<3x4xf32>) -> tensor<3x4xf32>
  return %result : tensor<3x4xf32>
}

// The sum is in f32, and is rounded once.
// CHECK-LABEL: func @narrow_accumulator(
// CHECK: logos.contract {{.*}} -> !logos.stream<contract, f32
// CHECK: logos.cast {{.*}} -> !logos.stream<cast, bf16
func.func @narrow_accumulator(%a: tensor<7x300xbf16>, %b: tensor<300x18xbf16>, %c: tensor<7x18xbf16>) -> tensor<7x18xbf16> {
  %result = linalg.matmul ins(%a, %b : tensor<7x300xbf16>, tensor<300x18xbf16>)
      outs(%c : tensor<7x18xbf16>) -> tensor<7x18xbf16>
  return %result : tensor<7x18xbf16>
}

// CHECK-LABEL: func @wrapping_bytes(
// CHECK: logos.cast {{.*}} -> !logos.stream<cast, i8
func.func @wrapping_bytes(%a: tensor<7x33xi8>, %b: tensor<33x18xi8>, %c: tensor<7x18xi8>) -> tensor<7x18xi8> {
  %result = linalg.matmul ins(%a, %b : tensor<7x33xi8>, tensor<33x18xi8>)
      outs(%c : tensor<7x18xi8>) -> tensor<7x18xi8>
  return %result : tensor<7x18xi8>
}

// CHECK-LABEL: func @mixed_floats(
// CHECK: logos.align {{.*}} -> !logos.stream<align, f32
func.func @mixed_floats(%a: tensor<7x33xf16>, %b: tensor<33x18xbf16>, %c: tensor<7x18xf32>) -> tensor<7x18xf32> {
  %result = linalg.matmul ins(%a, %b : tensor<7x33xf16>, tensor<33x18xbf16>)
      outs(%c : tensor<7x18xf32>) -> tensor<7x18xf32>
  return %result : tensor<7x18xf32>
}

// CHECK-LABEL: func @small_floats(
// CHECK: logos.align {{.*}} -> !logos.stream<align, bf16
func.func @small_floats(%a: tensor<7x33xf8E4M3FN>, %b: tensor<33x18xf8E5M2>, %c: tensor<7x18xf32>) -> tensor<7x18xf32> {
  %result = linalg.matmul ins(%a, %b : tensor<7x33xf8E4M3FN>, tensor<33x18xf8E5M2>)
      outs(%c : tensor<7x18xf32>) -> tensor<7x18xf32>
  return %result : tensor<7x18xf32>
}

// CHECK-LABEL: func @mixed_widths(
// CHECK: logos.align {{.*}} -> !logos.stream<align, i16
func.func @mixed_widths(%a: tensor<7x33xi16>, %b: tensor<33x18xi4>, %c: tensor<7x18xi32>) -> tensor<7x18xi32> {
  %result = linalg.matmul ins(%a, %b : tensor<7x33xi16>, tensor<33x18xi4>)
      outs(%c : tensor<7x18xi32>) -> tensor<7x18xi32>
  return %result : tensor<7x18xi32>
}

// CHECK-LABEL: func @words(
// CHECK: logos.align {{.*}} -> !logos.stream<align, i32
func.func @words(%a: tensor<7x33xi32>, %b: tensor<33x18xi8>, %c: tensor<7x18xi32>) -> tensor<7x18xi32> {
  %result = linalg.matmul ins(%a, %b : tensor<7x33xi32>, tensor<33x18xi8>)
      outs(%c : tensor<7x18xi32>) -> tensor<7x18xi32>
  return %result : tensor<7x18xi32>
}

// A fetch cannot do this cast, so a chain of its own does.
// CHECK-LABEL: func @integers_as_floats(
// CHECK: arith.sitofp
// CHECK: logos.from_dm
// CHECK: logos.contract
func.func @integers_as_floats(%a: tensor<7x33xf32>, %b: tensor<33x18xi8>, %c: tensor<7x18xf32>) -> tensor<7x18xf32> {
  %result = linalg.matmul ins(%a, %b : tensor<7x33xf32>, tensor<33x18xi8>)
      outs(%c : tensor<7x18xf32>) -> tensor<7x18xf32>
  return %result : tensor<7x18xf32>
}

// CHECK-LABEL: func @batch_reduce(
// CHECK: layout("K0, K1, N")
// CHECK: layout("K0, M, K1")
func.func @batch_reduce(%a: tensor<3x7x5xi8>, %b: tensor<3x5x18xi8>, %c: tensor<7x18xi32>) -> tensor<7x18xi32> {
  %result = linalg.batch_reduce_matmul ins(%a, %b : tensor<3x7x5xi8>, tensor<3x5x18xi8>)
      outs(%c : tensor<7x18xi32>) -> tensor<7x18xi32>
  return %result : tensor<7x18xi32>
}

// CHECK-LABEL: func @batch_matvec(
// CHECK: layout("B, K")
// CHECK: layout("B, M, K")
func.func @batch_matvec(%a: tensor<3x7x37xf32>, %b: tensor<3x37xf32>, %c: tensor<3x7xf32>) -> tensor<3x7xf32> {
  %result = linalg.batch_matvec ins(%a, %b : tensor<3x7x37xf32>, tensor<3x37xf32>)
      outs(%c : tensor<3x7xf32>) -> tensor<3x7xf32>
  return %result : tensor<3x7xf32>
}

// CHECK-LABEL: func @tiled(
// CHECK: layout("N0, K0, N1, K1")
// CHECK: layout("M0, K0, M1, K1")
func.func @tiled(%a: tensor<2x3x4x5xf32>, %b: tensor<3x3x8x5xf32>, %c: tensor<2x3x4x8xf32>) -> tensor<2x3x4x8xf32> {
  %result = linalg.mmt4d ins(%a, %b : tensor<2x3x4x5xf32>, tensor<3x3x8x5xf32>)
      outs(%c : tensor<2x3x4x8xf32>) -> tensor<2x3x4x8xf32>
  return %result : tensor<2x3x4x8xf32>
}

// CHECK-LABEL: func @zero_points_at_run_time(
// CHECK: arith.subi
// CHECK: arith.subi
// CHECK: logos.contract
func.func @zero_points_at_run_time(%a: tensor<7x33xi8>, %b: tensor<33x18xi8>, %za: i32, %zb: i32, %c: tensor<7x18xi32>) -> tensor<7x18xi32> {
  %result = linalg.quantized_matmul ins(%a, %b, %za, %zb : tensor<7x33xi8>, tensor<33x18xi8>, i32, i32)
      outs(%c : tensor<7x18xi32>) -> tensor<7x18xi32>
  return %result : tensor<7x18xi32>
}

// CHECK-LABEL: func @mixed_signs(
// CHECK: logos.align {{.*}} : !logos.stream<collect, ui8, {{.*}}, !logos.trf<i8
func.func @mixed_signs(%a: tensor<7x33xi8>, %b: tensor<33x18xi8>, %c: tensor<7x18xi32>) -> tensor<7x18xi32> {
  %result = linalg.generic {
      indexing_maps = [affine_map<(m, n, k) -> (m, k)>,
                       affine_map<(m, n, k) -> (k, n)>,
                       affine_map<(m, n, k) -> (m, n)>],
      iterator_types = ["parallel", "parallel", "reduction"]}
      ins(%a, %b : tensor<7x33xi8>, tensor<33x18xi8>)
      outs(%c : tensor<7x18xi32>) {
  ^bb0(%x: i8, %y: i8, %acc: i32):
    %l = arith.extui %x : i8 to i32
    %h = arith.extsi %y : i8 to i32
    %p = arith.muli %l, %h : i32
    %r = arith.addi %p, %acc : i32
    linalg.yield %r : i32
  } -> tensor<7x18xi32>
  return %result : tensor<7x18xi32>
}

// CHECK-LABEL: func @zero_points(
// CHECK: logos.fetch %{{.*}} zero_point(-7) : !logos.dm<i8, {{.*}} -> !logos.stream<fetch, i16
// CHECK: logos.fetch %{{.*}} zero_point(128) : !logos.dm<ui8
func.func @zero_points(%a: tensor<7x33xi8>, %b: tensor<33x18xi8>, %c: tensor<7x18xi32>) -> tensor<7x18xi32> {
  %za = arith.constant 128 : i32
  %zb = arith.constant -7 : i32
  %result = linalg.generic {
      indexing_maps = [affine_map<(m, n, k) -> (m, k)>,
                       affine_map<(m, n, k) -> (k, n)>,
                       affine_map<(m, n, k) -> (m, n)>],
      iterator_types = ["parallel", "parallel", "reduction"]}
      ins(%a, %b : tensor<7x33xi8>, tensor<33x18xi8>)
      outs(%c : tensor<7x18xi32>) {
  ^bb0(%x: i8, %y: i8, %acc: i32):
    %xw = arith.extui %x : i8 to i32
    %yw = arith.extsi %y : i8 to i32
    %l = arith.subi %xw, %za : i32
    %h = arith.subi %yw, %zb : i32
    %p = arith.muli %l, %h : i32
    %r = arith.addi %p, %acc : i32
    linalg.yield %r : i32
  } -> tensor<7x18xi32>
  return %result : tensor<7x18xi32>
}

// CHECK-LABEL: func @large_zero_point(
// CHECK: logos.fetch %{{.*}} zero_point(32700) {{.*}} -> !logos.stream<fetch, i32
func.func @large_zero_point(%a: tensor<7x33xi8>, %b: tensor<33x18xi8>, %c: tensor<7x18xi32>) -> tensor<7x18xi32> {
  %za = arith.constant 32700 : i32
  %result = linalg.generic {
      indexing_maps = [affine_map<(m, n, k) -> (m, k)>,
                       affine_map<(m, n, k) -> (k, n)>,
                       affine_map<(m, n, k) -> (m, n)>],
      iterator_types = ["parallel", "parallel", "reduction"]}
      ins(%a, %b : tensor<7x33xi8>, tensor<33x18xi8>)
      outs(%c : tensor<7x18xi32>) {
  ^bb0(%x: i8, %y: i8, %acc: i32):
    %xw = arith.extsi %x : i8 to i32
    %h = arith.extsi %y : i8 to i32
    %l = arith.subi %xw, %za : i32
    %p = arith.muli %l, %h : i32
    %r = arith.addi %p, %acc : i32
    linalg.yield %r : i32
  } -> tensor<7x18xi32>
  return %result : tensor<7x18xi32>
}

// CHECK-LABEL: func @zero_point_for_each_column(
// CHECK: arith.subi
// CHECK: logos.contract
func.func @zero_point_for_each_column(%a: tensor<7x33xi8>, %b: tensor<33x18xi8>, %d: tensor<18xi32>, %c: tensor<7x18xi32>) -> tensor<7x18xi32> {
  %result = linalg.generic {
      indexing_maps = [affine_map<(m, n, k) -> (m, k)>,
                       affine_map<(m, n, k) -> (k, n)>,
                       affine_map<(m, n, k) -> (n)>,
                       affine_map<(m, n, k) -> (m, n)>],
      iterator_types = ["parallel", "parallel", "reduction"]}
      ins(%a, %b, %d : tensor<7x33xi8>, tensor<33x18xi8>, tensor<18xi32>)
      outs(%c : tensor<7x18xi32>) {
  ^bb0(%x: i8, %y: i8, %z: i32, %acc: i32):
    %l = arith.extsi %x : i8 to i32
    %yw = arith.extsi %y : i8 to i32
    %h = arith.subi %yw, %z : i32
    %p = arith.muli %l, %h : i32
    %r = arith.addi %p, %acc : i32
    linalg.yield %r : i32
  } -> tensor<7x18xi32>
  return %result : tensor<7x18xi32>
}

// CHECK-LABEL: func @unsigned_halfwords(
// CHECK: arith.extui
// CHECK: logos.contract
func.func @unsigned_halfwords(%a: tensor<7x33xi16>, %b: tensor<33x18xi8>, %c: tensor<7x18xi32>) -> tensor<7x18xi32> {
  %result = linalg.generic {
      indexing_maps = [affine_map<(m, n, k) -> (m, k)>,
                       affine_map<(m, n, k) -> (k, n)>,
                       affine_map<(m, n, k) -> (m, n)>],
      iterator_types = ["parallel", "parallel", "reduction"]}
      ins(%a, %b : tensor<7x33xi16>, tensor<33x18xi8>)
      outs(%c : tensor<7x18xi32>) {
  ^bb0(%x: i16, %y: i8, %acc: i32):
    %l = arith.extui %x : i16 to i32
    %h = arith.extsi %y : i8 to i32
    %p = arith.muli %l, %h : i32
    %r = arith.addi %p, %acc : i32
    linalg.yield %r : i32
  } -> tensor<7x18xi32>
  return %result : tensor<7x18xi32>
}

// CHECK-LABEL: func @any_maps(
// CHECK: layout("K1, N, B, K0")
// CHECK: layout("M1, K0, B, K1, M0")
// CHECK: logos.from_dm %{{.*}} layout("N, M0, B, M1")
func.func @any_maps(%a: tensor<3x5x2x7x4xf32>, %b: tensor<7x19x2x5xf32>, %c: tensor<19x4x2x3xf32>) -> tensor<19x4x2x3xf32> {
  %result = linalg.generic {
      indexing_maps = [affine_map<(b, m, p, n, k, l) -> (m, k, b, l, p)>,
                       affine_map<(b, m, p, n, k, l) -> (l, n, b, k)>,
                       affine_map<(b, m, p, n, k, l) -> (n, p, b, m)>],
      iterator_types = ["parallel", "parallel", "parallel", "parallel", "reduction", "reduction"]}
      ins(%a, %b : tensor<3x5x2x7x4xf32>, tensor<7x19x2x5xf32>)
      outs(%c : tensor<19x4x2x3xf32>) {
  ^bb0(%x: f32, %y: f32, %acc: f32):
    %p = arith.mulf %x, %y : f32
    %r = arith.addf %acc, %p : f32
    linalg.yield %r : f32
  } -> tensor<19x4x2x3xf32>
  return %result : tensor<19x4x2x3xf32>
}

// CHECK-LABEL: func @summed_on_one_side(
// CHECK: logos.contract
func.func @summed_on_one_side(%a: tensor<3x5x4xf32>, %b: tensor<5x19xf32>, %c: tensor<3x19xf32>) -> tensor<3x19xf32> {
  %result = linalg.generic {
      indexing_maps = [affine_map<(m, n, k, l) -> (m, k, l)>,
                       affine_map<(m, n, k, l) -> (k, n)>,
                       affine_map<(m, n, k, l) -> (m, n)>],
      iterator_types = ["parallel", "parallel", "reduction", "reduction"]}
      ins(%a, %b : tensor<3x5x4xf32>, tensor<5x19xf32>)
      outs(%c : tensor<3x19xf32>) {
  ^bb0(%x: f32, %y: f32, %acc: f32):
    %p = arith.mulf %x, %y : f32
    %r = arith.addf %acc, %p : f32
    linalg.yield %r : f32
  } -> tensor<3x19xf32>
  return %result : tensor<3x19xf32>
}

// CHECK-LABEL: func @fused_multiply_add(
// CHECK: logos.contract
func.func @fused_multiply_add(%a: tensor<7x33xf32>, %b: tensor<33x18xf32>, %c: tensor<7x18xf32>) -> tensor<7x18xf32> {
  %result = linalg.generic {
      indexing_maps = [affine_map<(m, n, k) -> (m, k)>,
                       affine_map<(m, n, k) -> (k, n)>,
                       affine_map<(m, n, k) -> (m, n)>],
      iterator_types = ["parallel", "parallel", "reduction"]}
      ins(%a, %b : tensor<7x33xf32>, tensor<33x18xf32>)
      outs(%c : tensor<7x18xf32>) {
  ^bb0(%x: f32, %y: f32, %acc: f32):
    %r = math.fma %y, %x, %acc : f32
    linalg.yield %r : f32
  } -> tensor<7x18xf32>
  return %result : tensor<7x18xf32>
}

// CHECK-LABEL: func @hamming(
// CHECK: logos.to_dm %{{.*}} layout("N, K") : tensor<19x13xi8> -> !logos.dm<i1
// CHECK: logos.contract %{{.*}} product(Xor)
func.func @hamming(%a: tensor<5x13xi8>, %b: tensor<19x13xi8>, %c: tensor<5x19xi32>) -> tensor<5x19xi32> {
  %result = linalg.generic {
      indexing_maps = [affine_map<(m, n, k) -> (m, k)>,
                       affine_map<(m, n, k) -> (n, k)>,
                       affine_map<(m, n, k) -> (m, n)>],
      iterator_types = ["parallel", "parallel", "reduction"]}
      ins(%a, %b : tensor<5x13xi8>, tensor<19x13xi8>)
      outs(%c : tensor<5x19xi32>) {
  ^bb0(%x: i8, %y: i8, %acc: i32):
    %diff = arith.xori %x, %y : i8
    %n = math.ctpop %diff : i8
    %p = arith.extui %n : i8 to i32
    %r = arith.addi %acc, %p : i32
    linalg.yield %r : i32
  } -> tensor<5x19xi32>
  return %result : tensor<5x19xi32>
}

// CHECK-LABEL: func @hamming_by_columns(
// CHECK: product(Xor)
func.func @hamming_by_columns(%a: tensor<5x13xi8>, %b: tensor<13x19xi8>, %c: tensor<5x19xi32>) -> tensor<5x19xi32> {
  %result = linalg.generic {
      indexing_maps = [affine_map<(m, n, k) -> (m, k)>,
                       affine_map<(m, n, k) -> (k, n)>,
                       affine_map<(m, n, k) -> (m, n)>],
      iterator_types = ["parallel", "parallel", "reduction"]}
      ins(%a, %b : tensor<5x13xi8>, tensor<13x19xi8>)
      outs(%c : tensor<5x19xi32>) {
  ^bb0(%x: i8, %y: i8, %acc: i32):
    %diff = arith.xori %x, %y : i8
    %n = math.ctpop %diff : i8
    %p = arith.extui %n : i8 to i32
    %r = arith.addi %acc, %p : i32
    linalg.yield %r : i32
  } -> tensor<5x19xi32>
  return %result : tensor<5x19xi32>
}

// CHECK-LABEL: func @hamming_of_booleans(
// CHECK: product(Xor)
func.func @hamming_of_booleans(%a: tensor<5x13xi1>, %b: tensor<13x19xi1>, %c: tensor<5x19xi32>) -> tensor<5x19xi32> {
  %result = linalg.generic {
      indexing_maps = [affine_map<(m, n, k) -> (m, k)>,
                       affine_map<(m, n, k) -> (k, n)>,
                       affine_map<(m, n, k) -> (m, n)>],
      iterator_types = ["parallel", "parallel", "reduction"]}
      ins(%a, %b : tensor<5x13xi1>, tensor<13x19xi1>)
      outs(%c : tensor<5x19xi32>) {
  ^bb0(%x: i1, %y: i1, %acc: i32):
    %diff = arith.xori %x, %y : i1
    %p = arith.extui %diff : i1 to i32
    %r = arith.addi %acc, %p : i32
    linalg.yield %r : i32
  } -> tensor<5x19xi32>
  return %result : tensor<5x19xi32>
}

// Heads are split and moved, and the weights widened and broadcast, at no cost.
// CHECK-LABEL: func @views(
// CHECK-SAME: %[[A:.*]]: tensor<6x24xf32>, %[[W:.*]]: tensor<10x8xbf16>
// CHECK: logos.to_dm %[[W]] layout("N, K")
// CHECK: logos.to_dm %[[A]] layout("M, K")
// CHECK: logos.from_dm %{{.*}} layout("M, N") {{.*}} -> tensor<6x30xf32>
func.func @views(%a: tensor<6x24xf32>, %w: tensor<10x8xbf16>) -> tensor<6x30xf32> {
  %split = tensor.expand_shape %a [[0], [1, 2]] output_shape [6, 3, 8]
      : tensor<6x24xf32> into tensor<6x3x8xf32>
  %e0 = tensor.empty() : tensor<3x6x8xf32>
  %heads = linalg.transpose ins(%split : tensor<6x3x8xf32>)
      outs(%e0 : tensor<3x6x8xf32>) permutation = [1, 0, 2]
  %e1 = tensor.empty() : tensor<8x10xf32>
  %wide = linalg.generic {
      indexing_maps = [affine_map<(k, n) -> (n, k)>,
                       affine_map<(k, n) -> (k, n)>],
      iterator_types = ["parallel", "parallel"]}
      ins(%w : tensor<10x8xbf16>)
      outs(%e1 : tensor<8x10xf32>) {
  ^bb0(%x: bf16, %acc: f32):
    %r = arith.extf %x : bf16 to f32
    linalg.yield %r : f32
  } -> tensor<8x10xf32>
  %e2 = tensor.empty() : tensor<3x8x10xf32>
  %all = linalg.broadcast ins(%wide : tensor<8x10xf32>)
      outs(%e2 : tensor<3x8x10xf32>) dimensions = [0]
  %c = arith.constant dense<0.0> : tensor<3x6x10xf32>
  %p = linalg.batch_matmul ins(%heads, %all : tensor<3x6x8xf32>, tensor<3x8x10xf32>)
      outs(%c : tensor<3x6x10xf32>) -> tensor<3x6x10xf32>
  %e3 = tensor.empty() : tensor<6x3x10xf32>
  %back = linalg.transpose ins(%p : tensor<3x6x10xf32>)
      outs(%e3 : tensor<6x3x10xf32>) permutation = [1, 0, 2]
  %result = tensor.collapse_shape %back [[0], [1, 2]]
      : tensor<6x3x10xf32> into tensor<6x30xf32>
  return %result : tensor<6x30xf32>
}

// One side cuts K at 4 and the other at 6, so one is copied first.
// CHECK-LABEL: func @views_that_disagree(
// CHECK: logos.from_dm
// CHECK: logos.contract
func.func @views_that_disagree(%a: tensor<5x4x3xf32>, %b: tensor<6x2x7xf32>, %c: tensor<5x7xf32>) -> tensor<5x7xf32> {
  %e0 = tensor.empty() : tensor<5x3x4xf32>
  %at = linalg.transpose ins(%a : tensor<5x4x3xf32>)
      outs(%e0 : tensor<5x3x4xf32>) permutation = [0, 2, 1]
  %l = tensor.collapse_shape %at [[0], [1, 2]] : tensor<5x3x4xf32> into tensor<5x12xf32>
  %e1 = tensor.empty() : tensor<2x6x7xf32>
  %bt = linalg.transpose ins(%b : tensor<6x2x7xf32>)
      outs(%e1 : tensor<2x6x7xf32>) permutation = [1, 0, 2]
  %h = tensor.collapse_shape %bt [[0, 1], [2]] : tensor<2x6x7xf32> into tensor<12x7xf32>
  %result = linalg.matmul ins(%l, %h : tensor<5x12xf32>, tensor<12x7xf32>)
      outs(%c : tensor<5x7xf32>) -> tensor<5x7xf32>
  return %result : tensor<5x7xf32>
}

// CHECK-LABEL: func @empty_sum(
// CHECK-SAME: %[[C:[^:]*]]: tensor<3x4xf32>)
// CHECK-NEXT: return %[[C]]
func.func @empty_sum(%a: tensor<3x0xf32>, %b: tensor<0x4xf32>, %c: tensor<3x4xf32>) -> tensor<3x4xf32> {
  %result = linalg.matmul ins(%a, %b : tensor<3x0xf32>, tensor<0x4xf32>)
      outs(%c : tensor<3x4xf32>) -> tensor<3x4xf32>
  return %result : tensor<3x4xf32>
}
