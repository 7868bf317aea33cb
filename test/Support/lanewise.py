"""Generates functions that apply one op to flat buffers, a vector at a time."""


def function(name, op, inputs, output, count, lanes):
    """`op` is formatted with the operand type {x} and the result type {y}.

    Its operands are %v0, %v1 and so on. With `lanes` of None they are scalars.
    """

    def value(element):
        return f"vector<{lanes}x{element}>" if lanes else element

    def access(element):
        buffer = f"memref<{count}x{element}>"
        return f"{buffer}, {value(element)}" if lanes else buffer

    dialect = "vector" if lanes else "memref"
    arguments = "".join(f"%a{i}: memref<{count}x{t}>, " for i, t in enumerate(inputs))
    loads = "\n".join(
        f"%v{i} = {dialect}.load %a{i}[%i] : {access(t)}" for i, t in enumerate(inputs)
    )
    return f"""
      func.func @{name}({arguments}%out: memref<{count}x{output}>) {{
        %begin = arith.constant 0 : index
        %end = arith.constant {count} : index
        %step = arith.constant {lanes or 1} : index
        scf.for %i = %begin to %end step %step {{
          {loads}
          %r = {op.format(x=value(inputs[0]), y=value(output))}
          {dialect}.store %r, %out[%i] : {access(output)}
        }}
        return
      }}"""


def module(functions, attributes=""):
    return f"module attributes {{{attributes}}} {{{''.join(functions)}\n}}"
