//===- ChipEntry.cpp - The functions of a library for several chips -------===//
//
// The library holds the code of every rank. Only that of the caller's runs, and
// so only its share of the weights is packed.
//
//===----------------------------------------------------------------------===//

#include "Library.h"

#include "logos/Runtime/Chips.h"
#include "logos/Target/LLVM/Codegen.h"
#include "logos/Transforms/ABI.h"

#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using logos::callByName;
using logos::ChipEntry;
using logos::returnIf;

static std::string nameForRank(const Twine &name, int64_t rank) {
  return (name + ".rank" + Twine(rank)).str();
}

void logos::hideRank(Module &module, StringRef name, int64_t rank) {
  for (StringRef suffix : {"", abi::kPrepareSuffix.data(), "_tier", "_error"}) {
    if (Function *function = module.getFunction((name + suffix).str())) {
      function->setName(nameForRank(name + suffix, rank));
      function->setLinkage(GlobalValue::InternalLinkage);
    }
  }
}

namespace {
class ChipEntryBuilder {
public:
  ChipEntryBuilder(Module &module, StringRef name, const ChipEntry &entry)
      : module(module), b(module.getContext()), name(name), entry(entry),
        rank(logos::definePrivate(module,
                                  ConstantInt::getSigned(b.getInt64Ty(), -1),
                                  /*isConstant=*/false)) {}

  void defineCall(bool prepares) {
    StringRef suffix = prepares ? StringRef(logos::abi::kPrepareSuffix) : "";
    Function *model = module.getFunction(nameForRank(name + suffix, 0));
    if (!model)
      return;
    SmallVector<Type *> parameters{b.getInt64Ty()};
    append_range(parameters, model->getFunctionType()->params());
    Function *function = logos::startFunction(
        b, module, name + suffix,
        FunctionType::get(b.getInt32Ty(), parameters, false));
    auto arguments =
        to_vector_of<Value *>(make_pointer_range(drop_begin(function->args())));
    Value *hash = prepares ? hashWeights(arguments) : hashArguments(arguments);
    Value *begun =
        callByName(b, "logosBeginCall", b.getInt32Ty(),
                   {function->getArg(0), b.getInt64(entry.chips), hash, rank});
    returnIf(b, b.CreateIsNeg(begun), [&] { return begun; });
    Value *status = callRank(suffix, arguments);
    b.CreateRet(callByName(b, "logosEndCall", b.getInt32Ty(),
                           {status, callRank("_error", status)}));
  }

  void defineQueries() {
    logos::startFunction(b, module, name + "_tier",
                         FunctionType::get(b.getPtrTy(), false));
    returnIf(b, b.CreateIsNeg(loadRank()),
             [&] { return Constant::getNullValue(b.getPtrTy()); });
    b.CreateRet(callRank("_tier", {}));

    Value *status = logos::startFunction(
                        b, module, name + "_error",
                        FunctionType::get(b.getPtrTy(), b.getInt32Ty(), false))
                        ->getArg(0);
    returnIf(
        b,
        b.CreateICmpEQ(
            status, ConstantInt::getSigned(b.getInt32Ty(), kLogosChipsFailed)),
        [&] { return callByName(b, "logosDescribeChips", b.getPtrTy(), {}); });
    b.CreateRet(callRank("_error", status));
  }

private:
  Value *loadRank() { return b.CreateLoad(b.getInt64Ty(), rank); }

  /// Before the first call, that is rank 0's.
  Value *callRank(StringRef suffix, ArrayRef<Value *> arguments) {
    SmallVector<Constant *> functions;
    for (int64_t each : seq(entry.chips))
      functions.push_back(module.getFunction(nameForRank(name + suffix, each)));
    Value *slot = b.CreateGEP(
        b.getPtrTy(),
        logos::definePrivate(module, ConstantStruct::getAnon(functions)),
        b.CreateSelect(b.CreateIsNeg(loadRank()), b.getInt64(0), loadRank()));
    return b.CreateCall(cast<Function>(functions.front())->getFunctionType(),
                        b.CreateLoad(b.getPtrTy(), slot), arguments);
  }

  Value *hashBytes(Value *hash, Value *address, Value *size) {
    return callByName(b, "logosHashBytes", b.getInt64Ty(),
                      {hash, address, size});
  }

  Value *hashWeights(ArrayRef<Value *> arguments) {
    Value *hash = b.getInt64(~entry.fingerprint);
    for (auto [index, address] : zip(entry.stationary, arguments))
      hash = hashBytes(hash, address,
                       b.getInt64(entry.arguments[index].getByteSize()));
    return hash;
  }

  /// An array is left out if the call will refuse its extent, since it may not
  /// be so long.
  Value *hashArguments(ArrayRef<Value *> arguments) {
    ArrayRef<Value *> extents =
        arguments.take_back(logos::countUnknown(entry.arguments));
    Value *hash = b.getInt64(entry.fingerprint);
    if (!extents.empty())
      hash = hashBytes(hash, logos::spill(b, b.getInt64Ty(), extents),
                       b.getInt64(extents.size() * sizeof(int64_t)));
    for (auto [index, type] : enumerate(entry.arguments)) {
      bool isPacked = is_contained(entry.stationary, index);
      if (isPacked && index != entry.stationary.front())
        continue;
      Value *address = arguments.consume_front();
      if (isPacked || type.isState)
        continue;
      Value *size = b.getInt64(type.element.getStorageBytes());
      ArrayRef<int64_t> bounds = type.bounds;
      for (auto [dimension, extent] : enumerate(type.getStorageShape())) {
        Value *count = b.getInt64(extent);
        if (extent == logos::ArrayType::kDynamic) {
          count = extents.consume_front();
          Value *fits = b.CreateICmpULE(
              count,
              b.getInt64(bounds.empty() ? INT32_MAX : bounds.consume_front()));
          count = b.CreateSelect(fits, count, b.getInt64(0));
          if (type.element.isPacked() && dimension + 1 == type.shape.size())
            count = b.CreateLShr(count, 1);
        }
        size = b.CreateMul(size, count);
      }
      hash = hashBytes(hash, address, size);
    }
    return hash;
  }

  Module &module;
  IRBuilder<> b;
  StringRef name;
  const ChipEntry &entry;
  /// That of this process, or -1 before its first call.
  GlobalVariable *rank;
};
} // namespace

void logos::defineChipEntry(Module &module, StringRef name,
                            const ChipEntry &entry) {
  ChipEntryBuilder builder(module, name, entry);
  builder.defineCall(/*prepares=*/false);
  builder.defineCall(/*prepares=*/true);
  builder.defineQueries();
}
