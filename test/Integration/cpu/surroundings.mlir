// Kernels among the ops that no chain takes, against the reference.
// RUN: %python -m check_functions %s
// RUN: logos-run %s --entry tensor_arithmetic --explain | FileCheck %s
// RUN: logos-run %s --entry alone_across_a_call --check \
// RUN:   | FileCheck %s --check-prefix=SHAPE

!bytes = tensor<16x16xi8>
!floats = tensor<8x8xf32>

func.func @in_a_loop(%a: !bytes, %w: !bytes) -> !bytes {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %r = scf.for %i = %c0 to %c3 step %c1 iter_args(%x = %a) -> !bytes {
    %m = linalg.matmul ins(%x, %w : !bytes, !bytes) outs(%x : !bytes) -> !bytes
    scf.yield %m : !bytes
  }
  return %r : !bytes
}

// CHECK:     map {{.*}}addf tanh
// CHECK-NOT: plan
func.func @tensor_arithmetic(%a: !floats, %b: !floats) -> !floats {
  %m = linalg.matmul ins(%a, %b : !floats, !floats) outs(%a : !floats) -> !floats
  %s = arith.addf %m, %a : !floats
  %r = math.tanh %s : !floats
  return %r : !floats
}

func.func @narrowing_matmul(%a: !floats, %c: tensor<8x8xbf16>) -> tensor<8x8xbf16> {
  %r = linalg.matmul ins(%a, %a : !floats, !floats) outs(%c : tensor<8x8xbf16>) -> tensor<8x8xbf16>
  return %r : tensor<8x8xbf16>
}

// A sum of one term is still taken in f32.
func.func @one_square(%a: tensor<640x1xbf16>, %c: tensor<640xbf16>) -> tensor<640xbf16> {
  %r = linalg.reduce ins(%a : tensor<640x1xbf16>) outs(%c : tensor<640xbf16>) dimensions = [1]
      (%x: bf16, %acc: bf16) {
    %square = arith.mulf %x, %x : bf16
    %sum = arith.addf %square, %acc : bf16
    linalg.yield %sum : bf16
  }
  return %r : tensor<640xbf16>
}

func.func @empty_parts(%a: !floats, %none: tensor<0x8xf32>) -> !floats {
  %one = arith.constant 1.0 : f32
  %ones = tensor.pad %none low[8, 0] high[0, 0] {
  ^bb0(%i: index, %j: index):
    tensor.yield %one : f32
  } : tensor<0x8xf32> to !floats
  %all = tensor.concat dim(0) %a, %none : (!floats, tensor<0x8xf32>) -> !floats
  %r = linalg.matmul ins(%all, %a : !floats, !floats) outs(%ones : !floats) -> !floats
  return %r : !floats
}

// A dm value that passes through a select keeps its kernel.
// SHAPE: LOGOS_MM_PASS target=cpu m=4 n=2 k=8
#ax = #logos.axes<M = 4, N = 2, K = 8>
!a = !logos.dm<f32, #ax, element = "M, K">
!b = !logos.dm<f32, #ax, element = "N, K">
!a1 = !logos.stream<fetch, f32, #ax, time = "M", packet = "K">
!a2 = !logos.stream<collect, f32, #ax, time = "M", packet = "K">
!b1 = !logos.stream<fetch, f32, #ax, time = "N", packet = "K">
!b2 = !logos.stream<collect, f32, #ax, time = "N", packet = "K">
!trf = !logos.trf<f32, #ax, row = "N", element = "K">
!pairs = !logos.stream<align, f32, #ax, row = "N", time = "M", packet = "K # 16">
!dots = !logos.stream<contract, f32, #ax, row = "N", time = "M">
!sums = !logos.stream<accumulate, f32, #ax, time = "M", packet = "N # 8">
!c = !logos.dm<f32, #ax, element = "M, N">
func.func @across_a_branch(%x: tensor<4x8xf32>, %w: tensor<2x8xf32>, %flip: i1) -> tensor<4x2xf32> {
  %a = logos.to_dm %x layout("M, K") : tensor<4x8xf32> -> !a
  %flipped = logos.to_dm %x layout("K, M") : tensor<4x8xf32> -> !a
  %chosen = arith.select %flip, %flipped, %a : !a
  %b = logos.to_dm %w layout("N, K") : tensor<2x8xf32> -> !b
  %b1 = logos.fetch %b : !b -> !b1
  %b2 = logos.collect %b1 : !b1 -> !b2
  %trf = logos.to_trf %b2 : !b2 -> !trf
  %a1 = logos.fetch %chosen : !a -> !a1
  %a2 = logos.collect %a1 : !a1 -> !a2
  %pairs = logos.align %a2, %trf : !a2, !trf -> !pairs
  %dots = logos.contract %pairs : !pairs -> !dots
  %sums = logos.accumulate %dots kind(Interleaved) : !dots -> !sums
  %c = logos.commit %sums : !sums -> !c
  %y = logos.from_dm %c layout("M, N") : !c -> tensor<4x2xf32>
  return %y : tensor<4x2xf32>
}

// One that comes from a call has no Plan, but is still recorded.
func.func private @choose(%flip: i1, %x: !a, %y: !a) -> !a attributes {no_inline} {
  %chosen = arith.select %flip, %x, %y : !a
  return %chosen : !a
}
func.func @alone_across_a_call(%x: tensor<4x8xf32>, %w: tensor<2x8xf32>, %flip: i1) -> tensor<4x2xf32> {
  %a = logos.to_dm %x layout("M, K") : tensor<4x8xf32> -> !a
  %flipped = logos.to_dm %x layout("K, M") : tensor<4x8xf32> -> !a
  %chosen = call @choose(%flip, %flipped, %a) : (i1, !a, !a) -> !a
  %b = logos.to_dm %w layout("N, K") : tensor<2x8xf32> -> !b
  %b1 = logos.fetch %b : !b -> !b1
  %b2 = logos.collect %b1 : !b1 -> !b2
  %trf = logos.to_trf %b2 : !b2 -> !trf
  %a1 = logos.fetch %chosen : !a -> !a1
  %a2 = logos.collect %a1 : !a1 -> !a2
  %pairs = logos.align %a2, %trf : !a2, !trf -> !pairs
  %dots = logos.contract %pairs : !pairs -> !dots
  %sums = logos.accumulate %dots kind(Interleaved) : !dots -> !sums
  %c = logos.commit %sums : !sums -> !c
  %y = logos.from_dm %c layout("M, N") : !c -> tensor<4x2xf32>
  return %y : tensor<4x2xf32>
}
