# RUN: %python %s 1000 | logos-opt --logos-check-digits --logos-place-registers \
# RUN:   --logos-check-rngd --canonicalize --convert-logos-to-linalg | FileCheck %s
#
# CHECK-COUNT-1000: "reduction"
# CHECK-NOT: logos.
"""Prints a long chain of layers, on which quadratic time would be noticed."""

import sys

PLACE = '#logos.axes<N = 32, K = 32>, cluster = "1 # 2", slice = "1 # 256"'
TYPES = {
    "w_dm": 'dm<i8, {}, element = "N, K">',
    "w_fetched": 'stream<fetch, i8, {}, time = "N % 8, N / 8", packet = "K">',
    "w_flits": 'stream<collect, i8, {}, time = "N % 8, N / 8", packet = "K">',
    "trf": 'trf<i8, {}, row = "N % 8", element = "N / 8, K">',
    "x_dm": 'dm<i8, {}, element = "K">',
    "x_fetched": 'stream<fetch, i8, {}, time = "N / 8", packet = "K">',
    "x_flits": 'stream<collect, i8, {}, time = "N / 8", packet = "K">',
    "pairs": 'stream<align, i8, {}, row = "N % 8", time = "N / 8", packet = "K # 64">',
    "partials": 'stream<contract, i32, {}, row = "N % 8", time = "N / 8">',
    "sums": 'stream<accumulate, i32, {}, time = "N / 8", packet = "N % 8">',
    "narrow": 'stream<cast, i8, {}, time = "N / 8", packet = "N % 8 # 32">',
    "y_dm": 'dm<i8, {}, element = "N">',
}
LAYER = """
  %a{0} = logos.to_dm %w layout("N, K") : tensor<32x32xi8> -> !w_dm
  %b{0} = logos.fetch %a{0} : !w_dm -> !w_fetched
  %c{0} = logos.collect %b{0} : !w_fetched -> !w_flits
  %d{0} = logos.to_trf %c{0} : !w_flits -> !trf
  %e{0} = logos.to_dm %x{0} layout("K") : tensor<32xi8> -> !x_dm
  %f{0} = logos.fetch %e{0} : !x_dm -> !x_fetched
  %g{0} = logos.collect %f{0} : !x_fetched -> !x_flits
  %h{0} = logos.align %g{0}, %d{0} : !x_flits, !trf -> !pairs
  %i{0} = logos.contract %h{0} : !pairs -> !partials
  %j{0} = logos.accumulate %i{0} kind(Interleaved) : !partials -> !sums
  %k{0} = logos.cast %j{0} : !sums -> !narrow
  %l{0} = logos.commit %k{0} : !narrow -> !y_dm
  %x{1} = logos.from_dm %l{0} layout("N") : !y_dm -> tensor<32xi8>"""

layers = int(sys.argv[1])
for name, text in TYPES.items():
    print(f"!{name} = !logos.{text.format(PLACE)}")
print("func.func @main(%x0: tensor<32xi8>, %w: tensor<32x32xi8>) -> tensor<32xi8> {")
for layer in range(layers):
    print(LAYER.format(layer, layer + 1))
print(f"  return %x{layers} : tensor<32xi8>\n}}")
