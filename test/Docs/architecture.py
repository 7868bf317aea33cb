# RUN: rm -rf %t && mkdir %t && ln -s %examples %t/examples && ln -s %build %t/build
# RUN: %python %s %t
# RUN: logos-run %examples/layer.mlir --check
"""The IR on the architecture's pages is what the commands print. Three dots stand for a gap."""

import subprocess
import sys

import pages

commands, listings = (pages.find_blocks("docs/architecture.md", kind) for kind in ("sh", "mlir"))
for command, listing in zip(commands, listings, strict=True):
    rest = subprocess.check_output(command, shell=True, cwd=sys.argv[1], text=True)
    for line in filter(None, (line.strip().removesuffix("...") for line in listing.splitlines())):
        _, found, rest = rest.partition(line)
        assert found, f"{command} does not print: {line}"

for example in pages.find_blocks("docs/plan.md", "mlir"):
    subprocess.run(["logos-opt"], input=example, text=True, check=True)
