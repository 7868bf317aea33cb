# RUN: %python %s
"""einsum reads any subscripts as NumPy does: both refuse them, or they give one shape."""

import sys

import numpy as np
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

import logos
from logos import _subscripts

EXAMPLES = int(sys.argv[1]) if sys.argv[1:] else 500
pieces = st.sampled_from([*"ijkI", *"ij", "...", " ", ".", ",", "-", ">", "->", "1", "é"])
terms = st.lists(st.sampled_from([*"ijkI", "..."]), max_size=3).map("".join)
texts = st.one_of(
    st.builds("{},{}".format, terms, terms),
    st.builds("{},{}->{}".format, terms, terms, terms),
    st.lists(pieces, max_size=10).map("".join),
)
shapes = st.lists(st.sampled_from([2, 2, 2, 1, 3]), max_size=3).map(tuple)


@settings(
    max_examples=EXAMPLES,
    deadline=None,
    database=None,
    derandomize=True,
    suppress_health_check=list(HealthCheck),
)
@given(texts, shapes, shapes)
def check(text, a, b):
    try:
        # NumPy refuses a space within "..." or "->", where Logos ignores every space.
        expected = np.einsum(text.replace(" ", ""), np.ones(a), np.ones(b)).shape
    except ValueError:
        expected = None
    try:
        parsed = _subscripts.parse(text, [a, b])
        found = tuple(parsed.sizes[label] for label in parsed.result)
    except logos.Error:
        found = None
    assert found == expected


check()
