//===- Npy.h - NumPy's file format ----------------------------------------===//

#ifndef LOGOS_SUPPORT_NPY_H
#define LOGOS_SUPPORT_NPY_H

#include "logos/Support/Array.h"

#include "llvm/Support/raw_ostream.h"

namespace logos {

/// Reads the file at `path` as an array of `type`. If that rounds any value, a
/// note goes to `notes`.
llvm::Expected<Array> readNpy(llvm::StringRef path, const ArrayType &type,
                              llvm::raw_ostream &notes);

/// Reads only the shape of the file at `path`. Sets `isWide` if its elements
/// take more than a byte, and so cannot be pairs of i4.
llvm::Expected<std::vector<int64_t>> readNpyShape(llvm::StringRef path,
                                                  bool *isWide = nullptr);

/// Prints the bytes of a file that holds `array`.
void printNpy(llvm::raw_ostream &os, const Array &array);

} // namespace logos

#endif // LOGOS_SUPPORT_NPY_H
