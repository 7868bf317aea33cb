# ruff: noqa: F821 (lit provides `config`)
import os
from pathlib import Path

import lit.formats

config.name = "nnc"
config.test_format = lit.formats.ShTest()
config.suffixes = [".mlir"]
config.test_source_root = str(Path(__file__).parent)
config.environment["PATH"] = os.pathsep.join([*config.tool_dirs, os.environ["PATH"]])
