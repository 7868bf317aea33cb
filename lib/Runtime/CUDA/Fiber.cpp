//===- Fiber.cpp - A function with a stack of its own ---------------------===//
//
// swapcontext makes a system call for the signal mask, and an mma switches 64
// times. So a context only starts the fiber, and _longjmp does the rest.
//
//===----------------------------------------------------------------------===//

#include "Fiber.h"

#include <ucontext.h>

using logos::cuda::emulator::Fiber;

// AddressSanitizer must be told of each change of stack. Without it, these two
// are null.
// NOLINTBEGIN(misc-use-internal-linkage)
extern "C" [[gnu::weak]] void
__sanitizer_start_switch_fiber(void **frames, const void *to, size_t bytes);
extern "C" [[gnu::weak]] void
__sanitizer_finish_switch_fiber(void *frames, const void **from, size_t *bytes);
// NOLINTEND(misc-use-internal-linkage)

/// Not a power of two, or the tops of all stacks would share a cache set.
constexpr size_t kStackBytes = size_t(1025) * 1024 + 64;

static thread_local Fiber *startingFiber = nullptr;

static void leaveFor(std::span<const char> stack, void *&frames) {
  if (__sanitizer_start_switch_fiber)
    __sanitizer_start_switch_fiber(&frames, stack.data(), stack.size());
}

/// Returns the stack that was left.
static std::span<const char> arrive(void *frames) {
  const void *bottom = nullptr;
  size_t bytes = 0;
  if (__sanitizer_finish_switch_fiber)
    __sanitizer_finish_switch_fiber(frames, &bottom, &bytes);
  return {static_cast<const char *>(bottom), bytes};
}

Fiber::Fiber(std::function<void()> body) : body(std::move(body)) {}

void Fiber::enter() {
  startingFiber->callerStack = arrive(nullptr);
  startingFiber->body();
}

// It never returns, so the sanitizer's marks on its frame would stay behind.
[[gnu::no_sanitize_address]] void Fiber::start() {
  ucontext_t context;
  getcontext(&context);
  context.uc_stack = {.ss_sp = stack.get(), .ss_size = kStackBytes};
  context.uc_link = nullptr;
  makecontext(&context, enter, 0);
  startingFiber = this;
  setcontext(&context);
}

void Fiber::resume() {
  bool isNew = !stack;
  if (isNew)
    stack = std::make_unique_for_overwrite<char[]>(kStackBytes);
  if (_setjmp(outside) == 0) {
    leaveFor({stack.get(), kStackBytes}, callerFrames);
    if (isNew)
      start();
    _longjmp(inside, 1);
  }
  arrive(callerFrames);
}

void Fiber::suspend() {
  if (_setjmp(inside) == 0) {
    leaveFor(callerStack, ownFrames);
    _longjmp(outside, 1);
  }
  callerStack = arrive(ownFrames);
}
