//===- BlockEntry.cpp - The functions of a library that has `?` extents ---===//

#include "Library.h"
#include "logos/Target/LLVM/Codegen.h"

#include "logos/Transforms/ABI.h"

#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using logos::BlockedEntry;
using logos::definePrivate;
using logos::startFunction;

namespace {
/// Builds the `LogosBlockNest` of Runtime/CPU.h, and the code around it.
class BlockEntryBuilder {
public:
  BlockEntryBuilder(Module &module, const BlockedEntry &entry)
      : module(module), b(module.getContext()), entry(entry),
        name(logos::abi::getExportedName(entry.name)) {}

  /// Returns where each block finds its weights in the packed buffer.
  SmallVector<uint64_t> definePrepare();
  void defineEntry(ArrayRef<uint64_t> offsets);

private:
  Constant *makeNumbers(ArrayRef<int64_t> numbers) {
    return definePrivate(module,
                         ConstantDataArray::get(b.getContext(), numbers));
  }
  Constant *describeNest(size_t inputCount);
  Function *defineAdapter(Function *block, uint64_t offset);

  Module &module;
  IRBuilder<> b;
  const BlockedEntry &entry;
  std::string name;
};
} // namespace

Value *logos::spill(IRBuilderBase &b, Type *type, ArrayRef<Value *> values) {
  Value *array = b.CreateAlloca(type, b.getInt64(values.size()));
  for (auto [index, value] : enumerate(values))
    b.CreateStore(value, b.CreateConstGEP1_64(type, array, index));
  return array;
}

SmallVector<uint64_t> BlockEntryBuilder::definePrepare() {
  SmallVector<uint64_t> offsets;
  uint64_t total = 0;
  Function *prepare = nullptr;
  for (const std::string &function : entry.nest.functions) {
    std::string block = logos::abi::getExportedName(function);
    Function *own =
        module.getFunction(block + logos::abi::kPrepareSuffix.str());
    // A block without one shares that of the block before.
    if (!own) {
      offsets.push_back(offsets.empty() ? 0 : uint64_t(offsets.back()));
      continue;
    }
    if (!prepare)
      prepare = startFunction(b, module, name + logos::abi::kPrepareSuffix,
                              own->getFunctionType());
    auto arguments = to_vector_of<Value *>(make_pointer_range(prepare->args()));
    arguments.back() =
        b.CreateConstGEP1_64(b.getInt8Ty(), arguments.back(), total);
    Value *status = b.CreateCall(own, arguments);
    auto *stop = BasicBlock::Create(b.getContext(), "", prepare);
    auto *next = BasicBlock::Create(b.getContext(), "", prepare);
    b.CreateCondBr(b.CreateIsNull(status), next, stop);
    b.SetInsertPoint(stop);
    b.CreateRet(status);
    b.SetInsertPoint(next);
    offsets.push_back(total);
    total +=
        module.getGlobalVariable(block + logos::abi::kPackedBytesSuffix.str())
            ->getInitializer()
            ->getUniqueInteger()
            .getZExtValue();
  }
  if (prepare) {
    b.CreateRet(b.getInt32(logos::abi::kSuccess));
    auto *size = definePrivate(module, b.getInt64(total));
    size->setName(name + logos::abi::kPackedBytesSuffix);
    size->setLinkage(GlobalValue::ExternalLinkage);
  }
  return offsets;
}

/// Takes the block's pointers as an array, and finds its weights at `offset`.
Function *BlockEntryBuilder::defineAdapter(Function *block, uint64_t offset) {
  Function *adapter =
      logos::defineArrayAdapter(*block, block->getName() + ".adapter");
  if (entry.stationary.empty())
    return adapter;
  auto *call = cast<CallInst>(adapter->front().getTerminator()->getPrevNode());
  b.SetInsertPoint(call);
  Use &packed = call->getArgOperandUse(entry.stationary.front());
  packed = b.CreateConstGEP1_64(b.getInt8Ty(), packed, offset);
  return adapter;
}

Constant *BlockEntryBuilder::describeNest(size_t inputCount) {
  const logos::BlockNest &nest = entry.nest;
  SmallVector<Constant *> loops, arrays;
  for (const logos::BlockLoop &loop : nest.loops)
    loops.append({makeNumbers(loop.sizes), b.getInt64(loop.sizes.size()),
                  b.getInt64(loop.overhead)});
  // The packed buffer has no `?`, like the first argument that it stands for.
  for (auto [index, layout] : enumerate(nest.layouts))
    if (!is_contained(entry.stationary, index) ||
        index == entry.stationary.front())
      arrays.append({makeNumbers(layout), b.getInt64(layout.size())});
  return definePrivate(
      module,
      ConstantStruct::getAnon(
          {definePrivate(module,
                         ConstantStruct::getAnon(b.getContext(), loops)),
           definePrivate(module,
                         ConstantStruct::getAnon(b.getContext(), arrays)),
           makeNumbers(nest.loopOfExtent), b.getInt64(nest.loops.size()),
           b.getInt64(arrays.size() / 2), b.getInt64(inputCount),
           b.getInt64(nest.loopOfExtent.size())}));
}

void BlockEntryBuilder::defineEntry(ArrayRef<uint64_t> offsets) {
  SmallVector<Constant *> code;
  size_t arrayCount = 0;
  for (auto [function, offset] : zip_equal(entry.nest.functions, offsets)) {
    Function *block = module.getFunction(logos::abi::getExportedName(function));
    arrayCount = block->arg_size();
    code.push_back(defineAdapter(block, offset));
  }

  SmallVector<Type *> parameters(arrayCount, b.getPtrTy());
  parameters.append(entry.nest.loopOfExtent.size(), b.getInt64Ty());
  Function *function = startFunction(
      b, module, name,
      FunctionType::get(b.getInt32Ty(), parameters, /*isVarArg=*/false));
  auto arguments = to_vector_of<Value *>(make_pointer_range(function->args()));
  b.CreateRet(logos::callByName(
      b, "logosRunBlocks", b.getInt32Ty(),
      {describeNest(arrayCount - entry.resultCount),
       definePrivate(module, ConstantStruct::getAnon(code)),
       logos::spill(b, b.getPtrTy(),
                    ArrayRef(arguments).take_front(arrayCount)),
       logos::spill(b, b.getInt64Ty(),
                    ArrayRef(arguments).drop_front(arrayCount))}));
}

void logos::defineBlockedEntry(Module &module, const BlockedEntry &entry) {
  BlockEntryBuilder builder(module, entry);
  builder.defineEntry(builder.definePrepare());
}
