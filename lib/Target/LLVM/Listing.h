//===- Listing.h - Machine code as text -----------------------------------===//

#ifndef LOGOS_LIB_TARGET_LLVM_LISTING_H
#define LOGOS_LIB_TARGET_LLVM_LISTING_H

#include "llvm/Support/MemoryBufferRef.h"
#include "llvm/Support/raw_ostream.h"

namespace logos {

/// Disassembles each function of an object that was compiled for the host.
void printListing(llvm::MemoryBufferRef bytes, llvm::raw_ostream &os);

} // namespace logos

#endif // LOGOS_LIB_TARGET_LLVM_LISTING_H
