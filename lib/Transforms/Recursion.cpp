//===- Recursion.cpp - Recursion as deep as a program is long -------------===//

#include "logos/Transforms/Recursion.h"

#include "llvm/Support/ProgramStack.h"
#include "llvm/Support/SaveAndRestore.h"

/// What a recursion may take of one stack. A new one has as much to spare.
constexpr unsigned kStackShare = 1 << 20;

void logos::runWithStackRoom(llvm::function_ref<void()> step) {
  // Where this stack stood at the outermost level, or 0.
  static thread_local uintptr_t start = 0;
  auto begin = [&] {
    llvm::SaveAndRestore outermost(start, llvm::getStackPointer());
    step();
  };
  if (start == 0)
    begin();
  else if (llvm::getStackPointer() + kStackShare > start)
    step();
  else
    llvm::runOnNewStack(2 * kStackShare, begin);
}
