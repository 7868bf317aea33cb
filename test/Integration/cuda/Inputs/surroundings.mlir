// What lies around kernels: scalars, fills, constants, reshapes, shared weights, and
// results that are arguments, constants, empty or repeated.
func.func private @layer(%x: tensor<3x24xf32>, %w: tensor<24x24xf32>) -> tensor<3x24xf32> {
  %zero = arith.constant dense<0.0> : tensor<3x24xf32>
  %y = linalg.matmul ins(%x, %w : tensor<3x24xf32>, tensor<24x24xf32>)
      outs(%zero : tensor<3x24xf32>) -> tensor<3x24xf32>
  return %y : tensor<3x24xf32>
}

func.func @main(%w: tensor<24x24xf32>, %x: tensor<72xf32>, %scale: f32, %wide: tensor<3xi64>,
                %nothing: tensor<0x4xf32>)
    -> (tensor<72xf32>, tensor<72xf32>, tensor<24x24xf32>, f32, tensor<3xi64>, tensor<3xi1>,
        tensor<0x4xf32>) {
  %rows = tensor.expand_shape %x [[0, 1]] output_shape [3, 24]
      : tensor<72xf32> into tensor<3x24xf32>
  %0 = func.call @layer(%rows, %w) : (tensor<3x24xf32>, tensor<24x24xf32>) -> tensor<3x24xf32>
  %1 = func.call @layer(%0, %w) : (tensor<3x24xf32>, tensor<24x24xf32>) -> tensor<3x24xf32>
  %2 = func.call @layer(%1, %w) : (tensor<3x24xf32>, tensor<24x24xf32>) -> tensor<3x24xf32>

  %half = arith.constant 0.5 : f32
  %sum = arith.addf %scale, %half : f32
  %factor = math.exp %sum : f32
  %empty = tensor.empty() : tensor<3x24xf32>
  %factors = linalg.fill ins(%factor : f32) outs(%empty : tensor<3x24xf32>) -> tensor<3x24xf32>
  %scaled = arith.mulf %2, %factors : tensor<3x24xf32>
  %y = tensor.collapse_shape %scaled [[0, 1]] : tensor<3x24xf32> into tensor<72xf32>
  %flags = arith.constant dense<[true, false, true]> : tensor<3xi1>
  return %y, %y, %w, %factor, %wide, %flags, %nothing
      : tensor<72xf32>, tensor<72xf32>, tensor<24x24xf32>, f32, tensor<3xi64>, tensor<3xi1>,
        tensor<0x4xf32>
}
