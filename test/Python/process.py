# RUN: %python %s
"""Forks, exits and Ctrl-C, while other threads compile and call."""

import itertools
import os
import signal
import subprocess
import sys
import threading
from pathlib import Path

import matmul
import numpy as np

import logos

DOUBLE = """func.func @f(%x: tensor<?xf32>) -> tensor<?xf32> {
  %y = arith.addf %x, %x : tensor<?xf32>
  return %y : tensor<?xf32>
}"""
ONES = np.ones((256, 256), np.float32)


def start(action):
    """Repeats `action` on a daemon thread, and returns once that is under way."""
    running, stop = threading.Event(), threading.Event()

    def repeat():
        for turn in itertools.count(1):
            action(turn)
            running.set()
            if stop.is_set():
                return

    thread = threading.Thread(target=repeat, daemon=True)
    thread.start()
    running.wait()
    return lambda: (stop.set(), thread.join())


def start_work():
    double, product = (
        logos.compile(DOUBLE),
        logos.compile(matmul.program(256, 256, 256, "f32"), threads=2),
    )
    stops = [
        start(lambda turn: double(np.ones(turn, np.float32))),
        start(
            lambda turn: logos.compile(matmul.program(turn, 8, 8, "f32"), bind={1: ONES[:8, :8]})
        ),
        start(lambda turn: product(ONES, ONES)),
    ]
    return double, product, stops


def fork():
    double, product, stops = start_work()
    for turn in range(8):
        if not (child := os.fork()):
            signal.alarm(300)
            is_right = (double(np.ones(5000 + turn, np.float32)) == 2).all()
            os._exit(0 if is_right and (product(ONES, ONES) == 256).all() else 1)
        assert os.waitpid(child, 0)[1] == 0
    for stop in stops:
        stop()


def exit_with_daemons():
    for _ in range(4):
        done = subprocess.run([sys.executable, __file__, "exit"], capture_output=True)
        assert (done.returncode, done.stderr) == (7, b""), done


def interrupt():
    """A handler that runs several times within one call of the extension ran during it."""
    kind = "tensor<?x8xf32>"
    steps = (f"%x{i + 1} = math.tanh %x{i} : {kind}\n" for i in range(1500))
    kernel = logos.compile(
        f"func.func @f(%x0: {kind}) -> {kind} {{ {''.join(steps)} return %x1500 : {kind} }}"
    )
    places = []

    def handle(number, frame):
        places.append((frame.f_code, frame.f_lasti))
        if places[-3:] == [places[-1]] * 3:
            signal.setitimer(signal.ITIMER_REAL, 0)
            signal.raise_signal(signal.SIGINT)

    signal.signal(signal.SIGINT, signal.default_int_handler)
    signal.signal(signal.SIGALRM, handle)
    signal.setitimer(signal.ITIMER_REAL, 0.005, 0.005)
    zeros = np.zeros((3, 8), np.float32)
    try:
        kernel(zeros)
    except KeyboardInterrupt:
        assert not kernel(zeros).any()
    else:
        raise AssertionError("it was not interrupted")


def temporaries_go_with_their_kernel():
    def count_resident_bytes():
        return int(Path("/proc/self/statm").read_text().split()[1]) * os.sysconf("SC_PAGESIZE")

    size, kind = 256 << 20, f"tensor<{64 << 20}xf32>"
    kernels = [
        logos.compile(f"""func.func @f(%x: f32, %i: index, %j: index) -> f32 {{
          %full = tensor.splat %x : {kind}
          %y = arith.negf %x : f32
          %changed = tensor.insert %y into %full[%i] : {kind}
          %z = tensor.extract %changed[%j] : {kind}
          return %z : f32
        }}""")
    ]
    called, finished = threading.Event(), threading.Event()
    thread = threading.Thread(target=lambda: (kernels[0](1, 2, 3), called.set(), finished.wait()))
    thread.start()
    called.wait()
    before = count_resident_bytes()
    kernels.clear()
    freed = before - count_resident_bytes()
    finished.set()
    # AddressSanitizer keeps freed memory in quarantine.
    assert freed > 0.9 * size or "ASAN_OPTIONS" in os.environ, freed


if sys.argv[1:] == ["exit"]:
    start_work()
    for target in ("tensix", "cuda-emulated"):
        simulated = logos.compile(matmul.program(32, 32, 32, "f32"), target)
        start(lambda turn, kernel=simulated: kernel(ONES[:32, :32], ONES[:32, :32]))
    sys.exit(7)
fork()
exit_with_daemons()
interrupt()
temporaries_go_with_their_kernel()
