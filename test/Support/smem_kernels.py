"""Kernels written in the smem dialect, and the sums that their schedules define."""

from dataclasses import dataclass

import ml_dtypes
import numpy as np

DTYPES = {"f32": np.float32, "f16": np.float16, "bf16": ml_dtypes.bfloat16}
# A fragment is 4 x 16, and a lane holds two of its cells.
HEIGHT, WIDTH = 4, 16
LAYOUT = "affine_map<(lane, e) -> (lane mod 4, lane floordiv 4 + e * 8)>"


@dataclass
class Window:
    origin: tuple
    size: tuple
    # The writer that each warp is, or -1.
    writers: list


@dataclass
class Sum:
    """Workgroup g sums `partials[g, warp]`, a box that starts at output column `g * stride`."""

    schedule: str
    writers: int
    box: tuple
    windows: list
    stride: int = 0
    groups: int = 1
    sums_in: str = "f32"
    result: str = "f32"

    @property
    def warps(self):
        return len(self.windows[0].writers)

    def random_partials(self, rng):
        """Padded, since fragments overhang; the magnitudes vary so that the order shows."""
        shape = (self.groups, self.warps, self.box[0] + HEIGHT, self.box[1] + WIDTH)
        return (rng.normal(size=shape) * 2.0 ** rng.integers(-6, 6, shape)).astype(np.float32)

    def empty_result(self):
        return np.zeros((self.groups, *self.box), DTYPES[self.result])

    def expected(self, partials):
        result = self.empty_result()
        for window in self.windows:
            (top, left), (rows, columns) = window.origin, window.size
            for group, column in np.ndindex(self.groups, columns):
                order = range(self.writers)
                if self.schedule == "Cyclic":
                    chunk = (group * self.stride + left) // WIDTH + column // WIDTH
                    order = [(chunk - r) % self.writers for r in order]
                cells = slice(top, top + rows), left + column
                terms = [partials[group, window.writers.index(w)][cells] for w in order]
                total, *rest = (term.astype(DTYPES[self.sums_in]) for term in terms)
                result[group][cells] = sum(rest, start=total)
        return result

    def types(self):
        rows, columns = self.box
        return (
            f"memref<{self.groups}x{self.warps}x{rows + HEIGHT}x{columns + WIDTH}xf32>",
            f"memref<{self.groups}x{rows}x{columns}x{self.result}>",
        )

    def drain(self, number, window):
        grid = (-(-window.size[0] // HEIGHT), -(-window.size[1] // WIDTH), 2)
        vector = f"vector<{'x'.join(map(str, grid))}xf32>"
        lines, elements = [], []
        for i, j, e in np.ndindex(grid):
            name = f"%p{number}_{i}_{j}_{e}"
            top, left = window.origin[0] + i * HEIGHT, window.origin[1] + j * WIDTH + e * 8
            row, column = f"{top} + t mod 4", f"{left} + (t mod 32) floordiv 4"
            lines += [
                f"{name}r = affine.apply affine_map<(t) -> ({row})>(%thread)",
                f"{name}c = affine.apply affine_map<(t) -> ({column})>(%thread)",
                f"{name} = memref.load %in[%group, %warp, {name}r, {name}c] : {self.types()[0]}",
            ]
            elements.append(name)
        op, place = "smem.drain", ""
        if window.size != self.box:
            op, place = "smem.drain_at", f"at {list(window.origin)} size {list(window.size)}"
        return (
            "\n".join(lines)
            + f"""
          %p{number} = vector.from_elements {", ".join(elements)} : {vector}
          {op} %p{number} into %acc {place} writers {window.writers} layout {LAYOUT}
              : {vector}, {self.accumulator()}"""
        )

    def accumulator(self):
        box = f"{self.box[0]}x{self.box[1]}x{self.sums_in}"
        return f"!smem.accumulator<{box}, {self.schedule}, writers = {self.writers}>"

    def kernel(self, name):
        """One workgroup takes the groups in turn, unless they differ in their column."""
        (source, target), threads = self.types(), 32 * self.warps
        turns = "%group = gpu.block_id x\nscf.for %once = %c0 to %c1 step %c1"
        if not self.stride:
            turns = "scf.for %group = %c0 to %groups step %c1"
        drains = "\n".join(self.drain(*numbered) for numbered in enumerate(self.windows))
        return f"""
        gpu.func @{name}(%in: {source} {{llvm.readonly}}, %out: {target}) kernel
            attributes {{known_block_size = array<i32: {threads}, 1, 1>}} {{
          %c0 = arith.constant 0 : index
          %c1 = arith.constant 1 : index
          %groups = arith.constant {self.groups} : index
          %threads = arith.constant {threads} : index
          %cells = arith.constant {self.box[0] * self.box[1]} : index
          %thread = gpu.thread_id x
          %warp = affine.apply affine_map<(t) -> (t floordiv 32)>(%thread)
          {turns} {{
            %first = affine.apply affine_map<(g) -> (g * {self.stride})>(%group)
            %acc = smem.open column(%first) : {self.accumulator()}
            {drains}
            scf.for %cell = %thread to %cells step %threads {{
              %row = affine.apply affine_map<(c) -> (c floordiv {self.box[1]})>(%cell)
              %column = affine.apply affine_map<(c) -> (c mod {self.box[1]})>(%cell)
              %sum = smem.source %acc[%row, %column] : {self.accumulator()} -> {self.result}
              memref.store %sum, %out[%group, %row, %column] : {target}
            }}
          }}
          gpu.return
        }}"""


def module(sums):
    """A program that takes the partials and the result of each sum in turn."""
    parameters, launches = [], []
    for i, each in enumerate(sums):
        buffers = "%in{0} : {1}, %out{0} : {2}".format(i, *each.types())
        parameters.append(buffers)
        launches.append(f"""
          %groups{i} = arith.constant {each.groups if each.stride else 1} : index
          %threads{i} = arith.constant {32 * each.warps} : index
          gpu.launch_func @kernels::@sum{i} blocks in (%groups{i}, %one, %one)
              threads in (%threads{i}, %one, %one) args({buffers})""")
    return f"""
    module attributes {{gpu.container_module}} {{
      gpu.module @kernels {{ {"".join(each.kernel(f"sum{i}") for i, each in enumerate(sums))} }}
      func.func @main({", ".join(parameters)}) {{
        %one = arith.constant 1 : index
        {"".join(launches)}
        return
      }}
    }}"""


def whole(schedule, writers, box, **rest):
    return Sum(schedule, writers, box, [Window((0, 0), box, list(range(writers)))], **rest)


def windowed(schedule, writers, **rest):
    """Three ragged windows: of the first warps, of the last ones backwards, and of the middle."""
    forward, idle = list(range(writers)), [-1]
    windows = [
        Window((0, 0), (5, 19), forward + 2 * idle),
        Window((5, 0), (2, 19), 2 * idle + forward[::-1]),
        Window((0, 19), (7, 34), idle + forward + idle),
    ]
    return Sum(schedule, writers, (7, 53), windows, **rest)


def variety(schedule, writers):
    return [
        whole(schedule, writers, (4, 16), groups=writers + 1, stride=16),
        whole(schedule, writers, (6, 41), groups=2, result="bf16"),
        whole(schedule, writers, (3, 20), sums_in="f16"),
        windowed(schedule, writers, groups=2, stride=64),
    ]
