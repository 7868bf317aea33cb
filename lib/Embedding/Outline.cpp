//===- Outline.cpp - Some ops as a module of their own --------------------===//

#include "Outline.h"

#include "Bounds.h"

#include "logos/Dialect/Logos/IR/LogosOps.h"
#include "logos/Transforms/ABI.h"

#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/IR/IRMapping.h"
#include "mlir/Transforms/RegionUtils.h"
#include "llvm/Support/ScopedPrinter.h"

using namespace mlir;
using namespace logos;
using namespace logos::embedding;

static bool isStaticValue(Type type) {
  auto shaped = dyn_cast<ShapedType>(type);
  return !shaped || (shaped.hasStaticShape() && !isa<MemRefType>(type));
}

bool embedding::isOnStaticTensors(Operation *op) {
  return llvm::all_of(op->getOperandTypes(), isStaticValue) &&
         llvm::all_of(op->getResultTypes(), isStaticValue);
}

bool embedding::isAbsorbed(Operation *op) {
  if (isa<arith::ConstantOp, tensor::EmptyOp, linalg::FillOp>(op))
    return isOnStaticTensors(op);
  return isa_and_present<LogosDialect>(op->getDialect()) &&
         llvm::any_of(op->getResultTypes(), llvm::IsaPred<MappedType>);
}

static Type getTensorType(Type type) {
  auto buffer = dyn_cast<MemRefType>(type);
  return buffer
             ? RankedTensorType::get(buffer.getShape(), buffer.getElementType())
             : type;
}

/// Whether upstream lays `type` out as a kernel's entry point expects.
static bool canCross(Type type) {
  Type element = getElementTypeOrSelf(type);
  auto buffer = dyn_cast<MemRefType>(type);
  auto tensor = dyn_cast<RankedTensorType>(type);
  return abi::crossesBoundary(element) && !element.isInteger(4) &&
         (buffer   ? buffer.isStrided() && !buffer.getMemorySpace()
          : tensor ? !tensor.getEncoding()
                   : type.isSignlessIntOrIndexOrFloat());
}

static llvm::Error refuse(const Twine &reason) {
  return llvm::createStringError(reason);
}

/// What a constant global holds, if `value` is one.
static TypedAttr findGlobalValue(Value value) {
  auto read = value.getDefiningOp<memref::GetGlobalOp>();
  auto global = read ? SymbolTable::lookupNearestSymbolFrom<memref::GlobalOp>(
                           read, read.getNameAttr())
                     : nullptr;
  return global && global.getConstant()
             ? dyn_cast_if_present<TypedAttr>(global.getInitialValueAttr())
             : nullptr;
}

namespace {
class Outliner {
public:
  Outliner(Outline &outline, Block &body)
      : outline(outline), body(body), b(OpBuilder::atBlockEnd(&body)) {}

  llvm::Error copy(Operation *op) {
    SetVector<Value> used;
    getUsedValuesDefinedAbove(op->getRegions(), used);
    if (llvm::any_of(used, [](Value value) {
          return isa<BaseMemRefType>(value.getType());
        }))
      return refuse("its body uses a memref");
    if (op->walk([](CallOpInterface) {
            return WalkResult::interrupt();
          }).wasInterrupted())
      return refuse("its body has a call; inline that first");
    used.insert_range(op->getOperands());
    for (Value value : used)
      if (llvm::Error error = take(value))
        return error;

    auto writer = dyn_cast<DestinationStyleOpInterface>(op);
    if (!writer || writer.hasPureTensorSemantics()) {
      b.clone(*op, copies);
      return llvm::Error::success();
    }
    if (!writer.hasPureBufferSemantics())
      return refuse("it has both tensors and memrefs");
    Operation *model = op->clone(copies);
    ValueRange inits = cast<DestinationStyleOpInterface>(model).getDpsInits();
    llvm::append_range(
        results,
        clone(b, model, inits.getTypes(), model->getOperands())->getResults());
    model->erase();
    llvm::append_range(outline.outputs, writer.getDpsInits());
    return llvm::Error::success();
  }

  /// Returns what the host still needs of `ops`.
  ValueRange finish(ArrayRef<Operation *> ops) {
    DenseSet<Operation *> members(llvm::from_range, ops);
    auto isOutside = [&](Operation *user) {
      return !members.contains(
          ops.front()->getBlock()->findAncestorOpInBlock(*user));
    };
    for (Operation *op : ops)
      for (Value result : op->getResults())
        if (result.use_empty() || llvm::any_of(result.getUsers(), isOutside)) {
          outline.outputs.push_back(result);
          results.push_back(copies.lookup(result));
        }
    return func::ReturnOp::create(b, ops.back()->getLoc(), results)
        .getOperands();
  }

private:
  llvm::Error take(Value value) {
    if (copies.contains(value))
      return llvm::Error::success();
    if (Operation *maker = value.getDefiningOp(); maker && isAbsorbed(maker)) {
      llvm::Error error = copy(maker);
      outline.absorbed.push_back(maker);
      return error;
    }
    if (TypedAttr constant = findGlobalValue(value)) {
      copies.map(value, arith::ConstantOp::create(b, value.getLoc(), constant));
    } else {
      copies.map(value, body.addArgument(getTensorType(value.getType()),
                                         value.getLoc()));
      outline.inputs.push_back(value);
    }
    return llvm::Error::success();
  }

  Outline &outline;
  Block &body;
  OpBuilder b;
  IRMapping copies;
  SmallVector<Value> results;
};
} // namespace

static bool isSameView(Value x, Value y) {
  return x == y ||
         (x.getDefiningOp<ViewLikeOpInterface>() && y.getDefiningOp() &&
          OperationEquivalence::isEquivalentTo(
              x.getDefiningOp(), y.getDefiningOp(),
              OperationEquivalence::IgnoreLocations));
}

static Value findBase(Value buffer) {
  while (auto view = buffer.getDefiningOp<ViewLikeOpInterface>())
    buffer = view.getViewSource();
  return buffer;
}

/// Whether `op` may read what another of its iterations has written, which
/// upstream's loops happen to do in order.
static bool readsOwnWrites(linalg::LinalgOp op) {
  for (OpOperand &init : op.getDpsInitsMutable())
    for (OpOperand *input : op.getDpsInputOperands())
      if (findBase(input->get()) == findBase(init.get()) &&
          (!isSameView(input->get(), init.get()) ||
           !op.getMatchingIndexingMap(&init).isPermutation() ||
           op.getMatchingIndexingMap(input) !=
               op.getMatchingIndexingMap(&init)))
        return true;
  return false;
}

llvm::Expected<Outline> Outline::of(ArrayRef<Operation *> ops, bool isTrial) {
  Operation *last = ops.back();
  if (auto structured = dyn_cast<linalg::LinalgOp>(last);
      isTrial && structured && structured.hasPureBufferSemantics() &&
      readsOwnWrites(structured))
    return refuse("it reads and writes different views of one memref");
  Outline outline{ModuleOp::create(last->getLoc())};
  for (NamedAttribute attribute :
       last->getParentOfType<ModuleOp>()->getDiscardableAttrs())
    if (attribute.getName().strref().starts_with("logos."))
      (*outline.module)->setAttr(attribute.getName(), attribute.getValue());

  auto b = OpBuilder::atBlockEnd(outline.module->getBody());
  auto function = func::FuncOp::create(b, last->getLoc(), kKernelName,
                                       b.getFunctionType({}, {}));
  Block &body = *function.addEntryBlock();
  Outliner outliner(outline, body);
  for (Operation *op : ops)
    if (llvm::Error error = outliner.copy(op))
      return error;
  function.setType(b.getFunctionType(body.getArgumentTypes(),
                                     outliner.finish(ops).getTypes()));

  for (Value value : llvm::concat<Value>(outline.inputs, outline.outputs))
    if (!canCross(value.getType()))
      return refuse("a kernel cannot take or return " +
                    llvm::to_string(value.getType()) +
                    (isa<MappedType>(value.getType())
                         ? "; a chain must be whole, so inline its calls first"
                         : ""));
  SetVector<Value> captured;
  getUsedValuesDefinedAbove(last->getRegions(), captured);
  std::optional<int64_t> tile = isTrial ? chooseTile(last) : std::nullopt;
  for (auto [position, input] : llvm::enumerate(outline.inputs)) {
    std::optional<SmallVector<int64_t>> bounds = findBounds(input);
    if (!bounds && tile && !captured.contains(input))
      bounds.emplace(cast<ShapedType>(input.getType()).getNumDynamicDims(),
                     *tile);
    if (!bounds)
      return refuse("no bound is known for " +
                    llvm::to_string(input.getType()) +
                    ", and the op cannot be cut into tiles");
    if (!bounds->empty())
      function.setArgAttr(position, kBoundsAttr,
                          b.getDenseI64ArrayAttr(*bounds));
  }
  return outline;
}
