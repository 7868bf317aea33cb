"""Writes a sum of products as a linalg.generic."""

from dataclasses import dataclass

from logos._core import Error


@dataclass(frozen=True)
class Tensor:
    """The label of each dimension, and the element type as `name_element` gives it."""

    labels: list[str]
    element: str


def _is_float(element: str) -> bool:
    return "f" in element


def _width(element: str) -> int:
    return 8 if element.startswith("f8") else int(element.lstrip("bfsui"))


def _signless(element: str) -> str:
    return element.lstrip("su")


def _choose_accumulator(a: str, b: str, result: str) -> str:
    if _is_float(result):
        return "f64" if "f64" in (a, b, result) else "f32"
    if _is_float(a) or _is_float(b) or (result == "i1" and not a == b == "i1"):
        raise Error(f"error: products of {a} and {b} cannot give an out_dtype of {result}")
    return "i64" if _width(result) == 64 else "i32"


def _convert(name: str, source: str, target: str) -> tuple[str, str]:
    """The line that converts the scalar `name`, if it needs one, and the converted name."""
    if _signless(source) == _signless(target):
        return "", name
    if target == "i1":
        return f"{name}_cast = arith.cmpi ne, {name}, %zero : {source}", f"{name}_cast"
    unsigned = source == "i1" or source.startswith("u")
    widens = _width(source) < _width(target)
    if _is_float(source):
        op = "extf" if widens else "truncf"
    elif _is_float(target):
        op = "uitofp" if unsigned else "sitofp"
    else:
        op = ("extui" if unsigned else "extsi") if widens else "trunci"
    line = f"{name}_cast = arith.{op} {name} : {_signless(source)} to {_signless(target)}"
    return line, f"{name}_cast"


def write_program(a: Tensor, b: Tensor, result: Tensor, sizes: dict[str, int]) -> str:
    """The function that sums `a * b` over the labels that `result` lacks, on signless integers."""
    loops = list(dict.fromkeys(result.labels + a.labels + b.labels))
    sums = Tensor(result.labels, _choose_accumulator(a.element, b.element, result.element))
    wide = sums.element
    family, zero = ("f", "0.0") if _is_float(wide) else ("i", "0")

    def type_of(tensor: Tensor) -> str:
        shape = "".join(f"{sizes[label]}x" for label in tensor.labels)
        return f"tensor<{shape}{_signless(tensor.element)}>"

    def index(labels: list[str]) -> str:
        return ", ".join(f"d{loops.index(label)}" for label in labels)

    def traits(labels: list[str], *tensors: Tensor) -> str:
        maps = (f"affine_map<({index(labels)}) -> ({index(t.labels)})>" for t in tensors)
        kinds = ('"parallel"' if label in result.labels else '"reduction"' for label in labels)
        return f"{{indexing_maps = [{', '.join(maps)}], iterator_types = [{', '.join(kinds)}]}}"

    widen_x, x = _convert("%x", a.element, wide)
    widen_y, y = _convert("%y", b.element, wide)
    narrow, rounded = _convert("%total", wide, result.element)
    ending = f"return %sums : {type_of(sums)}"
    if narrow:
        ending = f"""%empty = tensor.empty() : {type_of(result)}
  %result = linalg.generic {traits(result.labels, sums, result)}
      ins(%sums : {type_of(sums)}) outs(%empty : {type_of(result)}) {{
  ^bb0(%total: {wide}, %unused: {_signless(result.element)}):
    {narrow}
    linalg.yield {rounded} : {_signless(result.element)}
  }} -> {type_of(result)}
  return %result : {type_of(result)}"""
    return f"""func.func @einsum(%a: {type_of(a)}, %b: {type_of(b)}) -> {type_of(result)} {{
  %zero = arith.constant {zero} : {wide}
  %space = tensor.empty() : {type_of(sums)}
  %zeros = linalg.fill ins(%zero : {wide}) outs(%space : {type_of(sums)}) -> {type_of(sums)}
  %sums = linalg.generic {traits(loops, a, b, sums)}
      ins(%a, %b : {type_of(a)}, {type_of(b)}) outs(%zeros : {type_of(sums)}) {{
  ^bb0(%x: {_signless(a.element)}, %y: {_signless(b.element)}, %sum: {wide}):
    {widen_x}
    {widen_y}
    %product = arith.mul{family} {x}, {y} : {wide}
    %next = arith.add{family} %sum, %product : {wide}
    linalg.yield %next : {wide}
  }} -> {type_of(sums)}
  {ending}
}}
"""
