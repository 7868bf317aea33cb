// RUN: logos-opt %s --split-input-file --convert-logos-to-linalg | FileCheck %s --implicit-check-not=logos.

#ax = #logos.axes<A = 1073741824, B = 8>
!dm = !logos.dm<f32, #ax, slice = "A", element = "B # 1073741824">

// CHECK-LABEL: @repeats_and_padding_take_no_memory
// CHECK-SAME:  (%[[T:.+]]: tensor<8xf32>)
// CHECK-NEXT:  return %[[T]]
func.func @repeats_and_padding_take_no_memory(%t: tensor<8xf32>) -> tensor<8xf32> {
  %dm = logos.to_dm %t layout("B") : tensor<8xf32> -> !dm
  %r = logos.from_dm %dm layout("B") : !dm -> tensor<8xf32>
  return %r : tensor<8xf32>
}

// -----

!dm = !logos.dm<f32, #logos.axes<M = 8, N = 6>, element = "M, N">

// CHECK:       #[[TILED:.+]] = affine_map<(d0, d1) -> (d0 floordiv 4, d1, d0 mod 4)>
// CHECK-LABEL: @tiled_layout
// CHECK:       %[[TILES:.+]] = tensor.expand_shape {{.*}} into tensor<2x6x4xf32>
// CHECK:       linalg.generic {indexing_maps = [#[[TILED]], {{.*}} ins(%[[TILES]] :
// CHECK-SAME:    tensor<8x6xf32>
func.func @tiled_layout(%t: tensor<48xf32>) -> !dm {
  %dm = logos.to_dm %t layout("M / 4, N, M % 4") : tensor<48xf32> -> !dm
  return %dm : !dm
}

// -----

!dm = !logos.dm<f32, #logos.axes<N = 6>, element = "N">

// CHECK-LABEL: @padding_is_written_as_zero
// CHECK:       %[[ZERO:.+]] = arith.constant 0.0
// CHECK:       linalg.fill ins(%[[ZERO]] : f32) {{.*}} -> tensor<8xf32>
// CHECK:       %[[N:.+]] = arith.constant 6 : index
// CHECK:       %[[LIVE:.+]] = arith.cmpi ult, %{{.+}}, %[[N]]
// CHECK:       scf.if %[[LIVE]]
// CHECK:         tensor.extract %arg0
func.func @padding_is_written_as_zero(%dm: !dm) -> tensor<8xf32> {
  %r = logos.from_dm %dm layout("N # 8") : !dm -> tensor<8xf32>
  return %r : tensor<8xf32>
}

// -----

!dm = !logos.dm<ui8, #logos.axes<N = 4>, element = "N">

// CHECK-LABEL: @unsigned_tensors
// CHECK:       %[[IN:.+]] = tensor.bitcast %arg0 : tensor<4xui8> to tensor<4xi8>
// CHECK:       tensor.bitcast %[[IN]] : tensor<4xi8> to tensor<4xui8>
func.func @unsigned_tensors(%t: tensor<4xui8>) -> tensor<4xui8> {
  %dm = logos.to_dm %t layout("N") : tensor<4xui8> -> !dm
  %r = logos.from_dm %dm layout("N") : !dm -> tensor<4xui8>
  return %r : tensor<4xui8>
}

// -----

!dm = !logos.dm<i1, #logos.axes<K = 32>, element = "K">

// CHECK-LABEL: @bits_come_low_first
// CHECK:       linalg.generic {{.*}} tensor<4x8xi1>
// CHECK:         %[[BIT:.+]] = linalg.index 1
// CHECK:         %[[BY:.+]] = arith.index_cast %[[BIT]]
// CHECK:         arith.shrui %{{.+}}, %[[BY]]
// CHECK:       tensor.collapse_shape {{.*}} into tensor<32xi1>
func.func @bits_come_low_first(%t: tensor<4xi8>) -> !dm {
  %dm = logos.to_dm %t layout("K") : tensor<4xi8> -> !dm
  return %dm : !dm
}

// -----

#ax = #logos.axes<M = 4, N = 8>
!in = !logos.stream<collect, f32, #ax, time = "M", packet = "N">
!dm = !logos.dm<f32, #ax, element = "M, N = 3">

// CHECK-LABEL: @commit_trims
// CHECK-SAME:  (%{{.+}}: tensor<4x8xf32>) -> tensor<4x3xf32>
// CHECK:       tensor.extract
func.func @commit_trims(%s: !in) -> !dm {
  %dm = logos.commit %s : !in -> !dm
  return %dm : !dm
}
