//===- HostCode.cpp - Calls an entry point through its C interface --------===//

#include "Backend.h"
#include "Weights.h"

#include "logos/Driver/Errors.h"
#include "logos/Driver/Executable.h"
#include "logos/Target/CPU/Tier.h"
#include "logos/Transforms/ABI.h"

using namespace llvm;
using namespace logos;

namespace {
class HostCode : public Runnable {
public:
  HostCode(std::unique_ptr<Executable> loaded, const Job &job)
      : code(std::move(loaded)), stationary(job.options.stationary) {
    StringRef entry = job.program.getEntry();
    entryFunction = code->getFunction(entry);
    prepareFunction = code->getFunction(entry + abi::kPrepareSuffix);
    if (prepareFunction)
      packedBytes = *static_cast<const int64_t *>(
          code->getSymbol(entry + abi::kPackedBytesSuffix));
  }

  bool hasEntry() const { return entryFunction; }
  bool packsStationary() const override { return prepareFunction; }

  Error prepare(ArrayRef<void *> arguments) override {
    if (!packsStationary())
      return Error::success();
    packed.reset();
    Expected<Buffer> buffer = allocateZeros(packedBytes);
    if (!buffer)
      return buffer.takeError();
    SmallVector<void *> pointers;
    for (unsigned index : stationary)
      pointers.push_back(arguments[index]);
    pointers.push_back(buffer->data());
    if (Error error = code->call(prepareFunction, pointers))
      return error;
    packed = shareWeights(std::move(*buffer));
    return Error::success();
  }

  Error run(ArrayRef<void *> arguments,
            ArrayRef<void *> results) const override {
    if (packsStationary() && !packed)
      return makeError("the stationary arguments have not been prepared");
    SmallVector<void *, 16> pointers;
    for (auto [index, argument] : enumerate(arguments)) {
      if (!packsStationary() || !binary_search(stationary, index))
        pointers.push_back(argument);
      else if (index == stationary.front())
        pointers.push_back(packed->data());
    }
    append_range(pointers, results);
    return code->call(entryFunction, pointers);
  }

private:
  std::unique_ptr<Executable> code;
  Executable::Function entryFunction = nullptr, prepareFunction = nullptr;
  SmallVector<unsigned> stationary;
  uint64_t packedBytes = 0;
  Weights packed;
};
} // namespace

std::unique_ptr<Runnable> logos::loadHostCode(const Job &job) {
  cpu::dropMissingFeatures(job.module);
  std::unique_ptr<Executable> executable = Executable::load(job.module);
  if (!executable)
    return nullptr;
  auto code = std::make_unique<HostCode>(std::move(executable), job);
  if (code->hasEntry())
    return code;
  mlir::emitError(mlir::ModuleOp(job.module).getLoc())
      << "'" << job.program.getEntry() << "' has no entry point";
  return nullptr;
}
