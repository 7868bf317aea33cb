"""Writes the GPU tests to a folder that builds with the CUDA toolkit alone.

A test expects the emulator's bits. Tensor cores round in a way of their own, so programs that use
them on floats are given small integers, whose sums are exact.
"""

import argparse
import itertools
import sys
from pathlib import Path

import attentions
import gpu
import gpu_math
import gpu_programs
import matmul
import numpy as np
import smem_kernels

import logos

sys.path.append(str(gpu_programs.ROOT / "benchmarks/gpu"))
from export import Array, Suite

MOST_BYTES = 2**20
rng = np.random.default_rng(0)


def randomize(array, exact):
    if array.dtype.kind in "iub":
        return rng.integers(-(2**31), 2**31, array.shape).astype(array.dtype)
    values = rng.integers(-4, 5, array.shape) if exact else rng.uniform(-1, 1, array.shape)
    return np.asarray(values).astype(array.dtype)


class Tests:
    def __init__(self, folder, arch, mock):
        self.suite = Suite(folder, "tests", [f"--arch={arch}"])
        self.arch, self.mock = arch, mock

    def add(self, title, text, knobs=None, bound=(), inputs=None, expectation="RECORDED"):
        knobs = knobs or {}
        kernel = logos.compile(text, "cuda-emulated", **knobs)
        slots = kernel._code._free
        if inputs is None:
            exact = "by mma" in kernel.explain()
            inputs = [randomize(slot.empty(), exact) for slot in slots]
            if sum(array.nbytes for array in inputs) > MOST_BYTES:
                return
        data = b"".join(array.tobytes() for array in inputs)
        outputs = [slot.empty() for slot in kernel._code._results]
        if bound:
            # Which side is stationary decides the order of the sums.
            kernel = logos.compile(
                text, "cuda-emulated", bind={i: inputs[i] for i in bound}, **knobs
            )
        kernel(*(x for i, x in enumerate(inputs) if i not in bound), out=outputs)
        roles = [
            "STATIONARY" if i in bound else "UPDATED" if slot.writable else "ARGUMENT"
            for i, slot in enumerate(slots)
        ] + ["RESULT"] * len(outputs)
        arrays = list(zip(inputs + outputs, roles, strict=True))
        if expectation == "RECORDED":
            data += b"".join(x.tobytes() for x, role in arrays if role in ("UPDATED", "RESULT"))

        flags = [f"--{name}={value}" for name, value in knobs.items()]
        described = [Array(x.nbytes, role, x.dtype == np.float32) for x, role in arrays]
        name = self.suite.add(title, text, described, flags, expectation)
        (self.suite.folder / f"{name}.bin").write_bytes(data)
        if self.mock:
            code = gpu.bitcode(text, bind={i: inputs[i] for i in bound}, **knobs)
            (self.suite.folder / f"{name}.mlir").write_text(code)

    def add_product(self, case):
        title = f"{case.element}_{case.m}x{case.n}x{case.k}"
        self.add(title, case.text(), case.knobs, case.bound)

    def add_file(self, path):
        self.add(path.stem, path.read_text(), bound=(0,) if path.stem == "surroundings" else ())

    def add_schedule(self, schedule, writers):
        sums = smem_kernels.variety(schedule, writers)
        inputs = [x for each in sums for x in (each.random_partials(rng), each.empty_result())]
        self.add(f"{schedule}_{writers}", smem_kernels.module(sums), inputs=inputs)

    def add_batches(self, knobs):
        """The hardware's own rounding, on random floats, must not depend on the batch."""
        n, k = 2200, 232
        a, b = matmul.random(rng, (64, k), "bf16"), matmul.random(rng, (k, n), "bf16")
        for m in (64, 19, 1):
            expectation = "REPEATABLE" if m == 64 else "FIRST_ROWS"
            text = matmul.program(m, n, k, "bf16")
            self.add(f"batch_{m}", text, knobs, (1,), [a[:m], b], expectation)

    def add_math(self):
        bits = [rng.integers(2**32, size=999, dtype=np.uint32) for _ in range(2)]
        small = [rng.integers(1, 20, 999, dtype=np.int32) for _ in range(2)]
        self.add("math", gpu_math.program(999), inputs=[x.view("f4") for x in bits] + small)

    def add_decoder(self, weights):
        """A prompt, and then one step from its cache."""
        import decoders

        step = decoders.trace_llama(decoders.SMALL, 32)
        text, bound = step.program.text, step.program.tensors
        kernel = logos.compile(text, "cuda-emulated", bind=bound, weights=weights, arch=self.arch)
        past = 0
        for title, tokens in ("prompt", 9), ("step", 1):
            given = [rng.integers(step.vocabulary, size=tokens), np.arange(tokens), np.array(past)]
            before = [*given, *(each.copy() for each in kernel.state.values()), *bound.values()]
            after = [kernel(*given), np.zeros(1, np.int32)]
            arrays = [*before, np.array([tokens, tokens]), *kernel.state.values(), *after]
            described, flags = decoders.list_arrays(step, tokens), [f"--weights={weights}"]
            name = self.suite.add(f"decoder_{weights}_{title}", text, described, flags)
            data = b"".join(np.asarray(each).tobytes() for each in arrays)
            (self.suite.folder / f"{name}.bin").write_bytes(data)
            past += tokens
        if self.mock:
            (self.suite.folder / f"{name}.mlir").write_text(kernel.ir("logos-drop-compile-times"))

    def add_attention(self, mask, shape, knobs):
        inputs = attentions.draw(mask, *shape)[0]
        self.add(f"attention_{mask}", attentions.write_attention(mask, *shape), knobs, (), inputs)


def add_kernels(tests, few):
    for case in gpu_programs.products()[few]:
        tests.add_product(case)
    for path in gpu_programs.files():
        if not tests.mock or path.stem in ("surroundings", "weights_dense_i8", "narrow_types"):
            tests.add_file(path)
    for knobs in list(itertools.product(gpu.SCHEDULES, [3, 1, 2, 4, 8]))[few]:
        tests.add_schedule(*knobs)
    for knobs in [{"schedule": "Cyclic", "writers": 3}, {"writers": 4}][few]:
        tests.add_batches(knobs)
    if not tests.mock:
        tests.add_math()
        tests.add_attention("causal", (2, 3, 7, 300, 141), {"schedule": "Cyclic"})
        tests.add_attention("added", (1, 2, 3, 4500, 16), {})


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--mock", action="store_true", help="a few, for the mock driver to run")
    parser.add_argument("--decoders", action="store_true", help="these too, or with --mock alone")
    parser.add_argument("--arch", default="sm_90")
    # The others are for the benchmark, which is exported beside these.
    options, _ = parser.parse_known_args()
    tests = Tests(options.folder, options.arch, options.mock)
    if not (options.mock and options.decoders):
        add_kernels(tests, slice(None, None, 9 if options.mock else 1))
    for weights in ("own", "i8", "i4") if options.decoders else ():
        tests.add_decoder(weights)
    tests.suite.finish()


if __name__ == "__main__":
    main()
