# RUN: rm -rf %t && mkdir %t && ln -s %examples %t/examples && ln -s %build %t/build
# RUN: %python %s %t | FileCheck %s
"""The shell blocks of these pages run as they are written, from a checkout's root."""

import sys

import pages

for page in ("README.md", "docs/running.md", "docs/libraries.md", "docs/tensix.md"):
    pages.run_shell(page, sys.argv[1])
for name in "checking", "gpu-testing", "linalg", "quantising":
    pages.run_shell(f"docs/{name}.md", sys.argv[1])

# CHECK: LOGOS_MM_PASS target=cpu
# CHECK: LOGOS_MM_PASS target=tensix
# CHECK: logos.contract
# CHECK: speed-up over the reference
# CHECK: 42, on
# CHECK: LOGOS_MM_PASS target=tensix
# CHECK: tensix.program
