// relu(x * transpose(w) + bias), as front ends write it. docs/architecture.md follows it to loops.
#all = affine_map<(m, n) -> (m, n)>
#column = affine_map<(m, n) -> (n)>
!y = tensor<4x8xf32>

func.func @layer(%x: tensor<4x64xf32>, %w: tensor<8x64xf32> {logos.stationary},
                 %bias: tensor<8xf32>) -> !y {
  %zeros = arith.constant dense<0.0> : !y
  %empty = tensor.empty() : tensor<64x8xf32>
  %t = linalg.transpose ins(%w : tensor<8x64xf32>) outs(%empty : tensor<64x8xf32>)
      permutation = [1, 0]
  %p = linalg.matmul ins(%x, %t : tensor<4x64xf32>, tensor<64x8xf32>) outs(%zeros : !y) -> !y
  %y = linalg.generic {indexing_maps = [#all, #column, #all],
                       iterator_types = ["parallel", "parallel"]}
      ins(%p, %bias : !y, tensor<8xf32>) outs(%zeros : !y) {
  ^bb0(%sum: f32, %shift: f32, %unused: f32):
    %zero = arith.constant 0.0 : f32
    %shifted = arith.addf %sum, %shift : f32
    %relu = arith.maximumf %shifted, %zero : f32
    linalg.yield %relu : f32
  } -> !y
  return %y : !y
}
