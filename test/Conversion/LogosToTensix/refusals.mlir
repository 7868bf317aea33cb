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
