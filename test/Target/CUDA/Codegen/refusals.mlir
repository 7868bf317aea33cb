// RUN: logos-opt %s --split-input-file --logos-to-cuda --verify-diagnostics

func.func @reversal(%x: tensor<8xf32>, %y: tensor<8xf32>) -> tensor<8xf32> {
  // expected-error @below {{'linalg.generic' op cannot run on a GPU: operand 0 is indexed by}}
  %r = linalg.generic {indexing_maps = [affine_map<(i) -> (7 - i)>, affine_map<(i) -> (i)>],
                       iterator_types = ["parallel"]}
      ins(%x : tensor<8xf32>) outs(%y : tensor<8xf32>) {
  ^bb0(%a: f32, %unused: f32):
    linalg.yield %a : f32
  } -> tensor<8xf32>
  return %r : tensor<8xf32>
}

// -----

func.func @branch(%c: i1, %a: tensor<4xf32>, %b: tensor<4xf32>) -> tensor<4xf32> {
  // expected-error @below {{'scf.if' op cannot run on a GPU}}
  %r = scf.if %c -> tensor<4xf32> {
    scf.yield %a : tensor<4xf32>
  } else {
    scf.yield %b : tensor<4xf32>
  }
  return %r : tensor<4xf32>
}

// -----

// expected-error @below {{a function for a GPU takes tensors and scalars, not 'memref<4xf32>'}}
func.func @buffer(%a: memref<4xf32>) {
  return
}

// -----

// expected-error @below {{its shape must be static}}
func.func @dynamic(%a: tensor<?xf32>) -> tensor<?xf32> {
  return %a : tensor<?xf32>
}

// -----

func.func @wide(%x: f64) -> f64 {
  // expected-error @below {{'math.sin' op needs a math library for 'f64'}}
  %r = math.sin %x : f64
  return %r : f64
}

// -----

func.func @very_wide(%x: i64) -> f32 {
  %w = arith.extsi %x : i64 to i128
  // expected-error @below {{GPU kernels cannot cast floats to or from 'i128'}}
  %r = arith.sitofp %w : i128 to f32
  return %r : f32
}

// -----

func.func @huge(%x: f32) -> tensor<1099511627776xf32> {
  %r = tensor.splat %x : tensor<1099511627776xf32>
  // expected-error @below {{this needs 4294967296 workgroups, but a launch has at most 2147483647}}
  return %r : tensor<1099511627776xf32>
}

// -----

// expected-error @below {{it has more than 2^56 elements}}
func.func @uncountable(%x: tensor<3037000500x3037000500xf32>) {
  return
}

// -----

module attributes {gpu.container_module} {
  gpu.module @kernels {
    // expected-error @below {{"a b" cannot be a name in PTX}}
    gpu.func @"a b"() kernel {
      gpu.return
    }
  }
}
