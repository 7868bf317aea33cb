//===- Library.cpp - Links the tiers of a program into one archive --------===//

#include "Library.h"

#include "logos/Runtime/CPU.h"
#include "logos/Runtime/Objects.h"
#include "logos/Target/CPU/Machine.h"
#include "logos/Target/LLVM/Blobs.h"
#include "logos/Target/LLVM/Codegen.h"
#include "logos/Transforms/ABI.h"

#include "mlir/Target/LLVMIR/Export.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/Module.h"
#include "llvm/Linker/Linker.h"
#include "llvm/Object/ArchiveWriter.h"
#include "llvm/Support/SHA1.h"
#include "llvm/Support/xxhash.h"
#include "llvm/Transforms/IPO/ConstantMerge.h"

#include <deque>

using namespace llvm;
using logos::definePrivate;
using logos::Library;
using logos::startFunction;
using logos::Variant;

constexpr StringLiteral kReserveWeights = "logosReserveWeights";
/// Set if the chosen variant found no memory for its packed weights.
constexpr StringLiteral kLacksMemory = "logos.lacks_memory";

namespace {
/// Builds the `LogosLibrary` of Runtime/CPU.h, and the functions of the header.
class LibraryLinker {
public:
  LibraryLinker(Module &module, StringRef entry,
                const logos::BlockedEntry *blocked, size_t boundedExtents)
      : module(module), b(module.getContext()),
        name(logos::abi::getExportedName(entry)), blocked(blocked),
        boundedExtents(boundedExtents), constants(name + ".constant.") {}

  /// Returns false after a diagnostic.
  bool add(const Variant &variant);
  /// Defines the functions that choose among the variants since the last call.
  void finish();
  /// Defines a symbol beside the entry that only equal libraries share, and
  /// returns what tells it from others.
  std::string defineFingerprint();

  const logos::ConstantPool &getConstants() const { return constants; }

  std::optional<int64_t> packedBytes;

private:
  void placeBlobs(Module &code, ArrayRef<logos::Blob> blobs);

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
  size_t boundedExtents;
  logos::ConstantPool constants;
  SHA1 digest;
  SmallVector<Constant *> variants;
  bool isFirst = true;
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

/// Code reaches each blob through its slot, so it may lie at any distance.
/// Packed weights get their memory when the variant is chosen.
void LibraryLinker::placeBlobs(Module &code, ArrayRef<logos::Blob> blobs) {
  SmallVector<std::pair<GlobalVariable *, uint64_t>> packed;
  uint64_t total = 0;
  for (const logos::Blob &blob : blobs) {
    GlobalVariable *slot = code.getGlobalVariable(blob.slot);
    if (blob.bytes.empty()) {
      packed.emplace_back(slot, total);
      total += alignTo(blob.size, logos::cpu::kCacheLine);
      continue;
    }
    GlobalVariable *constant =
        code.getOrInsertGlobal(constants.add(blob.bytes), b.getInt8Ty());
    constant->setVisibility(GlobalValue::HiddenVisibility);
    slot->setInitializer(constant);
    if (isFirst)
      digest.update(std::to_string(xxh3_64bits(blob.bytes)));
  }
  if (packed.empty())
    return;

  Function *initialize = code.getFunction(name + ".initialize");
  BasicBlock *pack = &initialize->front();
  b.SetInsertPoint(BasicBlock::Create(b.getContext(), "", initialize, pack));
  Value *memory = b.CreateCall(
      code.getOrInsertFunction(kReserveWeights, b.getPtrTy(), b.getInt64Ty()),
      b.getInt64(total));
  for (auto [slot, offset] : packed)
    b.CreateStore(b.CreateConstGEP1_64(b.getInt8Ty(), memory, offset), slot);
  auto *refuse = BasicBlock::Create(b.getContext(), "", initialize);
  b.CreateCondBr(b.CreateIsNull(memory), refuse, pack);
  b.SetInsertPoint(refuse);
  b.CreateStore(b.getTrue(),
                code.getOrInsertGlobal(kLacksMemory, b.getInt1Ty()));
  b.CreateRetVoid();
}

bool LibraryLinker::add(const Variant &variant) {
  std::vector<logos::Blob> blobs = logos::takeBlobs(*variant.module);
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
  placeBlobs(*code, blobs);

  // The functions that the table names are linked under names of their own.
  std::string suffix = "." + stringifyTier(variant.tier).str();
  if (variant.rank != 0)
    suffix += "." + std::to_string(variant.rank);
  std::string exported[] = {name, name + logos::abi::kPrepareSuffix.str(),
                            name + ".initialize"};
  for (GlobalValue &value : code->global_values()) {
    if (value.isDeclaration())
      continue;
    // It is the same for every tier, and the first runs wherever any does.
    if (boundedExtents != 0 && isFirst &&
        value.getName() == name + logos::abi::kExtentsSuffix.str())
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
  isFirst = false;
  return true;
}

/// Each takes the library first, and returns a pointer.
Value *LibraryLinker::callRuntime(StringRef function,
                                  ArrayRef<Value *> arguments) {
  SmallVector<Value *> operands{library};
  append_range(operands, arguments);
  return logos::callByName(b, function, b.getPtrTy(), operands);
}

/// Defines a function that calls the chosen variant's, if the variants have it.
void LibraryLinker::forward(StringRef suffix, unsigned field) {
  auto *model = dyn_cast<Function>(variants[0]->getAggregateElement(field));
  if (!model)
    return;
  // The variants take the extents as an array, and C passes them one by one.
  size_t extents = suffix.empty() ? boundedExtents : 0;
  SmallVector<Type *> parameters(
      model->getFunctionType()->params().drop_back(extents != 0));
  parameters.append(extents, b.getInt64Ty());
  Function *function = startFunction(
      b, module, name + suffix,
      FunctionType::get(b.getInt32Ty(), parameters, /*isVarArg=*/false));
  auto arguments = to_vector_of<Value *>(make_pointer_range(function->args()));
  if (extents != 0) {
    Value *array =
        logos::spill(b, b.getInt64Ty(), ArrayRef(arguments).take_back(extents));
    arguments.pop_back_n(extents);
    arguments.push_back(array);
  }
  Value *variant = callRuntime("logosChooseVariant", {});
  auto failIf = [&](Value *condition, int32_t status) {
    logos::returnIf(b, condition, [&] {
      return ConstantInt::getSigned(b.getInt32Ty(), status);
    });
  };
  failIf(b.CreateIsNull(variant), logos::abi::kNoTier);
  if (GlobalVariable *flag = module.getNamedGlobal(kLacksMemory))
    failIf(b.CreateLoad(b.getInt1Ty(), flag), logos::abi::kOutOfMemory);
  Value *callee = b.CreateLoad(
      b.getPtrTy(), b.CreateConstGEP1_32(b.getPtrTy(), variant, field));
  b.CreateRet(b.CreateCall(model->getFunctionType(), callee, arguments));
}

std::string LibraryLinker::defineFingerprint() {
  std::string text;
  raw_string_ostream(text) << module;
  digest.update(text);
  std::string fingerprint = toHex(ArrayRef(digest.final()).take_front(8));
  GlobalVariable *mark = definePrivate(module, b.getInt8(0));
  mark->setLinkage(GlobalValue::ExternalLinkage);
  mark->setName(name + "_" + fingerprint);
  return fingerprint;
}

void LibraryLinker::finish() {
  if (GlobalVariable *flag = module.getNamedGlobal(kLacksMemory)) {
    flag->setInitializer(b.getFalse());
    flag->setLinkage(GlobalValue::InternalLinkage);
  }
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
  variants.clear();
  // The next rank has a flag of its own.
  if (GlobalVariable *flag = module.getNamedGlobal(kLacksMemory))
    flag->setName(kLacksMemory + Twine(".known"));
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

/// The objects of the runtime that `module` calls, each with its name.
static SmallVector<std::pair<StringRef, StringRef>>
listRuntimeObjects(const Module &module, logos::cpu::Family family) {
  logos::RuntimeObjects runtime =
      logos::getRuntimeObjects(family == logos::cpu::Family::Arm);
  SmallVector<std::pair<StringRef, StringRef>> objects{
      {"dispatch.o", runtime.dispatch}, {"features.o", runtime.features}};
  if (module.getFunction(logos::abi::kShareWorkFunction))
    objects.emplace_back("threads.o", runtime.threads);
  if (module.getFunction("logosRunBlocks"))
    objects.emplace_back("blocks.o", runtime.blocks);
  if (module.getFunction("logosBeginCall"))
    objects.emplace_back("chips.o", runtime.chips);
  if (module.getFunction(kReserveWeights))
    objects.emplace_back("weights.o", runtime.weights);
  return objects;
}

static Expected<std::string>
archive(MemoryBufferRef code, const logos::ConstantPool &constants,
        ArrayRef<std::pair<StringRef, StringRef>> runtime, StringRef triple) {
  auto objects = constants.emitObjects(Triple(triple));
  if (!objects)
    return objects.takeError();
  std::vector<NewArchiveMember> members;
  members.emplace_back(MemoryBufferRef(code.getBuffer(), "kernels.o"));
  std::deque<std::string> names;
  for (auto [index, object] : enumerate(*objects))
    members.emplace_back(MemoryBufferRef(
        object->getBuffer(),
        names.emplace_back("constants" + std::to_string(index) + ".o")));
  for (auto [name, bytes] : runtime) {
    // LLVM reads an object only where it is aligned, as a copy is.
    members.emplace_back().Buf = MemoryBuffer::getMemBufferCopy(bytes, name);
    members.back().MemberName = name;
  }
  auto bytes = writeArchiveToBuffer(members, SymtabWritingMode::NormalSymtab,
                                    object::Archive::K_GNU,
                                    /*Deterministic=*/true, /*Thin=*/false);
  if (!bytes)
    return bytes.takeError();
  objects->clear();
  return (*bytes)->getBuffer().str();
}

mlir::FailureOr<Library>
logos::buildLibrary(ArrayRef<Variant> variants, StringRef entry,
                    cpu::Family family, const BlockedEntry *blocked,
                    size_t boundedExtents, const ChipEntry *chips) {
  auto context = std::make_unique<LLVMContext>();
  auto module = std::make_unique<Module>(entry, *context);
  module->setTargetTriple(Triple(cpu::getTriple(family)));
  LibraryLinker linker(*module, entry, blocked, boundedExtents);
  for (auto [index, variant] : enumerate(variants)) {
    if (!linker.add(variant))
      return failure();
    if (index + 1 < variants.size() && variants[index + 1].rank == variant.rank)
      continue;
    linker.finish();
    if (chips)
      hideRank(*module, abi::getExportedName(entry), variant.rank);
  }
  if (chips)
    defineChipEntry(*module, abi::getExportedName(entry), *chips);

  Library library{.fingerprint = linker.defineFingerprint(),
                  .packedBytes = linker.packedBytes,
                  .usesThreads =
                      module->getFunction(abi::kShareWorkFunction) != nullptr,
                  .chips = chips ? chips->chips : 1};
  auto runtime = listRuntimeObjects(*module, family);
  auto code = compileToObject(std::move(context), std::move(module),
                              cpu::getTriple(family));
  if (Error error = code ? archive(**code, linker.getConstants(), runtime,
                                   cpu::getTriple(family))
                               .moveInto(library.archive)
                         : code.takeError())
    return reportFailure(*variants.front().module, std::move(error));
  return library;
}
