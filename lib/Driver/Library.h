//===- Library.h - A static library and its header ------------------------===//

#ifndef LOGOS_LIB_DRIVER_LIBRARY_H
#define LOGOS_LIB_DRIVER_LIBRARY_H

#include "logos/Driver/Program.h"
#include "logos/Target/CPU/Tier.h"

#include "llvm/ADT/SetVector.h"

namespace logos {

/// The program, lowered to the LLVM dialect for one tier.
struct Variant {
  mlir::OwningOpRef<mlir::ModuleOp> module;
  Tier tier = Tier::Scalar;
  /// Those of every tier that the program uses.
  llvm::SetVector<llvm::StringRef> features;
};

struct Library {
  std::string archive;
  /// The most that any variant needs, if the entry has stationary arguments.
  std::optional<int64_t> packedBytes;
  bool usesThreads = false;
};

/// Compiles the variants, slowest first, behind functions that choose among
/// them. Reports why if it cannot.
mlir::FailureOr<Library> buildLibrary(llvm::ArrayRef<Variant> variants,
                                      llvm::StringRef entry,
                                      cpu::Family family);

std::string printHeader(const Program &program,
                        llvm::ArrayRef<unsigned> stationary,
                        llvm::ArrayRef<Variant> variants,
                        const Library &library);

} // namespace logos

#endif // LOGOS_LIB_DRIVER_LIBRARY_H
