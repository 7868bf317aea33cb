# RUN: %python %s
"""A value may depend on more ops, one after another, than a stack has frames for."""

import subprocess

LENGTH = 6000


def lower(text, *passes):
    # A quarter of the usual stack, so that a short program shows it.
    command = ["prlimit", f"--stack={2 << 20}", "logos-opt", "--mlir-disable-threading", *passes]
    return subprocess.run(command, input=text, stdout=subprocess.PIPE, text=True, check=True).stdout


steps = "\n".join(f"%v{i + 1} = arith.negf %v{i} : f32" for i in range(LENGTH))

scalars = f"""func.func @main(%v0: f32) -> f32 {{
  {steps}
  return %v{LENGTH} : f32
}}"""
# A kernel computes up to 64 steps of them.
assert 0 <= lower(scalars, "--convert-logos-to-gpu").count("gpu.launch_func") - LENGTH // 64 <= 1

body = f"""func.func @main(%x: tensor<4xf32>) -> tensor<4xf32> {{
  %y = linalg.map ins(%x : tensor<4xf32>) outs(%x : tensor<4xf32>) (%v0: f32, %old: f32) {{
    {steps}
    linalg.yield %v{LENGTH} : f32
  }}
  return %y : tensor<4xf32>
}}"""
assert lower(body, "--logos-to-tensix").count("tensix.sfpu") == LENGTH
