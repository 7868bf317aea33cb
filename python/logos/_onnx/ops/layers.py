"""Products and norms."""

import torch
from torch.nn import functional

from logos._onnx.ops.registry import Static, Tensor, as_number, op
from logos._onnx.ops.shapes import wrap_axis
from logos._torch.translating import along, widen
from logos._torch.writer import Refusal


@op("MatMul")
def _multiply(a: Tensor, b: Tensor) -> Tensor:
    return torch.matmul(a, b)


@op("Gemm")
def _gemm(
    a: Tensor,
    b: Tensor,
    c: Tensor = None,
    *,
    alpha: float = 1.0,
    beta: float = 1.0,
    transA: int = 0,
    transB: int = 0,
) -> Tensor:
    a, b = a.mT if transA and a.ndim > 1 else a, b.T if transB else b
    if not a.is_floating_point() and {alpha, beta} - {0, 1}:
        raise Refusal("it scales integers by a float")
    dtype = a.dtype
    if dtype.is_floating_point and dtype.itemsize < 4:
        a, b = a.float(), b.float()
    result = a @ b if alpha == 1 else (a @ b) * alpha
    if c is not None and beta:
        result = result + (c if beta == 1 else c.to(a.dtype) * beta)
    return result.to(dtype)


@op("Einsum")
def _einsum(*operands: Tensor, equation: str) -> Tensor:
    return torch.einsum(equation, *operands).to(operands[0].dtype)


@op("Dropout")
def _dropout(
    x: Tensor, ratio: Tensor = None, training_mode: Static = None, *, seed: int = 0, version: int
) -> tuple[Tensor, Tensor]:
    if as_number(training_mode):
        raise Refusal("it draws random numbers; export the model in eval mode")
    return x, torch.ones_like(x, dtype=torch.bool if version >= 10 else x.dtype)


@op("BatchNormalization")
def _batch_norm(
    x: Tensor,
    scale: Tensor,
    bias: Tensor,
    mean: Tensor,
    variance: Tensor,
    *,
    epsilon: float = 1e-5,
    momentum: float = 0.9,
    spatial: int = 1,
    training_mode: int = 0,
    outputs: int,
) -> Tensor:
    if training_mode or outputs > 1 or not spatial:
        raise Refusal("it is in training mode, or has statistics for each position")
    if len({each.dtype for each in (x, scale, mean)}) == 1:
        return functional.batch_norm(x, mean, variance, scale, bias, eps=epsilon)
    wide, mean, variance, scale, bias = (each.double() for each in (x, mean, variance, scale, bias))
    return functional.batch_norm(wide, mean, variance, scale, bias, eps=epsilon).to(x.dtype)


@op("InstanceNormalization")
def _instance_norm(x: Tensor, scale: Tensor, bias: Tensor, *, epsilon: float = 1e-5) -> Tensor:
    normal = functional.layer_norm(x, x.shape[2:], eps=epsilon)
    return normal * along(scale, 1, x.ndim) + along(bias, 1, x.ndim)


@op("GroupNormalization")
def _group_norm(
    x: Tensor,
    scale: Tensor,
    bias: Tensor,
    *,
    num_groups: int,
    epsilon: float = 1e-5,
    stash_type: int = 1,
    version: int,
) -> Tensor:
    if version < 21:
        scale, bias = (each.repeat_interleave(x.shape[1] // num_groups) for each in (scale, bias))
    return functional.group_norm(x, num_groups, scale, bias, epsilon)


# Statistics are taken in f32 at least, whatever `stash_type` allows.
@op("LayerNormalization")
def _layer_norm(
    x: Tensor,
    scale: Tensor,
    bias: Tensor = None,
    *,
    axis: int = -1,
    epsilon: float = 1e-5,
    stash_type: int = 1,
    outputs: int,
) -> tuple[Tensor, ...]:
    axes = list(range(wrap_axis(axis, x.ndim), x.ndim))
    normal = functional.layer_norm(x, x.shape[axes[0] :], eps=epsilon) * scale
    normal = normal if bias is None else normal + bias
    if outputs == 1:
        return (normal,)
    variance, mean = torch.var_mean(x.float(), axes, correction=0, keepdim=True)
    return normal, mean, (variance + epsilon).rsqrt()


@op("RMSNormalization")
def _rms_norm(
    x: Tensor, scale: Tensor, *, axis: int = -1, epsilon: float = 1e-5, stash_type: int = 1
) -> Tensor:
    normal = functional.rms_norm(x, x.shape[wrap_axis(axis, x.ndim) :], eps=epsilon)
    return normal.to(scale.dtype) * scale


@op("LpNormalization")
def _unit_norm(x: Tensor, *, axis: int = -1, p: int = 2) -> Tensor:
    norm = torch.linalg.vector_norm(x, p, axis, keepdim=True)
    return torch.where(norm == 0, 0, x / norm)


@op("LRN")
def _local_norm(
    x: Tensor, *, size: int, alpha: float = 1e-4, beta: float = 0.75, bias: float = 1.0
) -> Tensor:
    wide = widen(x)
    squares = functional.pad(wide * wide, [0, 0] * (x.ndim - 2) + [(size - 1) // 2, size // 2])
    return (wide / (squares.unfold(1, size, 1).sum(-1) * (alpha / size) + bias) ** beta).to(x.dtype)
