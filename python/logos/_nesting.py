"""How an argument nests its tensors, as plain data that needs neither PyTorch nor JAX.

A nesting is None for a leaf, or a dict:

    {"items": [...]}                                  a list or a tuple
    {"items": [...], "keys": [...], "ordered": bool}  a dict, with the `repr` of each key
    {"library": name, "shape": text, "leaves": n}     a class that only its library takes apart
"""

import sys
from collections.abc import Iterator, Mapping
from typing import Any

from logos._core import Error

Nesting = dict[str, Any] | None

_MODULES = {"torch": "torch.utils._pytree", "jax": "jax.tree_util"}


def _take_apart(value: object, library: str) -> tuple[list[object], Any]:
    # Without the library there can be no instance of a class that it knows.
    if (module := sys.modules.get(_MODULES[library])) is None:
        return [value], None
    leaves, shape = module.tree_flatten(value)
    return leaves, shape


def describe(example: object, library: str) -> Nesting:
    """Its leaves come in the library's order. JAX sorts a dict, and finds no leaf in None."""
    leaves, shape = _take_apart(example, library)
    if len(leaves) == 1 and leaves[0] is example:
        return None
    if example is None or isinstance(example, list | tuple):
        plain: dict[str, Any] = {"items": [describe(item, library) for item in example or ()]}
    elif isinstance(example, Mapping):
        ordered = library == "torch" or type(example).__name__ == "OrderedDict"
        keys = list(example) if ordered else sorted(example)
        items = [describe(example[key], library) for key in keys]
        plain = {"items": items, "keys": list(map(repr, keys)), "ordered": ordered}
    else:
        plain = {}
    if plain and list(map(id, flatten(example, plain))) == list(map(id, leaves)):
        return plain
    return {"library": library, "shape": str(shape), "leaves": len(leaves)}


def name_leaves(name: str, nesting: Nesting) -> Iterator[str]:
    """Such as `pair_0`, for each leaf in order."""
    if nesting is None:
        yield name
    elif "library" in nesting:
        yield from (f"{name}_{index}" for index in range(nesting["leaves"]))
    else:
        for index, item in enumerate(nesting["items"]):
            key = nesting["keys"][index].strip("'") if "keys" in nesting else index
            yield from name_leaves(f"{name}_{key}", item)


def is_nested(value: object, nesting: Nesting) -> bool:
    """Whether `value` is not one of the leaves, as far as the nesting's own kind can tell."""
    if nesting is not None and "library" in nesting:
        return bool(str(_take_apart(value, nesting["library"])[1]) == nesting["shape"])
    return value is None and nesting == {"items": []}


def flatten(value: object, nesting: Nesting) -> list[object]:
    if nesting is None:
        return [value]
    if "library" in nesting:
        leaves, shape = _take_apart(value, nesting["library"])
        if str(shape) != nesting["shape"]:
            raise _complain(nesting["shape"], value)
        return leaves
    if "keys" in nesting:
        given = {repr(key): value[key] for key in value} if isinstance(value, Mapping) else None
        if given is None or given.keys() != set(nesting["keys"]):
            raise _complain(f"a dict of {', '.join(nesting['keys'])}", value)
        # The module may have gone through a dict in its order.
        if nesting["ordered"] and list(given) != nesting["keys"]:
            raise Error("error: the keys of a dict are not in the order of the example's")
        items = [given[key] for key in nesting["keys"]]
    elif isinstance(value, list | tuple | None) and len(value or ()) == len(nesting["items"]):
        items = list(value or ())
    else:
        raise _complain(f"{len(nesting['items'])} item(s)", value)
    return [leaf for pair in zip(items, nesting["items"], strict=True) for leaf in flatten(*pair)]


def _complain(wanted: str, value: object) -> Error:
    found = type(value).__name__
    if isinstance(value, list | tuple | Mapping):
        found += f" of {len(value)}"
    return Error(
        f"error: the arguments are not nested as the examples: expected {wanted}, but got {found}"
    )
