//===- LogosDialect.td - The dialect and its attributes ----*- tablegen -*-===//

#ifndef LOGOS_DIALECT_LOGOS_IR_LOGOSDIALECT_TD
#define LOGOS_DIALECT_LOGOS_IR_LOGOSDIALECT_TD

include "logos/Dialect/Logos/IR/LogosEnums.td"
include "mlir/IR/AttrTypeBase.td"
include "mlir/IR/DialectBase.td"

def Logos_Dialect : Dialect {
  let name = "logos";
  let cppNamespace = "::logos";
  let summary = "Tensor contractions as streams, with explicit numerics";
  let description = [{
    A tensor is placed in data memory, fetched as a stream, paired with weights
    from a register file, contracted, post-processed and committed back. Each
    type says where every element is; each choice that changes the result's
    bits is an attribute.

    In the constraints, `T | P` are the operand's time and packet and `T' | P'`
    the result's, `≡` is equivalence of mappings, and `f` is the number of lanes
    in a 32-byte flit. `strip(E)` removes the padding outside the slowest live
    digit of `E`. Every op also obeys these:

    - **common_c1** A stream has at most one use.
    - **common_c2** A stream operand is at a position that the op lists, and a
      stream result is at the op's own.
    - **common_c3** An axis has one size in all of the op's types.
    - **common_c4** Chip, cluster and slice are the same in all of the op's
      types. Only `switch` and `vector_reduce` change the slice, and only the `chip_`
      ops the chip.
    - **common_c5** The element type is kept, unless the op says otherwise.
  }];
  let useDefaultAttributePrinterParser = 1;
  let useDefaultTypePrinterParser = 1;
  let hasOperationAttrVerify = 1;
  let hasRegionArgAttrVerify = 1;
  let dependentDialects = ["::mlir::arith::ArithDialect",
                           "::mlir::math::MathDialect"];
  let extraClassDeclaration = [{
  private:
    void registerAttributes();
    void registerTypes();

  public:
  }];
}

// An axis owns its name, so the list cannot live in the context's arena.
def Logos_AxisList
    : AttrParameter<"::std::vector<::logos::Axis>", "names and sizes"> {
  let cppAccessorType = "::llvm::ArrayRef<::logos::Axis>";
}

def Logos_AxesAttr : AttrDef<Logos_Dialect, "Axes"> {
  let mnemonic = "axes";
  let summary = "The named dimensions that mappings refer to";
  let description = [{
    Names are distinct, and sizes are from 1 to 2^56. The list may be empty.

    ```mlir
    #logos.axes<M = 64, K = 128>
    ```
  }];
  let parameters = (ins Logos_AxisList:$axes);
  let hasCustomAssemblyFormat = 1;
  let genVerifyDecl = 1;
}

class Logos_EnumAttr<EnumInfo info, string mnemonic>
    : EnumAttr<Logos_Dialect, info, mnemonic> {
  let assemblyFormat = "`<` $value `>`";
}

def Logos_TrfAddressAttr : Logos_EnumAttr<Logos_TrfAddress, "trf_address">;
def Logos_SwitchConfigAttr : Logos_EnumAttr<Logos_SwitchConfig, "switch_config">;
def Logos_ProductAttr : Logos_EnumAttr<Logos_Product, "product">;
def Logos_AccumulateKindAttr : Logos_EnumAttr<Logos_AccumulateKind, "accumulate_kind">;
def Logos_ReduceKindAttr : Logos_EnumAttr<Logos_ReduceKind, "reduce_kind">;
def Logos_TierAttr : Logos_EnumAttr<Logos_Tier, "tier">;
def Logos_FidelityAttr : Logos_EnumAttr<Logos_Fidelity, "fidelity">;
def Logos_PackerAttr : Logos_EnumAttr<Logos_Packer, "packer">;
def Logos_SumFormatAttr : Logos_EnumAttr<Logos_SumFormat, "sum_format">;
def Logos_ReloadAttr : Logos_EnumAttr<Logos_Reload, "reload">;
def Logos_WeightFormatAttr : Logos_EnumAttr<Logos_WeightFormat, "weights">;
def Logos_ScheduleAttr : Logos_EnumAttr<Logos_Schedule, "schedule">;

#endif // LOGOS_DIALECT_LOGOS_IR_LOGOSDIALECT_TD
