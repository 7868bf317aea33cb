"""Times two calls in turn, so that both meet the same noise."""

import ctypes
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from statistics import median


def race(
    ours: Callable[[], object], theirs: Callable[[], object], rounds: int = 15
) -> tuple[float, float, float]:
    """Returns the median seconds of each, and the median speed-up of a round."""

    def take_turn(call: Callable[[], object]) -> float:
        # Long enough for the other side's threads to stop spinning.
        time.sleep(0.1)
        times: list[float] = []
        while sum(times) < 0.1:
            start = time.perf_counter()
            call()
            times.append(time.perf_counter() - start)
        return min(times)

    pairs = [(take_turn(ours), take_turn(theirs)) for _ in range(rounds)]
    own, peer = map(median, zip(*pairs, strict=True))
    return own, peer, median(peer / own for own, peer in pairs)


def report(
    ours: Callable[[], object], theirs: Callable[[], object], name: str, rounds: int = 15
) -> float:
    """Prints the outcome of a race against `name`, and returns the speed-up."""
    own, peer, ratio = race(ours, theirs, rounds)
    print(f"Logos {1e3 * own:8.2f} ms, {name} {1e3 * peer:8.2f} ms, {ratio:.2f}x", flush=True)
    return ratio


def build_reader() -> Callable[..., object]:
    """The function of read.c, compiled for this machine."""
    with tempfile.TemporaryDirectory() as folder:
        library, source = Path(folder, "read.so"), Path(__file__).with_name("read.c")
        flags = ["-O2", "-march=native", "-shared", "-fPIC"]
        subprocess.run(["cc", *flags, source, "-o", library], check=True)
        return ctypes.CDLL(str(library)).readStreams


def require(condition: object, claim: str) -> None:
    if not condition:
        sys.exit(f"error: it is not true that {claim}")
