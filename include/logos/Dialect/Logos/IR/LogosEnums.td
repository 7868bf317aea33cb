//===- LogosEnums.td - Knob values and other keywords ------*- tablegen -*-===//

#ifndef LOGOS_DIALECT_LOGOS_IR_LOGOSENUMS_TD
#define LOGOS_DIALECT_LOGOS_IR_LOGOSENUMS_TD

include "mlir/IR/EnumAttr.td"

// Cases are numbered in order, and spelled in the IR as in `keywords`.
class Logos_Enum<string name, string summary, list<string> symbols,
                 list<string> keywords = symbols>
    : I32Enum<name, summary,
              !foreach(i, !range(symbols),
                       I32EnumCase<symbols[i], i, keywords[i]>)> {
  let cppNamespace = "::logos";
}

def Logos_Position : Logos_Enum<"Position", "the op that a stream last passed",
    ["Fetch", "Switch", "Collect", "Align", "Contract", "Accumulate", "Vector",
     "VectorFinal", "Cast", "Transpose"],
    ["fetch", "switch", "collect", "align", "contract", "accumulate", "vector",
     "vector_final", "cast", "transpose"]>;

def Logos_TrfAddress : Logos_Enum<"TrfAddress", "a part of the TRF",
    ["Full", "FirstHalf", "SecondHalf"]>;

def Logos_SwitchConfig : Logos_Enum<"SwitchConfig", "a switch network pattern",
    ["Broadcast01", "Broadcast1", "TransposedBroadcast1", "Transpose",
     "InterTranspose", "Custom"]>;

def Logos_Product : Logos_Enum<"Product", "how a pair of lanes is combined",
    ["Mul", "Xor"]>;

def Logos_AccumulateKind : Logos_Enum<"AccumulateKind",
    "the order in which sums leave the accumulator",
    ["Interleaved", "Sequential"]>;

def Logos_ReduceKind : Logos_Enum<"ReduceKind", "how elements are folded",
    ["Add", "Max", "Min", "Mul"]>;

//===----------------------------------------------------------------------===//
// Knobs
//===----------------------------------------------------------------------===//

def Logos_Tier : Logos_Enum<"Tier", "a CPU instruction set",
    ["Scalar", "Avx2", "AvxVnni", "Avx512Vnni", "Avx512", "NeonWiden",
     "NeonDotprod", "NeonI8mm", "Sme2"]>;

def Logos_Fidelity : Logos_Enum<"Fidelity", "Tensix multiplier passes",
    ["LoFi", "HiFi2", "HiFi3", "HiFi4"]>;

def Logos_Packer : Logos_Enum<"Packer",
    "where the Tensix packer accumulates partial sums",
    ["No", "InLocalMemory", "IntoTheOutput"]>;

def Logos_SumFormat : Logos_Enum<"SumFormat", "the format of a Tensix sum",
    ["F32", "BF16"], ["f32", "bf16"]>;

def Logos_Reload : Logos_Enum<"Reload",
    "how an f32 partial sum returns to Dst", ["Exact", "Tf32"]>;

def Logos_WeightFormat : Logos_Enum<"WeightFormat",
    "the format in which a target stores the weights",
    ["BF16", "F32", "Bfp8B", "I8", "I4", "Own", "Bfp4B"],
    ["bf16", "f32", "bfp8_b", "i8", "i4", "own", "bfp4_b"]>;

def Logos_ActivationFormat : Logos_Enum<"ActivationFormat",
    "the format in which the other side meets the weights",
    ["I8", "Own", "BF16", "Bfp8B"], ["i8", "own", "bf16", "bfp8_b"]>;

def Logos_Unpack : Logos_Enum<"Unpack",
    "how 32-bit operands reach Dst", ["Direct", "Halves"]>;

def Logos_Order : Logos_Enum<"Order",
    "the order in which a CPU sums a contraction", ["Ascending", "Lanes"]>;

def Logos_Schedule : Logos_Enum<"Schedule",
    "how GPU warps share an accumulator", ["Cyclic", "Slots"]>;

#endif // LOGOS_DIALECT_LOGOS_IR_LOGOSENUMS_TD
