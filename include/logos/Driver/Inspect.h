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

/// Calls `visit` with the module as the stage "input", and again after each
/// pass. A stage has its pass's name, followed by ".2" and so on if that pass
/// has run before. Passes that run together on nested ops are one stage, whose
/// name joins theirs by ",".
llvm::Error forEachStage(
    const Program &program, const CompileOptions &options,
    llvm::function_ref<void(llvm::StringRef name, mlir::ModuleOp)> visit);

/// The target's final code: a listing of the machine code on the host, PTX for
/// a GPU, and the kernels' C++ for Tensix.
llvm::Expected<std::string> getAssembly(const Program &program,
                                        const CompileOptions &options);

} // namespace logos

#endif // LOGOS_DRIVER_INSPECT_H
