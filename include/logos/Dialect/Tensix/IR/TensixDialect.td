//===- TensixDialect.td - The dialect and its types --------*- tablegen -*-===//

#ifndef LOGOS_DIALECT_TENSIX_IR_TENSIXDIALECT_TD
#define LOGOS_DIALECT_TENSIX_IR_TENSIXDIALECT_TD

include "logos/Dialect/Logos/IR/LogosEnums.td"
include "logos/Dialect/Tensix/IR/TensixEnums.td"
include "mlir/IR/AttrTypeBase.td"
include "mlir/IR/OpBase.td"
include "mlir/Interfaces/DataLayoutInterfaces.td"
include "mlir/Interfaces/InferTypeOpInterface.td"
include "mlir/Interfaces/SideEffectInterfaces.td"

def Tensix_Dialect : Dialect {
  let name = "tensix";
  let cppNamespace = "::logos::tensix";
  let summary = "Programs for Tenstorrent's Wormhole and Blackhole";
  let description = [{
    A program is a reader, a compute and a writer kernel, which every core of a
    grid runs. Each op of a kernel is one call of TT-Metalium. Loops, branches
    and indices are `scf.for`, `scf.if` and unsigned `arith` on `index`.

    An op's own verifier checks what its types can tell. What depends on the
    order of ops is proved by `tensix-verify`.

    This program negates a tile:

    ```mlir
    !tile = !tensix.tiles<bf16, 1x32x32>
    !queue = !tensix.cb<bf16, 2>
    tensix.program @negate grid(1, 1) fidelity(HiFi4) dst(f32) {
    ^bb0(%x: !tile, %y: !tile):
      %in = tensix.cb "in" address(0) : !queue
      %out = tensix.cb "out" address(4096) : !queue
      tensix.kernel reader {
        %c0 = arith.constant 0 : index
        tensix.reserve_back %in, 1 : !queue
        tensix.read %x[%c0] into %in[%c0] : !tile, !queue
        tensix.read_barrier
        tensix.push_back %in, 1 : !queue
      }
      tensix.kernel compute {
        %c0 = arith.constant 0 : index
        tensix.startup src_a(%in) src_b(%in) pack(%out) : !queue, !queue, !queue
        tensix.copy_init %in : !queue
        tensix.wait_front %in, 1 : !queue
        %dst = tensix.acquire
        tensix.copy %in[%c0] into %dst[0] : !queue
        tensix.sfpu neg %dst[0]
        tensix.commit %dst
        tensix.pop_front %in, 1 : !queue
        tensix.reserve_back %out, 1 : !queue
        tensix.wait %dst
        tensix.pack %dst[0] into %out : !queue
        tensix.release %dst
        tensix.push_back %out, 1 : !queue
      }
      tensix.kernel writer {
        %c0 = arith.constant 0 : index
        tensix.wait_front %out, 1 : !queue
        tensix.write %out[%c0] into %y[%c0] : !queue, !tile
        tensix.write_barrier
        tensix.pop_front %out, 1 : !queue
      }
    }
    func.func @main(%x: tensor<1024xbf16>) -> tensor<1024xbf16> {
      %in = tensix.tilize %x sizes [1024] strides [1] : tensor<1024xbf16> -> !tile
      %out = tensix.launch @negate(%in) : (!tile) -> !tile
      %y = tensix.untilize %out sizes [1024] strides [1] : !tile -> tensor<1024xbf16>
      return %y : tensor<1024xbf16>
    }
    ```

    The other ops are written thus, though these are no sound program:

    ```mlir
    !tile = !tensix.tiles<f32, 1x32x32>
    !q = !tensix.cb<f32, 4>
    tensix.program @syntax grid(2, 1) fidelity(LoFi) dst(f32) full_sync {
    ^bb0(%output: !tile):
      %a = tensix.cb "a" address(0) : !q
      %b = tensix.cb "b" address(0) unpack_to_dst : !q
      %halves = tensix.cb "halves" address(16384) : !tensix.cb<uint16, 2>
      %ready = tensix.semaphore "ready" initial(0)
      tensix.kernel reader {
        %x, %y = tensix.core
        tensix.semaphore_inc %ready at(%x, %y)
        tensix.semaphore_wait %ready, 1
        tensix.semaphore_set %ready, 0
        tensix.multicast %a, 4 to(2, 1) : !q
        tensix.move %a into %halves spread : !q, !tensix.cb<uint16, 2>
        tensix.writes_flushed
        tensix.semaphore_multicast %ready to(2, 1)
      }
      tensix.kernel compute {
        %i = arith.constant 0 : index
        %dst = tensix.acquire
        tensix.unpack_format src_a(%a) src_b(%a) : !q, !q
        tensix.matmul_init %a, %a block(2, 2) stride(1) transpose : !q, !q
        tensix.matmul %a[%i], %a[%i] into %dst[0] block(2, 2) stride(1) transpose : !q, !q
        tensix.sfpu mul_scalar %dst[0], 0.5
        tensix.sfpu add %dst[0, 1, 0]
        tensix.reduce_init max %a, %a into %b : !q, !q, !q
        tensix.reduce max %a, %a into %dst[4] : !q, !q
        tensix.reduce_uninit %a : !q
        tensix.pack_format %b : !q
        tensix.l1_acc true
      }
      tensix.kernel writer {
      }
    }
    ```
  }];
  let useDefaultAttributePrinterParser = 1;
  let useDefaultTypePrinterParser = 1;
}

class Tensix_EnumAttr<EnumInfo info, string mnemonic>
    : EnumAttr<Tensix_Dialect, info, mnemonic> {
  let cppNamespace = "::logos::tensix";
}

def Tensix_FormatAttr : Tensix_EnumAttr<Tensix_Format, "format">;
def Tensix_FidelityAttr : Tensix_EnumAttr<Logos_Fidelity, "fidelity">;
def Tensix_KernelKindAttr : Tensix_EnumAttr<Tensix_KernelKind, "kernel">;
def Tensix_PoolAttr : Tensix_EnumAttr<Tensix_Pool, "pool">;
def Tensix_SfpuAttr : Tensix_EnumAttr<Tensix_Sfpu, "sfpu">;

def Tensix_StridedAttr : AttrDef<Tensix_Dialect, "Strided"> {
  let mnemonic = "strided";
  let summary = "a position for each element of a tensor";
  let description = [{
    The elements, in row-major order, are counted in `sizes`. A position is
    `offset`, plus each index times its stride. `#tensix.strided<[4, 8], [1, 4], 0>`
    is the transpose of an 8x4 matrix.
  }];
  let parameters = (ins "::mlir::DenseI64ArrayAttr":$sizes,
                        "::mlir::DenseI64ArrayAttr":$strides, "int64_t":$offset);
  let assemblyFormat = "`<` $sizes `,` $strides `,` $offset `>`";
  let genVerifyDecl = 1;
  let extraClassDeclaration = [{
    static StridedAttr get(mlir::MLIRContext *context, const sim::Strided &view);
    sim::Strided getView() const;
  }];
}

class Tensix_Type<string name, string typeMnemonic, list<Trait> traits = []>
    : TypeDef<Tensix_Dialect, name, traits> {
  let mnemonic = typeMnemonic;
}

def Tensix_Tiles : Tensix_Type<"Tiles", "tiles",
    [DeclareTypeInterfaceMethods<DataLayoutTypeInterface>]> {
  let summary = "A tensor in DRAM";
  let description = [{
    `!tensix.tiles<bf16, 2x70x100>` is a batch of 2 matrices, each padded to 3x4
    tiles. Its 24 pages are numbered in row-major order. There are fewer than
    2^31.
  }];
  let parameters = (ins EnumParameter<Tensix_Format>:$format,
                        ArrayRefParameter<"int64_t">:$shape);
  let assemblyFormat = "`<` $format `,` custom<Extents>($shape) `>`";
  let genVerifyDecl = 1;
  let extraClassDeclaration = [{
    sim::TensorType getLayout() const;
    TilesType withFormat(Format other) const {
      return get(getContext(), other, getShape());
    }
  }];
}

def Tensix_Cb : Tensix_Type<"Cb", "cb"> {
  let summary = "A circular buffer";
  let description = [{
    `!tensix.cb<f32, 8>` is a queue of 8 pages in a core's L1, with one thread
    that pushes and one that pops.
  }];
  let parameters = (ins EnumParameter<Tensix_Format>:$format, "int64_t":$pages);
  let assemblyFormat = "`<` $format `,` $pages `>`";
  let genVerifyDecl = 1;
  let extraClassDeclaration = [{
    int64_t getBytes() const { return getPages() * getPageBytes(getFormat()); }
  }];
}

def Tensix_Dst : Tensix_Type<"Dst", "dst"> {
  let summary = "A section of the Dst registers, from acquire to release";
}

def Tensix_Semaphore : Tensix_Type<"Semaphore", "semaphore"> {
  let summary = "A counter, at the same place in every core's L1";
}

def Tensix_Count : ConfinedAttr<I64Attr, [IntPositive, IntMaxValue<4096>]>;
def Tensix_Number : ConfinedAttr<I64Attr, [IntNonNegative, IntMaxValue<4096>]>;

class Tensix_Op<string mnemonic, list<Trait> traits = []>
    : Op<Tensix_Dialect, mnemonic, traits>;

class Tensix_Within<string where, string kinds>
    : PredOpTrait<"it is in " # where,
                  CPred<"::logos::tensix::isWithin(&$_op, {" # kinds # "})">>;
def Tensix_InKernel : Tensix_Within<"a kernel",
    "KernelKind::Reader, KernelKind::Compute, KernelKind::Writer">;
def Tensix_InDataMovement : Tensix_Within<"a reader or a writer",
    "KernelKind::Reader, KernelKind::Writer">;
def Tensix_InCompute : Tensix_Within<"a compute kernel", "KernelKind::Compute">;

// Every call changes the state of the core, so none may move past another.
class Tensix_CallOp<string mnemonic, list<Trait> traits>
    : Tensix_Op<mnemonic, traits # [MemoryEffects<[MemRead, MemWrite]>]>;

#endif // LOGOS_DIALECT_TENSIX_IR_TENSIXDIALECT_TD
