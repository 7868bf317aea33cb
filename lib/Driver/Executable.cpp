//===- Executable.cpp - Lowered code, loaded into this process ------------===//

#include "logos/Driver/Executable.h"

#include "Codegen.h"
#include "logos/Driver/Errors.h"
#include "logos/Transforms/ABI.h"

#include "mlir/IR/Diagnostics.h"
#include "mlir/Target/LLVMIR/Export.h"
#include "llvm/ExecutionEngine/Orc/ExecutionUtils.h"
#include "llvm/ExecutionEngine/Orc/LLJIT.h"
#include "llvm/IR/IRBuilder.h"

using namespace llvm;
using logos::Executable;

constexpr StringLiteral kAdapterSuffix = ".adapter";
constexpr StringLiteral kConstruct = "logos.construct";

static IRBuilder<> defineFunction(Module &module, const Twine &name,
                                  FunctionType *type) {
  auto *function =
      Function::Create(type, Function::ExternalLinkage, name, module);
  function->setDoesNotThrow();
  return IRBuilder<>(BasicBlock::Create(module.getContext(), "", function));
}

/// Gives each entry point a twin that takes its arguments as an array, since
/// C++ cannot make a call whose number of arguments is known only at run time.
static void addAdapters(Module &module) {
  SmallVector<Function *> entries;
  for (Function &function : module)
    if (!function.isDeclaration() && function.hasExternalLinkage())
      entries.push_back(&function);

  Type *pointer = PointerType::getUnqual(module.getContext());
  for (Function *entry : entries) {
    IRBuilder<> b = defineFunction(
        module, entry->getName() + kAdapterSuffix,
        FunctionType::get(entry->getReturnType(), pointer, false));
    Value *array = b.GetInsertBlock()->getParent()->getArg(0);
    SmallVector<Value *> arguments;
    for (size_t i = 0; i < entry->arg_size(); ++i)
      arguments.push_back(
          b.CreateLoad(pointer, b.CreateConstGEP1_64(pointer, array, i)));
    b.CreateRet(b.CreateCall(entry, arguments));
  }
}

/// Replaces the list of constructors by a function that calls them, so that
/// the JIT needs no runtime of its own.
static void gatherConstructors(Module &module) {
  IRBuilder<> b = defineFunction(
      module, kConstruct,
      FunctionType::get(Type::getVoidTy(module.getContext()), false));
  for (orc::CtorDtorIterator::Element constructor :
       orc::getConstructors(module))
    b.CreateCall(constructor.Func);
  b.CreateRetVoid();
  if (GlobalVariable *list = module.getGlobalVariable("llvm.global_ctors"))
    list->eraseFromParent();
}

static Expected<std::unique_ptr<orc::LLJIT>>
link(std::unique_ptr<MemoryBuffer> object) {
  auto jit =
      orc::LLJITBuilder().setPlatformSetUp(orc::setUpInactivePlatform).create();
  if (!jit)
    return jit;
  // A failed lookup says only that linking failed; the reporter is told why.
  auto reason = std::make_shared<std::string>();
  (*jit)->getExecutionSession().setErrorReporter(
      [reason](Error error) { *reason = toString(std::move(error)); });
  if (Error error = (*jit)->addObjectFile(std::move(object)))
    return error;

  Expected<orc::ExecutorAddr> construct = (*jit)->lookup(kConstruct);
  if (!construct) {
    std::string symptom = toString(construct.takeError());
    return createStringError(reason->empty() ? symptom : *reason);
  }
  construct->toPtr<void()>()();
  return jit;
}

Executable::Executable() = default;
Executable::~Executable() = default;

std::unique_ptr<Executable> Executable::load(mlir::ModuleOp module) {
  auto fail = [&](StringRef step, Error error) {
    mlir::emitError(mlir::UnknownLoc::get(module.getContext()))
        << step
        << " failed: " << StringRef(toString(std::move(error))).rtrim().str();
    return nullptr;
  };

  auto context = std::make_unique<LLVMContext>();
  std::unique_ptr<Module> translated =
      mlir::translateModuleToLLVMIR(module, *context);
  if (!translated)
    return nullptr;
  addAdapters(*translated);
  gatherConstructors(*translated);
  auto object = compileToObject(std::move(context), std::move(translated));
  if (!object)
    return fail("code generation", object.takeError());

  std::unique_ptr<Executable> executable(new Executable);
  if (Error error = link(std::move(*object)).moveInto(executable->jit))
    return fail("linking", std::move(error));
  if (auto messages =
          module->getAttrOfType<mlir::ArrayAttr>(logos::abi::kAssertionsAttr))
    for (mlir::Attribute message : messages)
      if (auto text = mlir::dyn_cast<mlir::StringAttr>(message))
        executable->assertions.push_back(text.str());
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
