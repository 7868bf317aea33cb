// A program of another compiler's, with one matmul marked for Logos. docs/embedding.md builds it.
func.func @main() -> i32 {
  %a = arith.constant dense<[[1, 2], [3, 4]]> : tensor<2x2xi8>
  %zeros = arith.constant dense<0> : tensor<2x2xi32>
  %square = linalg.matmul {offload} ins(%a, %a : tensor<2x2xi8>, tensor<2x2xi8>)
      outs(%zeros : tensor<2x2xi32>) -> tensor<2x2xi32>
  %cube = linalg.matmul ins(%square, %a : tensor<2x2xi32>, tensor<2x2xi8>)
      outs(%zeros : tensor<2x2xi32>) -> tensor<2x2xi32>

  // The exit status is 0 if the last element is right.
  %last = arith.constant 1 : index
  %found = tensor.extract %cube[%last, %last] : tensor<2x2xi32>
  %right = arith.constant 118 : i32
  %status = arith.subi %found, %right : i32
  return %status : i32
}
