// RUN: logos-opt %s --canonicalize | FileCheck %s
// RUN: logos-opt %s --cse | FileCheck %s --check-prefix=CSE

#ax = #logos.axes<M = 4, N = 8>
!dm = !logos.dm<f32, #ax, element = "M, N">
!fetched = !logos.stream<fetch, f32, #ax, time = "M", packet = "N">
!flits = !logos.stream<collect, f32, #ax, time = "M", packet = "N">
!sums = !logos.stream<accumulate, f32, #ax, time = "M", packet = "N">
!lanes = !logos.stream<vector, f32, #ax, time = "M", packet = "N">
!final = !logos.stream<vector_final, f32, #ax, time = "M", packet = "N">
!same = !logos.stream<cast, f32, #ax, time = "M", packet = "N">
!narrow = !logos.stream<cast, bf16, #ax, time = "M", packet = "N # 16">
!vrf = !logos.vrf<f32, #ax, element = "M, N">

// CHECK-LABEL: @identity_cast
// CHECK-NEXT:  logos.commit %arg0
func.func @identity_cast(%s: !sums) -> !dm {
  %0 = logos.cast %s : !sums -> !same
  %1 = logos.commit %0 : !same -> !dm
  return %1 : !dm
}

// CHECK-LABEL: @signature_needs_the_position
// CHECK-NEXT:  logos.cast
func.func @signature_needs_the_position(%s: !sums) -> !same {
  %0 = logos.cast %s : !sums -> !same
  return %0 : !same
}

// CHECK-LABEL: @commit_then_fetch
// CHECK-NEXT:  logos.cast %arg0
// CHECK-NEXT:  return
func.func @commit_then_fetch(%s: !final) -> !narrow {
  %0 = logos.commit %s : !final -> !dm
  %1 = logos.fetch %0 : !dm -> !fetched
  %2 = logos.collect %1 : !fetched -> !flits
  %3 = logos.cast %2 : !flits -> !narrow
  return %3 : !narrow
}

// CHECK-LABEL: @fetch_then_commit
// CHECK-NEXT:  return %arg0
func.func @fetch_then_commit(%dm: !dm) -> !dm {
  %0 = logos.fetch %dm : !dm -> !fetched
  %1 = logos.collect %0 : !fetched -> !flits
  %2 = logos.commit %1 : !flits -> !dm
  return %2 : !dm
}

// Tensix would round this cast in its packer, with ties away from zero.
// CHECK-LABEL: @no_new_epilogue
// CHECK-NEXT:  logos.commit
func.func @no_new_epilogue(%s: !sums) -> !narrow {
  %0 = logos.commit %s : !sums -> !dm
  %1 = logos.fetch %0 : !dm -> !fetched
  %2 = logos.collect %1 : !fetched -> !flits
  %3 = logos.cast %2 : !flits -> !narrow
  return %3 : !narrow
}

// CHECK-LABEL: @shared_memory_stays
// CHECK-NEXT:  logos.commit
// CHECK-NEXT:  logos.fetch
func.func @shared_memory_stays(%s: !flits) -> (!flits, !dm) {
  %0 = logos.commit %s : !flits -> !dm
  %1 = logos.fetch %0 : !dm -> !fetched
  %2 = logos.collect %1 : !fetched -> !flits
  return %2, %0 : !flits, !dm
}

func.func private @consume(!flits)

// CHECK-LABEL: @stream_stays_out_of_loop
// CHECK-NEXT:  logos.commit
// CHECK-NEXT:  scf.for
// CHECK-NEXT:    logos.fetch
func.func @stream_stays_out_of_loop(%s: !flits, %a: index, %b: index, %c: index) {
  %0 = logos.commit %s : !flits -> !dm
  scf.for %i = %a to %b step %c {
    %1 = logos.fetch %0 : !dm -> !fetched
    %2 = logos.collect %1 : !fetched -> !flits
    func.call @consume(%2) : (!flits) -> ()
  }
  return
}

!first_lane = !logos.dm<f32, #ax, element = "M">

// CHECK-LABEL: @trim_then_repeat
// CHECK-NEXT:  logos.commit
func.func @trim_then_repeat(%s: !flits) -> !flits {
  %0 = logos.commit %s : !flits -> !first_lane
  %1 = logos.fetch %0 : !first_lane -> !fetched
  %2 = logos.collect %1 : !fetched -> !flits
  return %2 : !flits
}

!turned = !logos.stream<transpose, f32, #ax, time = "N", packet = "M # 8">
!turned_dm = !logos.dm<f32, #ax, element = "N, M">
!turned_fetched = !logos.stream<fetch, f32, #ax, time = "N", packet = "M">
!turned_flits = !logos.stream<collect, f32, #ax, time = "N", packet = "M # 8">
!back = !logos.stream<transpose, f32, #ax, time = "M", packet = "N">

// CHECK-LABEL: @transposes_cancel
// CHECK-NEXT:  logos.commit %arg0
// CHECK-NEXT:  return
func.func @transposes_cancel(%s: !flits) -> !dm {
  %0 = logos.transpose %s : !flits -> !turned
  %1 = logos.commit %0 : !turned -> !turned_dm
  %2 = logos.fetch %1 : !turned_dm -> !turned_fetched
  %3 = logos.collect %2 : !turned_fetched -> !turned_flits
  %4 = logos.transpose %3 : !turned_flits -> !back
  %5 = logos.commit %4 : !back -> !dm
  return %5 : !dm
}

// CHECK-LABEL: @one_transpose
// CHECK:       logos.transpose
func.func @one_transpose(%dm: !dm) -> !turned_dm {
  %0 = logos.fetch %dm : !dm -> !fetched
  %1 = logos.collect %0 : !fetched -> !flits
  %2 = logos.transpose %1 : !flits -> !turned
  %3 = logos.commit %2 : !turned -> !turned_dm
  return %3 : !turned_dm
}

// CHECK-LABEL: @out_and_in
// CHECK-NEXT:  return %arg0
func.func @out_and_in(%dm: !dm) -> !dm {
  %0 = logos.from_dm %dm layout("N, M # 5") : !dm -> tensor<8x5xf32>
  %1 = logos.to_dm %0 layout("N, M # 5") : tensor<8x5xf32> -> !dm
  return %1 : !dm
}

// CHECK-LABEL: @out_and_in_another_layout
// CHECK-NEXT:  logos.from_dm
func.func @out_and_in_another_layout(%dm: !dm) -> !dm {
  %0 = logos.from_dm %dm layout("N, M") : !dm -> tensor<32xf32>
  %1 = logos.to_dm %0 layout("M, N") : tensor<32xf32> -> !dm
  return %1 : !dm
}

// CHECK-LABEL: @dropped_digit_stays_an_error
// CHECK-NEXT:  logos.from_dm
func.func @dropped_digit_stays_an_error(%dm: !dm) -> !dm {
  %0 = logos.from_dm %dm layout("N") : !dm -> tensor<8xf32>
  %1 = logos.to_dm %0 layout("N") : tensor<8xf32> -> !dm
  return %1 : !dm
}

// CHECK-LABEL: @in_and_out
// CHECK-NEXT:  return %arg0
func.func @in_and_out(%t: tensor<8xf32>) -> tensor<8xf32> {
  %0 = logos.to_dm %t layout("N") : tensor<8xf32> -> !dm
  %1 = logos.from_dm %0 layout("N / 2, N % 2") : !dm -> tensor<8xf32>
  return %1 : tensor<8xf32>
}

// CHECK-LABEL: @in_and_out_clears_padding
// CHECK-NEXT:  logos.to_dm
func.func @in_and_out_clears_padding(%t: tensor<9xf32>) -> tensor<9xf32> {
  %0 = logos.to_dm %t layout("N # 9") : tensor<9xf32> -> !dm
  %1 = logos.from_dm %0 layout("N # 9") : !dm -> tensor<9xf32>
  return %1 : tensor<9xf32>
}

// CHECK-LABEL: @repeated_digit_stays_an_error
// CHECK-NEXT:  logos.to_dm
func.func @repeated_digit_stays_an_error(%t: tensor<16xf32>) -> tensor<16xf32> {
  %0 = logos.to_dm %t layout("M, M") : tensor<16xf32> -> !dm
  %1 = logos.from_dm %0 layout("M, M") : !dm -> tensor<16xf32>
  return %1 : tensor<16xf32>
}

// CHECK-LABEL: @reshapes
// CHECK-NEXT:  logos.to_dm %arg0 layout("M, N") : tensor<2x16xf32>
// CHECK-NEXT:  logos.from_dm {{.*}} -> tensor<8x4xf32>
// CHECK-NEXT:  return
func.func @reshapes(%t: tensor<2x16xf32>) -> tensor<8x4xf32> {
  %0 = tensor.collapse_shape %t [[0, 1]] : tensor<2x16xf32> into tensor<32xf32>
  %1 = logos.to_dm %0 layout("M, N") : tensor<32xf32> -> !dm
  %2 = logos.from_dm %1 layout("N, M") : !dm -> tensor<32xf32>
  %3 = tensor.expand_shape %2 [[0, 1]] output_shape [8, 4] : tensor<32xf32> into tensor<8x4xf32>
  return %3 : tensor<8x4xf32>
}

// CHECK-LABEL: @shared_result_keeps_its_shape
// CHECK:       tensor.expand_shape
func.func @shared_result_keeps_its_shape(%dm: !dm) -> (tensor<32xf32>, tensor<8x4xf32>) {
  %0 = logos.from_dm %dm layout("N, M") : !dm -> tensor<32xf32>
  %1 = tensor.expand_shape %0 [[0, 1]] output_shape [8, 4] : tensor<32xf32> into tensor<8x4xf32>
  return %0, %1 : tensor<32xf32>, tensor<8x4xf32>
}

// CHECK-LABEL: @empty_vector_pass
// CHECK-NEXT:  logos.commit %arg0
func.func @empty_vector_pass(%s: !sums, %r: !vrf) -> !dm {
  %0 = logos.vector_init %s : !sums -> !lanes
  %1 = logos.vector_map %0, %r : !lanes, !vrf -> !lanes {
  ^bb0(%x: f32, %unused: f32):
    logos.yield %x : f32
  }
  %2 = logos.vector_final %1 : !lanes -> !final
  %3 = logos.commit %2 : !final -> !dm
  return %3 : !dm
}

// to_vrf cannot follow accumulate.
// CHECK-LABEL: @needed_vector_pass
// CHECK-NEXT:  logos.vector_init
func.func @needed_vector_pass(%s: !sums) -> !vrf {
  %0 = logos.vector_init %s : !sums -> !lanes
  %1 = logos.vector_final %0 : !lanes -> !final
  %2 = logos.to_vrf %1 : !final -> !vrf
  return %2 : !vrf
}

// CHECK-LABEL: @unused_register
// CHECK-NEXT:  logos.vector_map %arg0, %arg2 :
// CHECK-NEXT:  ^bb0(%{{.+}}: f32, %[[B:.+]]: f32):
// CHECK-NEXT:    logos.yield %[[B]]
func.func @unused_register(%s: !lanes, %a: !vrf, %b: !vrf) -> !lanes {
  %0 = logos.vector_map %s, %a, %b : !lanes, !vrf, !vrf -> !lanes {
  ^bb0(%x: f32, %y: f32, %z: f32):
    logos.yield %z : f32
  }
  return %0 : !lanes
}

// CHECK-LABEL: @dead_chain
// CHECK-NEXT:  return
func.func @dead_chain(%t: tensor<4x8xf32>) {
  %0 = logos.to_dm %t layout("M, N") : tensor<4x8xf32> -> !dm
  %1 = logos.fetch %0 : !dm -> !fetched
  %2 = logos.collect %1 : !fetched -> !flits
  %3 = logos.vector_init %2 : !flits -> !lanes
  %4 = logos.vector_map %3 : !lanes -> !lanes {
  ^bb0(%x: f32):
    %y = math.exp %x : f32
    logos.yield %y : f32
  }
  %5 = logos.vector_final %4 : !lanes -> !final
  %6 = logos.to_vrf %5 address(0) : !final -> !vrf
  return
}

// CSE-LABEL: @equal_fetches
// CSE-NEXT:  %[[DM:.+]] = logos.to_dm
// CSE-NEXT:  logos.fetch %[[DM]]
// CSE-NEXT:  logos.fetch %[[DM]]
func.func @equal_fetches(%t: tensor<4x8xf32>) -> (!fetched, !fetched) {
  %0 = logos.to_dm %t layout("M, N") : tensor<4x8xf32> -> !dm
  %1 = logos.to_dm %t layout("M, N") : tensor<4x8xf32> -> !dm
  %2 = logos.fetch %0 : !dm -> !fetched
  %3 = logos.fetch %1 : !dm -> !fetched
  return %2, %3 : !fetched, !fetched
}
