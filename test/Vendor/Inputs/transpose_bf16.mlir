!t = tensor<256x256xbf16>
func.func @main(%x: !t) -> !t {
  %empty = tensor.empty() : !t
  %y = linalg.transpose ins(%x : !t) outs(%empty : !t) permutation = [1, 0]
  return %y : !t
}
