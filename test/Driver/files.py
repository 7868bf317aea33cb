# RUN: rm -rf %t && mkdir %t && cd %t && %python %s %examples/gemm.mlir
"""Programs are read as editors save them, and outputs are written whole or not at all."""

import os
import stat
import subprocess
import sys
from pathlib import Path

import numpy as np
from runs import call, record, write

import logos

SQUARES = """func.func @squares(%x: tensor<900xf32>) -> (tensor<900xf32>, tensor<900xf32>) {
  %y = arith.mulf %x, %x : tensor<900xf32>
  return %x, %y : tensor<900xf32>, tensor<900xf32>
}"""
# Seeded floats are less than 1.
FAILS = SQUARES.replace(
    "  return",
    """  %i = arith.constant 0 : index
  %e = tensor.extract %y[%i] : tensor<900xf32>
  %ok = arith.cmpf ogt, %e, %e : f32
  cf.assert %ok, "never"
  return""",
)


def optimize(*arguments, status=0):
    return call(*arguments, tool="logos-opt", status=status)


def programs_as_editors_save_them():
    clean = Path(sys.argv[1])
    text, printed = clean.read_text(), optimize(clean).stdout
    expected = record(clean)[0]
    folder = Path("données à 100% (2)")
    folder.mkdir()
    for name, data in {
        "windows.mlir": text.replace("\n", "\r\n").encode(),
        "marked.mlir": text.encode("utf-8-sig"),
        "both at once.MLIR": text.replace("\n", "\r\n").rstrip().encode("utf-8-sig"),
        os.fsdecode(b"latin-\xe9.mlir"): f"// d\xe9j\xe0 vu\n{text}".encode("latin-1"),
    }.items():
        path = folder / name
        path.write_bytes(data)
        row = record(path, f"--output={path}.npy", ledger=folder / "runs.jsonl")[0]
        assert row["output_sha256"] == expected["output_sha256"], name
        assert optimize(path).stdout == printed, name
        assert logos.compile(path).ir() == logos.compile(clean).ir(), name
    call(folder / "both at once.MLIR", "--tier=scalar", "-o", folder, tool="logos-compile")
    assert list(folder.glob("lib*.a"))
    assert logos.compile("\ufeff" + SQUARES)(np.full(900, 3, np.float32))[1][0] == 9

    Path("wide.mlir").write_bytes(text.encode("utf-16"))
    for tool in ("logos-run", "logos-opt"):
        assert "wide.mlir is in UTF-16" in call("wide.mlir", tool=tool, status=1).stderr
    # A mark moves no column.
    Path("bad.mlir").write_bytes("  @".encode("utf-8-sig"))
    assert call("bad.mlir", status=1).stderr.startswith("bad.mlir:1:")
    assert call("bad.mlir", status=1).stderr == call(write("bad.mlir", "  @"), status=1).stderr


def snapshot():
    return {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}


def refuse(*command, says):
    before = snapshot()
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 1 and says in done.stderr, (command, done.stderr)
    assert snapshot() == before, command


def failures_change_nothing():
    write("fails.mlir", FAILS)
    for name in ("a.npy", "b.npy", "saved.mlir"):
        write(name, "earlier")
    run = ["logos-run", "squares.mlir", "--save-ir=saved.mlir", "--output=a.npy"]
    refuse(*run, "--output=missing/b.npy", says="cannot write missing/b.npy: No such file")
    refuse(*run, "--output=.", says="Is a directory")
    refuse(*run, "--output=./a.npy", says="two outputs would be written to")
    refuse(*run, "--output=/dev/full", says="No space left")
    refuse(*run, "--output=b.npy", "--ledger=missing/ledger", says="cannot append")
    refuse("prlimit", "--fsize=2000", *run, "--output=b.npy", says="File too large")
    refuse(*run[:1], "fails.mlir", *run[2:], "--output=b.npy", says="assertion failed")

    call("squares.mlir", "--ledger=ledger")
    Path("ledger").write_text(Path("ledger").read_text().replace('"seed":0', '"seed":1'))
    refuse(*run, "--output=b.npy", "--replay=ledger", says="did not give the recorded output")

    for flag in ("--ledger=ledger", "--replay=./ledger"):
        refuse(*run, "--output=ledger", flag, says="would replace the ledger")
    refuse(*run[:2], "--save-ir=new", "--ledger=new", says="would replace the ledger")
    refuse(*run[:2], "--ledger=squares.mlir", says="would overwrite the program squares.mlir")
    full = ["sh", "-c", '"$@" > /dev/full', "sh"]
    refuse(*full, *run, "--output=b.npy", "--check", says="cannot write standard output")

    Path("out/libsquares.a").mkdir(parents=True)
    write("out/squares.h", "earlier")
    compile = ["logos-compile", "squares.mlir", "--tier=scalar", "--save-ir=saved.mlir"]
    refuse(*compile, "-o", "out", says="cannot write out/libsquares.a")
    refuse(*full, *compile, "-o", ".", says="cannot write standard output")

    refuse("logos-opt", "bad.mlir", "-o", "saved.mlir", says="bad.mlir:1:")
    refuse("logos-opt", "fails.mlir", "--logos-to-tensix", "-o", "saved.mlir", says="error:")


def no_output_replaces_what_a_run_reads():
    np.save("x.npy", np.ones(900, np.float32))
    Path("alias").symlink_to("squares.mlir")
    os.link("squares.mlir", "twin")
    run = ["logos-run", "squares.mlir", "--input=x.npy"]
    compile = ["logos-compile", "squares.mlir", "--tier=scalar", "-o", "."]
    for path in ("./squares.mlir", "alias", "twin", "x.npy"):
        says = f"would overwrite the {'input' if path == 'x.npy' else 'program'} {path}"
        refuse(*run, "--output=a.npy", f"--output={path}", says=says)
        for flag in ("--save-ir", "--ledger"):
            refuse(*run, f"{flag}={path}", says=says)
        refuse(*compile, "--input=x.npy", "--max-error=1", f"--save-ir={path}", says=says)
    refuse("logos-opt", "squares.mlir", "-o", "alias", says="would overwrite the program")
    refuse("sh", "-c", "logos-run - --save-ir=alias < squares.mlir", says="the program alias")
    refuse(*compile, "--save-ir=squares.h", says="two outputs would be written to")
    write("squares.h", SQUARES)
    refuse(compile[0], "squares.h", *compile[2:], says="would overwrite the program ./squares.h")


def links_modes_and_pipes_stay():
    Path("link.npy").symlink_to("a.npy")
    Path("a.npy").chmod(0o640)
    os.mkfifo("pipe")
    with subprocess.Popen(["cat", "pipe"], stdout=subprocess.PIPE) as reader:
        call("squares.mlir", "--output=link.npy", "--output=pipe")
        squares = np.frombuffer(reader.stdout.read()[-3600:], np.float32)
    assert Path("link.npy").is_symlink() and Path("pipe").is_fifo()
    assert stat.S_IMODE(Path("a.npy").stat().st_mode) == 0o640
    np.testing.assert_array_equal(np.load("a.npy") ** 2, squares)

    Path("out/first").symlink_to("second")
    Path("out/second").symlink_to("../unborn.mlir")
    call("squares.mlir", "--save-ir=out/first")
    assert Path("out/first").is_symlink() and Path("unborn.mlir").is_file()
    Path("loop").symlink_to("loop")
    refuse("logos-run", "squares.mlir", "--save-ir=loop", says="cannot write loop")


write("squares.mlir", SQUARES)
programs_as_editors_save_them()
failures_change_nothing()
no_output_replaces_what_a_run_reads()
links_modes_and_pipes_stay()
