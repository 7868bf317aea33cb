// One layer of a model: 128 rows of activations times a 512x512 weight matrix.
func.func @matmul(%a: tensor<128x512xf32>, %b: tensor<512x512xf32>) -> tensor<128x512xf32> {
  %zero = arith.constant 0.0 : f32
  %empty = tensor.empty() : tensor<128x512xf32>
  %init = linalg.fill ins(%zero : f32) outs(%empty : tensor<128x512xf32>) -> tensor<128x512xf32>
  %c = linalg.matmul ins(%a, %b : tensor<128x512xf32>, tensor<512x512xf32>)
                     outs(%init : tensor<128x512xf32>) -> tensor<128x512xf32>
  return %c : tensor<128x512xf32>
}
