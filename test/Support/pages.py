"""The code in the documentation. As a program, runs the Python of the pages that it is given."""

import re
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]


def find_blocks(page, language):
    blocks = re.findall(rf"(?ms)^```{language}\n(.*?)^```", (ROOT / page).read_text("utf-8"))
    assert blocks, f"{page} has no {language}"
    return blocks


def run_python(page):
    """Runs the page's blocks in order, as one program."""
    names = {"__name__": "__main__"}
    for number, block in enumerate(find_blocks(page, "python")):
        exec(compile(block, f"{page}, block {number}", "exec"), names)


def run_shell(page, folder):
    """Runs the page's `sh` blocks, which name the checkout's folders, in `folder`."""
    # What links or loads a sanitized library needs what lit names.
    script = 'cc() { command "${CC-cc}" ${LDFLAGS-} "$@"; }\n'
    script += 'mlir-opt-22() { ${PRELOAD-env} mlir-opt-22 "$@"; }\n'
    script += "".join(find_blocks(page, "sh"))
    subprocess.run(["bash", "-euxo", "pipefail", "-c", script], cwd=folder, check=True)


def check_quotes(page, *languages):
    """Each block in these languages follows "From [path](...):", and is part of that file."""
    text = (ROOT / page).read_text("utf-8")
    fence = f"```(?:{'|'.join(languages)})\n"
    quotes = re.findall(rf"From \[(\S+)\]\S+:\n\n{fence}(.*?)```", text, re.DOTALL)
    assert 0 < len(quotes) == len(re.findall(fence, text)), f"a block of {page} names no file"
    for path, quote in quotes:
        for excerpt in quote.split("\n\n"):
            assert excerpt in (ROOT / path).read_text("utf-8"), f"{path} does not have:\n{excerpt}"


if __name__ == "__main__":
    for path in sys.argv[1:]:
        run_python(path)
