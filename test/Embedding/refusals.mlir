// RUN: logos-opt %s --split-input-file --verify-diagnostics --allow-unregistered-dialect \
// RUN:   --logos-kernels-to-cpu='only=offload tier=avx2' -o /dev/null

func.func @f(%x: f32) -> f32 {
  // expected-error @below {{cannot become a kernel: it is not a structured op of linalg}}
  %y = "nn.swish"(%x) {offload} : (f32) -> f32
  return %y : f32
}

// -----

func.func @f(%m: memref<8xi4>) {
  // expected-error @below {{a kernel cannot take or return memref<8xi4>}}
  linalg.add {offload} ins(%m, %m : memref<8xi4>, memref<8xi4>) outs(%m : memref<8xi4>)
  return
}

// -----

func.func @f(%m: memref<8xf32, 3>) {
  // expected-error @below {{a kernel cannot take or return memref<8xf32, 3>}}
  linalg.add {offload} ins(%m, %m : memref<8xf32, 3>, memref<8xf32, 3>) outs(%m : memref<8xf32, 3>)
  return
}

// -----

func.func @f(%m: memref<8xf32>, %other: memref<f32>) {
  // expected-error @below {{its body uses a memref}}
  linalg.map outs(%m : memref<8xf32>) {offload} (%old: f32) {
    %x = memref.load %other[] : memref<f32>
    linalg.yield %x : f32
  }
  return
}

// -----

func.func @f(%x: memref<?xf32>, %y: memref<?xf32>) {
  // expected-error @below {{cannot be cut into tiles}}
  linalg.generic {indexing_maps = [affine_map<(i) -> (i floordiv 3)>, affine_map<(i) -> (i)>], iterator_types = ["parallel"]}
      ins(%x : memref<?xf32>) outs(%y : memref<?xf32>) attrs = {offload} {
  ^bb0(%a: f32, %b: f32):
    linalg.yield %a : f32
  }
  return
}

// -----

func.func @f(%x: memref<2x?xf32>, %y: memref<f32>) {
  // expected-error @below {{cannot be cut into tiles}}
  linalg.generic {indexing_maps = [affine_map<(i, j) -> (i, j)>, affine_map<(i, j) -> ()>], iterator_types = ["reduction", "reduction"]}
      ins(%x : memref<2x?xf32>) outs(%y : memref<f32>) attrs = {offload} {
  ^bb0(%a: f32, %b: f32):
    %c = arith.subf %a, %b : f32
    linalg.yield %c : f32
  }
  return
}

// -----

func.func @f(%x: memref<8x8xf32>) {
  // expected-error @below {{reads and writes different views of one memref}}
  linalg.transpose ins(%x : memref<8x8xf32>) outs(%x : memref<8x8xf32>) permutation = [1, 0] {offload}
  return
}

// -----

module attributes {llvm.target_triple = "aarch64-unknown-linux-gnu"} {
  func.func @f(%m: memref<8xf32>) {
    // expected-error @below {{this kernel's tier is for x86_64}}
    linalg.add {offload} ins(%m, %m : memref<8xf32>, memref<8xf32>) outs(%m : memref<8xf32>)
    return
  }
}

// -----

module attributes {logos.chips = 2} {
  func.func @f(%m: memref<8xf32>) {
    // expected-error @below {{runs on one chip}}
    linalg.add {offload} ins(%m, %m : memref<8xf32>, memref<8xf32>) outs(%m : memref<8xf32>)
    return
  }
}

// -----

module attributes {transform.with_named_sequence} {
  transform.named_sequence @s(%ops: !transform.any_op {transform.consumed}) {
    // expected-error @below {{has "fidelity", which is not a knob of the CPU}}
    %calls = transform.logos.compile %ops with {fidelity = "LoFi"} : (!transform.any_op) -> !transform.any_op
    transform.yield
  }
}

// -----

module attributes {transform.with_named_sequence} {
  transform.named_sequence @s(%ops: !transform.any_op {transform.consumed}) {
    // expected-error @below {{has an invalid tier: expected one of}}
    %calls = transform.logos.compile %ops with {tier = "mmx"} : (!transform.any_op) -> !transform.any_op
    transform.yield
  }
}
