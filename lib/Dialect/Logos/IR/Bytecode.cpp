//===- Bytecode.cpp - The dialect's version in bytecode -------------------===//

#include "Bytecode.h"

#include <array>

using namespace mlir;
using namespace logos;

/// Entry `i` rewrites IR of version `i + 1` as the next version, before it is
/// verified. Bytecode with no version has the form of version 1, but MLIR calls
/// no hook for it, so the ops must go on accepting that form.
static constexpr std::array<LogicalResult (*)(Operation *), 0> kUpgrades{};
static constexpr uint64_t kCurrentVersion = kUpgrades.size() + 1;

namespace {
struct LogosVersion : DialectVersion {
  explicit LogosVersion(uint64_t number) : number(number) {}
  uint64_t number;
};
} // namespace

void LogosBytecode::writeVersion(DialectBytecodeWriter &writer) const {
  writer.writeVarInt(kCurrentVersion);
}

std::unique_ptr<DialectVersion>
LogosBytecode::readVersion(DialectBytecodeReader &reader) const {
  uint64_t number = 0;
  if (failed(reader.readVarInt(number)))
    return nullptr;
  if (number >= 1 && number <= kCurrentVersion)
    return std::make_unique<LogosVersion>(number);
  reader.emitError() << "this bytecode has version " << number
                     << " of the logos dialect, but this Logos reads versions "
                     << "1 to " << kCurrentVersion
                     << (number ? "; use a newer Logos" : "");
  return nullptr;
}

LogicalResult
LogosBytecode::upgradeFromVersion(Operation *root,
                                  const DialectVersion &version) const {
  uint64_t number = static_cast<const LogosVersion &>(version).number;
  for (auto upgrade : llvm::drop_begin(kUpgrades, number - 1))
    if (failed(upgrade(root)))
      return failure();
  return success();
}
