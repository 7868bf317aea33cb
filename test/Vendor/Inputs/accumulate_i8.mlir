func.func @main(%a: tensor<5x40xi8>, %b: tensor<40x33xi8>, %c: tensor<5x33xi32>) -> tensor<5x33xi32> {
  %r = linalg.matmul ins(%a, %b : tensor<5x40xi8>, tensor<40x33xi8>)
                     outs(%c : tensor<5x33xi32>) -> tensor<5x33xi32>
  return %r : tensor<5x33xi32>
}
