//===- Files.h - Reading programs, and writing outputs whole --------------===//

#ifndef LOGOS_SUPPORT_FILES_H
#define LOGOS_SUPPORT_FILES_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/MemoryBuffer.h"

#include <vector>

namespace logos {

/// Reads the file at `path`, or standard input if that is "-".
llvm::Expected<std::unique_ptr<llvm::MemoryBuffer>>
readFile(llvm::StringRef path);

/// Returns a program as MLIR's parser takes it: with no byte-order mark.
llvm::Expected<std::unique_ptr<llvm::MemoryBuffer>>
dropByteOrderMark(std::unique_ptr<llvm::MemoryBuffer> source);

/// Whether both paths lead to one regular file, which need not exist yet.
bool nameOneFile(llvm::StringRef a, llvm::StringRef b);

/// Fails if one of the files that a run writes is the program, one of its other
/// inputs, or another output. Empty paths are ignored.
llvm::Error checkOutputsAreDistinct(llvm::ArrayRef<std::string> outputs,
                                    llvm::StringRef program,
                                    llvm::ArrayRef<std::string> inputs = {});

/// Fails if standard output has lost anything since the last call.
llvm::Error flushStandardOutput();

/// The files of one run. Each is written beside its path, and none replaces
/// what is there before `commit`. Standard output ("-"), a pipe and a device
/// cannot be replaced, and so are written at once.
class Outputs {
public:
  Outputs() = default;
  Outputs(const Outputs &) = delete;
  Outputs &operator=(const Outputs &) = delete;
  /// Removes what was not committed.
  ~Outputs();

  /// Finds out, before any long work, whether `add` is likely to succeed.
  static llvm::Error check(llvm::StringRef path);

  llvm::Error add(llvm::StringRef path,
                  llvm::function_ref<void(llvm::raw_ostream &)> write);
  /// Replaces nothing if standard output has failed.
  llvm::Error commit();

private:
  struct Draft {
    std::string path, destination;
  };
  std::vector<Draft> drafts;
};

} // namespace logos

#endif // LOGOS_SUPPORT_FILES_H
