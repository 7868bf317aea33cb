// RUN: logos-opt %s --logos-check-registers --verify-diagnostics
// RUN: logos-opt %s --logos-place-registers --verify-diagnostics
// RUN: logos-opt %s --logos-check-rngd --verify-diagnostics
// RUN: logos-opt %s --logos-to-reference --verify-diagnostics

#ax = #logos.axes<N = 8, K = 32>
!w = !logos.stream<collect, i8, #ax, packet = "K">
!trf = !logos.trf<i8, #ax, element = "K">
!v = !logos.stream<collect, f32, #ax, packet = "N">
!vrf = !logos.vrf<f32, #ax, element = "N">
func.func private @use_trf(!trf)
func.func private @use_vrf(!vrf)

func.func @full_overlaps_a_half(%a: !w, %b: !w) {
  // expected-note @below {{loaded here, at SecondHalf}}
  %0 = logos.to_trf %a address(SecondHalf) : !w -> !trf
  // expected-error @below {{at Full overwrites an operand that is still live}}
  %1 = logos.to_trf %b address(Full) : !w -> !trf
  // expected-note @below {{and used here}}
  call @use_trf(%0) : (!trf) -> ()
  return
}

func.func @halves_and_reuse(%a: !w, %b: !w, %c: !w) {
  %0 = logos.to_trf %a address(FirstHalf) : !w -> !trf
  %1 = logos.to_trf %b address(SecondHalf) : !w -> !trf
  call @use_trf(%0) : (!trf) -> ()
  %2 = logos.to_trf %c address(FirstHalf) : !w -> !trf
  call @use_trf(%1) : (!trf) -> ()
  return
}

func.func @one_byte_shared(%a: !v, %b: !v, %c: !v) {
  // expected-note @below {{loaded here, at bytes 32 to 63}}
  %0 = logos.to_vrf %a address(32) : !v -> !vrf
  %1 = logos.to_vrf %b address(0) : !v -> !vrf
  // expected-error @below {{at bytes 63 to 94 overwrites}}
  %2 = logos.to_vrf %c address(63) : !v -> !vrf
  // expected-note @below {{and used here}}
  call @use_vrf(%0) : (!vrf) -> ()
  return
}

func.func @next_turn_of_a_loop(%a: !w, %b: !w, %n: index) {
  // expected-note @below {{loaded here}}
  %0 = logos.to_trf %a address(Full) : !w -> !trf
  scf.for %i = %n to %n step %n {
    // expected-note @below {{and used here}}
    func.call @use_trf(%0) : (!trf) -> ()
    // expected-error @below {{overwrites}}
    %1 = logos.to_trf %b address(Full) : !w -> !trf
  }
  return
}

func.func @next_turn_of_a_branch(%a: !w, %b: !w) {
  // expected-note @below {{loaded here}}
  %0 = logos.to_trf %a address(Full) : !w -> !trf
  cf.br ^loop
^loop:
  // expected-note @below {{and used here}}
  call @use_trf(%0) : (!trf) -> ()
  // expected-error @below {{overwrites}}
  %1 = logos.to_trf %b address(Full) : !w -> !trf
  cf.br ^loop
}

func.func @other_arm(%a: !w, %b: !w, %c: i1) {
  %0 = logos.to_trf %a address(Full) : !w -> !trf
  scf.if %c {
    %1 = logos.to_trf %b address(Full) : !w -> !trf
  } else {
    func.call @use_trf(%0) : (!trf) -> ()
  }
  return
}

func.func @under_another_name(%a: !w, %b: !w, %other: !trf, %c: i1) {
  // expected-note @below {{loaded here}}
  %0 = logos.to_trf %a address(Full) : !w -> !trf
  %1 = arith.select %c, %0, %other : !trf
  // expected-error @below {{overwrites}}
  %2 = logos.to_trf %b address(Full) : !w -> !trf
  // expected-note @below {{and used here}}
  call @use_trf(%1) : (!trf) -> ()
  return
}
