# RUN: %python %s
"""The largest mappings get an answer, and larger ones a located error with the numbers."""

import limited

BIG = 1 << 56


def verify(text):
    done = limited.run(["logos-opt", "--logos-check-digits", "-o=/dev/null"], text)
    assert not limited.crashed(done), done
    return done.stderr


def stored(element, size=2):
    return f'!t = !logos.dm<f32, #logos.axes<A = {size}>, element = "{element}">'


def op(name, axes, before, after):
    """One op on a fetched stream."""
    return f"""#ax = #logos.axes<{axes}>
!in = !logos.stream<fetch, i8, #ax, {before}>
!out = !logos.stream<{name.split()[0]}, i8, #ax, {after}>
func.func @f(%s: !in) {{
  %r = logos.{name.split()[0]} %s {" ".join(name.split()[1:])} : !in -> !out
  return
}}"""


def refuses(text, line, message):
    said = verify(text)
    assert f"<stdin>:{line}:" in said and message in said, said


refuses(stored("A", BIG + 1), 1, f"has size {BIG + 1}, but sizes are from 1 to {BIG}")
refuses(stored("A", 1 << 64), 1, "too large")
refuses(stored("[" * 10**6), 1, "at most 2048 characters, not 1000000")
refuses(stored("[" * 1000 + "A" + "]" * 1000), 1, "at most 64 deep")
refuses(stored(",".join("A" * 1000)), 1, "at most 64 digits, not 1000")
refuses(stored(f"A # {1 << 6000}"), 1, "at most 2^256 positions")
refuses(stored("A, A, A, A, A", BIG), 1, f"at most 2^256 positions, not {BIG**5}")
refuses(stored("[A, A] / 2", BIG - 1), 1, "no multiple of 2")
refuses(stored(f"[A, A] # {BIG**2} / 2", BIG - 1), 1, "too many to cut between its digits")

# A switch searches for the sizes that it leaves out.
axes = ", ".join(f"{name} = {BIG}" for name in "ABCDEF")
before, after = 'slice = "A, B, C", time = "D, E, F"', 'slice = "A, D, C", time = "E, F, B"'
refuses(op("switch", axes, before, after), 5, "in 4826809 ways, but at most 32768 are tried")
sizes = f"switch config(InterTranspose) s1({BIG}) s0({BIG})"
assert "error: 'logos.switch'" not in verify(op(sizes, axes, before, after))

# Groups that are cut differently are compared position by position, however deep they are.
time = "A"
for level in range(20):
    time = f"[{time}, X{level}] = {(1 << 19) - 1 - 2 * level}"
axes = ", ".join([f"A = {1 << 19}", *(f"X{level} = 2" for level in range(20))])
size = (1 << 19) - 39
before = f'time = "{time}", packet = "1 # 32"'
after = f'time = "{time} = {size - 1} # {size}", packet = "1 # 32"'
refuses(op("collect", axes, before, after), 5, f"first differ at position {size - 1}")
