# RUN: %python %s
"""Whole programs match the reference target."""

import itertools
import subprocess

import gpu
import gpu_programs

FLAGS = [[], ["--schedule=cyclic", "--writers=3", "--stationary=0"], ["--arch=sm_80"]]

for program, flags in zip(gpu_programs.files(), itertools.cycle(FLAGS), strict=False):
    command = ["logos-run", program, f"--target={gpu.TARGET}", "--check", *flags]
    run = subprocess.run(command, capture_output=True, text=True)
    assert run.returncode == 0, (command, run.stdout, run.stderr)
    assert run.stdout.startswith(f"LOGOS_MM_PASS target={gpu.TARGET}"), run.stdout
