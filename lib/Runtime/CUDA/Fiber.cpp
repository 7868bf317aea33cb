//===- Fiber.cpp - A function with a stack of its own ---------------------===//
//
// swapcontext makes a system call for the signal mask, and an mma switches 64
// times. So a context only starts the fiber, and _longjmp does the rest.
//
//===----------------------------------------------------------------------===//

#include "Fiber.h"

#include <ucontext.h>

using logos::cuda::emulator::Fiber;

static thread_local Fiber *startingFiber = nullptr;

Fiber::Fiber(std::function<void()> body) : body(std::move(body)) {}

void Fiber::enter() { startingFiber->body(); }

void Fiber::start() {
  // Not a power of two, or the tops of all stacks would share a cache set.
  constexpr size_t stackBytes = size_t(1025) * 1024 + 64;
  stack = std::make_unique_for_overwrite<char[]>(stackBytes);
  ucontext_t context;
  getcontext(&context);
  context.uc_stack = {.ss_sp = stack.get(), .ss_size = stackBytes};
  context.uc_link = nullptr;
  makecontext(&context, enter, 0);
  startingFiber = this;
  setcontext(&context);
}

void Fiber::resume() {
  if (_setjmp(outside) != 0)
    return;
  if (!stack)
    start();
  _longjmp(inside, 1);
}

void Fiber::suspend() {
  if (_setjmp(inside) == 0)
    _longjmp(outside, 1);
}
