// RUN: logos-opt %s --split-input-file --verify-diagnostics

func.func @f(%x: tensor<8xf32>) {
  // expected-error @+1 {{breaks nest_c1: a loop has the extent 1}}
  plan.nest (D: 1) read %x[1] : tensor<8xf32> write [1] : tensor<8xf32>
  return
}

// -----

func.func @f(%x: tensor<8xf32>) {
  // expected-error @+1 {{breaks nest_c1: a folded loop is not last}}
  plan.nest (R: 2 folded, D: 4) read %x[4, 1] : tensor<8xf32>
    reduce addf from 0.0 : f32 write [0, 1] : tensor<4xf32>
  return
}

// -----

func.func @f(%x: tensor<8xf32>) {
  // expected-error @+1 {{breaks nest_c1: it has a folded loop, but no fold}}
  plan.nest (R: 8 folded) read %x[1] : tensor<8xf32> write [0] : tensor<f32>
  return
}

// -----

func.func @f(%x: tensor<8xf32>) {
  // expected-error @+1 {{breaks nest_c1: it has}}
  plan.nest (R: 4294967296 folded, S: 4294967296 folded) read %x[0, 0] : tensor<8xf32>
    reduce addf from 0.0 : f32 write [0, 0] : tensor<f32>
  return
}

// -----

func.func @f(%x: tensor<8xf32>) {
  // expected-error @+1 {{breaks nest_c2: an access reaches position 8 of 8}}
  plan.nest (D: 8) read %x[1] + 1 : tensor<8xf32> write [1] : tensor<8xf32>
  return
}

// -----

func.func @f(%x: tensor<8xf32>) {
  // expected-error @+1 {{breaks nest_c2: an access reaches position 14 of 8}}
  plan.nest (D: 8) read %x[1] : tensor<8xf32> write [2] : tensor<8xf32>
  return
}

// -----

func.func @f(%x: tensor<8xf32>) {
  // expected-error @+1 {{breaks nest_c2: an access goes backwards}}
  plan.nest (D: 8) read %x[-1] + 7 : tensor<8xf32> write [1] : tensor<8xf32>
  return
}

// -----

func.func @f(%x: tensor<8xf32>) {
  // expected-error @+1 {{breaks nest_c2: an access has 2 strides for 1 loops}}
  plan.nest (D: 8) read %x[1, 1] : tensor<8xf32> write [1] : tensor<8xf32>
  return
}

// -----

func.func @f(%x: tensor<8xf32>) {
  // expected-error @+1 {{breaks nest_c2: it has 0 tensors for 1 accesses}}
  plan.nest (D: 8) read [1] write [1] : tensor<8xf32>
  return
}

// -----

func.func @f(%x: tensor<8xf32>) {
  // expected-error @+1 {{breaks nest_c3: cannot take 'tensor<8xf32>' as 'i32'}}
  plan.nest (D: 8) read %x[1] as i32 : tensor<8xf32> write [1] : tensor<8xi32>
  return
}

// -----

func.func @f(%x: tensor<8xf32>) {
  // expected-error @+1 {{breaks nest_c3: cannot widen 'f32' to 'f16'}}
  plan.nest (D: 8) read %x[1] to f16 : tensor<8xf32> write [1] : tensor<8xf16>
  return
}

// -----

func.func @f(%x: tensor<8xi8>) {
  // expected-error @+1 {{breaks nest_c3: cannot subtract 40000 in 'i16'}}
  plan.nest (D: 8) read %x[1] to i16 less 40000 : tensor<8xi8> write [1] : tensor<8xi16>
  return
}

// -----

func.func @f(%x: tensor<8xi8>) {
  // expected-error @+1 {{breaks nest_c3: it writes whole elements, as they are}}
  plan.nest (D: 8) read %x[1] as i4 : tensor<8xi8> write [1] as i4 : tensor<4xi8>
  return
}

// -----

func.func @f(%x: tensor<8xf32>) {
  // expected-error @+1 {{breaks nest_c4: it may write an element twice}}
  plan.nest (I: 2, J: 4) read %x[4, 1] : tensor<8xf32> write [3, 1] : tensor<8xf32>
  return
}

// -----

func.func @f(%x: tensor<8xf32>) {
  // expected-error @+1 {{breaks nest_c4: it writes along a folded loop}}
  plan.nest (R: 8 folded) read %x[1] : tensor<8xf32> reduce addf from 0.0 : f32 write [1] : tensor<8xf32>
  return
}

// -----

func.func @f(%x: tensor<8xf32>) {
  // expected-error @+1 {{breaks nest_c4: it reads along a loop after its fold}}
  plan.nest (R: 8 folded) read %x[1] : tensor<8xf32>, %x[1] : tensor<8xf32>
    reduce addf from 0.0 : f32
    then {
    ^bb0(%a: f32, %b: f32):
      logos.yield %b : f32
    }
    write [0] : tensor<f32>
  return
}

// -----

func.func @f(%x: tensor<8xf32>) {
  // expected-error @+1 {{breaks nest_c5: a contraction has no map or reduce}}
  plan.nest (K: 8 folded) read %x[1] : tensor<8xf32>, %x[1] : tensor<8xf32>
    contract Mul reduce addf from 0.0 : f32 write [0] : tensor<f32>
  return
}

// -----

func.func @f(%x: tensor<8xf32>) {
  // expected-error @+1 {{breaks nest_c5: then and knobs need a fold}}
  plan.nest (D: 8) read %x[1] : tensor<8xf32> knobs {writers = 2} write [1] : tensor<8xf32>
  return
}

// -----

func.func @f(%x: tensor<8xf32>, %y: tensor<8xi8>) {
  // expected-error @+1 {{breaks nest_c5: cannot contract 'f32' with 'i8'}}
  plan.nest (K: 8 folded) read %x[1] : tensor<8xf32>, %y[1] : tensor<8xi8>
    contract Mul write [0] : tensor<f32>
  return
}

// -----

func.func @f(%x: tensor<8xf32>) {
  // expected-error @+1 {{breaks nest_c5:}}
  plan.nest (K: 8 folded) read %x[1] : tensor<8xf32>, %x[1] : tensor<8xf32>
    contract Mul knobs {tier = "Mmx"} write [0] : tensor<f32>
  return
}

// -----

func.func @f(%x: tensor<8xf32>) {
  // expected-error @+1 {{breaks nest_c6: it does not start from an identity of maximumf}}
  plan.nest (R: 8 folded) read %x[1] : tensor<8xf32>
    reduce maximumf from 0.0 : f32 write [0] : tensor<f32>
  return
}

// -----

func.func @f(%x: tensor<8xf32>) {
  // expected-error @+1 {{breaks nest_c7: nothing takes its last 1 operand(s)}}
  plan.nest (D: 8) read %x[1] : tensor<8xf32>, %x[1] : tensor<8xf32> write [1] : tensor<8xf32>
  return
}

// -----

func.func @f(%x: tensor<8xf32>) {
  // expected-error @+1 {{breaks nest_c7: it has no second side to contract}}
  plan.nest (K: 8 folded) read %x[1] : tensor<8xf32> contract Mul write [0] : tensor<f32>
  return
}

// -----

func.func @f(%x: tensor<8xf32>) {
  // expected-error @+1 {{breaks nest_c7: a map is given 'f32', but takes 'i32'}}
  plan.nest (D: 8) read %x[1] : tensor<8xf32>
    map {
    ^bb0(%a: i32):
      logos.yield %a : i32
    }
    write [1] : tensor<8xi32>
  return
}

// -----

func.func @f(%x: tensor<8xf32>) {
  // expected-error @+1 {{breaks nest_c8: a map holds}}
  plan.nest (D: 8) read %x[1] : tensor<8xf32>
    map {
    ^bb0(%a: f32):
      %cell = memref.alloca() : memref<f32>
      logos.yield %a : f32
    }
    write [1] : tensor<8xf32>
  return
}

// -----

func.func @f(%x: tensor<8xf32>) {
  // expected-error @+1 {{breaks nest_c9: cannot narrow 'f32' to 'i8'}}
  plan.nest (D: 8) read %x[1] : tensor<8xf32> write [1] : tensor<8xi8>
  return
}

// -----

func.func @f(%x: tensor<8xf32>) {
  // expected-error @+1 {{expected a combiner such as addf or maxs, but found sum}}
  plan.nest (R: 8 folded) read %x[1] : tensor<8xf32> reduce sum from 0.0 : f32 write [0] : tensor<f32>
  return
}

// -----

func.func @f(%x: tensor<8xf32>) {
  // expected-error @+1 {{breaks kernel_c1: it must hold nests, and only nests}}
  plan.kernel {
    %y = arith.negf %x : tensor<8xf32>
  }
  return
}

// -----

func.func @f(%x: tensor<8xf32>) {
  // expected-error @+1 {{breaks kernel_c2: each of its results must be that of another of its nests}}
  plan.kernel -> tensor<8xf32> {
    %y = plan.nest (D: 8) read %x[1] : tensor<8xf32> write [1] : tensor<8xf32>
    plan.yield %x : tensor<8xf32>
  }
  return
}

// -----

func.func @f(%x: tensor<8xf32>) {
  // expected-error @+1 {{breaks kernel_c2:}}
  plan.kernel -> tensor<8xf32>, tensor<8xf32> {
    %y = plan.nest (D: 8) read %x[1] : tensor<8xf32> write [1] : tensor<8xf32>
    plan.yield %y, %y : tensor<8xf32>, tensor<8xf32>
  }
  return
}

// -----

func.func @f(%x: tensor<8xf32>) {
  // expected-error @+1 {{breaks kernel_c3: a nest writes 8 elements in 3 rows}}
  plan.kernel rows(3) {
    %y = plan.nest (D: 8) read %x[1] : tensor<8xf32> write [1] : tensor<8xf32>
  }
  return
}

// -----

func.func @f(%x: tensor<8xf32>, %i: index) {
  // expected-error @+1 {{breaks nest_c2: only a copy of whole bytes is shifted}}
  %y = plan.nest (R: 4 folded) read %x[1] at %i : tensor<8xf32>
    reduce addf from 0.0 : f32 write [0] : tensor<f32>
  return
}

// -----

func.func @f(%x: tensor<2x48xf32>) {
  // expected-error @+1 {{breaks quantize_c1: cannot cut 'tensor<2x48xf32>' into the blocks of 'tensor<2x48xi16>'}}
  %v, %s, %t = plan.quantize %x [2] : tensor<2x48xf32> -> tensor<2x48xi16>, tensor<2x1xf32>, tensor<2x1xf32>
  return
}

// -----

func.func @f(%x: tensor<2x64xf32>) {
  // expected-error @+1 {{breaks quantize_c1: 'tensor<2x1xf32>' does not have one element for each block}}
  %v, %s, %t = plan.quantize %x [2] : tensor<2x64xf32> -> tensor<2x64xi16>, tensor<2x2xf32>, tensor<2x1xf32>
  return
}

// -----

func.func @f(%x: tensor<2x64xf32>) {
  // expected-error @+1 {{breaks quantize_c2: its rows are not those of 'tensor<2x64xi16>'}}
  %v, %s, %t = plan.quantize %x [3] : tensor<2x64xf32> -> tensor<2x64xi16>, tensor<2x2xf32>, tensor<2x2xf32>
  return
}

// -----

func.func @f(%x: tensor<24xf32>) {
  // expected-error @+1 {{breaks exchange_c1: its lists differ}}
  %y = plan.exchange %x rows(8) starts [0] sends [24, 24] receives [24, 16] : tensor<24xf32> -> tensor<40xf32>
  return
}

// -----

func.func @f(%x: tensor<24xf32>) {
  // expected-error @+1 {{breaks exchange_c1: a part of 15 elements}}
  %y = plan.exchange %x rows(8) starts [0, 0] sends [24, 24] receives [24, 15] : tensor<24xf32> -> tensor<40xf32>
  return
}

// -----

func.func @f(%x: tensor<24xf32>) {
  // expected-error @+1 {{breaks exchange_c2: a part lies outside}}
  %y = plan.exchange %x rows(8) starts [0, 1] sends [24, 24] receives [24, 16] : tensor<24xf32> -> tensor<40xf32>
  return
}

// -----

func.func @f(%x: tensor<24xf32>) {
  // expected-error @+1 {{breaks exchange_c2: the parts do not fit}}
  %y = plan.exchange %x rows(8) starts [0, 0] sends [24, 24] receives [24, 24] : tensor<24xf32> -> tensor<40xf32>
  return
}
