# RUN: rm -rf %t && mkdir %t && cd %t && %python %s
"""Bytecode records the dialect's version, and one from the future is refused."""

from pathlib import Path

from runs import call

VERSION = 1
sample = Path(__file__).parent / "Inputs/integers.mlir"
call(sample, "--convert-linalg-to-logos", "--emit-bytecode", "-o=now.mlirbc", tool="logos-opt")
assert (sample.parent / f"version-{VERSION}").is_dir(), "freeze samples of the new version"


def section(version):
    """A dialect's version: the section's number, its length and its content, as MLIR's varints."""
    return bytes([7, 1 << 1 | 1, version << 1 | 1])


now = Path("now.mlirbc").read_bytes()
assert now.count(section(VERSION)) == 1
assert "LOGOS_MM_PASS" in call("now.mlirbc", "--check").stdout

for version in (VERSION + 1, 0):
    Path("other.mlirbc").write_bytes(now.replace(section(VERSION), section(version)))
    for tool in ("logos-opt", "logos-run"):
        said = call("other.mlirbc", tool=tool, status=1).stderr
        assert "other.mlirbc" in said and f"has version {version} of the logos dialect" in said, (
            said
        )
        assert f"reads versions 1 to {VERSION}" in said, said
