//===- ReferenceBackend.cpp - Runs a program as plain loops ---------------===//

#include "Backend.h"

#include "logos/Pipelines/ReferencePipeline.h"

using namespace mlir;
using namespace logos;

static std::unique_ptr<Runnable> loadReference(const Job &job,
                                               Description &description) {
  description.plans = "The reference runs every op as plain loops.\n";
  if (failed(runPipeline(job.module, buildReferencePipeline)))
    return nullptr;
  return loadHostCode(job);
}

const Backend logos::referenceBackend = {loadReference, nullptr};
