"""Programs for the Tensix tests, and what the compiler makes of them."""

import subprocess

import matmul
import runs

import logos


def lower(text, options=""):
    command = ["logos-opt", f"--logos-to-tensix={options}"]
    return subprocess.run(command, input=text, stdout=subprocess.PIPE, text=True, check=True).stdout


def refusal(text, **knobs):
    """The error that compiling must raise."""
    return runs.refusal(logos.compile, text, "tensix", **knobs)


def layer(m, n, k, body, operands=(), *, element="bf16", output="f32", batch=""):
    """A product, then `body` from %s and %x0, %x1... to %y. An operand is its loops and type."""
    extents = {"b": batch, "m": m, "n": n, "k": k}
    lead = "b" if batch else ""

    def tensor(loops, scalar):
        return f"tensor<{''.join(f'{extents[x]}x' for x in loops)}{scalar}>"

    def maps(domain, *sides):
        return ", ".join(f"affine_map<({', '.join(domain)}) -> ({', '.join(s)})>" for s in sides)

    wide, mn = matmul.sum_type(element), lead + "mn"
    a, b = tensor(lead + "mk", element), tensor(lead + "kn", element)
    c, y = tensor(mn, wide), tensor(mn, output)
    extra = [(f"%t{i}", tensor(*operand)) for i, operand in enumerate(operands)]
    scalars = "".join(f", %x{i}: {scalar}" for i, (_, scalar) in enumerate(operands))
    return f"""
    func.func @main(%a: {a}, %b: {b}{"".join(f", {x}: {t}" for x, t in extra)}) -> {y} {{
      %zero = arith.constant dense<{"0" if wide == "i32" else "0.0"}> : {c}
      %c = linalg.contract indexing_maps = [{maps(mn + "k", lead + "mk", lead + "kn", mn)}]
          ins(%a, %b : {a}, {b}) outs(%zero : {c}) -> {c}
      %empty = tensor.empty() : {y}
      %r = linalg.generic {{
          indexing_maps = [{maps(mn, mn, *(loops for loops, _ in operands), mn)}],
          iterator_types = [{", ".join(['"parallel"'] * len(mn))}]}}
          ins(%c{"".join(f", {x}" for x, _ in extra)} : {c}{"".join(f", {t}" for _, t in extra)})
          outs(%empty : {y}) {{
      ^bb0(%s: {wide}{scalars}, %unused: {output}):
        {body}
        linalg.yield %y : {output}
      }} -> {y}
      return %r : {y}
    }}"""


def reduction(rows, columns, fold, identity, term="", dimension=1):
    """Folds %v of each element %x along `dimension`."""
    x, y = f"tensor<{rows}x{columns}xf32>", f"tensor<{(columns, rows)[dimension]}xf32>"
    return f"""
    func.func @main(%in: {x}) -> {y} {{
      %init = arith.constant dense<{identity}> : {y}
      %r = linalg.reduce ins(%in : {x}) outs(%init : {y}) dimensions = [{dimension}]
        (%x: f32, %held: f32) {{
          {term}
          %y = arith.{fold} {"%v" if term else "%x"}, %held : f32
          linalg.yield %y : f32
        }}
      return %r : {y}
    }}"""


BIAS = "%y = arith.addf %s, %x0 : f32"
INTEGER_BIAS = "%y = arith.addi %s, %x0 : i32"
GELU = """
    %half = arith.constant 0.5 : f32
    %one = arith.constant 1.0 : f32
    %root = arith.constant 1.41421354 : f32
    %0 = arith.divf %s, %root : f32
    %1 = math.erf %0 : f32
    %2 = arith.addf %1, %one : f32
    %3 = arith.mulf %2, %half : f32
    %y = arith.mulf %s, %3 : f32"""
