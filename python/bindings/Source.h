//===- Source.h - A program's text or bytecode, kept out of memory --------===//

#ifndef LOGOS_PYTHON_BINDINGS_SOURCE_H
#define LOGOS_PYTHON_BINDINGS_SOURCE_H

#include "llvm/Support/MemoryBuffer.h"

namespace logos::python {

/// A copy of a source. A large one, which holds a model's weights, lies in a
/// file that has no name, and is resident only while it is read.
class Source {
public:
  Source(llvm::StringRef bytes, std::string name);

  /// Ends in a null and is aligned, as the parsers need. It must not outlive
  /// the source.
  std::unique_ptr<llvm::MemoryBuffer> view() const;
  /// Gives back the memory that reading has taken. Views stay valid.
  void evict() const;

private:
  std::unique_ptr<llvm::MemoryBuffer> storage;
  size_t size;
  std::string name;
};

} // namespace logos::python

#endif // LOGOS_PYTHON_BINDINGS_SOURCE_H
