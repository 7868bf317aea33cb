module attributes {logos.arch = "wormhole"} {
  func.func private @arguments(tensor<4xf32> {logos.stationary}, memref<16xi8> {logos.packed})
  func.func @rows(%x: tensor<2x4xf32>) -> tensor<2x4xf32> {
    %r = scf.execute_region -> tensor<2x4xf32> {
      scf.yield %x : tensor<2x4xf32>
    } {logos.rows = array<i64: 2, 4>}
    return %r : tensor<2x4xf32>
  }
}
