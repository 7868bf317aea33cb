//===- Modules.cpp - The dialects' parsers, verifiers and checks ----------===//

#include "Targets.h"

#include "logos/Dialect/Logos/Transforms/Passes.h"
#include "logos/Pipelines/Registration.h"

#include "mlir/Bytecode/BytecodeReader.h"
#include "mlir/Bytecode/BytecodeWriter.h"
#include "mlir/IR/BuiltinOps.h"
#include "mlir/Parser/Parser.h"
#include "mlir/Pass/PassManager.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Regex.h"

using llvm::StringRef;
using logos::fuzz::require;
using OwnedModule = mlir::OwningOpRef<mlir::ModuleOp>;

/// A context never frees a type, and takes longer to make than an input to run.
static mlir::MLIRContext *getSharedContext() {
  constexpr int kInputsPerContext = 4096;
  static std::optional<mlir::MLIRContext> context;
  static int inputs = 0;
  if (inputs++ % kInputsPerContext == 0) {
    mlir::DialectRegistry registry;
    logos::registerDialects(registry);
    context.emplace(registry, mlir::MLIRContext::Threading::DISABLED);
    context->printOpOnDiagnostic(false);
    context->getDiagEngine().registerHandler([](mlir::Diagnostic &) {});
  }
  return &*context;
}

static OwnedModule parseModule(StringRef source, mlir::MLIRContext *context) {
  // The lexer needs a null at the end.
  return mlir::parseSourceString<mlir::ModuleOp>(source.str(), context);
}

static std::string printModule(mlir::ModuleOp module) {
  std::string text;
  llvm::raw_string_ostream os(text);
  module->print(os, mlir::OpPrintingFlags().assumeVerified());
  return text;
}

static bool startsAsBytecode(StringRef input) {
  return mlir::isBytecode(llvm::MemoryBufferRef(input, ""));
}

static void checkModule(StringRef input) {
  mlir::MLIRContext *context = getSharedContext();
  OwnedModule module = parseModule(input, context);
  if (!module)
    return;

  std::string text = printModule(*module), bytecode;
  llvm::raw_string_ostream os(bytecode);
  require(mlir::succeeded(mlir::writeBytecodeToFile(*module, os)),
          "a valid module has bytecode");
  // MLIR's reader of bytecode lets a negative extent through.
  if (startsAsBytecode(input) &&
      llvm::Regex("(tensor|memref|vector)<([][0-9?]+x)*\\[?-").match(text))
    return;
  for (StringRef saved : {StringRef(text), StringRef(bytecode)}) {
    OwnedModule again = parseModule(saved, context);
    require(again && printModule(*again) == text,
            "text and bytecode read back as what was saved:\n" + text);
  }

  // These go on where the verifiers stop. Each may refuse the module.
  for (auto create : {logos::createCheckDigitsPass, logos::createCheckRngdPass,
                      logos::createPlaceRegistersPass}) {
    mlir::PassManager passes(context);
    passes.addPass(create());
    passes.enableVerifier(false);
    std::ignore = passes.run(*module);
  }
}

void logos::fuzz::checkText(StringRef input) {
  if (!startsAsBytecode(input))
    checkModule(input);
}

void logos::fuzz::checkBytecode(StringRef input) {
  if (startsAsBytecode(input))
    checkModule(input);
}
