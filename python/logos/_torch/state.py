"""Finds the state that a module keeps in plain attributes, which a trace silently forgets."""

import copy
import sys
import warnings
from collections import OrderedDict, defaultdict, deque
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any
from unittest.mock import patch

import torch
from torch._subclasses.fake_tensor import FakeTensor
from torch.utils import _pytree as pytree

from logos._torch import places
from logos._torch.writer import Refusal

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
    for path, parameter in root.named_parameters(remove_duplicate=False):
        attributes[path] = [parameter]
    return attributes


def _find_assigned(root: Any, before: dict[str, Any], changed: list[str]) -> dict[str, Any]:
    """The next value of each buffer that was assigned. Those that cannot be state are `changed`.

    torch.export stores a new buffer of the root in some other input, so that is refused.
    """
    now, stores = dict(root.named_buffers(remove_duplicate=False)), {}
    for path in sorted(before.keys() | now.keys()):
        if (old := before.get(path)) is (new := now.get(path)):
            continue
        is_alone = sum(each is old for each in before.values()) == 1
        if is_alone and new is not None and _describe(old) == _describe(new):
            # It may be a view of one that is stored first.
            stores[path] = new.clone()
        elif "." in path:
            changed.append(path)
        else:
            what = "makes" if old is None else "gives another type or other memory to"
            advice = ", so call it once first" * (old is None)
            complaint = f"the module {what} its buffer '{path}' in a call{advice}"
            raise places.complain(places.find_forward(root), complaint)
    return stores


def _set_data(tensor: Any, value: Any) -> None:
    """A trace would go on with the tensor's earlier elements."""
    if value is not tensor and places.is_model(sys._getframe(1).f_code.co_filename):
        raise Refusal("a trace cannot follow an assignment to `.data`; use copy_")
    torch.Tensor.data.__set__(tensor, value)


def _describe(tensor: Any) -> object:
    return str(tensor.shape), tensor.dtype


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
                if list(container) != list(contents):
                    container.clear()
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

    torch.export would leave its fake tensors in those that are new. An assignment to a buffer is
    traced as an update of it.
    """
    before: _Attributes = {}
    changed: list[str] = []
    buffers: dict[str, Any] = {}

    def note(*call: object) -> None:
        before.update(_list_attributes(module))
        buffers.update(module.named_buffers(remove_duplicate=False))

    def compare(callee: object, inputs: object, results: object) -> object:
        for path, now in _list_attributes(module).items():
            if list(map(id, now)) != list(map(id, before.get(path, []))):
                changed.append(path)
        if not (assigned := _find_assigned(module, buffers, changed)):
            return results
        # One may be what a buffer held before.
        results = pytree.tree_map_only(torch.Tensor, torch.clone, results)
        for path, value in assigned.items():
            owner, _, name = path.rpartition(".")
            # torch.export makes an update of the root's assignments, and forgets the others.
            setattr(
                module.get_submodule(owner), name, buffers[path].copy_(value) if owner else value
            )
        return results

    with (
        _restoring(module),
        module.register_forward_pre_hook(note),
        module.register_forward_hook(compare),
        patch.object(FakeTensor, "data", property(torch.Tensor.data.__get__, _set_data)),
        warnings.catch_warnings(),
    ):
        warnings.filterwarnings("ignore", "The tensor attributes? .* assigned during export")
        # It finds a buffer's input by its place here, but a None has no input.
        for name in [name for name, buffer in module._buffers.items() if buffer is None]:
            module._buffers[name] = module._buffers.pop(name)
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
