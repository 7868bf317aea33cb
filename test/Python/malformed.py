# RUN: rm -rf %t && mkdir %t && cd %t && %python %s %examples/gemm.mlir
"""Text and bytecode that MLIR's readers do not survive get an error, and this process goes on."""

import random
import signal
import sys
from pathlib import Path

from runs import call, write

import logos

LIMIT = 512
IDENTITY = "func.func @f(%x: f32) -> f32 ATTRIBUTES { return %x : f32 }"
# MLIR's parser reports this, and then follows a null.
TYPO = """func.func @f(%x: tensor<2x3xf32>, %y: tensor<3x2xf32>) -> tensor<3x2xf32> {
  %t = linalg.transpose ins(%x : tensor<2x3xf32>) outs(%y : tensor<3x2xf32>) permutation = 1
  return %t : tensor<3x2xf32>
}"""


def refusal(program):
    try:
        logos.compile(program)
    except logos.Error as error:
        return str(error)
    raise AssertionError("it compiled")


def with_attribute(value, aliases=""):
    return aliases + IDENTITY.replace("ATTRIBUTES", f"attributes {{note = {value}}}")


def branches(depth):
    opening, closing = (
        "%r = scf.if %c -> f32 {\n",
        "scf.yield %r : f32 } else { scf.yield %x : f32 }\n",
    )
    body = opening * depth + "%r = arith.negf %x : f32\n" + closing * depth
    return f"func.func @f(%x: f32, %c: i1) -> f32 {{\n{body} return %r : f32 }}"


def chain(sign, first, step, length=20_000):
    """Aliases, each of which holds the one before."""
    links = [f"{sign}a{i + 1} = {step.format(f'{sign}a{i}')}\n" for i in range(length)]
    return f"{sign}a{length}", f"{sign}a0 = {first}\n{''.join(links)}"


def text_that_crashes_the_parser():
    assert refusal(TYPO).startswith("<string>:2:")
    blob = '{-# dialect_resources: { builtin: { w: "0x04000000' + "00" * 9000 + '" } } #-}'
    assert refusal(TYPO + blob).startswith("<string>:2:")
    assert "hex string" in refusal(with_attribute(1) + blob.replace('00"', 'zz"'))
    assert "malformed" in refusal(with_attribute(f"affine_map<(d) -> ({'- ' * 10**6}d)>"))
    # Its complaint about this value would never end.
    value, aliases = chain("#", "1", "[{0}, {0}]", length=60)
    endless = f'{aliases} %c = "arith.constant"() <{{value = {value}}}> : () -> f32'
    assert "MLIR's reader does not" in refusal(endless)
    # A host that has its children reaped for it gets the same answers.
    signal.signal(signal.SIGCHLD, signal.SIG_IGN)
    assert refusal(TYPO).startswith("<string>:2:") and logos.compile(with_attribute(1))(2) == 2
    signal.signal(signal.SIGCHLD, signal.SIG_DFL)


def nesting():
    assert logos.compile(branches(LIMIT - 2))(3.0, True) == -3
    assert refusal(branches(LIMIT)).startswith(f"<string>:{LIMIT + 1}:23: error: brackets")
    for opening in ("[", "{a = ", "tuple<", "(", "dense<["):
        assert f"more than {LIMIT} deep" in refusal(with_attribute(opening * 100_000))
    for deep in (
        with_attribute(*chain("#", "1", "[{}]")),
        with_attribute(*chain("!", "f32", "tuple<{}>")),
        with_attribute(*chain("#", "loc(unknown)", 'loc("name"({}))')),
        with_attribute(f"affine_map<(d)[s] -> (d{' floordiv s' * 2000})>"),
    ):
        assert f"more than {LIMIT} deep" in refusal(deep)

    # These are not brackets.
    sets = ", ".join(["affine_set<(d) : (d >= 0, d <= 9)>", "(f32) -> f32", r'"\"[(\\"'] * 600)
    assert logos.compile(with_attribute(f"[{sets}]", f"// {'{' * 600}\n"))(2) == 2

    write("deep.mlir", branches(600))
    call("deep.mlir", "--emit-bytecode", "-o=deep.mlirbc", tool="mlir-opt")
    for name in ("deep.mlir", "deep.mlirbc"):
        said = [call(name, tool=tool, status=1).stderr for tool in ("logos-run", "logos-opt")]
        for text in (*said, refusal(Path(name))):
            assert text.startswith("deep.mlir:") and f"more than {LIMIT} deep" in text, text


def damaged_bytecode():
    # The file's name is in the bytecode, and must not depend on where the checkout is.
    write("whole.mlir", Path(sys.argv[1]).read_text())
    call("whole.mlir", "--emit-bytecode", "-o=whole.mlirbc", tool="logos-opt")
    whole, rng, fatal = Path("whole.mlirbc").read_bytes(), random.Random(0), 0
    # Fewer are fatal under AddressSanitizer, where a huge allocation succeeds.
    for tried in range(2000):
        if fatal and tried >= 200:
            break
        damaged = bytearray(whole)
        for _ in range(3):
            damaged[rng.randrange(4, len(whole) // 2)] = rng.randrange(256)
        try:
            logos.compile(bytes(damaged), "reference")
        except logos.Error as error:
            fatal += "MLIR's reader does not" in str(error)
    assert fatal, "no input was one that the reader does not survive"


text_that_crashes_the_parser()
nesting()
damaged_bytecode()
