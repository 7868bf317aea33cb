# ruff: noqa: F821 (lit provides `config`)
import os
import shlex
import shutil
from pathlib import Path

import lit.formats

source = Path(config.logos_source_dir)
build = Path(config.logos_binary_dir)

config.name = "Logos"
config.test_format = lit.formats.ShTest()
config.test_source_root = str(source / "test")
config.test_exec_root = str(build / "test")
config.suffixes = [".c", ".mlir", ".py", ".test"]
config.excludes = ["Inputs", "Support", "lit.cfg.py"]

llvm = Path(config.llvm_tools_dir).parent
# conda keeps FileCheck and its like in libexec.
tools = [build / "bin", llvm / "bin", llvm / "libexec/llvm", os.environ["PATH"]]
config.environment["PATH"] = os.pathsep.join(map(str, tools))
config.environment["PYTHONPATH"] = os.pathsep.join(
    [str(build / "python"), str(source / "test" / "Support")]
)
config.environment["PYTHONDONTWRITEBYTECODE"] = "1"

# A program that loads the build's libraries is linked with `%sanitize`, or run with `%preload`.
sanitize = config.sanitizer_flags.split(";") if config.sanitizer_flags else []
preload = []
if config.asan_runtime:
    config.available_features.add("asan")
    preload = ["env", f"LD_PRELOAD={config.asan_runtime}"]
    config.python = str(build / "test" / "python")
    config.environment["PYTHONPATH"] += os.pathsep + config.python_packages
    config.environment["ASAN_OPTIONS"] = config.asan_options
    # MPICH's transport would patch functions that the sanitizer has replaced.
    config.environment |= {"UCX_MEM_EVENTS": "no", "UCX_MEM_MMAP_HOOK_MODE": "none"}
    config.environment["UBSAN_OPTIONS"] = "print_stacktrace=1"
    config.environment["LDFLAGS"] = shlex.join(sanitize)
    config.environment["PRELOAD"] = " ".join(preload)
    config.environment["CC"] = config.c_compiler
    config.environment["CXX"] = str(Path(config.llvm_tools_dir, "clang++"))

# Compiles a C file against the build's C API.
c_client = [config.c_compiler, "-std=c99", "-Wall", "-Werror", f"-I{source}/include"]
c_client += [
    *sanitize,
    f"-I{llvm}/include",
    f"-Wl,-rpath,{build}/lib,--no-as-needed",
    f"{build}/lib/libLogosC.so",
]

config.substitutions += [
    ("%python", shlex.quote(config.python)),
    ("%cc", shlex.quote(config.c_compiler)),
    ("%c-client", shlex.join(c_client)),
    ("%sanitize", shlex.join(sanitize)),
    ("%preload", shlex.join(preload)),
    ("%cmake", shlex.quote(config.cmake)),
    ("%build", shlex.quote(str(build))),
    ("%source", shlex.quote(str(source))),
    ("%mock-cuda", shlex.quote(str(build / "test" / "MockCuda"))),
    ("%llvm", shlex.quote(str(llvm))),
    ("%examples", shlex.quote(str(source / "examples"))),
]

# `REQUIRES: ptxas` and the like name a tool, and `gpu` a device.
config.available_features.update(filter(shutil.which, ["make", "nvcc", "ptxas"]))
if Path("/dev/nvidiactl").exists():
    config.available_features.add("gpu")

# `./dev test --vendor` downloads Tenstorrent's compiler and wheel, and a QEMU that has SME2.
if vendor := lit_config.params.get("vendor"):
    config.available_features.update(["tensix-vendor", "qemu-sme2"])
    config.environment["PATH"] += os.pathsep + str(Path(vendor, "qemu", "bin"))
    config.substitutions.append(("%vendor", shlex.quote(vendor)))

# Launchers run on the user's own ttsim, under a Python that has ttnn.
if os.environ.get("TT_METAL_SIMULATOR"):
    config.available_features.add("ttsim")
    config.environment |= {k: v for k, v in os.environ.items() if k.startswith(("TT_", "HOME"))}
    ttnn_python = shutil.which(os.environ.get("TTNN_PYTHON", "python3")) or "python3"
    config.substitutions.append(("%ttnn-python", shlex.quote(ttnn_python)))

# Ranks that wait for each other for ever fail their test.
if shutil.which("mpiexec") and shutil.which("mpicc"):
    config.available_features.add("mpi")
    config.substitutions.append(("%mpiexec", "timeout 600 mpiexec"))

# `./dev test --models` and `--slow` ask for these.
config.available_features.update(filter(lit_config.params.get, ["torch", "slow"]))

# `REQUIRES: avx2` and the like name a flag of the host's CPU.
for line in Path("/proc/cpuinfo").read_text().splitlines():
    if line.startswith(("flags", "Features")):
        config.available_features.update(line.partition(":")[2].split())

# Tiers run on emulated CPUs, and Arm's are linked against its C library.
if (
    all(map(shutil.which, ["qemu-aarch64", "qemu-x86_64"]))
    and Path("/usr/aarch64-linux-gnu").exists()
):
    config.available_features.add("qemu")
