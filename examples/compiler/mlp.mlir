// Two layers, in the dialect of the example compiler.
func.func @mlp(%x: tensor<5x24xf32>, %w1: tensor<24x40xf32>, %b1: tensor<40xf32>,
               %w2: tensor<40x7xf32>, %b2: tensor<7xf32>) -> tensor<5x7xf32> {
  %hidden = nn.dense %x, %w1, %b1 {logos.tier = "Scalar"}
      : (tensor<5x24xf32>, tensor<24x40xf32>, tensor<40xf32>) -> tensor<5x40xf32>
  %y = nn.dense %hidden, %w2, %b2
      : (tensor<5x40xf32>, tensor<40x7xf32>, tensor<7xf32>) -> tensor<5x7xf32>
  return %y : tensor<5x7xf32>
}
