//===- Kernel.cpp - A program compiled for one target ---------------------===//

#include "logos/Driver/Kernel.h"

#include "Backend.h"
#include "logos/Driver/Errors.h"

using namespace mlir;
using namespace logos;

llvm::Expected<Kernel> Kernel::compile(const Program &program,
                                       const CompileOptions &options) {
  if (program.countDynamicExtents() != 0)
    return makeError("'{0}' has '?' extents, and must be specialised first",
                     program.getEntry());
  Kernel kernel;
  kernel.signature = program.getSignature();
  auto load = [&](const Backend &backend, const Job &job) {
    kernel.code = backend.load(job, kernel.description);
    return success(kernel.code != nullptr);
  };
  if (llvm::Error error =
          withBackend(program, options, kernel.description, load))
    return error;
  return kernel;
}

llvm::Error Kernel::prepare(ArrayRef<void *> arguments) {
  assert(arguments.size() == signature.arguments.size());
  return code->prepare(arguments);
}

llvm::Error Kernel::run(ArrayRef<void *> arguments,
                        ArrayRef<void *> results) const {
  assert(arguments.size() == signature.arguments.size() &&
         results.size() == signature.results.size());
  return code->run(arguments, results);
}
