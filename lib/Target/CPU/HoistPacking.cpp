//===- HoistPacking.cpp - Packs stationary and constant weights once ------===//

#include "logos/Target/CPU/Passes.h"
#include "logos/Target/CPU/Tier.h"
#include "logos/Transforms/ABI.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Bufferization/IR/Bufferization.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/IR/IRMapping.h"

namespace logos::cpu {
#define GEN_PASS_DEF_HOISTPACKINGPASS
#include "logos/Target/CPU/Passes.h.inc"
} // namespace logos::cpu

using namespace mlir;
using namespace logos;
using namespace logos::cpu;

namespace {
/// A call of a packing kernel, and the tensor that it packs.
struct Packing {
  explicit Packing(func::CallOp call) : call(call), source(call.getOperand(0)) {
    while (isa_and_present<memref::ReinterpretCastOp, bufferization::ToBufferOp,
                           tensor::BitcastOp>(source.getDefiningOp())) {
      views.push_back(source.getDefiningOp());
      source = views.back()->getOperand(0);
    }
  }

  MemRefType getType() {
    return cast<MemRefType>(call.getOperand(1).getType());
  }
  /// Equal for packings that write the same bytes.
  std::pair<Value, Attribute> getKey() {
    return {source, call.getCalleeAttr()};
  }

  /// Packs `weights` to `packed` at the builder's place.
  void repeat(OpBuilder &b, Value weights, Value packed) {
    IRMapping mapping;
    mapping.map(source, weights);
    mapping.map(call.getOperand(1), packed);
    for (Operation *view : llvm::reverse(views))
      b.clone(*view, mapping);
    // The constants that number a shared kernel's chunks.
    for (Value number : call.getOperands().drop_front(2))
      b.clone(*number.getDefiningOp(), mapping);
    b.clone(*call, mapping);
  }

  /// Removes the call. Its readers read `packed` instead.
  void replaceBy(Value packed) {
    Operation *allocation = call.getOperand(1).getDefiningOp();
    call.erase();
    allocation->replaceAllUsesWith(ValueRange(packed));
    allocation->erase();
    for (Operation *view : views)
      if (view->use_empty())
        view->erase();
  }

  func::CallOp call;
  Value source;
  /// The ops from the call's operand back to the source.
  SmallVector<Operation *> views;
};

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

  void hoist(Packing &packing) {
    auto [slot, isNew] = offsets.try_emplace(packing.getKey(), size);
    if (isNew) {
      reserve(packing.getType());
      b.setInsertionPointToEnd(&prepare.front());
      packing.repeat(b, inPrepare(packing.source),
                     view(prepare, packing.getType(), slot->second));
    }
    b.setInsertionPoint(packing.call);
    packing.replaceBy(view(function, packing.getType(), slot->second));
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
  DenseMap<std::pair<Value, Attribute>, int64_t> offsets;
  int64_t size = 0;
};

struct HoistPacking : cpu::impl::HoistPackingPassBase<HoistPacking> {
  void runOnOperation() override {
    SymbolTable symbols(getOperation());
    for (auto function :
         llvm::to_vector(getOperation().getOps<func::FuncOp>())) {
      SmallVector<Packing, 0> packings;
      function.walk([&](func::CallOp call) {
        if (symbols.lookup(call.getCallee())->hasAttr(packsAttrName))
          packings.emplace_back(call);
      });
      hoistConstants(packings, symbols);
      if (function.isPublic() && !function.isDeclaration() &&
          failed(hoistArguments(function, packings, symbols)))
        return signalPassFailure();
    }
  }

private:
  /// Takes the packings of constants out of `packings`.
  void hoistConstants(SmallVectorImpl<Packing> &packings,
                      SymbolTable &symbols) {
    OpBuilder b(&getContext());
    DenseMap<std::pair<Value, Attribute>, memref::GlobalOp> globals;
    llvm::erase_if(packings, [&](Packing &packing) {
      auto constant = packing.source.getDefiningOp<arith::ConstantOp>();
      if (!constant)
        return false;
      Location loc = constant.getLoc();
      memref::GlobalOp &global = globals[packing.getKey()];
      auto getGlobal = [&] {
        return memref::GetGlobalOp::create(b, loc, global.getType(),
                                           global.getName());
      };
      if (!global) {
        std::string number = std::to_string(constantCount++);
        b.clearInsertionPoint();
        global = memref::GlobalOp::create(
            b, loc, "logos.weights." + number, b.getStringAttr("private"),
            packing.getType(), /*initial_value=*/b.getUnitAttr(),
            /*constant=*/false, b.getI64IntegerAttr(cacheLine));
        auto initializer = func::FuncOp::create(
            loc, "logos.pack_weights." + number, b.getFunctionType({}, {}));
        initializer.setPrivate();
        initializer->setAttr(abi::kInitializerAttr, b.getUnitAttr());
        symbols.insert(global);
        symbols.insert(initializer);
        b.setInsertionPointToEnd(initializer.addEntryBlock());
        Value weights = b.clone(*constant)->getResult(0);
        packing.repeat(b, weights, getGlobal());
        func::ReturnOp::create(b, loc);
      }
      b.setInsertionPoint(packing.call);
      packing.replaceBy(getGlobal());
      return true;
    });
  }

  LogicalResult hoistArguments(func::FuncOp function,
                               MutableArrayRef<Packing> packings,
                               SymbolTable &symbols) {
    SmallVector<BlockArgument> stationary;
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

    Preparation preparation(function, stationary);
    for (Packing &packing : packings)
      if (llvm::is_contained(stationary, packing.source))
        preparation.hoist(packing);
    symbols.insert(preparation.finish(), std::next(function->getIterator()));
    return success();
  }

  unsigned constantCount = 0;
};
} // namespace
