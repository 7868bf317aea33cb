// Every kind of fold, along rows, down columns, and over two loops at once.
func.func @main(%x: tensor<5x2051xf32>, %n: tensor<6x3x344xi32>, %h: tensor<4x4096xbf16>)
    -> (tensor<5xf32>, tensor<2051xf32>, tensor<3xi32>, tensor<6x3xi32>, tensor<4xbf16>) {
  %lowest = arith.constant dense<0xFF800000> : tensor<5xf32>
  %max = linalg.reduce { arith.maximumf } ins(%x : tensor<5x2051xf32>)
      outs(%lowest : tensor<5xf32>) dimensions = [1]
  %start = arith.constant dense<1.5> : tensor<2051xf32>
  %columns = linalg.reduce { arith.addf } ins(%x : tensor<5x2051xf32>)
      outs(%start : tensor<2051xf32>) dimensions = [0]

  %highest = arith.constant dense<2147483647> : tensor<3xi32>
  %min = linalg.reduce { arith.minsi } ins(%n : tensor<6x3x344xi32>)
      outs(%highest : tensor<3xi32>) dimensions = [0, 2]
  %ones = arith.constant dense<1> : tensor<6x3x344xi32>
  %odd = arith.ori %n, %ones : tensor<6x3x344xi32>
  %one = arith.constant dense<1> : tensor<6x3xi32>
  %product = linalg.reduce { arith.muli } ins(%odd : tensor<6x3x344xi32>)
      outs(%one : tensor<6x3xi32>) dimensions = [2]

  %zero = arith.constant dense<0.0> : tensor<4xbf16>
  %rows = linalg.reduce { arith.addf } ins(%h : tensor<4x4096xbf16>)
      outs(%zero : tensor<4xbf16>) dimensions = [1]
  return %max, %columns, %min, %product, %rows
      : tensor<5xf32>, tensor<2051xf32>, tensor<3xi32>, tensor<6x3xi32>, tensor<4xbf16>
}
