//===- Builtin.cpp - The targets that Logos comes with --------------------===//

#include "logos/Target/CPU/Backend/Backend.h"
#include "logos/Target/CUDA/Backend/Backend.h"
#include "logos/Target/Reference/Backend/Backend.h"
#include "logos/Target/Tensix/Backend/Backend.h"

/// Those that `Target` names come first, and in its order.
std::vector<std::unique_ptr<logos::Backend>> logos::createBuiltinBackends() {
  std::vector<std::unique_ptr<Backend>> backends;
  backends.push_back(createReferenceBackend());
  backends.push_back(createCpuBackend());
  backends.push_back(createTensixBackend());
  backends.push_back(createCudaBackend());
  backends.push_back(createEmulatedCudaBackend());
  return backends;
}
