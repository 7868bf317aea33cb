"""The console commands of the wheel, each of which becomes the program of its name."""

import os
import signal
import sys
from pathlib import Path
from typing import NoReturn


def _become(name: str) -> NoReturn:
    # A program would inherit Python's choice to ignore these.
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    signal.signal(signal.SIGXFSZ, signal.SIG_DFL)
    os.execv(Path(__file__).with_name(name), [name, *sys.argv[1:]])


def logos_compile() -> NoReturn:
    _become("logos-compile")


def logos_lsp_server() -> NoReturn:
    _become("logos-lsp-server")


def logos_opt() -> NoReturn:
    _become("logos-opt")


def logos_run() -> NoReturn:
    _become("logos-run")
