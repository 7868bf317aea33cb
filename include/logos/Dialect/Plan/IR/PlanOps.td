//===- PlanOps.td - Loop nests, which back ends read -------*- tablegen -*-===//

#ifndef LOGOS_DIALECT_PLAN_IR_PLANOPS_TD
#define LOGOS_DIALECT_PLAN_IR_PLANOPS_TD

include "logos/Dialect/Logos/IR/LogosDialect.td"
include "mlir/Dialect/Arith/IR/ArithBase.td"
include "mlir/IR/AttrTypeBase.td"
include "mlir/IR/BuiltinAttributeInterfaces.td"
include "mlir/IR/OpBase.td"
include "mlir/Interfaces/SideEffectInterfaces.td"

def Plan_Dialect : Dialect {
  let name = "plan";
  let cppNamespace = "::logos::plan";
  let summary = "Loop nests over strided tensors, which every back end reads";
  let description = [{
    Both linalg and the `logos` dialect are converted to this one. It says what
    is computed and where each element lies, and nothing about tiles, threads or
    memories. In C++, `logos::Plan` is a view of a `plan.nest`.

    Logos never stores this dialect, so it may change in any release.
  }];
  let useDefaultAttributePrinterParser = 1;
  // Whoever builds a nest may put a table's read and its check in a map.
  let dependentDialects = ["::logos::LogosDialect",
                           "::mlir::arith::ArithDialect",
                           "::mlir::cf::ControlFlowDialect",
                           "::mlir::tensor::TensorDialect"];
}

def Plan_AccessAttr : AttrDef<Plan_Dialect, "Access"> {
  let mnemonic = "access";
  let summary = "where a nest finds an operand's elements, and their type";
  let description = [{
    `[64, 1] + 32` is the row-major position `64 * i + j + 32`, in a nest whose
    loops are at `i` and `j`. The shape of the tensor does not matter, so a
    reshape changes nothing. A stride of 0 repeats an element, strides in
    another order are a transpose, and an offset makes a slice.

    `as` gives the elements another type than the tensor's: an i8 tensor may hold
    ui8, or two i4 or eight i1 to the byte, low bits first. Each `to` then widens
    them, which is exact, and `less` subtracts a zero point, which wraps.

    An access `as index` has no tensor. Its value is the position itself. The
    access `table` hands the whole tensor to a map, for `tensor.extract`.
  }];
  let parameters = (ins ArrayRefParameter<"int64_t">:$strides,
      "int64_t":$offset, OptionalParameter<"::mlir::Type">:$storedType,
      ArrayRefParameter<"::mlir::Type">:$widenings,
      ArrayRefParameter<"int64_t">:$zeroPoints, "bool":$isTable);
  let hasCustomAssemblyFormat = 1;
  let extraClassDeclaration = [{
    bool hasTensor() const {
      return !llvm::isa_and_present<mlir::IndexType>(getStoredType());
    }
  }];
}

def Plan_NestOp : Op<Plan_Dialect, "nest",
    [AttrSizedOperandSegments, IsolatedFromAbove, RecursiveMemoryEffects]> {
  let summary = "A loop nest that folds at most once, and writes one tensor";
  let description = [{
    At each point of its loops a nest reads an element of its first operand. The
    clauses then apply in the order in which they are written:

    - `map` computes a new element from that one and from further operands.
    - `contract` sums the products of the first two operands over the `folded`
      loops, and `reduce` combines the elements over them, in any order.
    - `then` is a map of what was folded.
    - `write` narrows the element to the result's type, as `logos.cast` does, and
      stores it. The elements that it does not store are those of `into`, or else
      zero.

    Each map takes the element, and then as many of the remaining operands as it
    has further arguments. A `tensor.extract` that is out of bounds fails the
    call. `knobs` are those of the fold. A `sealed` nest is not merged with its
    neighbours.

    A loop `%n upto 64` has a **limit**: it runs only its first `%n` iterations, and
    at most 64. Tensors keep the shapes and strides that they have at 64. Without
    `into`, the elements that a limit leaves unwritten may hold anything. A nest
    that only copies may read or write `at %i`, which **shifts** that access by `%i`
    elements, but never out of its tensor.

    - **nest_c1** Each loop has a name, and an extent of at least 2. The folded
      loops are last, and exist only if it folds. It has at most 2^63 - 1 points.
    - **nest_c2** An access has a stride for each loop, and stays within its
      tensor. Strides and offsets are not negative. Only a copy of whole bytes
      is shifted.
    - **nest_c3** An access's types are those that its tensor can hold, and each
      widening is exact.
    - **nest_c4** No two points that differ in a loop that is not folded write
      the same element. `write` and the operands of `then` ignore the folded loops.
    - **nest_c5** It has at most one of `contract` and `reduce`, and `then` and
      `knobs` only with one. A contraction has no `map`, and its two sides are both
      integers or both floats, of at most 32 bits. `Xor` takes i1.
    - **nest_c6** `reduce` starts from an identity of its combiner.
    - **nest_c7** Every operand is taken, as the type that its access gives.
      Maps and reductions take and give i32, i64, f32 and f64, and a map also
      takes indices and tables.
    - **nest_c8** A map holds `arith` and `math` on scalars, `cf.assert`, and
      `tensor.extract`, and ends in `logos.yield`.
    - **nest_c9** The last element has the result's type, or is the i32 or f32
      that narrows to it. `into` has the result's type.

    ```mlir
    // relu(a * transpose(b) + bias), stored as columns 32 to 63 of %wide.
    func.func @example(%a: tensor<8x16xf32>, %b: tensor<32x16xf32>,
                       %bias: tensor<32xf32>, %wide: tensor<8x64xf32>)
        -> tensor<8x64xf32> {
      %y = plan.nest (M: 8, N: 32, K: 16 folded)
        read %a[16, 0, 1] : tensor<8x16xf32>, %b[0, 16, 1] : tensor<32x16xf32>,
             %bias[0, 1, 0] : tensor<32xf32>
        contract Mul
        then {
        ^bb0(%sum: f32, %shift: f32):
          %zero = arith.constant 0.0 : f32
          %x = arith.addf %sum, %shift : f32
          %relu = arith.maximumf %x, %zero : f32
          logos.yield %relu : f32
        }
        write [64, 1, 0] + 32 into %wide : tensor<8x64xf32>
      return %y : tensor<8x64xf32>
    }
    ```
  }];
  let arguments = (ins Variadic<AnyStaticShapeTensor>:$inputs,
                       Optional<AnyStaticShapeTensor>:$destination,
                       Variadic<Index>:$limits, Optional<Index>:$read_shift,
                       Optional<Index>:$write_shift,
                       StrArrayAttr:$loop_names, DenseI64ArrayAttr:$extents,
                       DenseBoolArrayAttr:$folded, DenseBoolArrayAttr:$limited,
                       TypedArrayAttrBase<Plan_AccessAttr, "accesses">:$reads,
                       Plan_AccessAttr:$write,
                       OptionalAttr<Logos_ProductAttr>:$product,
                       OptionalAttr<AtomicRMWKindAttr>:$combiner,
                       OptionalAttr<TypedAttrInterface>:$identity,
                       OptionalAttr<DictionaryAttr>:$knobs, UnitAttr:$sealed);
  let results = (outs AnyStaticShapeTensor:$result);
  let regions = (region MaxSizedRegion<1>:$before, MaxSizedRegion<1>:$after);
  let hasCustomAssemblyFormat = 1;
  let hasRegionVerifier = 1;
  let extraClassDeclaration = [{
    /// Each access of `reads` with its tensor, which is null for an index.
    llvm::SmallVector<std::pair<AccessAttr, mlir::Value>> getAccesses();
    /// The limit of each loop, which is null for most.
    llvm::SmallVector<mlir::Value> getLoopLimits();
  }];
}

def Plan_QuantizeOp : Op<Plan_Dialect, "quantize", [Pure]> {
  let summary = "Rounds rows of floats to integers, a block of 32 at a time";
  let description = [{
    `input` has the elements of `values` in row-major order, and each block of 32
    is about its `values` times its one of `scales`. `totals` are the sums of each
    block's values. The list gives the rows in use along each dimension but the
    last; the other rows may hold anything.

    A block is two **runs** of 16. A value is a **code** between -127 and 127, times
    its run's multiplier of at most 128. The codes of a run have a Euclidean norm of
    at most 152, and two that are 8 apart add up to at most 128 in size. So a dot
    instruction on bytes cannot saturate. Each step is rounded to f32:

    1. A run's `peak` is the largest size of any `x[j]` or `x[j] + x[j + 8]`, and at
       least 2^-100. Its `norm` is that of `x * (1 / peak)`, whose squares are added
       8 apart, then 4, 2 and 1.
    2. Its `need` is `peak * max(1 / 127, norm * (1 / 150))`. The block's `top` is the
       greater need, and its scale is `top * (1 / 128)`.
    3. The multiplier is the whole part of `min(need / scale, 127)`, plus 1. A code is
       `x * (1 / (multiplier * scale))`, rounded to the nearest even.

    If a peak is NaN, or 2^126 or more, the scale is NaN and the values are any.
    `logos-split-kernels` writes the op as nests.

    - **quantize_c1** `values` has as many elements as `input`, and a last extent
      that 32 divides. `scales` and `totals` have its shape, with that divided.
    - **quantize_c2** The list has an entry for each other dimension. One that is
      a number is the extent.

    ```mlir
    func.func @example(%x: tensor<8x64xf32>, %rows: index) -> tensor<8x64xi16> {
      %values, %scales, %totals = plan.quantize %x [%rows] : tensor<8x64xf32>
          -> tensor<8x64xi16>, tensor<8x2xf32>, tensor<8x2xf32>
      return %values : tensor<8x64xi16>
    }
    ```
  }];
  let arguments = (ins StaticShapeTensorOf<[F32]>:$input, Variadic<Index>:$limits,
                       DenseI64ArrayAttr:$rows);
  let results = (outs StaticShapeTensorOf<[I16]>:$values,
                      StaticShapeTensorOf<[F32]>:$scales,
                      StaticShapeTensorOf<[F32]>:$totals);
  let assemblyFormat = [{
    $input ` ` custom<DynamicIndexList>($limits, $rows) attr-dict `:` type($input)
    `->` type($values) `,` type($scales) `,` type($totals)
  }];
  let hasVerifier = 1;
  let extraClassDeclaration = [{
    static constexpr int64_t kBlock = 32, kRun = 16;
    static constexpr float kMostCode = 127, kMostMultiplier = 128, kNorm = 150;
    static constexpr float kLeastPeak = 0x1p-100F, kPeakLimit = 0x1p126F;

    /// The limit of each dimension but the last, which is null for most.
    llvm::SmallVector<mlir::Value> getRowLimits();
  }];
}

def Plan_SortOp : Op<Plan_Dialect, "sort", [NoMemoryEffect]> {
  let summary = "A `logos.sort` of the part of a static tensor that is in use";
  let description = [{
    The list gives the elements in use along each dimension of `input`. The
    results have as many, or all of their own if that is fewer, and may hold
    anything elsewhere.

    - **sort_c1** The list has an entry for each dimension, and `dimension` is one
      of them. An entry that is a number is the extent, which is not 0.
    - **sort_c2** The results have the shape of `input`, but for an extent along
      `dimension` that is positive and no greater. `values` has its elements.

    ```mlir
    func.func @example(%x: tensor<8x64xf32>, %rows: index) -> tensor<8x3xi64> {
      %values, %positions = plan.sort %x [%rows, 64] dimension(1) descending
          : tensor<8x64xf32> -> tensor<8x3xf32>, tensor<8x3xi64>
      return %positions : tensor<8x3xi64>
    }
    ```
  }];
  let arguments = (ins StaticShapeTensorOf<[AnySignlessInteger, AnyFloat]>:$input,
                       Variadic<Index>:$limits, DenseI64ArrayAttr:$sizes,
                       I64Attr:$dimension, UnitAttr:$descending);
  let results = (outs AnyStaticShapeTensor:$values,
                      StaticShapeTensorOf<[I64]>:$positions);
  let assemblyFormat = [{
    $input ` ` custom<DynamicIndexList>($limits, $sizes) `dimension` `(` $dimension `)`
    (`descending` $descending^)? attr-dict `:` type($input) `->` type($values) `,`
    type($positions)
  }];
  let hasVerifier = 1;
}

def Plan_UpdateOp
    : Op<Plan_Dialect, "update", [AttrSizedOperandSegments, NoMemoryEffect]> {
  let summary = "Walks each line of a static tensor in order, and updates a result";
  let description = [{
    With `into`, this is a `logos.scatter` of `input` to that tensor, of whose
    lines only the first `upto` elements may be updated. Otherwise it is a
    `logos.cumulate`. The list gives the elements in use along each dimension of
    `input`.

    - **update_c1** The list has an entry for each dimension, and `dimension` is one
      of them. An entry that is a number is the extent, which is not 0.
    - **update_c2** Without `into` it has a `kind`, and the type of `input`.
    - **update_c3** With `into` it has that tensor's type, and the shapes are those
      that `logos.scatter` takes.

    ```mlir
    func.func @example(%x: tensor<8x64xf32>, %at: tensor<8x1xi64>, %rows: index,
                       %table: tensor<3x64xf32>) -> tensor<3x64xf32> {
      %running = plan.update %x [%rows, 64] dimension(1) kind(Add)
          : tensor<8x64xf32> -> tensor<8x64xf32>
      %y = plan.update %running [%rows, 64] dimension(0)
          into %table : tensor<3x64xf32> at %at : tensor<8x1xi64>
          : tensor<8x64xf32> -> tensor<3x64xf32>
      return %y : tensor<3x64xf32>
    }
    ```
  }];
  let arguments = (ins StaticShapeTensorOf<[AnySignlessInteger, AnyFloat]>:$input,
                       Variadic<Index>:$limits,
                       Optional<AnyStaticShapeTensor>:$destination,
                       Optional<StaticShapeTensorOf<[I32, I64]>>:$positions,
                       Optional<Index>:$room, DenseI64ArrayAttr:$sizes,
                       I64Attr:$dimension,
                       OptionalAttr<Logos_ReduceKindAttr>:$kind,
                       UnitAttr:$logarithmic);
  let results = (outs AnyStaticShapeTensor:$result);
  let assemblyFormat = [{
    $input ` ` custom<DynamicIndexList>($limits, $sizes) `dimension` `(` $dimension `)`
    (`kind` `(` custom<Keyword>($kind)^ `)`)? (`logarithmic` $logarithmic^)?
    (`into` $destination^ `:` type($destination))? (`upto` $room^)?
    (`at` $positions^ `:` type($positions))? attr-dict `:` type($input) `->`
    type($result)
  }];
  let hasVerifier = 1;
}

def Plan_ExchangeOp
    : Op<Plan_Dialect, "exchange", [MemoryEffects<[MemRead, MemWrite]>]> {
  let summary = "Sends each chip a part of a tensor, and gets a part from each";
  let description = [{
    Every chip runs its own program, and all run their exchanges in one order. Chip `i` is
    sent the `sends[i]` elements of `input` from `starts[i]` on. The result has the
    `receives[i]` elements that came from each chip, in the order of the chips.

    Each part is `rows` equal rows. With a limit, only so many of them travel, and the
    others may hold anything. If another chip has failed, so does the call.

    - **exchange_c1** The lists have an entry for each chip. `rows` divides each size, and
      a part has fewer than 2^31 bytes.
    - **exchange_c2** The parts lie within the tensors, which have one element type.

    ```mlir
    // Chip 0 of two gathers up to 8 rows, of which it has 3 columns and the other 2.
    func.func @example(%own: tensor<24xf32>, %n: index) -> tensor<40xf32> {
      %all = plan.exchange %own rows(8) limit(%n) starts [0, 0] sends [24, 24]
          receives [24, 16] : tensor<24xf32> -> tensor<40xf32>
      return %all : tensor<40xf32>
    }
    ```
  }];
  let arguments = (ins AnyStaticShapeTensor:$input, Optional<Index>:$limit,
                       ConfinedAttr<I64Attr, [IntPositive]>:$rows,
                       DenseI64ArrayAttr:$starts, DenseI64ArrayAttr:$sends,
                       DenseI64ArrayAttr:$receives);
  let results = (outs AnyStaticShapeTensor:$result);
  let assemblyFormat = [{
    $input `rows` `(` $rows `)` (`limit` `(` $limit^ `)`)? `starts` $starts `sends` $sends
    `receives` $receives attr-dict `:` type($input) `->` type($result)
  }];
  let hasVerifier = 1;
  let extraClassDeclaration = [{
    /// What an element takes in a buffer.
    int64_t getElementBytes() {
      return (getType().getElementTypeBitWidth() + 7) / 8;
    }
  }];
}

def Plan_KernelOp : Op<Plan_Dialect, "kernel",
    [RecursiveMemoryEffects, SingleBlockImplicitTerminator<"YieldOp">,
     NoRegionArguments]> {
  let summary = "Nests that may run together, a part at a time";
  let description = [{
    A kernel means what its nests mean, one after another. It tells a back end
    that the results which it does not yield need never be stored whole. So a
    back end may always split a kernel into its nests, and the bits stay the
    same. A nest outside any kernel runs alone.

    With `rows`, the nests share an outer loop of that extent, and no row reads
    what another computes. The first and the last may then both be contractions,
    as in attention. Without it, the last nest can compute the others where
    it reads them.

    - **kernel_c1** It holds one or more nests, and nothing else.
    - **kernel_c2** It yields results of its own nests, each at most once, with
      the types of its results.
    - **kernel_c3** `rows` divides the number of elements that each nest writes.

    ```mlir
    // Each element less the greatest of its row.
    func.func @example(%x: tensor<8x64xf32>) -> tensor<8x64xf32> {
      %y = plan.kernel rows(8) -> tensor<8x64xf32> {
        %most = plan.nest (D: 8, R: 64 folded)
          read %x[64, 1] : tensor<8x64xf32>
          reduce maximumf from 0xFF800000 : f32
          write [1, 0] : tensor<8xf32>
        %less = plan.nest (D0: 8, D1: 64)
          read %x[64, 1] : tensor<8x64xf32>, %most[1, 0] : tensor<8xf32>
          map {
          ^bb0(%a: f32, %b: f32):
            %c = arith.subf %a, %b : f32
            logos.yield %c : f32
          }
          write [64, 1] : tensor<8x64xf32>
        plan.yield %less : tensor<8x64xf32>
      }
      return %y : tensor<8x64xf32>
    }
    ```
  }];
  let arguments = (ins OptionalAttr<ConfinedAttr<I64Attr, [IntPositive]>>:$rows);
  let results = (outs Variadic<AnyStaticShapeTensor>:$results);
  let regions = (region SizedRegion<1>:$region);
  let assemblyFormat = [{
    (`rows` `(` $rows^ `)`)? (`->` type($results)^)? $region attr-dict
  }];
  let hasRegionVerifier = 1;
  let extraClassDeclaration = [{
    /// The result that stands for `inner` outside the kernel, or null.
    mlir::Value findResult(mlir::Value inner);
  }];
}

def Plan_YieldOp : Op<Plan_Dialect, "yield",
    [Pure, Terminator, HasParent<"KernelOp">]> {
  let summary = "Ends a kernel with its results";
  let description = [{
    ```mlir
    func.func @example(%x: tensor<8xf32>) -> tensor<4xf32> {
      %y = plan.kernel -> tensor<4xf32> {
        %odd = plan.nest (D: 4) read %x[2] + 1 : tensor<8xf32>
          write [1] : tensor<4xf32>
        plan.yield %odd : tensor<4xf32>
      }
      return %y : tensor<4xf32>
    }
    ```
  }];
  let arguments = (ins Variadic<AnyStaticShapeTensor>:$values);
  let builders = [OpBuilder<(ins), [{
    build($_builder, $_state, mlir::ValueRange());
  }]>];
  let assemblyFormat = "attr-dict ($values^ `:` type($values))?";
}

#endif // LOGOS_DIALECT_PLAN_IR_PLANOPS_TD
