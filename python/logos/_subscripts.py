"""Reads einsum's subscripts as NumPy does."""

import string
from collections import Counter
from dataclasses import dataclass

from logos._core import Error


@dataclass(frozen=True)
class Subscripts:
    """The label of each dimension. Those of an ellipsis count from its right: "0", "1", ..."""

    operands: list[list[str]]
    result: list[str]
    sizes: dict[str, int]


def _split(term: str) -> tuple[str, bool, str]:
    """The letters before the ellipsis, whether there is one, and the letters after it."""
    before, ellipsis, after = term.partition("...")
    for character in before + after:
        if character not in string.ascii_letters:
            raise Error(f"error: subscripts are letters and one '...', but got '{term}'")
    return before, bool(ellipsis), after


def _label_ellipsis(rank: int) -> list[str]:
    return [str(place) for place in reversed(range(rank))]


def _label_operand(term: str, rank: int) -> list[str]:
    before, has_ellipsis, after = _split(term)
    spare = rank - len(before + after)
    if spare < 0 or (spare > 0 and not has_ellipsis):
        raise Error(f"error: the subscripts '{term}' do not fit an operand of {rank} dimension(s)")
    return [*before, *_label_ellipsis(spare), *after]


def _label_result(term: str | None, operands: list[list[str]]) -> list[str]:
    uses = Counter(label for labels in operands for label in labels)
    broadcast = _label_ellipsis(sum(label.isdigit() for label in uses))
    if term is None:
        return broadcast + sorted(x for x, count in uses.items() if count == 1 and x.isalpha())
    before, has_ellipsis, after = _split(term)
    if broadcast and not has_ellipsis:
        raise Error(f"error: the output's subscripts '{term}' need a '...' for the operands'")
    for letter, count in Counter(before + after).items():
        if count > 1 or letter not in uses:
            fault = "is repeated" if count > 1 else "is in no operand"
            raise Error(f"error: the output's subscript '{letter}' {fault}")
    return [*before, *broadcast, *after]


def _find_sizes(operands: list[list[str]], shapes: list[tuple[int, ...]]) -> dict[str, int]:
    sizes: dict[str, int] = {}
    for labels, shape in zip(operands, shapes, strict=True):
        own: dict[str, int] = {}
        for label, size in zip(labels, shape, strict=True):
            # An extent of 1 broadcasts between the operands, but not along a diagonal.
            known = own.setdefault(label, size)
            if known == size and size != 1 and sizes.get(label, 1) != 1:
                known = sizes[label]
            if known != size:
                raise Error(
                    f"error: subscript '{label if label.isalpha() else '...'}' has the extents "
                    f"{known} and {size}, in operands of shapes {' and '.join(map(str, shapes))}"
                )
            if sizes.get(label, 1) == 1:
                sizes[label] = size
    return sizes


def parse(text: str, shapes: list[tuple[int, ...]]) -> Subscripts:
    """Labels the dimensions of operands of these shapes, and of their result."""
    left, arrow, right = text.replace(" ", "").partition("->")
    terms = left.split(",")
    if len(terms) != len(shapes):
        raise Error(f"error: '{text}' has subscripts for {len(terms)} operand(s), not two")
    operands = [_label_operand(term, len(shape)) for term, shape in zip(terms, shapes, strict=True)]
    result = _label_result(right if arrow else None, operands)
    return Subscripts(operands, result, _find_sizes(operands, shapes))
