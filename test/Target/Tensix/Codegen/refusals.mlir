// RUN: logos-opt %s --split-input-file --logos-to-tensix --verify-diagnostics

func.func @index(%x: tensor<4xf32>) -> index {
  %five = arith.constant 5 : index
  // expected-error @below {{'func.return' op cannot run on Tensix}}
  return %five : index
}

// -----

!t = tensor<131072x65536xf32>
func.func @beyond_dram(%x: !t) -> !t {
  // expected-error @below {{it needs 68719476736 bytes of DRAM, but blackhole has 34359738368}}
  %y = arith.negf %x : !t
  return %y : !t
}

// -----

!t = tensor<65536x65536xbf16>
func.func @too_long_to_verify(%x: !t) -> !t {
  %zero = arith.constant dense<0.0> : !t
  // expected-error-re @below {{take {{8[0-9]+}} products of two tiles, but at most 2147483648 can be verified}}
  %y = linalg.matmul ins(%x, %x : !t, !t) outs(%zero : !t) -> !t
  return %y : !t
}

// -----

!t = tensor<2097152x2097152xbf16>
func.func @too_long_to_count(%x: !t) -> !t {
  // expected-error @below {{cannot run on Tensix: it takes 9223372036854775808 steps, too many to count}}
  %y = linalg.matmul ins(%x, %x : !t, !t) outs(%x : !t) -> !t
  return %y : !t
}
