"""Runs what may crash or hang. A busy or paused machine does not bring these limits nearer."""

import multiprocessing
import os
import subprocess

FORKS = multiprocessing.get_context("fork")
CPU_SECONDS = 60
# AddressSanitizer reserves terabytes of addresses.
ADDRESSES = "unlimited" if os.environ.get("ASAN_OPTIONS") else 8 << 30


def run(command, text=None, folder=None):
    limited = ["prlimit", f"--cpu={CPU_SECONDS}", f"--as={ADDRESSES}", "--core=0", *command]
    return subprocess.run(
        limited, input=text, cwd=folder, capture_output=True, text=True, errors="replace"
    )


def crashed(done):
    """Whether it died or ran out of time. logos-run turns most signals into a message."""
    return done.returncode not in (0, 1) or "the program crashed" in done.stderr


def call_in_child(function):
    """Returns what `function` does in a fork of this process. ChildProcessError if that dies."""
    receiver, sender = FORKS.Pipe(duplex=False)
    child = FORKS.Process(target=lambda: sender.send(function()))
    child.start()
    sender.close()
    try:
        return receiver.recv()
    except EOFError:
        child.join()
        raise ChildProcessError(f"the process died, with {child.exitcode}") from None
    finally:
        child.join()
