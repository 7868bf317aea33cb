//===- ReferenceBackend.cpp - Plain loops, the oracle of every target -----===//

#include "logos/Target/Reference/Backend/Backend.h"

#include "logos/Pipelines/LowerToLLVM.h"
#include "logos/Pipelines/ReferencePipeline.h"
#include "logos/Target/LLVM/HostCode.h"

#include "mlir/Pass/PassRegistry.h"

using namespace mlir;
using namespace logos;

void logos::buildReferencePipeline(OpPassManager &pm) {
  buildMeaningPipeline(pm);
  buildLowerToLLVMPipeline(pm);
}

void logos::registerReferencePipeline() {
  PassPipelineRegistration<>("logos-to-reference",
                             "Lower a program to plain loops in LLVM",
                             buildReferencePipeline);
}

namespace {
struct ReferenceBackend final : Backend {
  ReferenceBackend() : Backend({.name = "reference", .isOracle = true}) {}

  void registerPasses() const override { registerReferencePipeline(); }

  std::unique_ptr<Artifact> compile(const Job &job, ArrayRef<Plan>,
                                    Description &description) const override {
    description.plans = "The reference runs every op as plain loops.\n";
    if (failed(runPipeline(job.module, buildReferencePipeline)))
      return nullptr;
    return compileHostCode(job);
  }

  std::unique_ptr<Artifact> readArtifact(ImageReader &reader) const override {
    return readHostCode(reader);
  }
};
} // namespace

std::unique_ptr<Backend> logos::createReferenceBackend() {
  return std::make_unique<ReferenceBackend>();
}
