// i4 with odd rows, bits, and both kinds of f8.
#mk = affine_map<(m, n, k) -> (m, k)>
#nk = affine_map<(m, n, k) -> (n, k)>
#mn = affine_map<(m, n, k) -> (m, n)>
func.func @main(%w4: tensor<37x21xi4>, %x8: tensor<3x37xi8>,
                %query: tensor<3x5xi8>, %keys: tensor<18x5xi8>,
                %e4: tensor<3x40xf8E4M3FN>, %e5: tensor<40x21xf8E5M2>,
                %half: tensor<3x40xf16>, %brain: tensor<40x21xbf16>)
    -> (tensor<3x21xi4>, tensor<3x18xi32>, tensor<3x21xf32>, tensor<3x21xf32>,
        tensor<3x21xi1>) {
  %ints = arith.constant dense<0> : tensor<3x21xi32>
  %sums = linalg.matmul ins(%x8, %w4 : tensor<3x37xi8>, tensor<37x21xi4>)
      outs(%ints : tensor<3x21xi32>) -> tensor<3x21xi32>
  %nibbles = arith.trunci %sums : tensor<3x21xi32> to tensor<3x21xi4>
  %signs = arith.cmpi slt, %sums, %ints : tensor<3x21xi32>

  %none = arith.constant dense<0> : tensor<3x18xi32>
  %distances = linalg.generic {indexing_maps = [#mk, #nk, #mn],
      iterator_types = ["parallel", "parallel", "reduction"]}
      ins(%query, %keys : tensor<3x5xi8>, tensor<18x5xi8>) outs(%none : tensor<3x18xi32>) {
  ^bb0(%a: i8, %b: i8, %sum: i32):
    %differ = arith.xori %a, %b : i8
    %count = math.ctpop %differ : i8
    %wide = arith.extui %count : i8 to i32
    %next = arith.addi %sum, %wide : i32
    linalg.yield %next : i32
  } -> tensor<3x18xi32>

  %floats = arith.constant dense<0.0> : tensor<3x21xf32>
  %small = linalg.matmul ins(%e4, %e5 : tensor<3x40xf8E4M3FN>, tensor<40x21xf8E5M2>)
      outs(%floats : tensor<3x21xf32>) -> tensor<3x21xf32>
  %mixed = linalg.matmul ins(%half, %brain : tensor<3x40xf16>, tensor<40x21xbf16>)
      outs(%floats : tensor<3x21xf32>) -> tensor<3x21xf32>
  return %nibbles, %distances, %small, %mixed, %signs
      : tensor<3x21xi4>, tensor<3x18xi32>, tensor<3x21xf32>, tensor<3x21xf32>, tensor<3x21xi1>
}
