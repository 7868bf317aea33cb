//===- TensixEnums.td - Formats, kernels and functions -----*- tablegen -*-===//

#ifndef LOGOS_DIALECT_TENSIX_IR_TENSIXENUMS_TD
#define LOGOS_DIALECT_TENSIX_IR_TENSIXENUMS_TD

include "mlir/IR/EnumAttr.td"

// Cases are numbered in order, as are their twins in the simulator.
class Tensix_Enum<string name, string summary, list<list<string>> cases>
    : I32Enum<name, summary,
              !foreach(i, !range(cases),
                       I32EnumCase<cases[i][0], i, cases[i][1]>)> {
  let cppNamespace = "::logos::tensix";
}

def Tensix_Format : Tensix_Enum<"Format", "the format of a page or of Dst",
    [["F32", "f32"], ["BF16", "bf16"], ["Bfp8B", "bfp8_b"], ["I8", "int8"],
     ["I32", "int32"], ["I32Twos", "int32_twos"], ["Bfp4B", "bfp4_b"],
     ["U16", "uint16"]]>;

def Tensix_KernelKind : Tensix_Enum<"KernelKind", "one of a core's kernels",
    [["Reader", "reader"], ["Compute", "compute"], ["Writer", "writer"]]>;

def Tensix_Pool : Tensix_Enum<"Pool", "how a row is folded",
    [["Sum", "sum"], ["Max", "max"]]>;

def Tensix_Sfpu : Tensix_Enum<"Sfpu", "a function of the vector unit",
    [["Fill", "fill"], ["Abs", "abs"], ["Neg", "neg"], ["Relu", "relu"],
     ["Exp", "exp"], ["Exp2", "exp2"], ["Log", "log"], ["Sqrt", "sqrt"],
     ["Rsqrt", "rsqrt"], ["Tanh", "tanh"], ["Erf", "erf"], ["Sin", "sin"],
     ["Cos", "cos"], ["RoundBf16", "round_bf16"], ["AddScalar", "add_scalar"],
     ["MulScalar", "mul_scalar"], ["RowSum", "row_sum"], ["RowMax", "row_max"],
     ["Copy", "copy"], ["Add", "add"],
     ["Sub", "sub"], ["Mul", "mul"], ["Div", "div"], ["Pow", "pow"],
     ["Max", "max"], ["Min", "min"], ["Lt", "lt"], ["Le", "le"], ["Eq", "eq"],
     ["Ne", "ne"], ["Where", "where"], ["FillInt", "fill_int"],
     ["ReluInt", "relu_int"], ["MaskInt", "mask_int"], ["ShiftInt", "shift_int"],
     ["ShiftLeftInt", "shift_left_int"], ["AddInt", "add_int"],
     ["SubInt", "sub_int"], ["XorInt", "xor_int"]]>;

#endif // LOGOS_DIALECT_TENSIX_IR_TENSIXENUMS_TD
