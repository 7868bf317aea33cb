//===- ReturnStatus.cpp - Failures as a status, with no leak --------------===//
//
// Each call of an entry point owns a frame on its stack, and passes it to the
// functions that can fail:
//
//   struct Frame { Link allocations; int32_t status; };
//   struct Link { Link *next, *previous; };
//
// Every allocation starts with a Link in the frame's circular list. So a
// failure can return at once from any depth, with no cleanup code on its way.
//
//===----------------------------------------------------------------------===//

#include "logos/Transforms/ABI.h"
#include "logos/Transforms/Passes.h"

#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Parser/Parser.h"

namespace logos {
#define GEN_PASS_DEF_RETURNSTATUSPASS
#include "logos/Transforms/Passes.h.inc"
} // namespace logos

using namespace mlir;
using namespace logos;

constexpr StringLiteral kAllocate = "logos.allocate";
constexpr StringLiteral kFree = "logos.free";
constexpr StringLiteral kFreeAll = "logos.free_all";
constexpr StringLiteral kInitializerStatus = "logos.initializer_status";

/// A Link is 16 bytes, so what follows it keeps malloc's alignment.
constexpr StringLiteral kAllocator = R"mlir(
llvm.func @malloc(i64) -> !llvm.ptr
llvm.func @free(!llvm.ptr)

llvm.func @logos.allocate(%size: i64, %list: !llvm.ptr) -> !llvm.ptr {
  %header = llvm.mlir.constant(16 : i64) : i64
  %total = llvm.intr.uadd.sat(%size, %header) : (i64, i64) -> i64
  %link = llvm.call @malloc(%total) : (i64) -> !llvm.ptr
  %null = llvm.mlir.zero : !llvm.ptr
  %failed = llvm.icmp "eq" %link, %null : !llvm.ptr
  llvm.cond_br %failed, ^fail, ^insert
^fail:
  llvm.return %null : !llvm.ptr
^insert:
  %next = llvm.load %list : !llvm.ptr -> !llvm.ptr
  %link_previous = llvm.getelementptr %link[1] : (!llvm.ptr) -> !llvm.ptr, !llvm.ptr
  %next_previous = llvm.getelementptr %next[1] : (!llvm.ptr) -> !llvm.ptr, !llvm.ptr
  llvm.store %next, %link : !llvm.ptr, !llvm.ptr
  llvm.store %list, %link_previous : !llvm.ptr, !llvm.ptr
  llvm.store %link, %next_previous : !llvm.ptr, !llvm.ptr
  llvm.store %link, %list : !llvm.ptr, !llvm.ptr
  %data = llvm.getelementptr %link[16] : (!llvm.ptr) -> !llvm.ptr, i8
  llvm.return %data : !llvm.ptr
}

llvm.func @logos.free(%data: !llvm.ptr) {
  %link = llvm.getelementptr %data[-16] : (!llvm.ptr) -> !llvm.ptr, i8
  %link_previous = llvm.getelementptr %link[1] : (!llvm.ptr) -> !llvm.ptr, !llvm.ptr
  %next = llvm.load %link : !llvm.ptr -> !llvm.ptr
  %previous = llvm.load %link_previous : !llvm.ptr -> !llvm.ptr
  %next_previous = llvm.getelementptr %next[1] : (!llvm.ptr) -> !llvm.ptr, !llvm.ptr
  llvm.store %next, %previous : !llvm.ptr, !llvm.ptr
  llvm.store %previous, %next_previous : !llvm.ptr, !llvm.ptr
  llvm.call @free(%link) : (!llvm.ptr) -> ()
  llvm.return
}

llvm.func @logos.free_all(%list: !llvm.ptr) {
  %first = llvm.load %list : !llvm.ptr -> !llvm.ptr
  llvm.br ^test(%first : !llvm.ptr)
^test(%link: !llvm.ptr):
  %done = llvm.icmp "eq" %link, %list : !llvm.ptr
  llvm.cond_br %done, ^exit, ^free
^free:
  %next = llvm.load %link : !llvm.ptr -> !llvm.ptr
  llvm.call @free(%link) : (!llvm.ptr) -> ()
  llvm.br ^test(%next : !llvm.ptr)
^exit:
  llvm.return
}
)mlir";

static StringRef getCallee(LLVM::CallOp call) {
  return call.getCallee().value_or("");
}

static ArrayAttr withOneMoreArgument(ArrayAttr argumentAttrs) {
  Builder b(argumentAttrs.getContext());
  SmallVector<Attribute> extended(argumentAttrs.getValue());
  extended.push_back(b.getDictionaryAttr({}));
  return b.getArrayAttr(extended);
}

/// Returns the names of the functions that allocate or assert, however deeply.
static SetVector<StringRef> findFallible(ModuleOp module) {
  DenseMap<StringRef, SmallVector<StringRef>> callers;
  for (auto function : module.getOps<LLVM::LLVMFuncOp>())
    function.walk([&](LLVM::CallOp call) {
      callers[getCallee(call)].push_back(function.getName());
    });
  SetVector<StringRef> fallible;
  fallible.insert("malloc");
  fallible.insert(abi::kRequireFunction);
  for (size_t i = 0; i < fallible.size(); ++i)
    fallible.insert_range(callers[fallible[i]]);
  return fallible;
}

namespace {
/// Rewrites one function.
class StatusRewriter {
public:
  StatusRewriter(LLVM::LLVMFuncOp function,
                 const SetVector<StringRef> &fallible, bool allocates)
      : function(function), fallible(fallible), allocates(allocates),
        b(function.getLoc(), function.getContext()),
        pointer(LLVM::LLVMPointerType::get(function.getContext())),
        isEntry(function->hasAttr(abi::kEntryAttr)),
        isInitializer(function->hasAttr(abi::kInitializerAttr)) {}

  void run(bool checkInitializers);

private:
  Value getI32(int32_t value) {
    return LLVM::ConstantOp::create(b, b.getI32Type(), value);
  }
  Value getFrameField(int32_t index) {
    return LLVM::GEPOp::create(b, pointer, pointer, frame,
                               ArrayRef<LLVM::GEPArg>{index});
  }
  Value getStatusAddress() { return getFrameField(2); }
  Value getInitializerStatusAddress() {
    return LLVM::AddressOfOp::create(b, pointer, kInitializerStatus);
  }

  void returnSuccess();
  void createFrame();
  void createFailureBlock();
  void continueIf(Value condition, Value status);
  void continueIfSuccess(Value statusAddress);
  void rewriteCall(LLVM::CallOp call);

  LLVM::LLVMFuncOp function;
  const SetVector<StringRef> &fallible;
  bool allocates;
  ImplicitLocOpBuilder b;
  Type pointer;
  bool isEntry, isInitializer;
  Value frame;
  /// Finds the status in the frame.
  Block *failureBlock = nullptr;
  /// Puts its argument there, for the last few places that can fail.
  Block *landing = nullptr;
  unsigned places = 0;
};
} // namespace

void StatusRewriter::returnSuccess() {
  function.setFunctionType(
      LLVM::LLVMFunctionType::get(b.getI32Type(), function.getArgumentTypes()));
  function.walk([&](LLVM::ReturnOp op) {
    b.setInsertionPoint(op);
    op.getArgMutable().assign(getI32(abi::kSuccess));
  });
}

void StatusRewriter::createFrame() {
  if (!isEntry && !isInitializer) {
    frame = function.front().addArgument(pointer, b.getLoc());
    function.setFunctionType(LLVM::LLVMFunctionType::get(
        function.getFunctionType().getReturnType(),
        llvm::to_vector(function.front().getArgumentTypes())));
    if (ArrayAttr attrs = function.getArgAttrsAttr())
      function.setArgAttrsAttr(withOneMoreArgument(attrs));
    return;
  }
  frame = LLVM::AllocaOp::create(b, pointer, pointer, getI32(3));
  LLVM::StoreOp::create(b, frame, frame);
  LLVM::StoreOp::create(b, frame, getFrameField(1));
  Value success = getI32(abi::kSuccess);
  LLVM::StoreOp::create(b, success, getStatusAddress());
}

void StatusRewriter::createFailureBlock() {
  OpBuilder::InsertionGuard guard(b);
  failureBlock = b.createBlock(&function.getBody(), function.getBody().end());
  Value status = LLVM::LoadOp::create(b, b.getI32Type(), getStatusAddress());
  if ((isEntry || isInitializer) && allocates)
    LLVM::CallOp::create(b, TypeRange(), kFreeAll, frame);
  if (isEntry) {
    LLVM::ReturnOp::create(b, status);
    return;
  }
  if (isInitializer)
    LLVM::StoreOp::create(b, status, getInitializerStatusAddress());
  SmallVector<Value, 1> results;
  for (Type type : function.getResultTypes())
    results.push_back(LLVM::PoisonOp::create(b, type));
  LLVM::ReturnOp::create(b, results);
}

/// Splits the block at the insertion point, and fails unless `condition` holds.
void StatusRewriter::continueIf(Value condition, Value status) {
  Block *head = b.getBlock();
  Block *rest = head->splitBlock(b.getInsertionPoint());
  // LLVM takes quadratic time on one landing for all, and on one for each.
  constexpr unsigned kPlacesPerLanding = 64;
  if (places++ % kPlacesPerLanding == 0) {
    landing = b.createBlock(failureBlock, b.getI32Type(), b.getLoc());
    LLVM::StoreOp::create(b, landing->getArgument(0), getStatusAddress());
    LLVM::BrOp::create(b, failureBlock);
  }
  b.setInsertionPointToEnd(head);
  LLVM::CondBrOp::create(b, condition, rest, ValueRange(), landing, status);
}

void StatusRewriter::continueIfSuccess(Value statusAddress) {
  Value status = LLVM::LoadOp::create(b, b.getI32Type(), statusAddress);
  continueIf(LLVM::ICmpOp::create(b, LLVM::ICmpPredicate::eq, status,
                                  getI32(abi::kSuccess)),
             status);
}

void StatusRewriter::rewriteCall(LLVM::CallOp call) {
  b.setInsertionPointAfter(call);
  if (getCallee(call) == abi::kRequireFunction) {
    continueIf(call.getOperand(0), call.getOperand(1));
    call.erase();
    return;
  }
  call.getCalleeOperandsMutable().append(frame);
  if (ArrayAttr attrs = call.getArgAttrsAttr())
    call.setArgAttrsAttr(withOneMoreArgument(attrs));
  if (getCallee(call) != "malloc")
    return continueIfSuccess(getStatusAddress());
  call.setCallee(kAllocate);
  Value allocated =
      LLVM::ICmpOp::create(b, LLVM::ICmpPredicate::ne, call.getResult(),
                           LLVM::ZeroOp::create(b, pointer));
  continueIf(allocated, getI32(abi::kOutOfMemory));
}

void StatusRewriter::run(bool checkInitializers) {
  SmallVector<LLVM::CallOp> calls;
  function.walk([&](LLVM::CallOp call) {
    if (allocates && getCallee(call) == "free")
      call.setCallee(kFree);
    else if (fallible.contains(getCallee(call)))
      calls.push_back(call);
  });
  if (isEntry)
    returnSuccess();
  checkInitializers &= isEntry;
  if (calls.empty() && !checkInitializers)
    return;

  b.setInsertionPointToStart(&function.front());
  createFrame();
  createFailureBlock();
  if (checkInitializers)
    continueIfSuccess(getInitializerStatusAddress());
  // Backwards, so that each split moves only the ops up to the next one.
  for (LLVM::CallOp call : llvm::reverse(calls))
    rewriteCall(call);
}

/// Adds the allocator, in place of the declarations of malloc and free.
static void addAllocator(ModuleOp module) {
  for (StringRef name : {"malloc", "free"})
    if (Operation *declaration = module.lookupSymbol(name))
      declaration->erase();
  OwningOpRef<ModuleOp> allocator =
      parseSourceString<ModuleOp>(kAllocator, module.getContext(), "allocator");
  module.getBody()->getOperations().splice(
      module.getBody()->begin(), allocator->getBody()->getOperations());
}

namespace {
struct ReturnStatus : logos::impl::ReturnStatusPassBase<ReturnStatus> {
  void runOnOperation() override {
    ModuleOp module = getOperation();
    for (StringRef name : {"malloc", "free"})
      if (Operation *symbol = module.lookupSymbol(name);
          symbol && !isa<LLVM::LLVMFuncOp>(symbol)) {
        symbol->emitOpError("must be converted to LLVM before this pass");
        return signalPassFailure();
      }
    SetVector<StringRef> fallible = findFallible(module);
    WalkResult indirect = module.walk([&](LLVM::AddressOfOp address)
                                          -> WalkResult {
      if (fallible.contains(address.getGlobalName()))
        return address.emitError(
            "a function that allocates or asserts cannot be called indirectly");
      return WalkResult::advance();
    });
    if (indirect.wasInterrupted())
      return signalPassFailure();

    auto functions = llvm::to_vector(module.getOps<LLVM::LLVMFuncOp>());
    bool initializerCanFail =
        llvm::any_of(functions, [&](LLVM::LLVMFuncOp function) {
          return function->hasAttr(abi::kInitializerAttr) &&
                 fallible.contains(function.getName());
        });
    bool allocates = module.lookupSymbol("malloc");
    for (LLVM::LLVMFuncOp function : functions)
      if (!function.isExternal())
        StatusRewriter(function, fallible, allocates).run(initializerCanFail);

    if (Operation *require = module.lookupSymbol(abi::kRequireFunction))
      require->erase();
    if (allocates)
      addAllocator(module);
    if (initializerCanFail) {
      auto b = OpBuilder::atBlockBegin(module.getBody());
      LLVM::GlobalOp::create(b, module.getLoc(), b.getI32Type(),
                             /*isConstant=*/false, LLVM::Linkage::Internal,
                             kInitializerStatus,
                             b.getI32IntegerAttr(abi::kSuccess));
    }
  }
};
} // namespace
