"""Compiles a JAX function.

JAX traces it to a jaxpr. `module` runs that in PyTorch, each equation by one of the `primitives`,
and is traced as any other module is. So only lowerings that are checked are used.
"""

from collections.abc import Callable
from typing import Any

from logos._kernel import Kernel
from logos._torch import require_extra


def export_jax(function: Callable[..., Any], *examples: object, dynamic_shapes: Any = None) -> str:
    """Returns a JAX function as linalg on tensors, with the arrays it closes over as constants.

    The arguments are those of `from_jax`.
    """
    require_extra("jax")
    from logos._jax.tracing import make_model

    return make_model(function, examples, dynamic_shapes).export(is_whole=True).text


def from_jax(
    function: Callable[..., Any], *examples: object, dynamic_shapes: Any = None, **options: Any
) -> Kernel:
    """Compiles a JAX function. Needs the `jax` extra.

    The kernel takes what the function does, and returns NumPy arrays: a flat tuple, if the function
    returns several.

    Args:
        function: Anything that `jax.jit` takes. The arrays that it closes over are its weights.
        examples: Its arguments, which may be nested. They fix the types and shapes, so a
            `jax.ShapeDtypeStruct` will do.
        dynamic_shapes: For each example None, or a `torch.export.Dim` for some of its dimensions,
            as for `from_torch`.
        options: Those of `logos.compile`, such as `threads=2`. `bind` counts the examples' leaves.

    Raises:
        Error: If the function cannot be traced or compiled. It names the primitive and its line.
    """
    require_extra("jax")
    from logos._jax.tracing import make_model

    return make_model(function, examples, dynamic_shapes).compile(options)
