# RUN: %python %s | logos-opt --split-input-file --verify-diagnostics
"""Prints a program that breaks each constraint, with the error that it must draw."""

PROGRAM = """
!t = !tensix.tiles<bf16, 1x32x32>
!q = !tensix.cb<bf16, 2>
!int = !tensix.cb<int8, 2>
tensix.program @p grid(1, 1) fidelity(LoFi) dst(f32) {{
^bb0(%t: !t):
  %q = tensix.cb "q" address(0) : !q
  %int = tensix.cb "int" address(4096) : !int
  {program}
  tensix.kernel reader {{
    %i = arith.constant 0 : index
    {reader}
  }}
  tensix.kernel compute {{
    %i = arith.constant 0 : index
    %dst = tensix.acquire
    {compute}
  }}
  tensix.kernel writer {{
  }}
}}
func.func @main(%x: tensor<1024xbf16>, %n: tensor<1024xi8>, %t: !t) {{
  {host}
  return
}}
{module}
"""
HEAD = "tensix.program @q grid(1, 1) fidelity(LoFi)"
TILIZE = "%r = tensix.tilize %x sizes {} strides {} : tensor<1024xbf16> -> !t"
CASES = {
    "module": {
        f"{HEAD} dst(f32) {{ ^bb0(%x: f32): }}": "as !tensix.tiles",  # program_c1
        f"{HEAD} dst(int8) {{ ^bb0(%x: !t): }}": "cannot have a Dst of int8",  # program_c2
        f"{HEAD} dst(f32) {{ ^bb0(%x: !t): }}": "needs one reader",  # program_c3
        f"{HEAD} dst(f64) {{ ^bb0(%x: !t): }}": "expected one of f32, bf16",
        "!a = !tensix.cb<f32, 0>": "from 1 to 4096 pages",
        "!a = !tensix.tiles<f32, 32x32>": "a batch, rows and columns",
        "!a = !tensix.tiles<f32, 4096x32768x32768>": "2^31 pages or more",
    },
    "program": {
        "%c = arith.constant 0 : index": "must be inside a kernel",  # program_c3
        '%a = tensix.semaphore "q" initial(0)': "reuses the name 'q'",  # program_c4
        '%a = tensix.cb "a; b" address(8192) : !q': "an identifier in C",
        '%a = tensix.cb "a" address(2048) : !q': "overlaps 'q'",  # program_c5
        '%a = tensix.cb "a" address(0) : !tensix.cb<f32, 1>': "overlaps 'q'",
        '%a = tensix.cb "a" address(8192) unpack_to_dst : !q': "32-bit Dst",  # program_c6
    },
    "reader": {
        "%a = arith.subi %i, %i : index": "cannot run in a Tensix kernel",  # kernel_c1
        "%a = arith.constant -1 : index": "cannot run in a Tensix kernel",  # kernel_c2
        "%a = tensix.acquire": "it is in a compute kernel",
        "tensix.wait_front %q, 3 : !q": "takes 3 pages of a buffer of 2",  # queue_c1
        "tensix.multicast %q, 3 to(1, 1) : !q": "takes 3 pages of a buffer of 2",
        "tensix.read %t[%i] into %int[%i] : !t, !int": "have one format",
    },
    "compute": {
        "tensix.read_barrier": "it is in a reader or a writer",
        "tensix.pack %dst[0] into %int : !int": "cannot write int8 pages",  # pack_c1
        "tensix.matmul %q[%i], %int[%i] into %dst[0] block(1, 1) stride(1) : !q, !int": (
            "cannot multiply int8 pages"  # matmul_c1
        ),
        "tensix.sfpu add %dst[0]": "add takes 3 slot(s), but has 1",  # sfpu_c1
        "tensix.sfpu fill %dst[0]": "fill takes a scalar",  # sfpu_c2
        "tensix.sfpu mask_int %dst[0]": "mask_int takes an integer",
        "tensix.sfpu abs %dst[0] integer(1)": "abs takes no integer",
        "tensix.sfpu relu_int %dst[0]": "needs a Dst of int32",  # sfpu_c3
    },
    "host": {
        TILIZE.format([1024], []): "a stride for each size",  # layout_c1
        TILIZE.format([512], [1]): "views 512 elements, but the tiles hold 1024",
        TILIZE.format([1024], [2]): "reaches element 2046",  # layout_c2
        "%r = tensix.tilize %x offset 1 sizes [1024] strides [1] : tensor<1024xbf16> -> !t": (
            "reaches element 1024"
        ),
        "%r = tensix.untilize %t offset -1 sizes [1024] strides [1] : !t -> tensor<1024xbf16>": (
            "whose value is non-negative"
        ),
        "%r = tensix.untilize_into %t, %x offset 9223372036854775807 sizes [1024] strides [1]"
        " : !t -> tensor<1024xbf16>": "reaches element 9223372036854776830",
        "%r = tensix.tilize %n sizes [1024] strides [1] : tensor<1024xi8> -> !t": (
            "cannot convert between 'i8' and bf16"  # layout_c3
        ),
        "%r = tensix.launch @main() : () -> !t": "is not a tensix.program",
        "%r = tensix.launch @p(%t) : (!t) -> !t": "does not match the arguments",  # launch_c1
    },
}

for place, cases in CASES.items():
    for line, error in cases.items():
        marked = f"// expected-error @below {{{{{error}}}}}\n{line}"
        print(PROGRAM.format_map(dict.fromkeys(CASES, "") | {place: marked}))
        print("// -----")
