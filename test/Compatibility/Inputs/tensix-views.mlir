module {
  func.func @main(%arg0: tensor<4x8xf32> {logos.memory = {kept}, logos.stationary}) -> (tensor<4x8xf32>, tensor<4x8xf32>) {
    %0 = tensix.tilize %arg0 offset 8 sizes [8] strides [1] {logos.memory = {kept, offset = 0 : i64}, logos.phase = "prepare"} : tensor<4x8xf32> -> !tensix.tiles<f32, 1x1x8>
    %1 = tensix.untilize %0 offset 24 sizes [8] strides [1] : !tensix.tiles<f32, 1x1x8> -> tensor<4x8xf32>
    %2 = tensix.untilize_into %0, %1 offset 1 sizes [8] strides [2] {logos.memory = {in_place}} : !tensix.tiles<f32, 1x1x8> -> tensor<4x8xf32>
    return %2, %arg0 : tensor<4x8xf32>, tensor<4x8xf32>
  }
}
