// RUN: logos-opt %s --logos-inline-math --verify-diagnostics

func.func @power(%x: index, %y: index) -> index {
  // expected-error @+1 {{is not supported on an index}}
  %r = math.ipowi %x, %y : index
  return %r : index
}
