//===- ChipCode.cpp - A chip's code, called with the others ---------------===//
//
// Ranks that had different arguments or weights would each give a mixture of
// their results. So every call first compares a hash of all that it is given.
//
//===----------------------------------------------------------------------===//

#include "ChipCode.h"

#include "logos/Driver/Ranks.h"
#include "logos/Runtime/Chips.h"
#include "logos/Transforms/Utils.h"

#include "mlir/IR/DialectResourceBlobManager.h"

using namespace mlir;
using namespace logos;

uint64_t logos::fingerprintProgram(const Job &job,
                                   const Description &description) {
  OwningOpRef<ModuleOp> module = job.program.clone(job.options.stationary);
  std::string text;
  llvm::raw_string_ostream os(text);
  module->print(os, OpPrintingFlags()
                        .elideLargeElementsAttrs()
                        .elideLargeResourceString()
                        .assumeVerified());
  for (Knobs knobs : description.contractions) {
    knobs.tier.reset();
    printKnobs(os, knobs);
  }
  uint64_t hash = logosHashBytes(0, text.data(), text.size());
  module->walk([&](Operation *op) {
    for (NamedAttribute attribute : op->getAttrDictionary()) {
      ArrayRef<char> bytes = getStoredBytes(attribute.getValue());
      hash = logosHashBytes(hash, bytes.data(), bytes.size());
    }
  });
  return hash;
}

namespace {
/// What the ranks compare before a call.
struct Interface {
  uint64_t fingerprint = 0;
  std::vector<ArrayType> arguments;
  SmallVector<unsigned> stationary;
};

class ChipCode : public Runnable {
public:
  ChipCode(std::unique_ptr<Runnable> code, Interface interface)
      : code(std::move(code)), interface(std::move(interface)) {}

  bool packsStationary() const override { return code->packsStationary(); }
  ArrayRef<uint8_t> getPacked() const override { return code->getPacked(); }
  llvm::Error findExtents(ArrayRef<int64_t> given,
                          MutableArrayRef<int64_t> found) const override {
    return code->findExtents(given, found);
  }

  llvm::Error prepare(ArrayRef<void *> arguments) override {
    if (!packsStationary())
      return llvm::Error::success();
    uint64_t hash = interface.fingerprint;
    for (unsigned index : interface.stationary)
      hash = logosHashBytes(hash, arguments[index],
                            interface.arguments[index].getByteSize());
    packedHash = hash;
    return runOnRanks(hash, [&] { return code->prepare(arguments); });
  }

  llvm::Error run(ArrayRef<void *> arguments,
                  ArrayRef<void *> results) const override {
    size_t count = countUnknown(interface.arguments);
    const auto *extents =
        static_cast<const int64_t *>(count == 0 ? nullptr : results.back());
    uint64_t hash = logosHashBytes(interface.fingerprint + packedHash, extents,
                                   count * sizeof(int64_t));
    for (auto [index, declared] : llvm::enumerate(interface.arguments)) {
      if (declared.isState ||
          (packsStationary() &&
           llvm::binary_search(interface.stationary, index)))
        continue;
      ArrayType type = declared;
      const int64_t *bound = type.bounds.begin();
      for (int64_t &extent : type.shape) {
        if (extent != ArrayType::kDynamic)
          continue;
        // The call will refuse such an extent, and the array may not be so
        // long.
        extent = uint64_t(*extents) > uint64_t(*bound++) ? 0 : *extents;
        ++extents;
      }
      hash = logosHashBytes(hash, arguments[index], type.getByteSize());
    }
    return runOnRanks(hash, [&] { return code->run(arguments, results); });
  }

private:
  std::unique_ptr<Runnable> code;
  Interface interface;
  uint64_t packedHash = 0;
};

/// It keeps no image, since each rank has its own code.
struct ChipArtifact final : Artifact {
  llvm::Expected<std::unique_ptr<Runnable>> load() const override {
    llvm::Expected<std::unique_ptr<Runnable>> own = code->load();
    if (!own)
      return own.takeError();
    return std::make_unique<ChipCode>(std::move(*own), interface);
  }

  std::unique_ptr<Artifact> code;
  Interface interface;
};
} // namespace

std::unique_ptr<Artifact> logos::callWithRanks(std::unique_ptr<Artifact> code,
                                               const Job &job,
                                               const Description &description) {
  if (!code || !description.outside.chips)
    return code;
  auto artifact = std::make_unique<ChipArtifact>();
  artifact->code = std::move(code);
  artifact->interface = {fingerprintProgram(job, description),
                         job.program.getSignature().arguments,
                         job.options.stationary};
  return artifact;
}
