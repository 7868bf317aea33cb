"""Says on a terminal what a long compilation is doing."""

import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

_QUIET_SECONDS = 1.0
_CLEAR_LINE = "\r\x1b[K"


@contextmanager
def showing(step: str) -> Iterator[None]:
    """Once the block has taken a second, keeps one line on standard error until it ends."""
    terminal = sys.stderr
    if terminal is None or not terminal.isatty():
        yield
        return
    start, done = time.monotonic(), threading.Event()

    def show() -> None:
        line = ""
        while not done.wait(_QUIET_SECONDS):
            line = f"logos: {step} ({time.monotonic() - start:.0f} s)"
            print(_CLEAR_LINE + line, end="", file=terminal, flush=True)
        if line:
            print(_CLEAR_LINE, end="", file=terminal, flush=True)

    thread = threading.Thread(target=show, daemon=True)
    thread.start()
    try:
        yield
    finally:
        done.set()
        thread.join()
