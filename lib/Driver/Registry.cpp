//===- Registry.cpp - The targets, by value and by name -------------------===//

#include "logos/Driver/Backend.h"
#include "logos/Support/Errors.h"

using namespace mlir;
using namespace logos;

static std::vector<std::unique_ptr<Backend>> &getRegistry() {
  // A thread may use a back end while another exits.
  static auto &backends = *new auto(createBuiltinBackends());
  return backends;
}

static std::optional<Target>
findTargetIf(function_ref<bool(const TargetInfo &)> wanted) {
  for (auto [index, backend] : llvm::enumerate(getRegistry()))
    if (wanted(backend->info))
      return static_cast<Target>(index);
  return std::nullopt;
}

ArrayRef<std::unique_ptr<Backend>> logos::getBackends() {
  return getRegistry();
}

const Backend &logos::getBackend(Target target) {
  return *getBackends()[llvm::to_underlying(target)];
}

StringRef logos::stringifyTarget(Target target) {
  return getBackend(target).info.name;
}

std::optional<Target> logos::findTarget(StringRef name) {
  return findTargetIf([&](const TargetInfo &info) {
    return normalizeKeyword(info.name) == normalizeKeyword(name);
  });
}

Target logos::getOracle() {
  return *findTargetIf([](const TargetInfo &info) { return info.isOracle; });
}

llvm::Expected<Target> logos::registerTarget(std::unique_ptr<Backend> backend) {
  if (findTarget(backend->info.name))
    return makeError("there is already a target named '{0}'",
                     backend->info.name);
  getRegistry().push_back(std::move(backend));
  return static_cast<Target>(getRegistry().size() - 1);
}
