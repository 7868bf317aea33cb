//===- Bytecode.cpp - The version of the dialect's bytecode ---------------===//

#include "Bytecode.h"

#include "logos/Dialect/Tensix/IR/TensixOps.h"

using namespace mlir;
using namespace logos::tensix;

/// Files with no version are older, and their transfers have no offsets.
constexpr uint64_t kTensixVersion = 1;

void TensixBytecode::writeVersion(DialectBytecodeWriter &writer) const {
  writer.writeVarInt(kTensixVersion);
}

std::unique_ptr<DialectVersion>
TensixBytecode::readVersion(DialectBytecodeReader &reader) const {
  uint64_t number = 0;
  if (failed(reader.readVarInt(number)))
    return nullptr;
  if (number == kTensixVersion)
    return std::make_unique<DialectVersion>();
  reader.emitError() << "the file has version " << number
                     << " of the tensix dialect, but this Logos reads version "
                     << kTensixVersion;
  return nullptr;
}

template <typename Properties>
static LogicalResult readHostView(DialectBytecodeReader &reader,
                                  OperationState &state) {
  auto &view = state.getOrAddProperties<Properties>();
  if (failed(reader.readAttribute(view.sizes)) ||
      failed(reader.readAttribute(view.strides)))
    return failure();
  if (failed(reader.getDialectVersion<TensixDialect>()))
    return success();
  return reader.readOptionalAttribute(view.offset);
}

template <typename Properties>
static void writeHostView(DialectBytecodeWriter &writer,
                          const Properties &view) {
  writer.writeAttribute(view.sizes);
  writer.writeAttribute(view.strides);
  writer.writeOptionalAttribute(view.offset);
}

LogicalResult TilizeOp::readProperties(DialectBytecodeReader &reader,
                                       OperationState &state) {
  return readHostView<Properties>(reader, state);
}

void TilizeOp::writeProperties(DialectBytecodeWriter &writer) {
  writeHostView(writer, getProperties());
}

LogicalResult UntilizeOp::readProperties(DialectBytecodeReader &reader,
                                         OperationState &state) {
  return readHostView<Properties>(reader, state);
}

void UntilizeOp::writeProperties(DialectBytecodeWriter &writer) {
  writeHostView(writer, getProperties());
}
