//===- HostCode.cpp - Calls an entry point through its C interface --------===//

#include "logos/Target/LLVM/HostCode.h"

#include "Temporaries.h"

#include "Listing.h"
#include "Weights.h"

#include "logos/Driver/Image.h"
#include "logos/Support/Errors.h"
#include "logos/Target/LLVM/Executable.h"
#include "logos/Transforms/ABI.h"

#include "llvm/ADT/ScopeExit.h"

using namespace llvm;
using namespace logos;

namespace {
class HostCode : public Runnable {
public:
  HostCode(std::unique_ptr<Executable> loaded, StringRef entry,
           ArrayRef<unsigned> stationary)
      : code(std::move(loaded)), stationary(stationary) {
    entryFunction = code->getFunction(entry);
    prepareFunction = code->getFunction(entry + abi::kPrepareSuffix);
    extentsFunction = code->getFunction(entry + abi::kExtentsSuffix);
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
    // The temporaries of packing are far larger than a run's.
    scope_exit release(dropSpareTemporaries);
    if (Error error = code->call(prepareFunction, pointers))
      return error;
    packed = shareWeights(std::move(*buffer));
    return Error::success();
  }

  ArrayRef<uint8_t> getPacked() const override {
    return packed ? packed->bytes() : ArrayRef<uint8_t>();
  }

  bool adoptPacked(Buffer buffer) override {
    if (!packsStationary() || buffer.bytes().size() != packedBytes)
      return false;
    packed = shareWeights(std::move(buffer));
    return true;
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

  Error findExtents(ArrayRef<int64_t> given,
                    MutableArrayRef<int64_t> found) const override {
    SmallVector<int64_t> numbers(given);
    return code->call(extentsFunction, {numbers.data(), found.data()});
  }

private:
  std::unique_ptr<Executable> code;
  Executable::Function entryFunction = nullptr, prepareFunction = nullptr,
                       extentsFunction = nullptr;
  SmallVector<unsigned> stationary;
  uint64_t packedBytes = 0;
  Weights packed;
};

struct HostArtifact final : Artifact {
  Expected<std::unique_ptr<Runnable>> load() const override {
    Expected<std::unique_ptr<Executable>> executable = Executable::load(object);
    if (!executable)
      return executable.takeError();
    auto code =
        std::make_unique<HostCode>(std::move(*executable), entry, stationary);
    if (!code->hasEntry())
      return makeError("'{0}' has no entry point", entry);
    return code;
  }

  bool write(ImageWriter &writer) const override {
    writer.writeText(entry);
    writer.writeNumbers(stationary);
    writer.writeText(object.code->getBuffer());
    writer.writeNumber(object.hasBounds);
    writer.writeNumber(object.assertions.size());
    for (StringRef message : object.assertions)
      writer.writeText(message);
    writer.writeNumber(object.blobs.size());
    for (const Blob &blob : object.blobs) {
      writer.writeText(blob.slot);
      writer.writeText(blob.bytes);
      writer.writeNumber(blob.size);
      writer.writeNumber(blob.outlivesLoading);
    }
    return true;
  }

  HostObject object;
  std::string entry;
  SmallVector<unsigned> stationary;
};
} // namespace

std::unique_ptr<Artifact> logos::readHostCode(ImageReader &reader) {
  auto artifact = std::make_unique<HostArtifact>();
  HostObject &object = artifact->object;
  artifact->entry = reader.readText();
  append_range(artifact->stationary, reader.readNumbers());
  object.code = MemoryBuffer::getMemBuffer(reader.readText(), artifact->entry,
                                           /*RequiresNullTerminator=*/false);
  object.hasBounds = reader.readNumber();
  object.assertions.resize(reader.readCount());
  for (std::string &message : object.assertions)
    message = reader.readText();
  object.blobs.resize(reader.readCount());
  for (Blob &blob : object.blobs) {
    blob.slot = reader.readText();
    blob.bytes = reader.readText();
    blob.size = reader.readNumber();
    blob.outlivesLoading = reader.readNumber();
  }
  return artifact;
}

std::unique_ptr<Artifact> logos::compileHostCode(const Job &job) {
  mlir::FailureOr<HostObject> object = HostObject::compile(job.module);
  if (failed(object))
    return nullptr;
  if (job.finalCode)
    printListing(*object->code, *job.finalCode);
  auto artifact = std::make_unique<HostArtifact>();
  artifact->object = std::move(*object);
  artifact->object.hasBounds = job.program.hasBounds();
  artifact->entry = job.program.getEntry();
  artifact->stationary = job.options.stationary;
  return artifact;
}
