"""The back end of `torch.compile` that the entry point `logos` names.

Dynamo passes a module's parameters and buffers with each call, as it does the other inputs. Here
they are bound, and bound again when they change.
"""

import threading
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import torch
from torch._subclasses.fake_tensor import FakeTensorMode
from torch.fx.experimental.symbolic_shapes import ShapeEnv
from torch.utils import _pytree as pytree

from logos._cache import Cache
from logos._compile import rebind
from logos._core import Error
from logos._torch import Model, places, require_extra
from logos._torch.calls import ModuleKernel, adapt
from logos._torch.fast_paths import PLAIN_FORMS
from logos._torch.translating import to_tensor
from logos._torch.watching import find_stamp


class _Locating(torch.fx.Interpreter):  # type: ignore[misc]
    """Keeps the line that each node came from."""

    def run_node(self, node: Any) -> Any:
        return places.call_from(places.find_node(node), super().run_node, node)

    def call_function(self, target: Any, args: Any, kwargs: Any) -> Any:
        return PLAIN_FORMS.get(target, target)(*args, **kwargs)


def _is_pairs(value: Any) -> bool:
    """Whether it crosses to a kernel as real pairs. A lazy conjugate has no such view."""
    return torch.is_tensor(value) and value.is_complex() and not value.is_conj()


def _detach(value: Any) -> Any:
    if _is_pairs(value):
        return torch.view_as_real(value.detach())
    return value.detach() if torch.is_tensor(value) else value


class _Flat(torch.nn.Module):  # type: ignore[misc]
    def __init__(self, graph: Any, inputs: Sequence[Any]) -> None:
        super().__init__()
        self.graph, self.are_pairs = graph, list(map(_is_pairs, inputs))

    def forward(self, *inputs: Any) -> Any:
        given = zip(inputs, self.are_pairs, strict=True)
        own = [torch.view_as_complex(x) if is_pairs else x for x, is_pairs in given]
        return [
            torch.view_as_real(x) if _is_pairs(x) else x for x in _Locating(self.graph).run(*own)
        ]


@dataclass(frozen=True)
class _Layout:
    """How a result lies in memory, which the code that follows the graph may rely on."""

    shape: Any
    strides: Any
    # In bytes, from the start of the input that is its base, or else from that of its storage.
    offset: int
    # The input or the earlier result that it is a view of, counting the inputs first.
    base: int | None
    # The elements of its storage, or 0 if that holds just a contiguous tensor that is its own.
    room: int
    needs_gradient: bool
    is_complex: bool


def _find_offset(x: Any) -> int:
    return int(x.storage_offset() * x.itemsize)


def _view(base: Any, dtype: Any, layout: _Layout, start: int) -> Any:
    if dtype.itemsize != base.itemsize:
        # PyTorch changes the size of the elements only along a dense dimension that it divides.
        size = base.untyped_storage().nbytes()
        base = base.as_strided([(size - size % dtype.itemsize) // base.itemsize], [1], 0)
    offset = (start + layout.offset) // dtype.itemsize
    return base.view(dtype).as_strided(layout.shape, layout.strides, offset)


def _find_layouts(graph: Any, inputs: Sequence[Any]) -> list[Any]:
    """A `_Layout` for each result that is a tensor."""
    with FakeTensorMode(allow_non_fake_inputs=True, shape_env=ShapeEnv()) as mode:
        fakes = pytree.tree_map_only(
            torch.Tensor, lambda x: mode.from_tensor(x, static_shapes=True), list(inputs)
        )
        results = graph(*fakes)
    storages = [x.untyped_storage() if torch.is_tensor(x) else None for x in (*fakes, *results)]
    layouts: list[_Layout | None] = []
    for index, x in enumerate(results, len(fakes)):
        if not torch.is_tensor(x):
            layouts.append(None)
            continue
        sharing = [i for i, each in enumerate(storages) if each is storages[index]]
        base = sharing[0] if sharing[0] < index and x.numel() else None
        offset = _find_offset(x)
        if base is not None and base < len(fakes):
            offset -= _find_offset(fakes[base])
        is_plain = len(sharing) == 1 and x.is_contiguous()
        room = 0 if is_plain else x.untyped_storage().nbytes() // x.itemsize
        layouts.append(
            _Layout(x.shape, x.stride(), offset, base, room, x.requires_grad, x.is_complex())
        )
    return layouts


def _lay_out(arrays: Sequence[Any], layouts: list[Any], inputs: Sequence[Any]) -> list[Any]:
    made = list(inputs)
    for array, layout in zip(arrays, layouts, strict=True):
        if layout is None:
            made.append(None if array is None else array.item())
            continue
        tensor = to_tensor(array, "a result")
        tensor = torch.view_as_complex(tensor) if layout.is_complex else tensor
        if layout.base is not None and layout.base < len(inputs):
            base = made[layout.base]
            tensor = _view(base, tensor.dtype, layout, _find_offset(base))
        elif layout.room:
            base = tensor.new_empty(layout.room) if layout.base is None else made[layout.base]
            view = _view(base, tensor.dtype, layout, 0)
            # A dimension that is broadcast is written once.
            once = tuple(slice(None if stride else 1) for stride in layout.strides)
            view[once] = tensor[once]
            tensor = view
        made.append(tensor)
    return made[len(inputs) :]


class _NoGradient(torch.autograd.Function):  # type: ignore[misc]
    """Without it, a backward pass would stop here in silence."""

    @staticmethod
    def forward(context: Any, result: list[Any], *inputs: Any) -> Any:
        return result[0].detach()

    @staticmethod
    def backward(context: Any, *gradients: Any) -> Any:
        raise Error("error: the logos back end computes no gradients; train without it")


class _Compiled:
    """A graph, for one set of shapes and numbers."""

    def __init__(
        self, graph: Any, inputs: Sequence[Any], weights: set[int], options: dict[str, Any]
    ) -> None:
        self._layouts, self._lock = _find_layouts(graph, inputs), threading.Lock()
        model = Model(_Flat(graph, inputs), tuple(map(_detach, inputs)))
        program = model.export(is_whole=False)
        self._convention, self._constants = program.convention, program.tensors
        self._weights = sorted(weights - set(self._convention.written))
        bound = {i: _detach(inputs[i]) for i in self._weights}
        kernel = model.compile(options | {"bind": bound, "savable": False}, program)
        self._kernel, self._stamps = kernel, [find_stamp(_detach(inputs[i])) for i in self._weights]
        self._free = [i for i in range(len(inputs)) if i not in bound]

    def __call__(self, inputs: Sequence[Any]) -> list[Any]:
        with self._lock:
            stamps = [find_stamp(_detach(inputs[i])) for i in self._weights]
            if stamps != self._stamps:
                self._kernel, self._stamps = self._rebind(inputs), stamps
            kernel = self._kernel
        made = kernel(*(_detach(inputs[i]) for i in self._free))
        for index in self._convention.written:
            torch.autograd.graph.increment_version(inputs[index])
        count = len(self._layouts)
        results = _lay_out(made if count > 1 else [made] * count, self._layouts, inputs)
        if not torch.is_grad_enabled():
            return results
        sources = [x for x in inputs if torch.is_tensor(x) and x.requires_grad]
        return [
            _NoGradient.apply([x], *sources)
            if layout and layout.needs_gradient and not x.requires_grad
            else x
            for x, layout in zip(results, self._layouts, strict=True)
        ]

    def _rebind(self, inputs: Sequence[Any]) -> Any:
        assert isinstance(self._kernel, ModuleKernel)
        bound = self._convention.renumber({i: _detach(inputs[i]) for i in self._weights})
        kernel = rebind(self._kernel, bound | self._constants)
        return adapt(kernel, self._convention, set(self._weights), None, {})


def _is_weight(node: Any, example: Any) -> bool:
    is_static = node.meta.get("tensor_dict", {}).get("_dynamo_static_input_type")
    return torch.is_tensor(example) and bool(is_static or isinstance(example, torch.nn.Parameter))


def _describe(value: Any) -> object:
    # Dynamo's own guards fix the dtypes.
    return (value.shape, value.stride()) if torch.is_tensor(value) else repr(value)


def compile_graph(
    graph: Any,
    examples: Sequence[Any],
    *,
    options: Mapping[str, Any] | None = None,
    mode: str | None = None,
) -> Callable[..., list[Any]]:
    """`options` are those of `logos.compile`. Each set of shapes is compiled when it is met."""
    require_extra()
    if mode is not None:
        raise Error(f"error: the logos back end has no mode '{mode}'; give its knobs as options")
    for example in filter(torch.is_tensor, examples):
        if example.device.type != "cpu":
            raise Error(f"error: the logos back end takes tensors on the CPU, not {example.device}")
    nodes = graph.graph.find_nodes(op="placeholder")
    weights = {i for i, pair in enumerate(zip(nodes, examples, strict=True)) if _is_weight(*pair)}
    compiled, knobs = Cache[_Compiled](), dict(options or {})

    def run(*inputs: Any) -> list[Any]:
        key = tuple(map(_describe, inputs))
        return compiled.get(key, lambda: _Compiled(graph, inputs, weights, knobs))(inputs)

    return run
