"""Writes the linker script of a library that serves some objects: NM SCRIPT OBJECT...

The library keeps what the objects leave undefined. It also exports its own copies of their weak
symbols, so that an inline variable has one address.
"""

import subprocess
import sys
from pathlib import Path


def main() -> None:
    nm, script, *objects = sys.argv[1:]

    def list_symbols(kind: str) -> str:
        names = subprocess.check_output([nm, "--just-symbol-name", kind, *objects], text=True)
        # The other lines name the objects.
        symbols = {name for name in names.splitlines() if name and not name.endswith(":")}
        return "".join(f'"{symbol}";\n' for symbol in sorted(symbols))

    needed = list_symbols("--undefined-only").replace(";", "")
    shared = list_symbols("--extern-only")
    Path(script).write_text(
        f"EXTERN(\n{needed})\nVERSION {{ LOGOS {{ global:\n{shared}local: *; }}; }}\n"
    )


if __name__ == "__main__":
    main()
