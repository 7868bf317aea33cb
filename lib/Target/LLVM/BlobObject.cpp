//===- BlobObject.cpp - Large constants as object files -------------------===//

#include "logos/Target/LLVM/Blobs.h"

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
#include "llvm/Support/SmallVectorMemoryBuffer.h"

using namespace llvm;

constexpr unsigned kBlobAlignment = 64;

/// Both a member of an archive and a fragment in LLVM have a largest size.
constexpr size_t kMostObjectBytes = size_t(1) << 30;

static Expected<std::unique_ptr<MemoryBuffer>>
emitConstants(const Triple &triple,
              ArrayRef<std::pair<StringRef, std::string>> symbols) {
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
  // On x86 a linker puts this after all that code must reach within 2 GiB.
  streamer->switchSection(context.getELFSection(
      ".lrodata", ELF::SHT_PROGBITS,
      ELF::SHF_ALLOC | (triple.isX86() ? ELF::SHF_X86_64_LARGE : 0)));
  for (const auto &[image, name] : symbols) {
    MCSymbol *symbol = context.getOrCreateSymbol(name);
    streamer->emitSymbolAttribute(symbol, MCSA_Global);
    streamer->emitSymbolAttribute(symbol, MCSA_Hidden);
    streamer->emitValueToAlignment(Align(kBlobAlignment));
    streamer->emitLabel(symbol);
    for (size_t at = 0; at < image.size(); at += kMostObjectBytes)
      streamer->emitBytes(image.substr(at, kMostObjectBytes));
  }
  streamer->finish();
  return std::make_unique<SmallVectorMemoryBuffer>(
      std::move(object), /*RequiresNullTerminator=*/false);
}

Expected<std::vector<std::unique_ptr<MemoryBuffer>>>
logos::ConstantPool::emitObjects(const Triple &triple) const {
  std::vector<std::unique_ptr<MemoryBuffer>> objects;
  for (ArrayRef rest = symbols.getArrayRef(); !rest.empty();) {
    size_t count = 0;
    for (size_t bytes = 0; count < rest.size() && bytes < kMostObjectBytes;)
      bytes += rest[count++].first.size();
    if (Error error = emitConstants(triple, rest.take_front(count))
                          .moveInto(objects.emplace_back()))
      return error;
    rest = rest.drop_front(count);
  }
  return objects;
}
