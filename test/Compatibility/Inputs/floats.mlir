func.func @floats(%a: tensor<8x96xbf16>, %b: tensor<96x32xbf16>) -> tensor<8x32xf32> {
  %zero = arith.constant dense<0.0> : tensor<8x32xf32>
  %c = linalg.matmul {logos.fidelity = "HiFi4", logos.k_block = 32}
      ins(%a, %b : tensor<8x96xbf16>, tensor<96x32xbf16>)
      outs(%zero : tensor<8x32xf32>) -> tensor<8x32xf32>
  return %c : tensor<8x32xf32>
}
