//===- Library.cpp - Links the tiers of a program into one archive --------===//

#include "Library.h"

#include "Blobs.h"
#include "Codegen.h"
#include "logos/Runtime/CPU.h"
#include "logos/Runtime/Objects.h"
#include "logos/Transforms/ABI.h"

#include "mlir/Target/LLVMIR/Export.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/Module.h"
#include "llvm/Linker/Linker.h"
#include "llvm/Object/ArchiveWriter.h"
#include "llvm/Transforms/IPO/ConstantMerge.h"

using namespace llvm;
using logos::definePrivate;
using logos::Library;
using logos::startFunction;
using logos::Variant;

namespace {
/// Builds the `LogosLibrary` of Runtime/CPU.h, and the functions of the header.
class LibraryLinker {
public:
  LibraryLinker(Module &module, StringRef entry,
                const logos::BlockedEntry *blocked)
      : module(module), b(module.getContext()),
        name(logos::abi::getExportedName(entry)), blocked(blocked) {}

  /// Returns false after a diagnostic.
  bool add(const Variant &variant);
  void finish();

  std::optional<int64_t> packedBytes;

private:
  Constant *makeString(StringRef text) {
    return definePrivate(module,
                         ConstantDataArray::getString(b.getContext(), text));
  }
  Constant *makeList(ArrayRef<StringRef> texts);
  Constant *getNull() { return Constant::getNullValue(b.getPtrTy()); }

  Value *callRuntime(StringRef function, ArrayRef<Value *> arguments);
  void forward(StringRef suffix, unsigned field);

  Module &module;
  IRBuilder<> b;
  std::string name;
  const logos::BlockedEntry *blocked;
  SmallVector<Constant *> variants;
  Constant *library = nullptr;
};
} // namespace

Constant *LibraryLinker::makeList(ArrayRef<StringRef> texts) {
  SmallVector<Constant *> items;
  for (StringRef text : texts)
    items.push_back(makeString(text));
  items.push_back(getNull());
  return definePrivate(module, ConstantStruct::getAnon(items));
}

bool LibraryLinker::add(const Variant &variant) {
  std::unique_ptr<Module> code =
      mlir::translateModuleToLLVMIR(*variant.module, module.getContext());
  if (!code)
    return false;
  code->setTargetTriple(module.getTargetTriple());
  if (blocked)
    logos::defineBlockedEntry(*code, *blocked);
  if (GlobalVariable *size = code->getGlobalVariable(
          name + logos::abi::kPackedBytesSuffix.str())) {
    packedBytes =
        std::max(packedBytes.value_or(0),
                 size->getInitializer()->getUniqueInteger().getSExtValue());
    size->eraseFromParent();
  }
  logos::gatherConstructors(*code, name + ".initialize");

  // The functions that the table names are linked under names of their own.
  std::string suffix = "." + stringifyTier(variant.tier).str();
  std::string exported[] = {name, name + logos::abi::kPrepareSuffix.str(),
                            name + ".initialize"};
  for (GlobalValue &value : code->global_values()) {
    if (value.isDeclaration())
      continue;
    if (is_contained(exported, value.getName())) {
      value.setName(value.getName() + suffix);
      continue;
    }
    value.setLinkage(GlobalValue::InternalLinkage);
    value.setUnnamedAddr(GlobalValue::UnnamedAddr::Global);
  }
  if (Linker::linkModules(module, std::move(code)))
    return false;

  SmallVector<Constant *> fields;
  for (const std::string &each : exported) {
    Function *function = module.getFunction(each + suffix);
    if (function)
      function->setLinkage(GlobalValue::InternalLinkage);
    fields.push_back(function ? function : getNull());
  }
  fields.append({makeString(stringifyTier(variant.tier)),
                 makeList(variant.features.getArrayRef()),
                 makeList(logos::getAssertions(*variant.module))});
  variants.push_back(ConstantStruct::getAnon(fields));
  return true;
}

/// Each takes the library first, and returns a pointer.
Value *LibraryLinker::callRuntime(StringRef function,
                                  ArrayRef<Value *> arguments) {
  SmallVector<Value *> operands{library};
  append_range(operands, arguments);
  auto *type = FunctionType::get(
      b.getPtrTy(),
      map_to_vector(operands, [](Value *value) { return value->getType(); }),
      /*isVarArg=*/false);
  return b.CreateCall(module.getOrInsertFunction(function, type), operands);
}

/// Defines a function that calls the chosen variant's, if the variants have it.
void LibraryLinker::forward(StringRef suffix, unsigned field) {
  auto *model = dyn_cast<Function>(variants[0]->getAggregateElement(field));
  if (!model)
    return;
  Function *function =
      startFunction(b, module, name + suffix, model->getFunctionType());
  Value *variant = callRuntime("logosChooseVariant", {});
  auto *refuse = BasicBlock::Create(b.getContext(), "", function);
  auto *run = BasicBlock::Create(b.getContext(), "", function);
  b.CreateCondBr(b.CreateIsNull(variant), refuse, run);
  b.SetInsertPoint(refuse);
  b.CreateRet(ConstantInt::getSigned(b.getInt32Ty(), logos::abi::kNoTier));
  b.SetInsertPoint(run);
  Value *callee = b.CreateLoad(
      b.getPtrTy(), b.CreateConstGEP1_32(b.getPtrTy(), variant, field));
  b.CreateRet(b.CreateCall(
      model->getFunctionType(), callee,
      to_vector_of<Value *>(make_pointer_range(function->args()))));
}

void LibraryLinker::finish() {
  auto *rest = llvm::ArrayType::get(
      b.getInt8Ty(), sizeof(LogosLibrary) - offsetof(LogosLibrary, chosen));
  library = definePrivate(
      module,
      ConstantStruct::getAnon(
          {definePrivate(module, ConstantStruct::getAnon(variants)),
           b.getInt64(variants.size()), Constant::getNullValue(rest)}),
      /*isConstant=*/false);
  forward("", 0);
  forward(logos::abi::kPrepareSuffix, 1);
  startFunction(b, module, name + "_tier",
                FunctionType::get(b.getPtrTy(), false));
  b.CreateRet(callRuntime("logosNameTier", {}));
  Function *describe =
      startFunction(b, module, name + "_error",
                    FunctionType::get(b.getPtrTy(), b.getInt32Ty(), false));
  Value *message = callRuntime("logosDescribeStatus", describe->getArg(0));
  // The runtime's copy may come from a library that is older than this status.
  if (blocked)
    message = b.CreateSelect(
        b.CreateICmpEQ(
            describe->getArg(0),
            ConstantInt::getSigned(b.getInt32Ty(), logos::abi::kBadExtents)),
        makeString("an extent is negative or too large, or differs from one "
                   "that it must equal"),
        message);
  b.CreateRet(message);

  // The variants share one copy of each small constant.
  ModuleAnalysisManager analyses;
  ConstantMergePass().run(module, analyses);
}

static Expected<std::string> archive(MemoryBufferRef code,
                                     const logos::ConstantPool &constants,
                                     bool usesThreads, bool usesBlocks,
                                     logos::cpu::Family family) {
  logos::RuntimeObjects runtime =
      logos::getRuntimeObjects(family == logos::cpu::Family::Arm);
  std::vector<NewArchiveMember> members;
  members.emplace_back(MemoryBufferRef(code.getBuffer(), "kernels.o"));
  // LLVM reads an object only where it is aligned, as a copy is.
  auto addCopy = [&](StringRef bytes, StringRef name) {
    members.emplace_back().Buf = MemoryBuffer::getMemBufferCopy(bytes, name);
    members.back().MemberName = name;
  };
  if (!constants.empty()) {
    Expected<std::string> object =
        constants.emitObject(Triple(logos::cpu::getTriple(family)));
    if (!object)
      return object.takeError();
    addCopy(*object, "constants.o");
  }
  addCopy(runtime.dispatch, "dispatch.o");
  if (usesThreads)
    addCopy(runtime.threads, "threads.o");
  if (usesBlocks)
    addCopy(runtime.blocks, "blocks.o");
  auto bytes = writeArchiveToBuffer(members, SymtabWritingMode::NormalSymtab,
                                    object::Archive::K_GNU,
                                    /*Deterministic=*/true, /*Thin=*/false);
  if (!bytes)
    return bytes.takeError();
  return (*bytes)->getBuffer().str();
}

mlir::FailureOr<Library> logos::buildLibrary(ArrayRef<Variant> variants,
                                             StringRef entry,
                                             cpu::Family family,
                                             const BlockedEntry *blocked) {
  auto context = std::make_unique<LLVMContext>();
  auto module = std::make_unique<Module>(entry, *context);
  module->setTargetTriple(Triple(cpu::getTriple(family)));
  LibraryLinker linker(*module, entry, blocked);
  ConstantPool constants(abi::getExportedName(entry) + ".constant.");
  for (const Variant &variant : variants) {
    constants.take(*variant.module);
    if (!linker.add(variant))
      return failure();
  }
  linker.finish();

  Library library{.packedBytes = linker.packedBytes,
                  .usesThreads =
                      module->getFunction(abi::kShareWorkFunction) != nullptr};
  auto code = compileToObject(std::move(context), std::move(module),
                              cpu::getTriple(family));
  if (Error error = code ? archive(**code, constants, library.usesThreads,
                                   blocked, family)
                               .moveInto(library.archive)
                         : code.takeError())
    return reportFailure(*variants.front().module, "code generation",
                         std::move(error));
  return library;
}
