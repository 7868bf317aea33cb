//===- HoistPacking.cpp - Packs stationary and constant weights once ------===//

#include "Packings.h"

#include "logos/Target/CPU/Passes.h"
#include "logos/Target/CPU/Tier.h"
#include "logos/Transforms/ABI.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Bufferization/IR/Bufferization.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"

#include <map>

namespace logos::cpu {
#define GEN_PASS_DEF_HOISTPACKINGPASS
#include "logos/Target/CPU/Passes.h.inc"
} // namespace logos::cpu

using namespace mlir;
using namespace logos;
using namespace logos::cpu;

namespace {
/// Moves one function's stationary arguments into its packed buffer.
class Preparation {
public:
  Preparation(func::FuncOp function, ArrayRef<BlockArgument> stationary)
      : function(function), stationary(stationary), loc(function.getLoc()),
        b(function.getContext()) {
    SmallVector<Type> types(ValueRange(stationary).getTypes());
    prepare = func::FuncOp::create(
        loc, (function.getName() + abi::kPrepareSuffix).str(),
        b.getFunctionType(types, {}));
    prepare.addEntryBlock();
    // Their type follows once the size is known.
    for (func::FuncOp owner : {function, prepare})
      owner.front().addArgument(b.getNoneType(), loc);
  }

  /// Returns where the function finds what `slice` packs.
  Value hoist(const PackingSlice &slice) {
    auto [slot, isNew] = offsets.try_emplace(slice.key, size);
    if (isNew) {
      reserve(slice.getType());
      IRMapping mapping;
      mapping.map(stationary, prepare.getArguments());
      b.setInsertionPointToEnd(&prepare.front());
      slice.repeat(b, mapping, view(prepare, slice.getType(), slot->second));
    }
    b.setInsertionPoint(slice.ops.back());
    return view(function, slice.getType(), slot->second);
  }

  /// Returns the prepare function, once all packings have been hoisted.
  func::FuncOp finish() {
    for (BlockArgument argument : stationary)
      if (!argument.use_empty())
        copy(argument);
    b.setInsertionPointToEnd(&prepare.front());
    func::ReturnOp::create(b, loc);

    placeBuffer(prepare, stationary.size());
    placeBuffer(function, stationary.front().getArgNumber());
    llvm::BitVector dropped(function.getNumArguments());
    for (BlockArgument argument : stationary)
      dropped.set(argument.getArgNumber());
    (void)function.eraseArguments(dropped);
    return prepare;
  }

private:
  Value inPrepare(Value argument) {
    return prepare.getArgument(llvm::find(stationary, argument) -
                               stationary.begin());
  }

  void reserve(MemRefType type) {
    int64_t bytes =
        type.getNumElements() *
        DataLayout::closest(function).getTypeSize(type.getElementType());
    size += llvm::alignTo(bytes, cacheLine);
  }

  Value view(func::FuncOp owner, MemRefType type, int64_t offset) {
    return memref::ViewOp::create(
        b, loc, type, owner.getArguments().back(),
        arith::ConstantIndexOp::create(b, loc, offset), ValueRange());
  }

  /// Keeps an argument for the uses that are not a contraction's columns.
  void copy(BlockArgument argument) {
    auto tensor = dyn_cast<TensorType>(argument.getType());
    MemRefType type =
        tensor ? MemRefType::get(tensor.getShape(), tensor.getElementType())
               : MemRefType::get({}, argument.getType());
    int64_t offset = size;
    reserve(type);

    b.setInsertionPointToEnd(&prepare.front());
    Value target = view(prepare, type, offset);
    if (tensor)
      bufferization::MaterializeInDestinationOp::create(
          b, loc, Type(), inPrepare(argument), target, /*restrict=*/true,
          /*writable=*/true);
    else
      memref::StoreOp::create(b, loc, inPrepare(argument), target);

    b.setInsertionPointToStart(&function.front());
    Value source = view(function, type, offset);
    argument.replaceAllUsesWith(
        tensor ? bufferization::ToTensorOp::create(b, loc, tensor, source,
                                                   /*restrict=*/true)
               : Value(memref::LoadOp::create(b, loc, source)));
  }

  /// Turns the placeholder at the end of `owner`'s block into an argument.
  void placeBuffer(func::FuncOp owner, unsigned index) {
    BlockArgument placeholder = owner.front().getArguments().back();
    (void)owner.insertArgument(
        index, MemRefType::get(size, b.getI8Type()),
        b.getDictionaryAttr(b.getNamedAttr(abi::kPackedAttr, b.getUnitAttr())),
        loc);
    placeholder.replaceAllUsesWith(owner.getArgument(index));
    owner.front().eraseArgument(placeholder.getArgNumber());
  }

  func::FuncOp function, prepare;
  ArrayRef<BlockArgument> stationary;
  Location loc;
  OpBuilder b;
  std::map<PackingSlice::Key, int64_t> offsets;
  int64_t size = 0;
};

struct HoistPacking : cpu::impl::HoistPackingPassBase<HoistPacking> {
  void runOnOperation() override {
    SymbolTable symbols(getOperation());
    for (auto function : llvm::to_vector(getOperation().getOps<func::FuncOp>()))
      if (!function.isDeclaration() && failed(hoist(function, symbols)))
        return signalPassFailure();
  }

private:
  LogicalResult hoist(func::FuncOp function, SymbolTable &symbols) {
    SmallVector<BlockArgument> stationary;
    if (function.isPublic() &&
        failed(findStationary(function, symbols, stationary)))
      return failure();
    std::optional<Preparation> preparation;
    if (!stationary.empty())
      preparation.emplace(function, stationary);

    Packings packings(function, symbols);
    std::map<PackingSlice::Key, memref::GlobalOp> globals;
    while (std::optional<PackingSlice> slice = packings.takeNext()) {
      if (!llvm::all_of(slice->arguments, [&](BlockArgument argument) {
            return llvm::is_contained(stationary, argument);
          }))
        continue;
      packings.replace(*slice,
                       slice->arguments.empty()
                           ? hoistConstant(*slice, globals[slice->key], symbols)
                           : preparation->hoist(*slice));
    }
    if (preparation)
      symbols.insert(preparation->finish(), std::next(function->getIterator()));
    return success();
  }

  /// Defines `global` unless an equal packing has, and returns its buffer.
  Value hoistConstant(const PackingSlice &slice, memref::GlobalOp &global,
                      SymbolTable &symbols) {
    ImplicitLocOpBuilder b(slice.packed.getLoc(), &getContext());
    auto getGlobal = [&] {
      return memref::GetGlobalOp::create(b, global.getType(), global.getName());
    };
    if (!global) {
      std::string number = std::to_string(constantCount++);
      global = memref::GlobalOp::create(
          b, abi::kWeightsPrefix.str() + number, b.getStringAttr("private"),
          slice.getType(), /*initial_value=*/b.getUnitAttr(),
          /*constant=*/false, b.getI64IntegerAttr(cacheLine));
      auto initializer =
          func::FuncOp::create(b.getLoc(), "logos.pack_weights." + number,
                               b.getFunctionType({}, {}));
      initializer.setPrivate();
      initializer->setAttr(abi::kInitializerAttr, b.getUnitAttr());
      symbols.insert(global);
      symbols.insert(initializer);
      b.setInsertionPointToEnd(initializer.addEntryBlock());
      slice.repeat(b, {}, getGlobal());
      func::ReturnOp::create(b);
    }
    b.setInsertionPoint(slice.ops.back());
    return getGlobal();
  }

  LogicalResult findStationary(func::FuncOp function,
                               const SymbolTable &symbols,
                               SmallVectorImpl<BlockArgument> &stationary) {
    for (BlockArgument argument : function.getArguments()) {
      if (!function.getArgAttr(argument.getArgNumber(), abi::kStationaryAttr))
        continue;
      if (failed(abi::getBufferType(argument.getType(), argument.getLoc())))
        return failure();
      if (isa<BaseMemRefType>(argument.getType()))
        return emitError(argument.getLoc(), "a memref cannot be stationary");
      stationary.push_back(argument);
    }
    if (stationary.empty())
      return success();
    if (!SymbolTable::symbolKnownUseEmpty(function, getOperation()))
      return emitError(function.getLoc())
             << "@" << function.getName()
             << " has stationary arguments, so it cannot be called here";
    std::string name = (function.getName() + abi::kPrepareSuffix).str();
    if (Operation *taken = symbols.lookup(name))
      return emitError(taken->getLoc())
             << "the name @" << name << " is needed to prepare @"
             << function.getName() << "'s stationary arguments";
    return success();
  }

  unsigned constantCount = 0;
};
} // namespace
