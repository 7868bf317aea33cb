"""Finds the state that a module keeps in plain attributes, which a trace silently forgets."""

import copy
import warnings
from collections import OrderedDict, defaultdict, deque
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import torch
from torch.utils import _pytree as pytree

from logos._torch import places

# The path of an attribute, such as "encoder.cache", to its value and the items in that.
_Attributes = dict[str, list[Any]]
# torch.export itself tracks the buffers and parameters among these.
_OWN_ATTRIBUTES = frozenset(vars(torch.nn.Module()))
_CONTAINERS = (list, deque, set, dict, OrderedDict, defaultdict)


def _list_attributes(root: Any) -> _Attributes:
    attributes = {}
    for prefix, module in root.named_modules():
        for name, value in vars(module).items():
            if name not in _OWN_ATTRIBUTES:
                items = value.values() if isinstance(value, dict) else value
                is_container = isinstance(value, list | dict | deque)
                path = f"{prefix}.{name}".removeprefix(".")
                attributes[path] = [value, *(items if is_container else ())]
    return attributes


@contextmanager
def _restoring(root: Any) -> Iterator[None]:
    """Hooks too: transformers installs some on a first call, and notes that in an attribute."""
    containers = [vars(module) for module in root.modules()]
    containers += [value for attributes in containers for value in attributes.values()]
    saved = [(each, each.copy()) for each in containers if type(each) in _CONTAINERS]
    try:
        yield
    finally:
        for container, contents in saved:
            if isinstance(container, dict):
                for key in container.keys() - contents.keys():
                    del container[key]
                container.update(contents)
            elif isinstance(container, set):
                container.clear()
                container.update(contents)
            else:
                container.clear()
                container.extend(contents)


@contextmanager
def record_changes(module: Any) -> Iterator[list[str]]:
    """Collects the attributes that a call of the module changes, and then undoes that.

    torch.export would leave its fake tensors in those that are new.
    """
    before: _Attributes = {}
    changed: list[str] = []

    def compare(*call: object) -> None:
        for path, now in _list_attributes(module).items():
            if list(map(id, now)) != list(map(id, before.get(path, []))):
                changed.append(path)

    with (
        _restoring(module),
        module.register_forward_pre_hook(lambda *call: before.update(_list_attributes(module))),
        module.register_forward_hook(compare),
        warnings.catch_warnings(),
    ):
        warnings.filterwarnings("ignore", "The tensor attributes? .* assigned during export")
        yield changed


def refuse_state(module: Any, program: Any, changed: list[str]) -> None:
    """An attribute that a call changes may be only a cache, or a record of what it did."""
    nodes = program.graph.find_nodes(op="placeholder")
    for node, spec in zip(nodes, program.graph_signature.input_specs, strict=True):
        if node.users and spec.target in changed:
            raise _complain([spec.target], places.find_node(next(iter(node.users))))
    if changed and not _repeats_itself(module, program.example_inputs):
        raise _complain(changed, places.find_forward(module))


def _complain(paths: list[str], place: places.Place | None) -> Exception:
    listed = ", ".join(f"'{path}'" for path in paths)
    return places.complain(
        place, f"the module updates its own {listed}, and a kernel keeps only buffers as state"
    )


def _summarize(module: Any) -> list[object]:
    """The lengths and the numbers among the attributes, which a cache settles on."""
    return [
        repr(value) if isinstance(value, int | float) else len(items)
        for value, *items in _list_attributes(module).values()
    ]


def _repeats_itself(module: Any, examples: Any) -> bool:
    """Whether a copy that has been called before gives what a new one does, and then settles."""
    weights = list(module.parameters())
    # A tensor that was computed from weights, as by weight_norm, refuses to be copied.
    derived = [item for items in _list_attributes(module).values() for item in items]
    weights += [item for item in derived if torch.is_tensor(item) and not item.is_leaf]
    used, new = (copy.deepcopy(module, {id(each): each for each in weights}) for _ in range(2))

    def call(callee: Any, shift: int) -> Any:
        def vary(tensor: Any) -> Any:
            # Integers may be indices, so they only change places.
            return tensor + shift if tensor.is_floating_point() else tensor.roll(shift)

        arguments, keywords = pytree.tree_map_only(torch.Tensor, vary, examples)
        with torch.random.fork_rng([]):
            return copy.deepcopy(pytree.tree_leaves(callee(*arguments, **keywords)))

    first = call(used, 0)
    summary = _summarize(used)
    try:
        torch.testing.assert_close(call(used, 1), call(new, 1), equal_nan=True)
        torch.testing.assert_close(call(used, 0), first, equal_nan=True)
    except AssertionError:
        return False
    return _summarize(used) == summary
