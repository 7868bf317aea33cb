"""Runs a tool under limits that a busy or paused machine does not bring nearer."""

import os
import subprocess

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
