// RUN: logos-opt %s --split-input-file --verify-diagnostics

func.func @sort_dimension(%x: tensor<4x8xf32>) {
  // expected-error @below {{breaks sort_c1: 'tensor<4x8xf32>' has no dimension 2}}
  %v, %p = logos.sort %x dimension(2) : tensor<4x8xf32> -> tensor<4x8xf32>, tensor<4x8xi64>
  return
}

// -----

func.func @sort_rank(%x: tensor<4x8xf32>) {
  // expected-error @below {{breaks sort_c1: expected a tensor of rank 2}}
  %v, %p = logos.sort %x dimension(1) : tensor<4x8xf32> -> tensor<4xf32>, tensor<4xi64>
  return
}

// -----

func.func @sort_results(%x: tensor<4x8xf32>) {
  // expected-error @below {{breaks sort_c2:}}
  %v, %p = logos.sort %x dimension(1) : tensor<4x8xf32> -> tensor<4x8xf32>, tensor<4x2xi64>
  return
}

// -----

func.func @sort_longer(%x: tensor<4x8xf32>) {
  // expected-error @below {{breaks sort_c3:}}
  %v, %p = logos.sort %x dimension(1) : tensor<4x8xf32> -> tensor<4x9xf32>, tensor<4x9xi64>
  return
}

// -----

func.func @sort_fewer_lines(%x: tensor<4x8xf32>) {
  // expected-error @below {{breaks sort_c3:}}
  %v, %p = logos.sort %x dimension(1) : tensor<4x8xf32> -> tensor<2x8xf32>, tensor<2x8xi64>
  return
}

// -----

func.func @cumulate_scalar(%x: tensor<f32>) {
  // expected-error @below {{breaks cumulate_c1:}}
  %y = logos.cumulate %x dimension(0) kind(Add) : tensor<f32>
  return
}

// -----

func.func @cumulate_logarithms(%x: tensor<4x8xf32>) {
  // expected-error @below {{breaks cumulate_c2:}}
  %y = logos.cumulate %x dimension(0) kind(Mul) logarithmic : tensor<4x8xf32>
  return
}

// -----

func.func @scatter_rank(%x: tensor<4x8xf32>, %at: tensor<4xi64>) {
  // expected-error @below {{breaks scatter_c1:}}
  %y = logos.scatter %x[%at], %x dimension(0) : tensor<4x8xf32>[tensor<4xi64>], tensor<4x8xf32>
  return
}

// -----

func.func @scatter_lines(%x: tensor<4x8xf32>, %at: tensor<4x2xi64>, %u: tensor<4x2xf32>) {
  // expected-error @below {{breaks scatter_c2:}}
  %y = logos.scatter %x[%at], %u dimension(0) : tensor<4x8xf32>[tensor<4x2xi64>], tensor<4x2xf32>
  return
}

// -----

func.func @scatter_positions(%x: tensor<4x8xf32>, %at: tensor<4x1xi64>) {
  // expected-error @below {{breaks scatter_c3:}}
  %y = logos.scatter %x[%at], %x dimension(1) : tensor<4x8xf32>[tensor<4x1xi64>], tensor<4x8xf32>
  return
}

// -----

func.func @scatter_bits(%x: tensor<4xi1>, %at: tensor<4xi64>) {
  // expected-error @below {{breaks scatter_c4:}}
  %y = logos.scatter %x[%at], %x dimension(0) kind(Max) : tensor<4xi1>[tensor<4xi64>], tensor<4xi1>
  return
}
