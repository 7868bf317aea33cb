"""Attention under several masks, as linalg and in NumPy."""

import numpy as np
from dynamic import Dynamic

rng = np.random.default_rng(0)
HIDDEN = "%none = arith.constant 0xFF800000 : f32"
PLACES = "%q = linalg.index 2 : index; %k = linalg.index 3 : index"
CHOOSE = f"{HIDDEN}; %r = arith.select %seen, %a, %none : f32"
WINDOW = "%d = arith.subi %q, %k : index; %w = arith.constant 20 : index"
# Each has the body that hides scores, and says which keys a query sees.
MASKS = {
    "none": (None, lambda q, k: k >= 0 * q),
    "causal": (f"{PLACES}; %seen = arith.cmpi sle, %k, %q : index; {CHOOSE}", np.greater_equal),
    "window": (
        f"{PLACES}; {WINDOW}; %seen = arith.cmpi ult, %d, %w : index; {CHOOSE}",
        lambda q, k: (k <= q) & (q - k < 20),
    ),
    "subtracted": ("%r = arith.subf %a, %b : f32", lambda q, k: (k % 5 != 3) & (k < 40 + q)),
    "added": ("%r = arith.addf %a, %b : f32", lambda q, k: (k % 5 != 3) & (k < 40 + q % 3)),
}
TWICE = "%s = arith.addf %a, %b : f32; %r = arith.addf %s, %c : f32"
# The masks that are arguments.
ARRAYS = {"added": 1, "subtracted": 1, "twice": 2}


def write_attention(mask, heads, group, queries, keys, depth):
    f = Dynamic()
    q = f.argument([heads, group, queries, depth])
    k, v = (f.argument([heads, keys, depth]) for _ in "kv")
    added = [f.argument([queries, keys]) for _ in range(ARRAYS.get(mask, 0))]
    x = f.contract("abce,ade->abcd", q, k)
    if body := TWICE if mask == "twice" else MASKS[mask][0]:
        x = f.generic("abcd" + ",cd" * len(added) + "->abcd", [x, *added], "f32", body)
    # The second is that of linalg.softmax.
    kind = "maximumf" if group == 3 else "maxnumf"
    peak = f.generic("abcd->abc", [x], "f32", f"%r = arith.{kind} %a, %out : f32", "0xFF800000")
    body = "%d = arith.subf %a, %b : f32; %r = math.exp %d : f32"
    x = f.generic("abcd,abc->abcd", [x, peak], "f32", body)
    total = f.generic("abcd->abc", [x], "f32", "%r = arith.addf %a, %out : f32", "0.0")

    def divide(x):
        return f.generic("abcd,abc->abcd", [x, total], "f32", "%r = arith.divf %a, %b : f32")

    if mask in ("window", "subtracted"):
        return f.finish(divide(f.contract("abcd,ade->abce", x, v)))
    return f.finish(f.contract("abcd,ade->abce", divide(x), v))


def draw(mask, heads, group, queries, keys, depth):
    """The arguments, which keys each query sees, and the result in float64."""
    q = rng.standard_normal((heads, group, queries, depth), np.float32)
    k, v = rng.standard_normal((2, heads, keys, depth), np.float32)
    seen = MASKS[mask][1](np.arange(queries)[:, None], np.arange(keys))
    scores = np.where(seen, np.einsum("abce,ade->abcd", q.astype(float), k), -np.inf)
    weights = np.exp(scores - scores.max(3, keepdims=True))
    right = np.einsum("abcd,ade->abce", weights / weights.sum(3, keepdims=True), v)
    huge = np.finfo("f").max * (1 if mask == "subtracted" else -1)
    added = [np.where(seen, 0, huge).astype("f")] * ARRAYS.get(mask, 0)
    return [q, k, v, *added], seen, right
