//===- Listing.cpp - Machine code as text ---------------------------------===//
//
// Disassembling the object shows the instructions that run, and leaves out the
// weights, which an assembly file would spell byte by byte.
//
//===----------------------------------------------------------------------===//

#include "Listing.h"

#include "llvm/MC/MCAsmInfo.h"
#include "llvm/MC/MCContext.h"
#include "llvm/MC/MCDisassembler/MCDisassembler.h"
#include "llvm/MC/MCInst.h"
#include "llvm/MC/MCInstPrinter.h"
#include "llvm/MC/MCInstrInfo.h"
#include "llvm/MC/MCRegisterInfo.h"
#include "llvm/MC/MCSubtargetInfo.h"
#include "llvm/MC/MCTargetOptions.h"
#include "llvm/MC/TargetRegistry.h"
#include "llvm/Object/ELFObjectFile.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/TargetSelect.h"

#include <map>
#include <mutex>

using namespace llvm;

namespace {
/// Text by its offset in a section.
using Notes = std::multimap<uint64_t, StringRef>;

class Disassembler {
public:
  Disassembler(const llvm::Target &target, const Triple &triple)
      : registers(target.createMCRegInfo(triple)),
        syntax(target.createMCAsmInfo(*registers, triple, MCTargetOptions())),
        subtarget(target.createMCSubtargetInfo(
            triple, "", triple.isAArch64() ? "+all" : "")),
        instructions(target.createMCInstrInfo()),
        context(triple, syntax.get(), registers.get(), subtarget.get()),
        decoder(target.createMCDisassembler(*subtarget, context)),
        printer(target.createMCInstPrinter(triple, 0, *syntax, *instructions,
                                           *registers)) {
    printer->setPrintBranchImmAsAddress(true);
  }

  void print(ArrayRef<uint8_t> code, const Notes &functions,
             const Notes &references, raw_ostream &os) const {
    for (uint64_t at = 0, size = 0; at < code.size(); at += size) {
      if (auto function = functions.find(at); function != functions.end())
        os << (at ? "\n" : "") << function->second << ":\n";
      os << formatv("{0,8:x}", at);
      MCInst instruction;
      if (decoder->getInstruction(instruction, size, code.drop_front(at), at,
                                  nulls()))
        printer->printInst(&instruction, getBranchBase(at, size), "",
                           *subtarget, os);
      size = std::max<uint64_t>(size, 1);
      for (auto &[_, name] : make_range(references.lower_bound(at),
                                        references.lower_bound(at + size)))
        os << "  " << syntax->getCommentString() << " " << name;
      os << "\n";
    }
  }

private:
  uint64_t getBranchBase(uint64_t at, uint64_t size) const {
    return context.getTargetTriple().isX86() ? at + size : at;
  }

  std::unique_ptr<MCRegisterInfo> registers;
  std::unique_ptr<MCAsmInfo> syntax;
  std::unique_ptr<MCSubtargetInfo> subtarget;
  std::unique_ptr<MCInstrInfo> instructions;
  MCContext context;
  std::unique_ptr<MCDisassembler> decoder;
  std::unique_ptr<MCInstPrinter> printer;
};
} // namespace

// LLVM has just written the object, so reading it cannot fail.

static Notes findFunctions(const object::SectionRef &code) {
  Notes functions;
  for (const object::SymbolRef &symbol : code.getObject()->symbols())
    if (code.containsSymbol(symbol) &&
        cantFail(symbol.getType()) == object::SymbolRef::ST_Function)
      functions.emplace(cantFail(symbol.getValue()),
                        cantFail(symbol.getName()));
  return functions;
}

static Notes findReferences(const object::SectionRef &code) {
  Notes references;
  for (const object::SectionRef &table : code.getObject()->sections())
    if (cantFail(table.getRelocatedSection()) == object::section_iterator(code))
      for (const object::RelocationRef &relocation : table.relocations())
        references.emplace(relocation.getOffset(),
                           cantFail(relocation.getSymbol()->getName()));
  return references;
}

void logos::printListing(MemoryBufferRef bytes, raw_ostream &os) {
  static std::once_flag once;
  std::call_once(once, InitializeNativeTargetDisassembler);
  auto file = cantFail(object::ObjectFile::createObjectFile(bytes));
  Triple triple = file->makeTriple();
  std::string unused;
  Disassembler disassembler(*TargetRegistry::lookupTarget(triple, unused),
                            triple);
  for (const object::SectionRef &section : file->sections())
    if (section.isText())
      disassembler.print(arrayRefFromStringRef(cantFail(section.getContents())),
                         findFunctions(section), findReferences(section), os);
}
