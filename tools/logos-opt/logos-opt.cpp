//===- logos-opt.cpp - Runs passes and pipelines on IR --------------------===//

#include "../Common/Tool.h"
#include "logos/Driver/Reading.h"
#include "logos/Pipelines/Registration.h"
#include "logos/Support/Files.h"

#include "mlir/Bytecode/BytecodeReader.h"
#include "mlir/IR/DialectRegistry.h"
#include "mlir/IR/MLIRContext.h"
#include "mlir/InitAllPasses.h"
#include "mlir/Tools/mlir-opt/MlirOptMain.h"
#include "llvm/Support/InitLLVM.h"

using namespace llvm;

/// Text may be several programs, or have errors on purpose. If it crashes the
/// parser, that is an error like any other crash of this tool.
static Error checkSource(MemoryBufferRef source,
                         const mlir::DialectRegistry &registry,
                         const mlir::MlirOptMainConfig &config) {
  if (!mlir::isBytecode(source))
    return logos::checkBrackets(source);
  mlir::MLIRContext context(registry, mlir::MLIRContext::Threading::DISABLED);
  context.allowUnregisteredDialects(config.shouldAllowUnregisteredDialects());
  return logos::checkReadable(source, context);
}

/// MLIR's own main refuses a byte-order mark, and deletes the earlier output
/// when it fails. Sets `passed` unless MLIR has reported an error.
static Error optimize(StringRef input, StringRef output,
                      mlir::DialectRegistry &registry, bool &passed) {
  if (Error error = logos::checkOutputsAreDistinct(output.str(), input))
    return error;
  auto config = mlir::MlirOptMainConfig::createFromCLOptions();
  std::unique_ptr<MemoryBuffer> source = MemoryBuffer::getMemBuffer("");
  if (!config.shouldShowDialects() && !config.shouldListPasses())
    if (Error error = logos::readFile(input).moveInto(source))
      return error;
  if (Error error =
          logos::dropByteOrderMark(std::move(source)).moveInto(source))
    return error;
  if (Error error = checkSource(*source, registry, config))
    return error;
  logos::Outputs outputs;
  if (Error error = outputs.add(output, [&](raw_ostream &os) {
        passed = succeeded(
            mlir::MlirOptMain(os, std::move(source), registry, config));
      }))
    return error;
  return passed ? outputs.commit() : Error::success();
}

int main(int argc, char **argv) {
  InitLLVM stackTraces(argc, argv, /*InstallPipeSignalExitHandler=*/false);
  logos::turnSignalsIntoErrors();
  mlir::registerAllPasses();
  mlir::DialectRegistry registry;
  logos::registerAll(registry);
  auto [input, output] = mlir::registerAndParseCLIOptions(
      argc, argv, "Logos optimizer driver\n", registry);
  bool passed = false;
  int status = logos::report(optimize(input, output, registry, passed));
  return passed ? status : EXIT_FAILURE;
}
