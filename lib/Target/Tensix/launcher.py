"""Runs a program that Logos compiled on a Tenstorrent card, through ttnn.

As a module, `MODEL.run(device, *arrays)` returns the results. To run many times, take
`session = MODEL.load(device)`, which uploads the constants; `session.prepare(*arrays)` uploads the
stationary arguments, and `session.run(*arrays)` takes the others.

As a script, it also checks the results: against the --expect files that `logos-run --output`
wrote, or else each plain product against NumPy. Without --input the arguments are random.
"""

import argparse
import itertools
import math
import sys
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from enum import IntEnum
from pathlib import Path
from typing import Any, NoReturn

import ml_dtypes
import numpy as np
import ttnn
from numpy.typing import NDArray

HERE = Path(__file__).resolve().parent
TILE = 32
BF16 = ml_dtypes.bfloat16
FRACTION_BITS = {"float32": 23, "float16": 10, "bfloat16": 7}

Array = NDArray[Any]
# The offset, the sizes and the strides of some of an array's elements.
Strided = tuple[int, list[int], list[int]]
# Is given a plain product's einsum, and its operands and result.
ProductHook = Callable[[str, list[Array]], None]


class Phase(IntEnum):
    # Once, on constants alone.
    LOAD = 0
    # Whenever the stationary arguments change.
    PREPARE = 1
    RUN = 2


class Agreement(IntEnum):
    """How closely a card must match the simulator, which only approximates some functions."""

    EXACT = 0
    # One of those functions came before.
    LAST_BITS = 1
    # Its result was then cut to a few bits, and so may have gone a step the other way.
    ROUNDED = 2

    def after_rounding(self) -> "Agreement":
        return Agreement.ROUNDED if self else self


# The most error in an element, as a share of its own size or of the result's root mean square,
# and in the whole result, as a share of its norm.
TOLERANCES = {
    Agreement.EXACT: (0.0, 0.0),
    Agreement.LAST_BITS: (1e-5, 2e-6),
    Agreement.ROUNDED: (2**-6, 2**-8),
}


@dataclass
class Buffer:
    """A circular buffer. Those with one address share their pages."""

    address: int
    format: Any
    page_bytes: int
    pages: int
    unpack_to_dst: bool


@dataclass
class Program:
    kernels: str
    grid: tuple[int, int]
    fidelity: Any
    wide_dst: bool
    full_sync: bool
    buffers: list[Buffer]
    semaphores: list[int]
    # "", or the einsum that it computes, if that is all it does.
    product: str
    # Whether it uses the matrix unit, a function that the simulator approximates, and short floats.
    multiplies: bool
    approximates: bool
    rounds: bool
    # Whether it writes bfp8_b, which then rounds once.
    packs_precisely: bool

    def describe_buffers(self, cores: Any) -> list[Any]:
        regions: dict[tuple[int, int], list[Any]] = {}
        for index, b in enumerate(self.buffers):
            regions.setdefault((b.address, b.pages * b.page_bytes), []).append(
                ttnn.CBFormatDescriptor(
                    buffer_index=index, data_format=b.format, page_size=b.page_bytes
                )
            )
        return [
            ttnn.CBDescriptor(total_size=size, core_ranges=cores, format_descriptors=formats)
            for (_, size), formats in regions.items()
        ]

    def configure_compute(self) -> Any:
        config = ttnn.ComputeConfigDescriptor(
            math_fidelity=self.fidelity,
            math_approx_mode=False,
            fp32_dest_acc_en=self.wide_dst,
            dst_full_sync_en=self.full_sync,
            bfp8_pack_precise=self.packs_precisely,
        )
        modes = [ttnn.UnpackToDestMode.Default] * 64
        for index, buffer in enumerate(self.buffers):
            if buffer.unpack_to_dst:
                modes[index] = ttnn.UnpackToDestMode.UnpackToDestFp32
        config.unpack_to_dest_mode = modes
        return config

    def launch(self, device: Any, tensors: list[Any]) -> None:
        width, height = self.grid
        size = device.compute_with_storage_grid_size()
        if size.x < width or size.y < height:
            raise ValueError(f"the program needs {width}x{height} cores, not {size.x}x{size.y}")
        corner = ttnn.CoreCoord(width - 1, height - 1)
        cores = ttnn.CoreRangeSet([ttnn.CoreRange(ttnn.CoreCoord(0, 0), corner)])
        places = ttnn.RuntimeArgs()
        for x, y in np.ndindex(width, height):
            places[x][y] = [x, y]
        locate = device.worker_core_from_logical_core
        common = [tensor.buffer_address() for tensor in tensors]
        common += [locate(ttnn.CoreCoord(x, 0)).x for x in range(width)]
        common += [locate(ttnn.CoreCoord(0, y)).y for y in range(height)]
        accessors = [n for t in tensors for n in ttnn.TensorAccessorArgs(t).get_compile_time_args()]

        kernels = [
            ttnn.KernelDescriptor(
                kernel_source=str(HERE / f"{self.kernels}_{kind}.cpp"),
                source_type=ttnn.KernelDescriptor.SourceType.FILE_PATH,
                core_ranges=cores,
                compile_time_args=[] if kind == "compute" else accessors,
                runtime_args=places,
                common_runtime_args=[] if kind == "compute" else common,
                config=config,
            )
            for kind, config in [
                ("reader", ttnn.ReaderConfigDescriptor()),
                ("compute", self.configure_compute()),
                ("writer", ttnn.WriterConfigDescriptor()),
            ]
        ]
        semaphores = [
            ttnn.SemaphoreDescriptor(id=index, core_ranges=cores, initial_value=value)
            for index, value in enumerate(self.semaphores)
        ]
        program = ttnn.ProgramDescriptor(
            kernels=kernels, semaphores=semaphores, cbs=self.describe_buffers(cores)
        )
        ttnn.generic_op(tensors, program)


def recast(values: Array, dtype: Any) -> Array:
    """Converts as the simulator's host does, where a NaN keeps as many of its bits as fit."""
    with np.errstate(all="ignore"):
        result: Array = values.astype(dtype)
    if values.dtype == result.dtype or result.dtype.kind == "i":
        return result
    old, new = FRACTION_BITS[values.dtype.name], FRACTION_BITS[result.dtype.name]
    nans = np.isnan(result)
    bits = values[nans].view(f"u{values.itemsize}").astype(np.int64)
    payload = bits % (1 << old) << new >> old
    is_quiet = bits % (1 << 16) != 0 if result.dtype == BF16 else payload == 0
    sign = 1 << (8 * result.itemsize - 1)
    result.view(f"u{result.itemsize}")[nans] = (
        np.signbit(values[nans]) * sign | (sign - (1 << new)) | is_quiet << (new - 1) | payload
    )
    return result


@dataclass
class Tiles:
    """A batch of matrices on the device."""

    format: Any
    shape: tuple[int, int, int]
    # Otherwise its integers are a sign and a magnitude.
    twos_complement: bool = False

    def padded_shape(self) -> list[int]:
        return [self.shape[0], *(math.ceil(n / TILE) * TILE for n in self.shape[1:])]

    def upload(self, device: Any, values: Array) -> Any:
        stored = self.format
        if values.dtype.kind != "i":
            values = recast(values, np.float32)
            if stored == ttnn.bfloat16:
                narrow = recast(values, BF16)
                values = narrow.astype(np.float32)
                # ttnn would replace each NaN by its own. Kernels see only pages, whatever the type.
                if np.isnan(values).any():
                    values, stored = narrow.view(np.uint16), ttnn.uint16
        elif not self.twos_complement:
            least = np.iinfo(values.dtype).min
            if (values == least).any():
                raise ValueError(f"an input holds {least}, which Tensix lacks")
            values = np.where(values < 0, -values | values.dtype.type(least), values)
        padded = np.zeros(self.padded_shape(), values.dtype)
        padded[:, : self.shape[1], : self.shape[2]] = values.reshape(self.shape)
        return ttnn.to_device(ttnn.Tensor(padded, stored, layout=ttnn.TILE_LAYOUT), device)

    def allocate(self, device: Any) -> Any:
        shape = ttnn.Shape(self.padded_shape())
        return ttnn.allocate_tensor_on_device(shape, self.format, ttnn.TILE_LAYOUT, device)

    def download(self, tensor: Any) -> Array:
        tensor = ttnn.from_device(tensor)
        if tensor.dtype not in (ttnn.int8, ttnn.int32, ttnn.uint16):
            tensor = ttnn.to_dtype(tensor, ttnn.float32)
        values: Array = tensor.to_numpy()[:, : self.shape[1], : self.shape[2]]
        if values.dtype == np.uint16:
            values = values.view(BF16)
        if values.dtype.kind == "i" and not self.twos_complement:
            values = np.where(values < 0, -(values & np.iinfo(values.dtype).max), values)
        return values


@dataclass
class Lifetime:
    # The phase that makes it or is given it, and whether a later one reads it.
    phase: Phase
    is_kept: bool


@dataclass
class HostArray(Lifetime):
    size: int
    # It repeats to fill the array. Without one the array is an argument, or starts as zeros.
    file: str

    def create(self) -> Array:
        if not self.file:
            return np.zeros(self.size, np.uint8)
        return np.resize(np.fromfile(HERE / self.file, np.uint8), self.size)


@dataclass
class Tensor(Lifetime):
    # Its bytes among those of its phase's temporaries, or of what that phase keeps.
    place: range
    tiles: Tiles

    def displaces(self, other: "Tensor") -> bool:
        if self.is_kept or other.is_kept:
            return False
        return self.place.start < other.place.stop and other.place.start < self.place.stop


def walk(memory: Array, dtype: Any, view: Strided) -> Array:
    offset, sizes, strides = view
    size = np.dtype(dtype).itemsize
    return np.ndarray(sizes, dtype, memory.data, offset * size, [s * size for s in strides])


@dataclass
class Transfer:
    """Copies between a strided view of an array and a tensor."""

    to_device: bool
    array: int
    dtype: Any
    offset: int
    sizes: list[int]
    strides: list[int]
    tensor: int

    def view(self, memory: Array) -> Array:
        return walk(memory, self.dtype, (self.offset, self.sizes, self.strides))


@dataclass
class Launch:
    program: int
    inputs: list[int]
    outputs: list[int]


@dataclass
class Copy:
    """From one array to another, in elements of so many bytes."""

    source: int
    target: int
    size: int
    read: Strided
    written: Strided

    def perform(self, arrays: dict[int, Array]) -> None:
        source = walk(arrays[self.source], (np.uint8, self.size), self.read)
        walk(arrays[self.target], (np.uint8, self.size), self.written)[...] = source


@dataclass
class Compute:
    """The host makes an array from others."""

    inputs: list[int]
    output: int
    # Whether it has a function that libraries differ in, and a float of few bits.
    approximates: bool
    rounds: bool
    work: Callable[[Sequence[Array], Array], None]


Step = Transfer | Launch | Copy | Compute


@dataclass
class Model:
    arch: str
    configuration: str
    tolerance: float
    # The type and shape of each argument, and those of each result with its array.
    arguments: list[tuple[Any, list[int]]]
    results: list[tuple[Any, list[int], int]]
    # The arguments come first.
    arrays: list[HostArray]
    tensors: list[Tensor]
    programs: list[Program]
    # Those of each phase.
    steps: list[list[Step]]

    def list_arguments(self, phase: Phase) -> list[int]:
        return [i for i in range(len(self.arguments)) if self.arrays[i].phase == phase]

    def list_agreements(self) -> list[Agreement]:
        """That of each result."""
        arrays = [Agreement.EXACT] * len(self.arrays)
        tensors = [Agreement.EXACT] * len(self.tensors)
        is_wide = [tensor.tiles.format == ttnn.float32 for tensor in self.tensors]
        for step in itertools.chain(*self.steps):
            if isinstance(step, Copy):
                arrays[step.target] = max(arrays[step.source], arrays[step.target])
                continue
            if isinstance(step, Compute):
                found = max([Agreement(step.approximates), *(arrays[a] for a in step.inputs)])
                arrays[step.output] = found.after_rounding() if step.rounds else found
                continue
            if isinstance(step, Launch):
                program = self.programs[step.program]
                found = max((tensors[t] for t in step.inputs), default=Agreement.EXACT)
                found = found.after_rounding() if program.multiplies else found
                found = max(found, Agreement.LAST_BITS) if program.approximates else found
                for output in step.outputs:
                    rounds = program.rounds or not is_wide[output]
                    tensors[output] = found.after_rounding() if rounds else found
                continue
            found = arrays[step.array] if step.to_device else tensors[step.tensor]
            if step.dtype != np.float32 or not is_wide[step.tensor]:
                found = found.after_rounding()
            if step.to_device:
                tensors[step.tensor] = found
            else:
                arrays[step.array] = max(arrays[step.array], found)
        return [arrays[array] for _, _, array in self.results]

    def load(self, device: Any, on_product: ProductHook | None = None) -> "Session":
        return Session(self, device, on_product)

    def run(
        self, device: Any, *arguments: Array, on_product: ProductHook | None = None
    ) -> list[Array]:
        """Loads, prepares and runs once."""
        if len(arguments) != len(self.arguments):
            raise ValueError(f"expected {len(self.arguments)} array(s), got {len(arguments)}")
        session = self.load(device, on_product)
        session.prepare(*(arguments[i] for i in self.list_arguments(Phase.PREPARE)))
        return session.run(*(arguments[i] for i in self.list_arguments(Phase.RUN)))


@dataclass
class Memory:
    """The host's arrays and the device's tensors, by position."""

    arrays: dict[int, Array]
    tensors: dict[int, Any]


class Session:
    """A model on a device, with the weights that it has uploaded. Drop it before the device."""

    def __init__(self, model: Model, device: Any, on_product: ProductHook | None) -> None:
        if model.arch not in str(device.arch()).lower():
            raise ValueError(f"the program is for {model.arch}, not {device.arch()}")
        self.model, self.device, self.on_product = model, device, on_product
        self.loaded = self.keep(self.perform(Phase.LOAD, Memory({}, {}), []))
        self.prepared = None if model.list_arguments(Phase.PREPARE) else self.loaded

    def prepare(self, *stationary: Array) -> None:
        """Takes the stationary arguments. Later changes to them have no effect."""
        self.prepared = None
        self.prepared = self.keep(self.perform(Phase.PREPARE, self.loaded, stationary))

    def run(self, *arguments: Array) -> list[Array]:
        """Takes the other arguments, and returns the results."""
        if self.prepared is None:
            raise ValueError("the stationary arguments have not been prepared")
        arrays = self.perform(Phase.RUN, self.prepared, arguments).arrays
        return [
            arrays[i].view(dtype).reshape(shape).copy() for dtype, shape, i in self.model.results
        ]

    def keep(self, memory: Memory) -> Memory:
        return Memory(
            {i: array for i, array in memory.arrays.items() if self.model.arrays[i].is_kept},
            {i: tensor for i, tensor in memory.tensors.items() if self.model.tensors[i].is_kept},
        )

    def perform(self, phase: Phase, kept: Memory, arguments: Sequence[Array]) -> Memory:
        memory = Memory(kept.arrays | self.create_arrays(phase, arguments), dict(kept.tensors))
        for step in self.model.steps[phase]:
            if isinstance(step, Copy):
                step.perform(memory.arrays)
            elif isinstance(step, Compute):
                step.work([memory.arrays[a] for a in step.inputs], memory.arrays[step.output])
            elif isinstance(step, Launch):
                self.launch(step, memory)
            else:
                self.transfer(step, memory)
        return memory

    def create_arrays(self, phase: Phase, arguments: Sequence[Array]) -> dict[int, Array]:
        positions = self.model.list_arguments(phase)
        if len(arguments) != len(positions):
            raise ValueError(f"expected {len(positions)} array(s), got {len(arguments)}")
        arrays = {}
        for i, array in zip(positions, arguments, strict=True):
            dtype, shape = self.model.arguments[i]
            if array.dtype != dtype or list(array.shape) != shape:
                raise ValueError(
                    f"expected {np.dtype(dtype)} {shape}, got {array.dtype} {array.shape}"
                )
            flat = array.flatten() if self.model.arrays[i].is_kept else np.ravel(array)
            arrays[i] = flat.view(np.uint8)
        for i, own in enumerate(self.model.arrays):
            if own.phase == phase and i not in arrays:
                arrays[i] = own.create()
        return arrays

    def make_room(self, position: int, memory: Memory) -> Tiles:
        """ttnn chooses the addresses, and frees each tensor that is dropped here."""
        tensors = self.model.tensors
        for other in [i for i in memory.tensors if tensors[position].displaces(tensors[i])]:
            del memory.tensors[other]
        return tensors[position].tiles

    def launch(self, step: Launch, memory: Memory) -> None:
        program, tensors = self.model.programs[step.program], step.inputs + step.outputs
        for output in step.outputs:
            memory.tensors[output] = self.make_room(output, memory).allocate(self.device)
        program.launch(self.device, [memory.tensors[t] for t in tensors])
        if self.on_product and program.product:
            sides = [self.model.tensors[t].tiles.download(memory.tensors[t]) for t in tensors]
            self.on_product(program.product, sides)

    def transfer(self, step: Transfer, memory: Memory) -> None:
        view = step.view(memory.arrays[step.array])
        if step.to_device:
            tiles = self.make_room(step.tensor, memory)
            memory.tensors[step.tensor] = tiles.upload(self.device, view)
        else:
            values = self.model.tensors[step.tensor].tiles.download(memory.tensors[step.tensor])
            view[...] = recast(values, step.dtype).reshape(step.sizes)


def convert(array: Array, dtype: np.dtype[Any]) -> Array:
    """Takes the same bits, or any number. A float may round, and an integer must fit."""
    array = array.astype(array.dtype.newbyteorder("="))
    is_integer = dtype.kind in "biu"
    # bf16 and f8 travel as raw bytes, and a signless integer with either sign.
    raw = "u" if dtype.kind == "i" else "uV" if dtype in (BF16, np.uint8) else ""
    if array.dtype == dtype or (array.itemsize == dtype.itemsize and array.dtype.kind in raw):
        return array.view(dtype)
    if array.dtype.kind not in "biuf":
        raise ValueError(f"holds {array.dtype}, but the program needs {dtype}")
    narrow = array.astype(dtype)
    if is_integer and (lost := array[narrow != array]).size:
        raise ValueError(f"the value {lost[0]} does not fit {dtype}")
    return narrow


def read_npy(path: Path, dtype: Any, shape: list[int]) -> Array:
    try:
        with path.open("rb") as file:
            array = np.lib.format.read_array(file)
        if list(array.shape) != shape:
            raise ValueError(f"has the shape {list(array.shape)}, but the program needs {shape}")
        return convert(array, np.dtype(dtype))
    except (OSError, ValueError) as error:
        raise SystemExit(f"error: {path}: {error}") from error


def make_random(rng: np.random.Generator, dtype: Any, shape: list[int]) -> Array:
    if dtype == np.bool_:
        return rng.random(shape) < 0.5
    limit = 127 if np.dtype(dtype).kind == "i" else 1
    return rng.uniform(-limit, limit, shape).astype(dtype)


def relative_error(found: Array, wanted: Array) -> float:
    found, wanted = found.astype(np.float64), wanted.astype(np.float64)
    differs = (found != wanted) & ~(np.isnan(found) & np.isnan(wanted))
    error = np.linalg.norm(found[differs] - wanted[differs])
    return float(error and error / np.linalg.norm(wanted[np.isfinite(wanted)]))


def find_mismatch(found: Array, wanted: Array, agreement: Agreement) -> str:
    """Says how a card's result strays from the simulator's, or returns nothing."""
    each, overall = TOLERANCES[agreement]
    with np.errstate(all="ignore"):
        x, y = found.astype(np.float64), wanted.astype(np.float64)
        finite = np.isfinite(y)
        scale = np.sqrt(np.square(y[finite]).sum() / max(y.size, 1))
        is_near = finite & (np.abs(x - y) < each * np.maximum(np.abs(y), scale))
        wrong = np.argwhere(~((found == wanted) | (np.isnan(x) & np.isnan(y)) | is_near))
    if len(wrong):
        at = tuple(wrong[0].tolist())
        return (
            f"{len(wrong)} of {y.size} elements are wrong; "
            f"{list(at)} is {x[at]:.9g}, but the simulator has {y[at]:.9g}"
        )
    # A few elements may all be a step off by chance.
    if y.size >= TILE and (error := relative_error(found, wanted)) > overall:
        return f"it is off by {error:.1e} of its norm, and may be by {overall:.1e}"
    return ""


class Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        """Bad input exits with 1, as in logos-run."""
        self.exit(1, f"{self.format_usage()}error: {message}\n")


def main(model: Model) -> int:
    parser = Parser(description=__doc__)
    for flag in ("--input", "--output", "--expect"):
        parser.add_argument(flag, type=Path, action="append", default=[], metavar="FILE.npy")
    parser.add_argument("--device", type=int, default=0)
    options = parser.parse_args()
    counts = [len(model.arguments), len(model.results), len(model.results)]
    for files, count in zip((options.input, options.output, options.expect), counts, strict=True):
        if len(files) not in (0, count):
            parser.error(f"the program has {counts[0]} argument(s) and {counts[1]} result(s)")
    rng = np.random.default_rng(0)
    arguments = [
        read_npy(options.input[i], *kind) if options.input else make_random(rng, *kind)
        for i, kind in enumerate(model.arguments)
    ]
    expected = [read_npy(path, *model.results[i][:2]) for i, path in enumerate(options.expect)]

    errors: list[float] = []

    def check_product(spec: str, sides: list[Array]) -> None:
        a, b, c = (side.astype(np.float64) for side in sides)
        errors.append(relative_error(c, np.einsum(spec, a, b, optimize=True)))

    device = ttnn.open_device(device_id=options.device)
    try:
        results = model.run(
            device, *arguments, on_product=None if options.expect else check_product
        )
    except ValueError as error:
        raise SystemExit(f"error: {error}") from error
    finally:
        ttnn.close_device(device)
    for path, result in zip(options.output, results, strict=False):
        np.save(path, result)

    mismatches = [
        f"a product is off by {error:.1e} of its norm, and may be by {model.tolerance:.1e}"
        for error in errors
        if not error <= model.tolerance
    ]
    for index, sides in enumerate(zip(results, expected, model.list_agreements(), strict=False)):
        errors.append(relative_error(*sides[:2]))
        if mismatch := find_mismatch(*sides):
            mismatches.append(f"result {index}: {mismatch}")
    if not errors:
        print(f"unchecked, for want of --expect:{model.configuration}")
        return 0
    verdict = "LOGOS_MM_FAIL" if mismatches else "LOGOS_MM_PASS"
    print(f"{verdict}{model.configuration} rel_err={max(errors):.1e}")
    for mismatch in mismatches:
        print(f"error: {mismatch}", file=sys.stderr)
    return 1 if mismatches else 0
