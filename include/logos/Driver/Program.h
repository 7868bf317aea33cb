//===- Program.h - A parsed module and its entry --------------------------===//

#ifndef LOGOS_DRIVER_PROGRAM_H
#define LOGOS_DRIVER_PROGRAM_H

#include "logos/Support/Array.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/IR/BuiltinOps.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/SourceMgr.h"

namespace logos {

struct Signature {
  std::vector<ArrayType> arguments, results;
};

class Program {
public:
  /// Parses text or bytecode. An empty `entry` means the only public function.
  static llvm::Expected<Program>
  parse(std::unique_ptr<llvm::MemoryBuffer> source, llvm::StringRef entry = "");
  /// Likewise from a file, or from standard input if `path` is "-".
  static llvm::Expected<Program> load(llvm::StringRef path,
                                      llvm::StringRef entry = "");

  llvm::StringRef getSource() const;
  llvm::StringRef getEntry() const { return entry; }
  const Signature &getSignature() const { return signature; }
  /// An argument's `logos.name`, which may be any text; or else "".
  llvm::StringRef getArgumentName(unsigned index) const;
  /// The arguments that the IR marks `logos.stationary`.
  llvm::ArrayRef<unsigned> getMarkedStationary() const {
    return markedStationary;
  }

  /// The `?` in the arguments. A program that has any must be specialised
  /// before it becomes a Kernel, unless it has bounds that its target follows.
  size_t countDynamicExtents() const;
  /// Whether it has `?`, and one compilation may serve all their values.
  bool hasBounds() const;
  /// Returns the static program, given a number for each of those `?` in order,
  /// or one for them all. It shares with this one what `derive` says.
  llvm::Expected<Program> specialize(llvm::ArrayRef<int64_t> given) const;
  /// The same from the shape of an array for each argument, in units of
  /// storage, or in elements where `unpacked` says so. Those of static
  /// arguments are ignored.
  llvm::Expected<Program>
  specializeToArrays(llvm::ArrayRef<std::vector<int64_t>> shapes,
                     llvm::ArrayRef<bool> unpacked = {}) const;
  /// The numbers that this program was specialised to, one for each `?`.
  llvm::ArrayRef<int64_t> getExtents() const { return extents; }

  /// Returns a copy whose only public function is the entry, with just the
  /// arguments `stationary` marked. It must not outlive the program.
  mlir::OwningOpRef<mlir::ModuleOp>
  clone(llvm::ArrayRef<unsigned> stationary = {}) const;

  /// Returns the program that a changed `clone` holds. The two share their
  /// source, for diagnostics, and their context: either may outlive the other,
  /// but only one thread may use them at a time.
  llvm::Expected<Program> derive(mlir::OwningOpRef<mlir::ModuleOp> copy) const;

  /// Returns this program with another name for its entry, as `derive` does.
  llvm::Expected<Program> rename(llvm::StringRef name) const;

  /// Keeps alive the bytes of the constants of this program and its clones.
  std::shared_ptr<const void> shareConstants() const;

  /// The IR as text, which parses to the same program.
  std::string print() const;

  /// Runs `action`. Its diagnostics become the error if it fails, and are
  /// otherwise appended to `remarks`, if that is given.
  llvm::Error diagnose(llvm::function_ref<mlir::LogicalResult()> action,
                       std::string *remarks = nullptr) const;

private:
  Program() = default;
  llvm::Expected<Program> derive(mlir::OwningOpRef<mlir::ModuleOp> copy,
                                 llvm::StringRef name) const;
  mlir::LogicalResult selectEntry(llvm::StringRef name);
  mlir::func::FuncOp getFunction() const;
  mlir::LogicalResult readSignature(mlir::func::FuncOp function);

  std::shared_ptr<llvm::SourceMgr> sources;
  std::shared_ptr<mlir::MLIRContext> context;
  mlir::OwningOpRef<mlir::ModuleOp> module;
  std::string entry;
  Signature signature;
  llvm::SmallVector<unsigned> markedStationary;
  llvm::SmallVector<int64_t> extents;
};

} // namespace logos

#endif // LOGOS_DRIVER_PROGRAM_H
