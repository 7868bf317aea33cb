// RUN: logos-opt %examples/gemm.mlir --convert-logos-to-plan \
// RUN:   | FileCheck %s --check-prefix=GEMM --implicit-check-not=' = logos.'
// RUN: logos-opt %examples/rngd/split_k_gemv.mlir --convert-logos-to-plan \
// RUN:   | FileCheck %s --check-prefix=SPLIT --implicit-check-not=plan.nest
// RUN: logos-opt %s --convert-logos-to-plan=remarks --verify-diagnostics | FileCheck %s

// GEMM:      plan.nest sealed (M: 64, N: 64, K: 128 folded)
// GEMM-NEXT:   read %{{.*}}[128, 0, 1] : tensor<64x128xbf16>,
// GEMM-NEXT:        %{{.*}}[0, 1, 64] : tensor<128x64xbf16>
// GEMM-NEXT:   contract Mul
// GEMM-NEXT:   knobs {fidelity = "HiFi2", k_block = 64 : i64, packer = "IntoTheOutput", tier = "Avx2"}
// GEMM-NEXT:   write [64, 1, 0] : tensor<64x64xbf16>

// A K that is split over slices folds back into one.
// SPLIT:     plan.nest sealed ({{.*}}: 4096, {{.*}}: 4096 folded)
// SPLIT-NOT: reduce

#ax = #logos.axes<A = 6, B = 8>
!dm = !logos.dm<f32, #ax, element = "A, B">

// CHECK-LABEL: func @transpose(
// CHECK-NEXT:    plan.nest sealed (B: 8, A: 6)
// CHECK-NEXT:      read %{{.*}}[1, 8] : tensor<6x8xf32>
// CHECK-NEXT:      write [6, 1] : tensor<8x6xf32>
// CHECK-NEXT:    return
func.func @transpose(%x: tensor<6x8xf32>) -> tensor<8x6xf32> {
  %dm = logos.to_dm %x layout("A, B") : tensor<6x8xf32> -> !dm
  %y = logos.from_dm %dm layout("B, A") : !dm -> tensor<8x6xf32>
  return %y : tensor<8x6xf32>
}

// CHECK-LABEL: func @ragged(
// CHECK-NEXT:    logos.to_dm
// CHECK-NEXT:    logos.from_dm
func.func @ragged(%x: tensor<2x8x4xf32>) -> tensor<6x8xf32> {
  %dm = logos.to_dm %x layout("A # 8 / 4, B, A # 8 % 4") : tensor<2x8x4xf32> -> !dm
  // expected-remark @+1 {{falls back to plain loops: axis A is split into unequal parts}}
  %y = logos.from_dm %dm layout("A, B") : !dm -> tensor<6x8xf32>
  return %y : tensor<6x8xf32>
}
