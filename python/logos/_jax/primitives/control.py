"""Calls, branches and loops. Each is given its jaxprs as `Function`s."""

from collections.abc import Callable, Sequence
from typing import Any

import torch

from logos._jax.primitives.registry import Result, Tensor, primitive

Function = Any

# A scan over layers is unrolled, so that each layer's weights are packed once. One over time is
# mostly longer, and stays a loop.
_MOST_UNROLLED_STEPS = 48


@primitive("jit", "pjit", "remat", "remat2", "checkpoint")
def _call(*operands: Tensor, jaxpr: Function, **unused: Any) -> list[Tensor]:
    return list(jaxpr(*operands))


@primitive("closed_call", "core_call", "custom_jvp_call", "custom_vjp_call")
def _call_primal(*operands: Tensor, call_jaxpr: Function, **unused: Any) -> list[Tensor]:
    return list(call_jaxpr(*operands))


def _own(tensors: Sequence[Tensor]) -> tuple[Tensor, ...]:
    """What enters or leaves a traced body may share no memory, and must keep its strides."""
    return tuple(each.clone(memory_format=torch.contiguous_format) for each in tensors)


def _enclose(
    functions: Sequence[Function], bodies: Sequence[Callable[..., Any]]
) -> tuple[tuple[Tensor, ...], list[Callable[..., Any]]]:
    """Returns what the functions close over, and the bodies as taking that last.

    Each body gets the functions, and then the other operands.
    """
    captured = {key: x for each in functions for key, x in each.list_captured().items()}

    def wrap(body: Callable[..., Any]) -> Callable[..., Any]:
        def run(*operands: Tensor) -> Any:
            count = len(operands) - len(captured)
            arrays = dict(zip(captured, operands[count:], strict=True))
            return body([each.capture(arrays) for each in functions], *operands[:count])

        return run

    return tuple(captured.values()), list(map(wrap, bodies))


@primitive("cond")
def _switch(
    index: Tensor, *operands: Tensor, branches: list[Function], branches_platforms: Any = None
) -> list[Tensor]:
    if len(branches) == 1:
        return list(branches[0](*operands))

    def first(functions: list[Function], index: Tensor, *own: Tensor) -> Any:
        return _own(functions[0](*own))

    def later(functions: list[Function], index: Tensor, *own: Tensor) -> Any:
        return _own(_switch(index - 1, *own, branches=functions[1:]))

    captured, bodies = _enclose(branches, [first, later])
    given = (*_own([index, *operands]), *captured)
    return list(torch.ops.higher_order.cond(index <= 0, *bodies, given))


@primitive("platform_index")
def _choose_platform(*, platforms: list[list[str] | None]) -> Tensor:
    fitting = (i for i, names in enumerate(platforms) if names is None or "cpu" in names)
    return torch.full([], next(fitting))


def _repeat(
    functions: list[Function],
    test: Callable[..., Tensor],
    step: Callable[..., Sequence[Tensor]],
    carried: Sequence[Tensor],
    fixed: Sequence[Tensor],
) -> list[Tensor]:
    """`test` and `step` take the functions, the carried tensors and the fixed ones."""
    count = len(carried)
    captured, bodies = _enclose(
        functions,
        [
            lambda own, *x: test(own, x[:count], x[count:]).clone(),
            lambda own, *x: _own(step(own, x[:count], x[count:])),
        ],
    )
    loop = torch.ops.higher_order.while_loop
    return list(loop(*bodies, _own(carried), (*_own(fixed), *captured)))


@primitive("while")
def _while(
    *operands: Tensor,
    cond_jaxpr: Function,
    cond_nconsts: int,
    body_jaxpr: Function,
    body_nconsts: int,
) -> list[Tensor]:
    # Under `vmap` the test has a batch, and each element stops on its own.
    def test(functions: list[Function], carried: Any, fixed: Any) -> Tensor:
        return functions[0](*fixed[:cond_nconsts], *carried)[0]

    def step(functions: list[Function], carried: Any, fixed: Any) -> list[Tensor]:
        made = functions[1](*fixed[cond_nconsts:], *carried)
        if not (goes_on := test(functions, carried, fixed)).ndim:
            return list(made)
        return [
            torch.where(goes_on.view(*goes_on.shape, *[1] * (new.ndim - goes_on.ndim)), new, old)
            for new, old in zip(made, carried, strict=True)
        ]

    count, functions = cond_nconsts + body_nconsts, [cond_jaxpr, body_jaxpr]
    return _repeat(functions, lambda *x: test(*x).any(), step, operands[count:], operands[:count])


@primitive("scan")
def _scan(
    *operands: Tensor,
    jaxpr: Function,
    length: Any,
    num_consts: int,
    num_carry: int,
    reverse: bool,
    out: list[Result],
    _split_transpose: bool = False,
) -> list[Tensor]:
    constants, carried = operands[:num_consts], operands[num_consts:][:num_carry]
    scanned = operands[num_consts + num_carry :]
    outputs = [torch.zeros(each.shape, dtype=each.dtype) for each in out[num_carry:]]
    if isinstance(length, int) and length <= _MOST_UNROLLED_STEPS:
        order, steps = -1 if reverse else 1, []
        for index in range(length)[::order]:
            made = jaxpr(*constants, *carried, *(each[index] for each in scanned))
            carried = made[:num_carry]
            steps.append(made[num_carry:])
        stacked = [torch.stack(each) for each in zip(*steps[::order], strict=True)]
        return [*carried, *(stacked if length else outputs)]

    def step(functions: list[Function], state: Any, fixed: Any) -> list[Tensor]:
        done, (total, *fixed) = state[0], fixed
        index = (total - 1 - done if reverse else done).view(1)
        elements = [each.index_select(0, index)[0] for each in fixed[num_consts:]]
        made = functions[0](*fixed[:num_consts], *state[1:][:num_carry], *elements)
        pairs = zip(state[1 + num_carry :], made[num_carry:], strict=True)
        return [done + 1, *made[:num_carry], *(x.index_put((index,), y[None]) for x, y in pairs)]

    state, fixed = [torch.full([], 0), *carried, *outputs], [torch.full([], length), *constants]
    return _repeat([jaxpr], lambda _, x, y: x[0] < y[0], step, state, [*fixed, *scanned])[1:]
