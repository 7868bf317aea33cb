"""Saves kernels and decoders, and loads them. docs/saving.md describes each record."""

import io
import os
from collections.abc import Callable, Mapping
from dataclasses import asdict
from functools import partial
from typing import IO, Any

import numpy as np

from logos import _core
from logos._archive import Source, Stored, Writer, as_bytes, open_archive, replacing
from logos._arrays import Array
from logos._budget import Budget, Measured
from logos._code import Cached, Code, State
from logos._core import Error
from logos._decoder import Decoder, Extents
from logos._kernel import DynamicKernel, Kernel, Savable, Shapes
from logos._originals import Original, hold, mark_stationary, read_originals, view_original
from logos._torch.calls import Convention, Detour, ModuleKernel, adapt

Record = dict[str, Any]

# Packed weights are saved too if they are below this share of the bound arrays. They are then
# narrowed or quantised, which takes far longer than reading them.
_MOST_PACKED_SHARE = 0.75


class _Saver:
    def __init__(self, writer: Writer) -> None:
        self._add = writer.add

    def describe(self, saved: Savable) -> Record:
        if isinstance(saved, Decoder):
            extents = asdict(saved._extents)
            return {"kind": "decoder", "kernel": self.describe(saved.kernel), **extents}
        if isinstance(saved, ModuleKernel):
            return self._describe_module(saved)
        if isinstance(saved, DynamicKernel):
            return self._describe_dynamic(saved)
        assert isinstance(saved, Kernel)
        code = saved._get_code()
        inputs = self._describe_inputs(code.originals, code.state)
        return {"kind": "static", **inputs, "code": self._describe_code(saved)}

    def _describe_module(self, saved: ModuleKernel) -> Record:
        detour = saved._detour or Detour([])
        return {
            "kind": "module",
            "kernel": self.describe(saved._kernel),
            "convention": asdict(saved._convention),
            "omitted": sorted(saved._omitted),
            "states": saved._states,
            "extents": detour.places,
            "detours": [[key, self.describe(other)] for key, other in detour.list_kernels()],
        }

    def _describe_dynamic(self, saved: DynamicKernel) -> Record:
        samples = {index: view_original(array) for index, array in saved._samples.items()}
        return {
            "kind": "dynamic",
            **self._describe_inputs(saved._originals, saved._state),
            "program": self._describe_recipe(saved._recipe),
            **asdict(saved._budget),
            "samples": self._describe_arrays(samples),
            "code": saved._for_all_shapes and self._describe_code(saved._for_all_shapes),
            "codes": [
                [shapes, self._describe_code(each)] for shapes, each in saved._list_kernels()
            ],
        }

    def _describe_inputs(self, originals: Mapping[int, Original], state: State) -> Record:
        with state.lock:
            arrays = {
                index: view_original(np.asarray(each)) for index, each in state.arrays.items()
            }
            states = self._describe_arrays(arrays)
        return {"bound": self._describe_arrays(originals), "state": states}

    def _describe_arrays(self, originals: Mapping[int, Original]) -> list[Record]:
        return [
            {"argument": index, "element": each.element, "shape": each.shape}
            | {"narrow": each.narrow, "chunk": self._add(each.chunk.read())}
            for index, each in originals.items()
        ]

    def _describe_recipe(self, recipe: _core.Recipe) -> Record:
        chosen = recipe.read_chosen()
        return {
            "chunk": self._add(as_bytes(chosen or recipe.read_source())),
            "name": "<with the chosen knobs>" if chosen else recipe.name,
            "entry": recipe.entry,
            "settings": recipe.settings,
            "shapes": None if chosen else recipe.shapes,
        }

    def _describe_code(self, kernel: Kernel) -> Record:
        code = kernel._get_code()
        if code.core.shares_state and code.state.arrays:
            raise Error("error: the kernel cannot be saved: each chip has a part of its state")
        image, packed = code.make_image(), code.core.view_packed()
        most = _MOST_PACKED_SHARE * sum(each.size for each in code.originals.values())
        return {
            "program": self._describe_recipe(code.recipe),
            "measured_error": kernel.measured_error,
            "measured_pcc": kernel.measured_pcc,
            "error_shares": kernel._get_measured().shares,
            "image": self._add(as_bytes(image)) if image else None,
            "packed": self._add(packed) if image and 0 < len(packed) < most else None,
        }


class _Loader:
    def __init__(self, chunks: list[Stored], settings: dict[str, str], *, recompile: bool) -> None:
        self._chunks, self._settings, self._recompile = chunks, settings, recompile

    def restore(self, record: Record) -> Any:
        if record["kind"] == "decoder":
            fields = {name: record[name] for name in Extents.__dataclass_fields__}
            fields["caches"] = list(map(tuple, fields["caches"]))
            return Decoder(self.restore(record["kernel"]), Extents(**fields))
        if record["kind"] == "module":
            return self._restore_module(record)
        originals, state = self._list_arrays(record["bound"]), State(self._read(record["state"]))
        if record["kind"] == "dynamic":
            return self._restore_dynamic(record, originals, state)
        if record["kind"] != "static":
            raise ValueError(f"unknown kind {record['kind']!r}")
        return self._restore_code(record["code"], originals, state)

    def _restore_module(self, record: Record) -> Kernel:
        fields = record["convention"]
        by_position = {
            name: {int(key): value for key, value in fields[name].items()}
            for name in ("fixed", "layouts")
        }
        others = {tuple(key): self.restore(other) for key, other in record["detours"]}
        return adapt(
            self.restore(record["kernel"]),
            Convention(**fields | by_position),
            set(record["omitted"]),
            Detour([tuple(place) for place in record["extents"]], others) if others else None,
            record["states"],
        )

    def _restore_dynamic(
        self, record: Record, originals: dict[int, Original], state: State
    ) -> Kernel:
        recipe = self._restore_recipe(record["program"], originals, self._settings)
        restore = partial(self._restore_code, originals=originals, state=state)
        saved: dict[Shapes, Callable[[], Kernel]] = {
            tuple(map(tuple, shapes)): partial(restore, code) for shapes, code in record["codes"]
        }
        return DynamicKernel(
            recipe,
            originals,
            state,
            Budget(record["max_error"], record.get("min_pcc")),
            self._read(record["samples"]),
            for_all_shapes=record["code"] and restore(record["code"]),
            saved=saved,
        )

    def _list_arrays(self, records: list[Record]) -> dict[int, Original]:
        return {
            each["argument"]: Original(
                each["element"], tuple(each["shape"]), each["narrow"], self._chunks[each["chunk"]]
            )
            for each in records
        }

    def _read(self, records: list[Record]) -> dict[int, Array]:
        return read_originals(self._list_arrays(records))

    def _restore_recipe(
        self, record: Record, originals: Mapping[int, Original], given: dict[str, str]
    ) -> _core.Recipe:
        variables = _core.knobs | {"threads": "LOGOS_THREADS"}
        # The caller beats the environment, which beats the file.
        kept = {
            name: value
            for name, value in record["settings"].items()
            if not os.environ.get(variables.get(name) or "")
        }
        text = self._chunks[record["chunk"]].read().tobytes()
        make = partial(_core.Recipe, text, record["name"], record["entry"])
        recipe = make(kept | given)
        if "tier" in kept and recipe.host_tiers and kept["tier"] not in recipe.host_tiers:
            recipe = make(kept | {"tier": recipe.host_tiers[-1]} | given)
        recipe = mark_stationary(recipe, originals)
        return recipe if record["shapes"] is None else recipe.specialize(record["shapes"])

    def _restore_code(
        self, record: Record, originals: Mapping[int, Original], state: State
    ) -> Kernel:
        recipe = self._restore_recipe(record["program"], originals, self._settings)
        cached = None
        if record["image"] is not None and not self._recompile:
            packed = None if record["packed"] is None else self._chunks[record["packed"]]
            cached = Cached(self._chunks[record["image"]].read(), packed)
        try:
            code = Code(recipe, originals, state, cached=cached)
        except Error:
            if "tier" in recipe.settings or not recipe.host_tiers:
                raise
            # The program itself may name a tier that this machine lacks.
            best = self._settings | {"tier": recipe.host_tiers[-1]}
            code = Code(self._restore_recipe(record["program"], originals, best), originals, state)
        shares = tuple(record.get("error_shares", ()))
        return Kernel(code, Measured(record["measured_error"], record.get("measured_pcc"), shares))


def _write(saved: Savable, file: IO[bytes]) -> None:
    writer = Writer(file)
    writer.finish(_Saver(writer).describe(saved))


def save(saved: Savable, path: str | os.PathLike[str]) -> None:
    try:
        if _core.rank() == 0:
            with replacing(path) as file:
                _write(saved, file)
    finally:
        _core.follow_first_rank()


def reduce(saved: Savable) -> tuple[Any, tuple[bytes]]:
    """A pickle is a call of `load` on the bytes of a saved file."""
    file = io.BytesIO()
    _write(saved, file)
    return load, (file.getvalue(),)


def load(
    saved: str | bytes | os.PathLike[str],
    *,
    threads: int | None = None,
    tier: str | None = None,
    chips: int | None = None,
    recompile: bool = False,
) -> Any:
    """Returns the `Kernel` or the `Decoder` that `save` wrote. It needs none of the extras.

    Nothing is unpickled. But the file is a program, and holds machine code, so load only what you
    would run.

    Args:
        saved: The path of the file, or its bytes.
        threads: As for `compile`, in place of what was saved.
        tier: Likewise. A saved tier that this CPU lacks gives way to its best.
        chips: As for `compile`. A file does not keep them.
        recompile: Compiles the program again, even if the file's machine code would serve.

    Raises:
        Error: If the file is cut short, damaged, or of a newer format.
    """
    given = {"threads": threads, "tier": tier, "chips": chips}
    settings = {name: str(value) for name, value in given.items() if value is not None}
    source = Source(saved, hold)
    try:
        root, chunks = open_archive(source)
        loaded = _Loader(chunks, settings, recompile=recompile).restore(root)
    except (AttributeError, LookupError, RecursionError, TypeError, ValueError) as error:
        raise source.complain(f"its manifest is not valid ({error!r})") from error
    for chunk in chunks:
        chunk.check()
    return loaded


# Pickles name it, so it has to stay where they look.
load.__module__ = "logos"
