//===- Calls.cpp - Defines kernels, and calls them ------------------------===//

#include "Calls.h"

#include "logos/Transforms/ABI.h"

#include "mlir/Dialect/MemRef/IR/MemRef.h"

using namespace mlir;
using namespace logos;
using namespace logos::cpu;

Value cpu::allocate(KernelBuilder &b, ArrayRef<int64_t> shape, Type element) {
  return memref::AllocOp::create(b, MemRefType::get(shape, toSignless(element)),
                                 b.getI64IntegerAttr(kCacheLine));
}

void KernelTable::call(KernelBuilder &b, const KernelCall &call, Body emit) {
  // Whole lines, so that no two threads write to one.
  SmallVector<int64_t> starts{0};
  for (auto [size, type] : call.scratch)
    starts.push_back(starts.back() + roundUp(size * bytesOf(type), kCacheLine));

  Values operands(llvm::make_second_range(call.operands));
  if (call.packed)
    operands.push_back(call.packed);
  size_t scratchIndex = operands.size();
  if (starts.back() != 0)
    operands.push_back(
        allocate(b, starts.back() * call.work.threads, b.getI8Type()));
  bool isShared = call.work.threads > 1;
  bool takesChunks = isShared || call.chunks;
  if (takesChunks)
    for (const Offset &number :
         {Offset(0), call.chunks.value_or(call.work.chunks), Offset(0)})
      operands.push_back(number.materialize(b));

  OwningOpRef<func::FuncOp> kernel = func::FuncOp::create(
      b.getLoc(), ("logos." + call.kind).str(),
      b.getFunctionType(ValueRange(operands).getTypes(), {}));
  kernel->setPrivate();
  kernel->setNoInline(true);
  call.tier.applyTo(*kernel);
  Block *entry = kernel->addEntryBlock();
  KernelBuilder body(b.getLoc(), entry, entry->end());
  for (auto [operand, buffer] : llvm::zip(call.operands, entry->getArguments()))
    body.buffers[operand.first] = buffer;

  Offset worker;
  body.share = {0, call.work.chunks};
  if (isShared)
    kernel.get()->setAttr(abi::kThreadsAttr,
                          b.getI64IntegerAttr(call.work.threads));
  if (takesChunks) {
    auto numbers = entry->getArguments().take_back(3);
    body.share = {Offset(body, numbers[0]), Offset(body, numbers[1])};
    worker = Offset(body, numbers[2]);
  }

  Values scratch(call.scratch.size());
  for (auto [view, part, start] : llvm::zip(scratch, call.scratch, starts))
    if (part.first != 0)
      view = memref::ViewOp::create(
          body, MemRefType::get(part.first, toSignless(part.second)),
          entry->getArgument(scratchIndex),
          (worker * starts.back() + start).materialize(body), ValueRange());
  emit(body, call.packed ? entry->getArgument(scratchIndex - 1) : Value(),
       scratch);
  func::ReturnOp::create(body);
  DictionaryAttr label = b.getDictionaryAttr(
      {b.getNamedAttr(abi::kKernelKey,
                      b.getStringAttr(call.kind + " " + call.detail)),
       b.getNamedAttr(abi::kOperationsKey,
                      b.getF64FloatAttr(call.operations))});
  func::CallOp::create(b, b.getFusedLoc({b.getLoc()}, label),
                       intern(std::move(kernel)), operands);
}

func::FuncOp KernelTable::declare(StringRef name, FunctionType type) {
  if (auto known = symbols.lookup<func::FuncOp>(name))
    return known;
  auto function = func::FuncOp::create(symbols.getOp()->getLoc(), name, type);
  function.setPrivate();
  symbols.insert(function);
  return function;
}

func::FuncOp KernelTable::intern(OwningOpRef<func::FuncOp> kernel) {
  func::FuncOp known = kernels.intern(*kernel);
  if (known == *kernel) {
    known.setName((known.getName() + "." + Twine(kernels.size() - 1)).str());
    symbols.insert(kernel.release());
  }
  return known;
}
