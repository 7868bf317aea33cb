//===- Executable.cpp - Lowered code, loaded into this process ------------===//

#include "logos/Target/LLVM/Executable.h"

#include "Temporaries.h"
#include "Weights.h"
#include "logos/Driver/Compiling.h"
#include "logos/Runtime/CPU.h"
#include "logos/Runtime/Chips.h"
#include "logos/Support/Errors.h"
#include "logos/Target/LLVM/Blobs.h"
#include "logos/Target/LLVM/Codegen.h"
#include "logos/Transforms/ABI.h"

#include "mlir/IR/Diagnostics.h"
#include "mlir/Target/LLVMIR/Export.h"
#include "llvm/ExecutionEngine/Orc/AbsoluteSymbols.h"
#include "llvm/ExecutionEngine/Orc/LLJIT.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/BuryPointer.h"

using namespace llvm;
using logos::Executable;

constexpr StringLiteral kAdapterSuffix = ".adapter";
constexpr StringLiteral kConstruct = "logos.construct";

static void addAdapters(Module &module) {
  SmallVector<Function *> entries;
  for (Function &function : module)
    if (!function.isDeclaration() && function.hasExternalLinkage())
      entries.push_back(&function);
  for (Function *entry : entries)
    logos::defineArrayAdapter(*entry, entry->getName() + kAdapterSuffix);
}

static Expected<std::unique_ptr<orc::LLJIT>>
link(std::unique_ptr<MemoryBuffer> object, bool hasBounds) {
  auto jit = logos::createJit(std::move(object));
  if (!jit)
    return jit;
  // A failed lookup says only that linking failed; the reporter is told why.
  auto reason = std::make_shared<std::string>();
  (*jit)->getExecutionSession().setErrorReporter(
      [reason](Error error) { *reason = toString(std::move(error)); });
  orc::SymbolMap runtime;
  auto provide = [&](StringRef name, auto *function) {
    runtime[(*jit)->mangleAndIntern(name)] =
        orc::ExecutorSymbolDef::fromPtr(function, JITSymbolFlags::Exported);
  };
  provide(logos::abi::kShareWorkFunction, &logosShareWork);
  provide(logos::abi::kExchangeFunction, &logosExchange);
  provide("malloc", hasBounds ? &logos::allocateTemporary<true>
                              : &logos::allocateTemporary<false>);
  provide("free", hasBounds ? &logos::freeTemporary<true>
                            : &logos::freeTemporary<false>);
  if (Error error =
          (*jit)->getMainJITDylib().define(orc::absoluteSymbols(runtime)))
    return error;

  Expected<orc::ExecutorAddr> construct = (*jit)->lookup(kConstruct);
  if (!construct) {
    std::string symptom = toString(construct.takeError());
    return createStringError(reason->empty() ? symptom : *reason);
  }
  return jit;
}

/// Runs the constructors, and returns the weights that the code goes on using.
static Expected<std::vector<logos::Weights>>
construct(orc::LLJIT &jit, ArrayRef<logos::Blob> blobs) {
  SmallVector<const void **> slots;
  std::vector<logos::Buffer> packed(blobs.size());
  for (auto [blob, buffer] : zip_equal(blobs, packed)) {
    slots.push_back(cantFail(jit.lookup(blob.slot)).toPtr<const void **>());
    *slots.back() = blob.bytes.data();
    if (!blob.bytes.empty())
      continue;
    if (Error error = logos::allocateZeros(blob.size).moveInto(buffer))
      return error;
    *slots.back() = buffer.data();
  }
  cantFail(jit.lookup(kConstruct)).toPtr<void()>()();

  std::vector<logos::Weights> weights;
  for (auto [blob, buffer, slot] : zip_equal(blobs, packed, slots)) {
    if (!blob.outlivesLoading)
      continue;
    if (blob.bytes.empty())
      weights.push_back(logos::shareWeights(std::move(buffer)));
    else if (Error error =
                 logos::shareCopy(blob.bytes).moveInto(weights.emplace_back()))
      return error;
    *slot = weights.back()->data();
  }
  return weights;
}

Executable::Executable() = default;
Executable::~Executable() {
  dropSpareTemporaries();
  Compiling compiling;
  if (!compiling.isAdmitted())
    BuryPointer(std::move(jit));
  jit.reset();
}

mlir::FailureOr<logos::HostObject>
logos::HostObject::compile(mlir::ModuleOp module) {
  HostObject object{.blobs = takeBlobs(module)};
  auto context = std::make_unique<LLVMContext>();
  std::unique_ptr<Module> translated =
      mlir::translateModuleToLLVMIR(module, *context);
  if (!translated)
    return failure();
  addAdapters(*translated);
  // The JIT then needs no runtime of its own.
  gatherConstructors(*translated, kConstruct);
  if (Error error = compileToObject(std::move(context), std::move(translated))
                        .moveInto(object.code))
    return reportFailure(module, std::move(error));
  for (StringRef message : getAssertions(module))
    object.assertions.push_back(message.str());
  return object;
}

Expected<std::unique_ptr<Executable>>
Executable::load(const HostObject &object) {
  auto fail = [](StringRef step, Error error) {
    return makeError("{0} failed: {1}", step,
                     StringRef(toString(std::move(error))).rtrim());
  };
  std::unique_ptr<Executable> executable(new Executable);
  if (Error error = link(MemoryBuffer::getMemBufferCopy(
                             object.code->getBuffer(),
                             object.code->getBufferIdentifier()),
                         object.hasBounds)
                        .moveInto(executable->jit))
    return fail("linking", std::move(error));
  if (Error error = construct(*executable->jit, object.blobs)
                        .moveInto(executable->weights))
    return fail("loading", std::move(error));
  dropSpareTemporaries();
  executable->assertions = object.assertions;
  return executable;
}

static orc::ExecutorAddr find(orc::LLJIT &jit, const Twine &name) {
  return expectedToOptional(jit.lookup(logos::abi::getExportedName(name)))
      .value_or(orc::ExecutorAddr());
}

Executable::Function Executable::getFunction(const Twine &name) const {
  return find(*jit, name + kAdapterSuffix).toPtr<Function>();
}

const void *Executable::getSymbol(const Twine &name) const {
  return find(*jit, name).toPtr<const void *>();
}

Error Executable::call(Function function, ArrayRef<void *> arguments) const {
  int status = function(arguments.data());
  if (status == logos::abi::kSuccess)
    return Error::success();
  if (status == logos::abi::kOutOfMemory)
    return makeError("the program ran out of memory");
  return makeError("assertion failed at {0}",
                   assertions[status - logos::abi::kFirstAssertion]);
}
