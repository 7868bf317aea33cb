func.func @integers(%a: tensor<8x96xi8>, %b: tensor<96x32xi8>) -> tensor<8x32xi32> {
  %zero = arith.constant dense<0> : tensor<8x32xi32>
  %c = linalg.matmul {logos.fidelity = "HiFi4", logos.k_block = 32}
      ins(%a, %b : tensor<8x96xi8>, tensor<96x32xi8>)
      outs(%zero : tensor<8x32xi32>) -> tensor<8x32xi32>
  return %c : tensor<8x32xi32>
}
