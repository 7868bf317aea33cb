//===- Library.h - A static library and its header ------------------------===//

#ifndef LOGOS_LIB_TARGET_CPU_BACKEND_LIBRARY_H
#define LOGOS_LIB_TARGET_CPU_BACKEND_LIBRARY_H

#include "logos/Driver/Program.h"
#include "logos/Target/CPU/Tier.h"
#include "logos/Transforms/Blocks.h"

#include "llvm/ADT/SetVector.h"

namespace llvm {
class IRBuilderBase;
class Module;
class Type;
class Value;
} // namespace llvm

namespace logos {

/// An entry that has `?` extents, and has been split into blocks.
struct BlockedEntry {
  llvm::StringRef name;
  BlockNest nest;
  llvm::ArrayRef<unsigned> stationary;
  size_t resultCount = 0;
};

/// An array of `values` on the stack.
llvm::Value *spill(llvm::IRBuilderBase &b, llvm::Type *type,
                   llvm::ArrayRef<llvm::Value *> values);

/// Defines the entry point, and its prepare function, on those of the blocks.
void defineBlockedEntry(llvm::Module &module, const BlockedEntry &entry);

/// An entry that several chips run together.
struct ChipEntry {
  int64_t chips = 1;
  uint64_t fingerprint = 0;
  llvm::ArrayRef<ArrayType> arguments;
  llvm::ArrayRef<unsigned> stationary;
};

/// Takes the names of the header's functions from those of one rank.
void hideRank(llvm::Module &module, llvm::StringRef name, int64_t rank);
/// Defines functions of those names, which take a communicator and call its
/// rank's.
void defineChipEntry(llvm::Module &module, llvm::StringRef name,
                     const ChipEntry &entry);

/// The program, lowered to the LLVM dialect for one tier and one rank.
struct Variant {
  mlir::OwningOpRef<mlir::ModuleOp> module;
  int64_t rank = 0;
  Tier tier = Tier::Scalar;
  /// Those of every tier that the program uses.
  llvm::SetVector<llvm::StringRef> features;
};

struct Library {
  std::string archive;
  /// Tells it from any other library with the same entry's name.
  std::string fingerprint;
  /// The most that any variant needs, if the entry has stationary arguments.
  std::optional<int64_t> packedBytes;
  bool usesThreads = false;
  int64_t chips = 1;
};

/// Compiles the variants, by rank and then slowest first, behind functions that
/// choose among them. Reports why if it cannot.
mlir::FailureOr<Library> buildLibrary(llvm::ArrayRef<Variant> variants,
                                      llvm::StringRef entry, cpu::Family family,
                                      const BlockedEntry *blocked,
                                      size_t boundedExtents,
                                      const ChipEntry *chips);

std::string printHeader(const Program &program,
                        llvm::ArrayRef<unsigned> stationary,
                        llvm::ArrayRef<Variant> variants,
                        const Library &library, const BlockedEntry *blocked);

} // namespace logos

#endif // LOGOS_LIB_TARGET_CPU_BACKEND_LIBRARY_H
