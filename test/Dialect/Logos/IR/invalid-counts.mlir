// RUN: logos-opt %s --split-input-file --verify-diagnostics

func.func @no_bits() {
  // expected-error @below {{logos.k_block must be a positive multiple of 32, but is 0 : i0}}
  return {logos.k_block = 0 : i0}
}

// -----

func.func @too_many_bits() {
  // expected-error @below {{logos.k_block must be a positive multiple of 32, but is 18446744073709551648 : i128}}
  return {logos.k_block = 18446744073709551648 : i128}
}
