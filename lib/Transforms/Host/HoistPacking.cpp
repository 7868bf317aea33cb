//===- HoistPacking.cpp - Works on constant and stationary weights once ---===//

#include "Packings.h"

#include "logos/Transforms/ABI.h"
#include "logos/Transforms/Passes.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Bufferization/IR/Bufferization.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"

namespace logos {
#define GEN_PASS_DEF_HOISTPACKINGPASS
#include "logos/Transforms/Passes.h.inc"
} // namespace logos

using namespace mlir;
using namespace logos;
using namespace logos::host;

/// A cache line.
constexpr int64_t kPackedAlignment = 64;

/// Makes the readers of `packing` read the buffer that `build` returns.
static void redirect(OpBuilder &b, const Packing &packing,
                     function_ref<Value()> build) {
  OpBuilder::InsertionGuard guard(b);
  for (Value buffer : packing.buffers) {
    b.setInsertionPointAfterValue(buffer);
    buffer.replaceAllUsesWith(build());
  }
}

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

  void hoist(const Packings &packings) {
    ArrayRef<Packing> all = packings.get(Phase::Prepare);
    IRMapping mapping;
    mapping.map(stationary, prepare.getArguments());
    b.setInsertionPointToEnd(&prepare.front());
    packings.repeat(b, all, std::move(mapping), [&](const Packing &packing) {
      int64_t offset = reserve(packing.getType());
      places.emplace_back(packing, offset);
      return view(prepare, packing.getType(), offset);
    });
  }

  /// Makes the function read the packings from its packed buffer.
  void redirectReaders() {
    for (const auto &[packing, offset] : places)
      redirect(b, packing,
               [&] { return view(function, packing.getType(), offset); });
  }

  /// Returns the prepare function, once the function has lost its packings.
  func::FuncOp finish() {
    for (auto [argument, given] : llvm::zip(stationary, prepare.getArguments()))
      if (!argument.use_empty())
        copy(argument, given);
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
  /// Returns the offset of a new part of the packed buffer.
  int64_t reserve(MemRefType type) {
    uint64_t bytes =
        type.getNumElements() *
        DataLayout::closest(function).getTypeSize(type.getElementType());
    return std::exchange(
        size, size + int64_t(llvm::alignTo(bytes, kPackedAlignment)));
  }

  Value view(func::FuncOp owner, MemRefType type, int64_t offset) {
    return memref::ViewOp::create(
        b, loc, type, owner.getArguments().back(),
        arith::ConstantIndexOp::create(b, loc, offset), ValueRange());
  }

  /// Keeps an argument for the uses that are not a contraction's columns.
  void copy(BlockArgument argument, Value given) {
    auto tensor = dyn_cast<TensorType>(argument.getType());
    MemRefType type =
        tensor ? MemRefType::get(tensor.getShape(), tensor.getElementType())
               : MemRefType::get({}, argument.getType());
    int64_t offset = reserve(type);

    b.setInsertionPointToEnd(&prepare.front());
    Value target = view(prepare, type, offset);
    if (tensor)
      bufferization::MaterializeInDestinationOp::create(
          b, loc, Type(), given, target, /*restrict=*/true,
          /*writable=*/true);
    else
      memref::StoreOp::create(b, loc, given, target);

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
        b.getDictionaryAttr(b.getNamedAttr(kPackedAttr, b.getUnitAttr())), loc);
    placeholder.replaceAllUsesWith(owner.getArgument(index));
    owner.front().eraseArgument(placeholder.getArgNumber());
  }

  func::FuncOp function, prepare;
  ArrayRef<BlockArgument> stationary;
  Location loc;
  OpBuilder b;
  SmallVector<std::pair<Packing, int64_t>> places;
  int64_t size = 0;
};

struct HoistPacking : logos::impl::HoistPackingPassBase<HoistPacking> {
  using Base::Base;

  void runOnOperation() override {
    SymbolTableCollection tables;
    for (auto function :
         llvm::to_vector(getOperation().getOps<func::FuncOp>())) {
      if (function.isDeclaration() || abi::isKernel(function))
        continue;
      std::vector<Node> nodes = analyzePhases(function, tables);
      if (device)
        mark(nodes);
      else if (failed(move(function, Packings(std::move(nodes)),
                           tables.getSymbolTable(getOperation()))))
        return signalPassFailure();
    }
  }

private:
  using Globals = SmallVector<std::pair<Packing, memref::GlobalOp>>;

  static void mark(ArrayRef<Node> nodes) {
    // An index is a size, which takes neither time nor memory.
    for (const Node &node : nodes)
      if (node.op && !isa<arith::ConstantIndexOp>(node.op))
        setPhase(node.op, node.phase);
  }

  LogicalResult move(func::FuncOp function, Packings packings,
                     SymbolTable &symbols) {
    SmallVector<BlockArgument> stationary;
    if (function.isPublic() &&
        failed(findStationary(function, symbols, stationary)))
      return failure();

    // All is repeated elsewhere before anything in the function changes.
    std::optional<Preparation> preparation;
    if (!stationary.empty())
      preparation.emplace(function, stationary).hoist(packings);
    Globals globals;
    for (ArrayRef<Packing> group : packings.getGroups(Phase::Load))
      defineInitializer(packings, group, symbols, globals);

    OpBuilder b(&getContext());
    for (const auto &[packing, global] : globals)
      redirect(b, packing, [&] { return readGlobal(b, global); });
    if (preparation)
      preparation->redirectReaders();
    packings.erase();
    if (preparation)
      symbols.insert(preparation->finish(), std::next(function->getIterator()));
    return success();
  }

  static Value readGlobal(OpBuilder &b, memref::GlobalOp global) {
    return memref::GetGlobalOp::create(b, global.getLoc(), global.getType(),
                                       global.getName());
  }

  /// Packs each of `group` into a new global, when the code is loaded.
  void defineInitializer(const Packings &packings, ArrayRef<Packing> group,
                         SymbolTable &symbols, Globals &globals) {
    Location loc = group.front().buffers.front().getLoc();
    OpBuilder b(&getContext()), detached(&getContext());
    auto initializer = func::FuncOp::create(
        loc, "logos.pack_weights." + std::to_string(globalCount),
        b.getFunctionType({}, {}));
    initializer.setPrivate();
    initializer->setAttr(abi::kInitializerAttr, b.getUnitAttr());
    b.setInsertionPointToEnd(initializer.addEntryBlock());
    packings.repeat(b, group, {}, [&](const Packing &packing) {
      auto global = memref::GlobalOp::create(
          detached, packing.buffers.front().getLoc(),
          abi::kWeightsPrefix.str() + std::to_string(globalCount++),
          b.getStringAttr("private"), packing.getType(),
          /*initial_value=*/b.getUnitAttr(), /*constant=*/false,
          b.getI64IntegerAttr(kPackedAlignment));
      symbols.insert(global);
      globals.emplace_back(packing, global);
      return readGlobal(b, global);
    });
    func::ReturnOp::create(b, loc);
    symbols.insert(initializer);
  }

  LogicalResult findStationary(func::FuncOp function,
                               const SymbolTable &symbols,
                               SmallVectorImpl<BlockArgument> &stationary) {
    for (BlockArgument argument : function.getArguments()) {
      if (!function.getArgAttr(argument.getArgNumber(), kStationaryAttr))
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

  unsigned globalCount = 0;
};
} // namespace
