//===- Recursion.h - Recursion as deep as a program is long ---------------===//

#ifndef LOGOS_TRANSFORMS_RECURSION_H
#define LOGOS_TRANSFORMS_RECURSION_H

#include "llvm/ADT/STLFunctionalExtras.h"

#include <type_traits>

namespace logos {

void runWithStackRoom(llvm::function_ref<void()> step);

/// Returns `step()`, one level of a recursion whose depth the program decides.
/// It moves to a new stack whenever the levels so far have taken much of one.
template <typename Step>
auto recurse(Step step) {
  if constexpr (std::is_void_v<decltype(step())>) {
    runWithStackRoom(step);
  } else {
    decltype(step()) result{};
    runWithStackRoom([&] { result = step(); });
    return result;
  }
}

} // namespace logos

#endif // LOGOS_TRANSFORMS_RECURSION_H
