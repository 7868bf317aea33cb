//===- BlobObject.cpp - Large constants as an object file -----------------===//

#include "Blobs.h"

#include "llvm/BinaryFormat/ELF.h"
#include "llvm/MC/MCAsmBackend.h"
#include "llvm/MC/MCAsmInfo.h"
#include "llvm/MC/MCCodeEmitter.h"
#include "llvm/MC/MCContext.h"
#include "llvm/MC/MCInstrInfo.h"
#include "llvm/MC/MCObjectFileInfo.h"
#include "llvm/MC/MCObjectWriter.h"
#include "llvm/MC/MCRegisterInfo.h"
#include "llvm/MC/MCSectionELF.h"
#include "llvm/MC/MCStreamer.h"
#include "llvm/MC/MCSubtargetInfo.h"
#include "llvm/MC/MCTargetOptions.h"
#include "llvm/MC/TargetRegistry.h"

using namespace llvm;

constexpr unsigned kBlobAlignment = 64;

Expected<std::string>
logos::ConstantPool::emitObject(const Triple &triple) const {
  std::string message;
  const llvm::Target *target = TargetRegistry::lookupTarget(triple, message);
  if (!target)
    return createStringError(message);
  MCTargetOptions options;
  std::unique_ptr<MCRegisterInfo> registers(target->createMCRegInfo(triple));
  std::unique_ptr<MCAsmInfo> syntax(
      target->createMCAsmInfo(*registers, triple, options));
  std::unique_ptr<MCSubtargetInfo> cpu(
      target->createMCSubtargetInfo(triple, "", ""));
  std::unique_ptr<MCInstrInfo> instructions(target->createMCInstrInfo());
  MCContext context(triple, syntax.get(), registers.get(), cpu.get());
  std::unique_ptr<MCObjectFileInfo> sections(
      target->createMCObjectFileInfo(context, /*PIC=*/true));
  context.setObjectFileInfo(sections.get());

  SmallString<0> object;
  raw_svector_ostream os(object);
  std::unique_ptr<MCAsmBackend> backend(
      target->createMCAsmBackend(*cpu, *registers, options));
  std::unique_ptr<MCObjectWriter> writer = backend->createObjectWriter(os);
  std::unique_ptr<MCStreamer> streamer(target->createMCObjectStreamer(
      triple, context, std::move(backend), std::move(writer),
      std::unique_ptr<MCCodeEmitter>(
          target->createMCCodeEmitter(*instructions, context)),
      *cpu));
  // Without this section, a linker would make the stack executable.
  streamer->switchSection(
      context.getELFSection(".note.GNU-stack", ELF::SHT_PROGBITS, 0));
  streamer->switchSection(sections->getReadOnlySection());
  for (const auto &[image, name] : symbols) {
    MCSymbol *symbol = context.getOrCreateSymbol(name);
    streamer->emitSymbolAttribute(symbol, MCSA_Global);
    streamer->emitSymbolAttribute(symbol, MCSA_Hidden);
    streamer->emitValueToAlignment(Align(kBlobAlignment));
    streamer->emitLabel(symbol);
    streamer->emitBytes(image);
  }
  streamer->finish();
  return std::string(object);
}
