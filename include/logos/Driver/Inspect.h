//===- Inspect.h - What a program becomes on its way to a kernel ----------===//
//
// A Kernel keeps no IR. These compile the program again, and watch.
//
//===----------------------------------------------------------------------===//

#ifndef LOGOS_DRIVER_INSPECT_H
#define LOGOS_DRIVER_INSPECT_H

#include "logos/Driver/Options.h"
#include "logos/Driver/Program.h"

namespace logos {

/// Calls `visit` with the module under the name "input", and again after each
/// pass under that pass's name, followed by ".2" and so on if it has run
/// before. Passes that run together on nested ops are visited once, and their
/// names are joined by ",". The second visit, "convert-linalg-to-logos", is an
/// aside: the input as chains, which compile to the same kernels.
llvm::Error forEachPass(
    const Program &program, const CompileOptions &options,
    llvm::function_ref<void(llvm::StringRef name, mlir::ModuleOp)> visit);

/// The target's final code: a listing of the machine code on the host, PTX for
/// a GPU, and the kernels' C++ for Tensix.
llvm::Expected<std::string> getAssembly(const Program &program,
                                        const CompileOptions &options);

} // namespace logos

#endif // LOGOS_DRIVER_INSPECT_H
