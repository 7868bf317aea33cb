"""Times two calls in turn, so that both meet the same noise."""

import sys
import time
from collections.abc import Callable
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


def require(condition: object, claim: str) -> None:
    if not condition:
        sys.exit(f"error: it is not true that {claim}")
