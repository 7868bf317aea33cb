//===- Functions.cpp - Small functions, written in LLVM IR ----------------===//

#include "logos/Target/LLVM/Codegen.h"

#include "llvm/ExecutionEngine/Orc/ExecutionUtils.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/Module.h"

using namespace llvm;

GlobalVariable *logos::definePrivate(Module &module, Constant *value,
                                     bool isConstant) {
  return new GlobalVariable(module, value->getType(), isConstant,
                            GlobalValue::PrivateLinkage, value);
}

Function *logos::startFunction(IRBuilderBase &b, Module &module,
                               const Twine &name, FunctionType *type) {
  auto *function =
      Function::Create(type, Function::ExternalLinkage, name, module);
  function->setDoesNotThrow();
  b.SetInsertPoint(BasicBlock::Create(b.getContext(), "", function));
  return function;
}

Value *logos::callByName(IRBuilderBase &b, StringRef name, Type *result,
                         ArrayRef<Value *> arguments) {
  SmallVector<Type *> types;
  for (Value *argument : arguments)
    types.push_back(argument->getType());
  return b.CreateCall(b.GetInsertBlock()->getModule()->getOrInsertFunction(
                          name, FunctionType::get(result, types, false)),
                      arguments);
}

void logos::returnIf(IRBuilderBase &b, Value *condition,
                     function_ref<Value *()> result) {
  Function *function = b.GetInsertBlock()->getParent();
  auto *leave = BasicBlock::Create(b.getContext(), "", function);
  auto *stay = BasicBlock::Create(b.getContext(), "", function);
  b.CreateCondBr(condition, leave, stay);
  b.SetInsertPoint(leave);
  b.CreateRet(result());
  b.SetInsertPoint(stay);
}

void logos::gatherConstructors(Module &module, const Twine &name) {
  IRBuilder<> b(module.getContext());
  startFunction(b, module, name, FunctionType::get(b.getVoidTy(), false));
  for (orc::CtorDtorIterator::Element constructor :
       orc::getConstructors(module))
    b.CreateCall(constructor.Func);
  b.CreateRetVoid();
  if (GlobalVariable *list = module.getGlobalVariable("llvm.global_ctors"))
    list->eraseFromParent();
}

Function *logos::defineArrayAdapter(Function &callee, const Twine &name) {
  IRBuilder<> b(callee.getContext());
  Function *adapter = startFunction(
      b, *callee.getParent(), name,
      FunctionType::get(callee.getReturnType(), b.getPtrTy(), false));
  SmallVector<Value *> arguments;
  for (Argument &pointer : callee.args())
    arguments.push_back(
        b.CreateLoad(pointer.getType(),
                     b.CreateConstGEP1_64(b.getPtrTy(), adapter->getArg(0),
                                          pointer.getArgNo())));
  Value *result = b.CreateCall(&callee, arguments);
  b.CreateRet(result->getType()->isVoidTy() ? nullptr : result);
  return adapter;
}
