// The query projection of BERT-base, for 128 tokens.
func.func @projection(%x: tensor<128x768xbf16>, %w: tensor<768x768xbf16>) -> tensor<128x768xf32> {
  %zero = arith.constant dense<0.0> : tensor<128x768xf32>
  %y = linalg.matmul ins(%x, %w : tensor<128x768xbf16>, tensor<768x768xbf16>)
      outs(%zero : tensor<128x768xf32>) -> tensor<128x768xf32>
  return %y : tensor<128x768xf32>
}
