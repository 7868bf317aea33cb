// RUN: logos-opt %s --split-input-file --verify-diagnostics

func.func @sort_sizes(%x: tensor<4x8xf32>) {
  // expected-error @below {{breaks sort_c1:}}
  %v, %p = plan.sort %x [4, 7] dimension(1) : tensor<4x8xf32> -> tensor<4x8xf32>, tensor<4x8xi64>
  return
}

// -----

func.func @sort_results(%x: tensor<4x8xf32>) {
  // expected-error @below {{breaks sort_c2:}}
  %v, %p = plan.sort %x [4, 8] dimension(1) : tensor<4x8xf32> -> tensor<4x9xf32>, tensor<4x9xi64>
  return
}

// -----

func.func @update_dimension(%x: tensor<4x8xf32>) {
  // expected-error @below {{breaks update_c1:}}
  %y = plan.update %x [4, 8] dimension(2) kind(Add) : tensor<4x8xf32> -> tensor<4x8xf32>
  return
}

// -----

func.func @update_kind(%x: tensor<4x8xf32>) {
  // expected-error @below {{breaks update_c2:}}
  %y = plan.update %x [4, 8] dimension(1) : tensor<4x8xf32> -> tensor<4x8xf32>
  return
}

// -----

func.func @update_positions(%x: tensor<4x8xf32>) {
  // expected-error @below {{breaks update_c3:}}
  %y = plan.update %x [4, 8] dimension(1) into %x : tensor<4x8xf32> : tensor<4x8xf32> -> tensor<4x8xf32>
  return
}
