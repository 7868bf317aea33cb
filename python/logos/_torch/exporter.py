"""Runs torch-mlir in a process of its own, where a crash or a hang can do no harm."""

import signal
import subprocess
from importlib.resources import files

from logos._core import Error

# The back end alone. What comes before it decomposes and folds ops, in ways that are not checked.
_PASSES = (
    *("convert-torch-to-linalg", "canonicalize", "convert-torch-to-arith", "canonicalize"),
    *("resolve-shaped-type-result-dims", "cse", "canonicalize"),
    "torch-finalizing-backend-type-conversion",
)
# It takes far less than a millisecond for a line.
_BASE_SECONDS, _SECONDS_A_LINE = 30.0, 0.005


def _find_tool() -> str:
    return str(files("torch_mlir") / "_mlir_libs" / "torch-mlir-opt")


def lower(text: str, *, locations: bool) -> str:
    """Returns linalg on tensors, as text, since torch-mlir's bytecode is of a newer MLIR."""
    command = [
        _find_tool(),
        f"--pass-pipeline=builtin.module(func.func({','.join(_PASSES)}))",
        "--mlir-disable-threading",
        # It lacks the dialect in which an argument is changed in place.
        "--allow-unregistered-dialect",
        "--mlir-print-op-on-diagnostic=false",
        *(["--mlir-print-debuginfo"] if locations else []),
    ]
    seconds = _BASE_SECONDS + _SECONDS_A_LINE * text.count("\n")
    # It knows the math dialect only as one that linalg needs, so this loads that first.
    source = f"#linalg_first = #linalg.iterator_type<parallel> {text}".encode()
    try:
        done = subprocess.run(command, input=source, capture_output=True, timeout=seconds)
    except subprocess.TimeoutExpired as error:
        raise _complain(f"did not finish in {seconds:.0f} seconds", error.stderr) from None
    except OSError as error:
        raise Error(f"error: cannot run torch-mlir: {error}") from error
    if done.returncode < 0:
        raise _complain(f"crashed ({signal.strsignal(-done.returncode)})", done.stderr)
    if done.returncode:
        raise _complain("cannot lower the module", done.stderr)
    return done.stdout.decode()


def _complain(what: str, said: bytes | None) -> Error:
    return Error(f"error: torch-mlir {what}\n{(said or b'').decode(errors='replace')}".rstrip())
