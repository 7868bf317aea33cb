// RUN: logos-opt %s --split-input-file --verify-diagnostics --logos-place-registers \
// RUN:   --logos-check-registers | FileCheck %s

#ax = #logos.axes<N = 8, K = 32>
!w = !logos.stream<collect, i8, #ax, packet = "K">
!trf = !logos.trf<i8, #ax, element = "K">
!v = !logos.stream<collect, f32, #ax, packet = "N">
!vrf = !logos.vrf<f32, #ax, element = "N">
func.func private @use_trf(!trf)
func.func private @use_vrf(!vrf)
!large_w = !logos.stream<collect, i8, #ax, time = "1 # 1025", packet = "K">
!large_trf = !logos.trf<i8, #ax, element = "1 # 1025, K">
!large_vrf = !logos.vrf<f32, #ax, element = "N # 9">

// CHECK-LABEL: @halves_then_full
// CHECK:       address(FirstHalf)
// CHECK:       address(SecondHalf)
// CHECK:       address(FirstHalf)
// CHECK:       address(Full)
func.func @halves_then_full(%a: !w, %b: !w, %c: !w, %d: !large_w) {
  %0 = logos.to_trf %a : !w -> !trf
  %1 = logos.to_trf %b : !w -> !trf
  call @use_trf(%0) : (!trf) -> ()
  %2 = logos.to_trf %c : !w -> !trf
  call @use_trf(%1) : (!trf) -> ()
  %3 = logos.to_trf %d : !large_w -> !large_trf
  return
}

// CHECK-LABEL: @avoids_a_later_written_address
// CHECK-NEXT:  address(SecondHalf)
// CHECK-NEXT:  address(FirstHalf)
func.func @avoids_a_later_written_address(%a: !w, %b: !w) -> !trf {
  %0 = logos.to_trf %a : !w -> !trf
  %1 = logos.to_trf %b address(FirstHalf) : !w -> !trf
  return %0 : !trf
}

// The two freed flits merge into one gap, which the last value needs.
// CHECK-LABEL: @vrf_gaps
// CHECK:       address(70)
// CHECK:       address(0)
// CHECK:       address(32)
// CHECK:       address(128)
// CHECK:       address(0)
func.func @vrf_gaps(%a: !v, %b: !v, %c: !v, %d: !v, %e: !v) -> (!vrf, !vrf) {
  %0 = logos.to_vrf %a address(70) : !v -> !vrf
  %1 = logos.to_vrf %b : !v -> !vrf
  %2 = logos.to_vrf %c : !v -> !vrf
  %3 = logos.to_vrf %d : !v -> !vrf
  call @use_vrf(%2) : (!vrf) -> ()
  call @use_vrf(%1) : (!vrf) -> ()
  %4 = logos.to_vrf %e : !v -> !large_vrf
  return %0, %3 : !vrf, !vrf
}

// -----

#ax = #logos.axes<K = 32>
!w = !logos.stream<collect, i8, #ax, packet = "K">
!trf = !logos.trf<i8, #ax, element = "K">

func.func @three_at_once(%a: !w, %b: !w, %c: !w) -> (!trf, !trf) {
  // expected-note @below {{holds 32768 bytes at 0}}
  %0 = logos.to_trf %a : !w -> !trf
  // expected-note @below {{holds 32768 bytes at 32768}}
  %1 = logos.to_trf %b : !w -> !trf
  // expected-error @below {{needs 32768 bytes of its register file, which has no such place}}
  %2 = logos.to_trf %c : !w -> !trf
  return %0, %1 : !trf, !trf
}
