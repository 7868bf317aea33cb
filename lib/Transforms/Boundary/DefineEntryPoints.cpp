//===- DefineEntryPoints.cpp - Wraps public functions for C callers -------===//

#include "logos/Transforms/ABI.h"
#include "logos/Transforms/Passes.h"
#include "logos/Transforms/Utils.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Arith/Utils/Utils.h"
#include "mlir/Dialect/Bufferization/IR/Bufferization.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/IR/TypeUtilities.h"
#include "mlir/Interfaces/DataLayoutInterfaces.h"
#include "llvm/ADT/StringSet.h"

namespace logos {
#define GEN_PASS_DEF_DEFINEENTRYPOINTSPASS
#include "logos/Transforms/Passes.h.inc"
} // namespace logos

using namespace mlir;
using namespace logos;

constexpr StringLiteral kLocalSuffix = ".local";
/// Stands for the size of a caller's array that has `?`.
constexpr int64_t kUnknownSize = int64_t(1) << 48;

/// Builds a loop over `nibbles` that pairs each with its byte of `bytes`.
/// `body` gets the input, the output's old value and the nibble's bit offset.
static void forEachNibble(ImplicitLocOpBuilder &b, Value nibbles, Value bytes,
                          bool packing,
                          function_ref<Value(Value, Value, Value)> body) {
  unsigned rank = cast<MemRefType>(nibbles.getType()).getRank();
  AffineMap identity = b.getMultiDimIdentityMap(rank);
  SmallVector<AffineExpr> position(identity.getResults());
  SmallVector<utils::IteratorType> iterators(rank,
                                             utils::IteratorType::parallel);
  if (rank > 0) {
    position.back() = position.back().floorDiv(2);
    if (packing)
      iterators.back() = utils::IteratorType::reduction;
  }
  AffineMap halved = AffineMap::get(rank, 0, position, b.getContext());

  // The callback's builder is `b` itself, placed in the body.
  linalg::GenericOp::create(
      b, packing ? nibbles : bytes, packing ? bytes : nibbles,
      ArrayRef{packing ? identity : halved, packing ? halved : identity},
      iterators, [&](OpBuilder &, Location, ValueRange args) {
        auto byte = [&](int value) -> Value {
          return arith::ConstantIntOp::create(b, value, 8);
        };
        Value offset = byte(0);
        if (rank > 0) {
          Value column = arith::IndexCastOp::create(
              b, b.getI8Type(), linalg::IndexOp::create(b, rank - 1));
          Value odd = arith::AndIOp::create(b, column, byte(1));
          offset = arith::MulIOp::create(b, odd, byte(4));
        }
        linalg::YieldOp::create(b, body(args[0], args[1], offset));
      });
}

/// Returns the buffer that holds a value of `type` with a byte for each i4.
static MemRefType getUnpackedType(Type type) {
  auto shaped = dyn_cast<ShapedType>(type);
  return MemRefType::get(shaped ? shaped.getShape() : ArrayRef<int64_t>(),
                         getElementTypeOrSelf(type));
}

static bool isEmpty(Type type) {
  auto shaped = dyn_cast<ShapedType>(type);
  return shaped && llvm::is_contained(shaped.getShape(), 0);
}

/// Returns `buffer`, or a copy of it if it shares bytes with any of `written`.
static Value detachFrom(ImplicitLocOpBuilder &b, Value buffer,
                        ArrayRef<Value> written) {
  auto getRange = [&](Value memory) -> std::pair<Value, Value> {
    auto type = cast<MemRefType>(memory.getType());
    Value begin = memref::ExtractAlignedPointerAsIndexOp::create(b, memory);
    Value bytes = arith::ConstantIndexOp::create(
        b, type.getNumElements() *
               int64_t(DataLayout().getTypeSize(type.getElementType())));
    return {begin, arith::AddIOp::create(b, begin, bytes)};
  };
  auto [begin, end] = getRange(buffer);
  Value overlaps = arith::ConstantIntOp::create(b, 0, 1);
  for (Value other : written) {
    auto [otherBegin, otherEnd] = getRange(other);
    Value first = arith::MaxUIOp::create(b, begin, otherBegin);
    Value last = arith::MinUIOp::create(b, end, otherEnd);
    overlaps = arith::OrIOp::create(
        b, overlaps,
        arith::CmpIOp::create(b, arith::CmpIPredicate::ult, first, last));
  }
  Value copy = memref::AllocOp::create(b, cast<MemRefType>(buffer.getType()));
  scf::IfOp::create(b, overlaps, [&](OpBuilder &, Location) {
    memref::CopyOp::create(b, buffer, copy);
    scf::YieldOp::create(b);
  });
  return arith::SelectOp::create(b, overlaps, copy, buffer);
}

/// The start of the flat `buffer`, as a dense array of `type`.
static Value viewArray(ImplicitLocOpBuilder &b, Value buffer, ShapedType type,
                       ValueRange dynamicSizes) {
  SmallVector<OpFoldResult> sizes =
      getMixedValues(type.getShape(), dynamicSizes, b);
  MemRefType dense = getUnpackedType(type);
  SmallVector<int64_t> known = dense.getStridesAndOffset().first;
  SmallVector<OpFoldResult> strides(sizes.size());
  Value stride = arith::ConstantIndexOp::create(b, 1);
  for (size_t i = sizes.size(); i-- > 0;) {
    strides[i] = ShapedType::isStatic(known[i])
                     ? OpFoldResult(b.getIndexAttr(known[i]))
                     : stride;
    stride = arith::MulIOp::create(
        b, stride, getValueOrCreateConstantIndexOp(b, b.getLoc(), sizes[i]));
  }
  return memref::ReinterpretCastOp::create(b, dense, buffer, b.getIndexAttr(0),
                                           sizes, strides);
}

/// `written` are the caller's arrays that the program may change.
static Value readArgument(ImplicitLocOpBuilder &b, Value buffer, Type type,
                          ArrayRef<Value> written) {
  if (isEmpty(type))
    buffer = memref::AllocaOp::create(b, getUnpackedType(type));
  if (isa<MemRefType>(type))
    return buffer;
  if (Type element = getElementTypeOrSelf(type);
      element.isInteger(4) && !isEmpty(type)) {
    Value nibbles = memref::AllocOp::create(b, getUnpackedType(type));
    forEachNibble(b, nibbles, buffer, /*packing=*/false,
                  [&](Value byte, Value, Value offset) -> Value {
                    return arith::TruncIOp::create(
                        b, element, arith::ShRUIOp::create(b, byte, offset));
                  });
    buffer = nibbles;
  } else if (isa<TensorType>(type) && !isEmpty(type) && !written.empty()) {
    buffer = detachFrom(b, buffer, written);
  }
  if (!isa<TensorType>(type))
    return memref::LoadOp::create(b, buffer);
  return bufferization::ToTensorOp::create(b, type, buffer, /*restrict=*/true,
                                           /*writeable=*/false);
}

static void writeResult(ImplicitLocOpBuilder &b, Value result, Value buffer) {
  Type type = result.getType();
  if (isEmpty(type))
    return;
  bool packed = getElementTypeOrSelf(type).isInteger(4);
  if (isa<TensorType>(type)) {
    result = bufferization::ToBufferOp::create(b, getUnpackedType(type), result,
                                               /*read_only=*/true);
    SmallVector<Value> sizes;
    for (auto [index, extent] :
         llvm::enumerate(cast<ShapedType>(type).getShape()))
      if (ShapedType::isDynamic(extent))
        sizes.push_back(memref::DimOp::create(b, result, int64_t(index)));
    if (!sizes.empty())
      buffer = viewArray(b, buffer, cast<ShapedType>(type), sizes);
  } else if (!isa<MemRefType>(type)) {
    if (packed)
      result = arith::ExtUIOp::create(b, b.getI8Type(), result);
    memref::StoreOp::create(b, result, buffer);
    return;
  }
  if (!packed) {
    memref::CopyOp::create(b, result, buffer);
    return;
  }
  Value zero = arith::ConstantIntOp::create(b, 0, 8);
  linalg::FillOp::create(b, zero, buffer);
  forEachNibble(b, result, buffer, /*packing=*/true,
                [&](Value nibble, Value byte, Value offset) -> Value {
                  Value wide = arith::ExtUIOp::create(b, b.getI8Type(), nibble);
                  return arith::OrIOp::create(
                      b, byte, arith::ShLIOp::create(b, wide, offset));
                });
}

static void exportPackedBytes(ImplicitLocOpBuilder &b, func::FuncOp function,
                              StringRef name) {
  for (BlockArgument argument : function.getArguments()) {
    auto packed = dyn_cast<MemRefType>(argument.getType());
    if (!packed || !function.getArgAttr(argument.getArgNumber(), kPackedAttr))
      continue;
    auto size = DenseIntElementsAttr::get(
        RankedTensorType::get({}, b.getI64Type()), packed.getNumElements());
    memref::GlobalOp::create(
        b, abi::getExportedName(name + abi::kPackedBytesSuffix),
        /*sym_visibility=*/nullptr, MemRefType::get({}, b.getI64Type()), size,
        /*constant=*/true, /*alignment=*/nullptr);
    return;
  }
}

/// The buffers of the arguments, of the results that are not in `nextStates`,
/// and of the extents if there are any.
static FailureOr<SmallVector<Type>>
listBuffers(func::FuncOp function, const DenseSet<unsigned> &nextStates) {
  SmallVector<Type> types(function.getArgumentTypes()), buffers;
  for (auto [index, type] : llvm::enumerate(function.getResultTypes()))
    if (!nextStates.contains(index))
      types.push_back(type);
  bool hasBounds = abi::hasBounds(function);
  for (Type type : types) {
    FailureOr<MemRefType> buffer =
        hasBounds ? abi::getDynamicBufferType(type, function.getLoc())
                  : abi::getBufferType(type, function.getLoc());
    if (failed(buffer))
      return failure();
    // Upstream cannot pass an empty buffer of a higher rank as a pointer.
    buffers.push_back(
        isDynamic(type)
            ? MemRefType::get({kUnknownSize}, buffer->getElementType())
        : isEmpty(type) ? MemRefType::get({0}, buffer->getElementType())
                        : *buffer);
  }
  int64_t extents = 0;
  for (Type type :
       llvm::make_filter_range(function.getArgumentTypes(), isDynamic))
    extents += cast<ShapedType>(type).getNumDynamicDims();
  if (hasBounds)
    buffers.push_back(
        MemRefType::get(extents, IntegerType::get(function.getContext(), 64)));
  return buffers;
}

static SmallVector<Value> readArguments(ImplicitLocOpBuilder &b,
                                        func::FuncOp function,
                                        func::FuncOp entry) {
  SmallVector<Value> arguments, written;
  for (auto [index, type] : llvm::enumerate(function.getArgumentTypes()))
    if (isa<MemRefType>(type) && !function.getArgAttr(index, kPackedAttr))
      written.push_back(entry.getArgument(index));
  int64_t extents = 0;
  auto readExtent = [&](auto) -> Value {
    Value at = arith::ConstantIndexOp::create(b, extents++);
    return arith::IndexCastOp::create(
        b, b.getIndexType(),
        memref::LoadOp::create(b, entry.getArguments().back(), at));
  };
  for (auto [index, type] : llvm::enumerate(function.getArgumentTypes())) {
    Value buffer = entry.getArgument(index);
    auto shaped = dyn_cast<ShapedType>(type);
    if (isDynamic(type))
      buffer =
          viewArray(b, buffer, shaped,
                    llvm::map_to_vector(llvm::seq(shaped.getNumDynamicDims()),
                                        readExtent));
    if (abi::findNextState(function, index) &&
        shaped.getNumElements() > abi::kMostCopiedState)
      arguments.push_back(bufferization::ToTensorOp::create(
          b, type, buffer, /*restrict=*/true, /*writeable=*/true));
    else
      arguments.push_back(readArgument(b, buffer, type, written));
  }
  return arguments;
}

/// `logos-forward-results` finds these copies at the end, drops those that are
/// in place, and sets aside each source that another copy might overwrite.
static void writeStates(ImplicitLocOpBuilder &b, func::FuncOp function,
                        func::FuncOp entry, ValueRange results) {
  SmallVector<std::pair<Value, Value>> copies;
  for (unsigned index : llvm::seq(function.getNumArguments())) {
    std::optional<unsigned> next = abi::findNextState(function, index);
    if (!next || isEmpty(results[*next].getType()))
      continue;
    Value state = entry.getArgument(index);
    entry.setArgAttr(index, abi::kNextStateAttr, b.getUnitAttr());
    copies.emplace_back(bufferization::ToBufferOp::create(b, state.getType(),
                                                          results[*next],
                                                          /*read_only=*/true),
                        state);
  }
  for (auto [next, state] : copies)
    memref::CopyOp::create(b, next, state);
}

/// Builds the entry point of `function`, whose public name was `name`.
static LogicalResult defineEntryPoint(func::FuncOp function, StringRef name) {
  DenseSet<unsigned> nextStates;
  for (unsigned index : llvm::seq(function.getNumArguments()))
    if (std::optional<unsigned> next = abi::findNextState(function, index))
      nextStates.insert(*next);
  FailureOr<SmallVector<Type>> buffers = listBuffers(function, nextStates);
  if (failed(buffers))
    return failure();

  ImplicitLocOpBuilder b(function.getLoc(), function);
  auto entry = func::FuncOp::create(b, abi::getExportedName(name),
                                    b.getFunctionType(*buffers, {}));
  entry->setAttr(abi::kEntryAttr, b.getUnitAttr());
  abi::copyTargetAttrs(function, entry);

  b.setInsertionPointToStart(entry.addEntryBlock());
  auto call =
      func::CallOp::create(b, function, readArguments(b, function, entry));
  unsigned position = function.getNumArguments();
  for (OpResult result : call.getResults()) {
    if (nextStates.contains(result.getResultNumber()))
      continue;
    entry.setArgAttr(position, abi::kResultAttr, b.getUnitAttr());
    writeResult(b, result, entry.getArgument(position++));
  }
  writeStates(b, function, entry, call.getResults());
  func::ReturnOp::create(b);
  return success();
}

/// Suffixes the name of every function that has a body, in one walk.
static void renameDefinitions(ModuleOp module) {
  DenseMap<StringAttr, FlatSymbolRefAttr> renamed;
  for (auto function : module.getOps<func::FuncOp>()) {
    if (function.isDeclaration())
      continue;
    auto name =
        StringAttr::get(module.getContext(), function.getName() + kLocalSuffix);
    renamed[function.getSymNameAttr()] = FlatSymbolRefAttr::get(name);
    function.setSymNameAttr(name);
  }
  module.walk([&](Operation *op) {
    if (auto call = dyn_cast<func::CallOp>(op))
      call.setCalleeAttr(renamed.lookup_or(call.getCalleeAttr().getAttr(),
                                           call.getCalleeAttr()));
    else if (auto address = dyn_cast<func::ConstantOp>(op))
      address.setValueAttr(renamed.lookup_or(address.getValueAttr().getAttr(),
                                             address.getValueAttr()));
  });
}

/// Whether later passes would take `symbol` for one of their own. A program may
/// declare the C library's allocator, as what it is.
static bool isReserved(SymbolOpInterface symbol) {
  StringRef name = symbol.getName();
  if (name != "malloc" && name != "free")
    return name.starts_with("logos.") && !name.ends_with(kLocalSuffix) &&
           !name.starts_with(abi::kWeightsPrefix);
  auto function = dyn_cast<FunctionOpInterface>(*symbol);
  Builder b(symbol->getContext());
  Type pointer = b.getType<LLVM::LLVMPointerType>();
  return !function ||
         b.getFunctionType(function.getArgumentTypes(),
                           function.getResultTypes()) !=
             (name == "free" ? b.getFunctionType(pointer, {})
                             : b.getFunctionType(b.getI64Type(), pointer));
}

/// Globals and declarations keep their names, which may be taken.
static LogicalResult checkNames(ModuleOp module) {
  llvm::StringSet<> names;
  for (auto symbol : module.getOps<SymbolOpInterface>())
    if (isReserved(symbol) || !names.insert(symbol.getName()).second)
      return emitError(symbol.getLoc()) << "the name " << symbol.getNameAttr()
                                        << " is needed for generated code";
  return success();
}

namespace {
struct DefineEntryPoints
    : logos::impl::DefineEntryPointsPassBase<DefineEntryPoints> {
  void runOnOperation() override {
    renameDefinitions(getOperation());
    llvm::StringSet<> prepareNames;
    SmallVector<func::FuncOp> exported;
    for (auto function : getOperation().getOps<func::FuncOp>()) {
      // Nothing calls an initializer, so only its visibility keeps it alive.
      if (function->hasAttr(abi::kInitializerAttr)) {
        function.setPublic();
      } else if (function.isPublic()) {
        exported.push_back(function);
        prepareNames.insert(
            (getPublicName(function) + abi::kPrepareSuffix).str());
      }
    }

    for (func::FuncOp function : exported) {
      StringRef name = getPublicName(function);
      function.setPrivate();
      if (failed(defineEntryPoint(function, name)))
        return signalPassFailure();
      ImplicitLocOpBuilder b(function.getLoc(), function);
      if (!prepareNames.contains(name))
        exportPackedBytes(b, function, name);
    }
    if (failed(checkNames(getOperation())))
      signalPassFailure();
  }

  static StringRef getPublicName(func::FuncOp function) {
    return function.getName().drop_back(kLocalSuffix.size());
  }
};
} // namespace
