func.func @lines(%x: tensor<4x?xf32>, %at: tensor<1x3xi32>)
    -> (tensor<4x?xi64>, tensor<4x3xi64>, tensor<4x?xf32>) {
  %sorted, %order = logos.sort %x dimension(0)
      : tensor<4x?xf32> -> tensor<4x?xf32>, tensor<4x?xi64>
  %best, %places = logos.sort %x dimension(1) descending
      : tensor<4x?xf32> -> tensor<4x3xf32>, tensor<4x3xi64>
  %products = logos.cumulate %sorted dimension(0) kind(Mul) : tensor<4x?xf32>
  %sums = logos.cumulate %products dimension(1) kind(Add) logarithmic : tensor<4x?xf32>
  %replaced = logos.scatter %sums[%at], %best dimension(1)
      : tensor<4x?xf32>[tensor<1x3xi32>], tensor<4x3xf32>
  %least = logos.scatter %replaced[%places], %best dimension(1) kind(Min)
      : tensor<4x?xf32>[tensor<4x3xi64>], tensor<4x3xf32>
  return %order, %places, %least : tensor<4x?xi64>, tensor<4x3xi64>, tensor<4x?xf32>
}
