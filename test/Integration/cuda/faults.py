# RUN: %python %s
"""Each fault that the emulator knows becomes an error, after which it works again."""

import numpy as np
from runs import refusal

import logos

BUFFER, SHARED = "memref<64xi32>", "memref<64xi32, #gpu.address_space<workgroup>>"


def build(body):
    """%i is a thread's element of `indices`."""
    return logos.compile(
        f"""
    module attributes {{gpu.container_module}} {{
      gpu.module @kernels {{
        gpu.func @k(%indices: {BUFFER}, %data: {BUFFER}, %fresh: {BUFFER})
            workgroup(%shared: {SHARED}) kernel {{
          %t = gpu.thread_id x
          %n = memref.load %indices[%t] : {BUFFER}
          %i = arith.index_cast %n : i32 to index
          %same = arith.cmpi eq, %i, %t : index
          {body}
          gpu.return
        }}
      }}
      func.func @main(%indices: {BUFFER}, %data: {BUFFER}) {{
        %c1 = arith.constant 1 : index
        %c64 = arith.constant 64 : index
        %fresh = memref.alloc() : {BUFFER}
        gpu.launch_func @kernels::@k blocks in (%c1, %c1, %c1) threads in (%c64, %c1, %c1)
            args(%indices : {BUFFER}, %data : {BUFFER}, %fresh : {BUFFER})
        return
      }}
    }}""",
        "cuda-emulated",
    )


KEEP = f"memref.store %v, %data[%t] : {BUFFER}"
READ_BACK = f"gpu.barrier\n%v = memref.load %shared[%t] : {SHARED}\n{KEEP}"
# Each body is sound while every index is the thread's own. Then thread 5 gets another.
for body, index, message in [
    (f"memref.store %n, %data[%i] : {BUFFER}", 64, "thread 5 of workgroup 0 writes out of the"),
    (f"memref.store %n, %data[%i] : {BUFFER}", 4, "byte 16 of global memory, which another"),
    (f"memref.store %n, %shared[%i] : {SHARED}\n{READ_BACK}", -1, "writes out of the bounds"),
    (f"memref.store %n, %shared[%i] : {SHARED}\n{READ_BACK}", 4, "which thread 4 wrote with no"),
    (
        f"scf.if %same {{ memref.store %n, %shared[%t] : {SHARED} }}\n{READ_BACK}",
        4,
        "reads byte 20 of shared memory, which is uninitialised",
    ),
    (
        f"""memref.store %n, %shared[%t] : {SHARED}
        gpu.barrier
        %v = memref.load %shared[%i] : {SHARED}
        %w = arith.addi %v, %n : i32
        memref.store %w, %shared[%t] : {SHARED}
        {KEEP}""",
        6,
        "thread 6 of workgroup 0 writes byte 24 of shared memory, which thread 5 read",
    ),
    (
        f"memref.store %n, %fresh[%t] : {BUFFER}\n%v = memref.load %fresh[%i] : {BUFFER}\n{KEEP}",
        9,
        "reads byte 36 of global memory, which is uninitialised",
    ),
    (
        f"""%odd = arith.subi %t, %i : index
        %pair = vector.load %indices[%odd] {{alignment = 8}} : {BUFFER}, vector<2xi32>
        %v = vector.reduction <add>, %pair : vector<2xi32> into i32
        {KEEP}""",
        4,
        "not aligned to 8 bytes",
    ),
    ("scf.if %same { gpu.barrier }", 4, "which thread 5 does not reach"),
    (
        f"""%c70 = arith.constant 70 : i32
        %divisor = arith.subi %n, %c70 : i32
        %v = arith.divsi %c70, %divisor : i32
        {KEEP}""",
        70,
        "divides an integer by zero",
    ),
]:
    kernel, sound, data = build(body), np.arange(64, dtype=np.int32), np.zeros(64, np.int32)
    faulty = np.where(sound == 5, np.int32(index), sound)
    found = refusal(lambda k=kernel, f=faulty, d=data: k(f, d))
    assert found.startswith("error: in kernel k, thread") and message in found, (found, message)
    kernel(sound, data)

atomic = f"%old = memref.atomic_rmw addi %n, %data[%i] : (i32, {BUFFER}) -> i32"
assert "has no atomics" in refusal(lambda: build(atomic))
assert "cannot run llvm.nvvm" in refusal(lambda: build("%c = nvvm.read.ptx.sreg.clock : i32"))
