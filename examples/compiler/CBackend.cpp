//===- CBackend.cpp - The C target, as a back end of Logos's driver -------===//

#include "Nn.h"

#include "logos/Driver/Backend.h"
#include "logos/Support/Errors.h"

#include "llvm/Support/DynamicLibrary.h"
#include "llvm/Support/FileUtilities.h"
#include "llvm/Support/Program.h"

using namespace mlir;

namespace {
struct LoadedC : logos::Runnable {
  llvm::Error run(ArrayRef<void *> arguments,
                  ArrayRef<void *> results) const override {
    SmallVector<void *> arrays(arguments);
    llvm::append_range(arrays, results);
    call(arrays.data());
    return llvm::Error::success();
  }

  void (*call)(void **arrays) = nullptr;
};

/// Loading hands the source to the system's compiler.
struct CSource : logos::Artifact {
  llvm::Expected<std::unique_ptr<logos::Runnable>> load() const override {
    SmallString<128> source, library;
    if (llvm::sys::fs::createTemporaryFile("nnc", "c", source) ||
        llvm::sys::fs::createTemporaryFile("nnc", "so", library))
      return logos::makeError("cannot create a temporary file");
    llvm::FileRemover removeSource(source), removeLibrary(library);
    llvm::ErrorOr<std::string> cc = llvm::sys::findProgramByName("cc");
    if (!cc || llvm::sys::writeFileWithEncoding(source, text) ||
        llvm::sys::ExecuteAndWait(
            *cc, {"cc", "-shared", "-fPIC", source, "-o", library}) != 0)
      return logos::makeError("cc could not compile the loops");

    std::string reason;
    auto loaded = llvm::sys::DynamicLibrary::getPermanentLibrary(
        library.c_str(), &reason);
    if (!loaded.isValid())
      return logos::makeError("cannot load the loops: {0}", reason);
    auto code = std::make_unique<LoadedC>();
    code->call = reinterpret_cast<decltype(code->call)>(
        loaded.getAddressOfSymbol("call"));
    return code;
  }

  std::string text;
};

struct CBackend : logos::Backend {
  CBackend() : Backend({.name = "c"}) {}

  std::unique_ptr<logos::Artifact>
  compile(const logos::Job &job, ArrayRef<logos::Plan>,
          logos::Description &) const override {
    auto artifact = std::make_unique<CSource>();
    llvm::raw_string_ostream os(artifact->text);
    if (failed(nn::printC(job.module, os)))
      return nullptr;
    printCall(job.getEntry(), os);
    if (job.finalCode)
      *job.finalCode << artifact->text;
    return artifact;
  }

  /// C++ cannot make a call whose number of arguments it does not know.
  static void printCall(func::FuncOp entry, raw_ostream &os) {
    os << "void call(void **arrays) { logos_" << entry.getName() << "(";
    llvm::interleaveComma(
        llvm::seq(entry.getNumArguments() + entry.getNumResults()), os,
        [&](unsigned index) { os << "arrays[" << index << "]"; });
    os << "); }\n";
  }
};
} // namespace

void nn::registerCTarget() {
  llvm::cantFail(logos::registerTarget(std::make_unique<CBackend>()));
}
