//===- Fiber.h - A function with a stack of its own -----------------------===//

#ifndef LOGOS_LIB_RUNTIME_CUDA_FIBER_H
#define LOGOS_LIB_RUNTIME_CUDA_FIBER_H

#include <csetjmp>
#include <functional>
#include <memory>
#include <span>

namespace logos::cuda::emulator {

/// Destroying it abandons whatever is on its stack.
class Fiber {
public:
  /// `body` must never return.
  explicit Fiber(std::function<void()> body);
  Fiber(const Fiber &) = delete;
  Fiber &operator=(const Fiber &) = delete;

  /// Runs it until it suspends.
  void resume();
  /// Called by the body.
  void suspend();

private:
  static void enter();
  void start();

  std::function<void()> body;
  std::unique_ptr<char[]> stack;
  std::jmp_buf inside{}, outside{};
  /// What AddressSanitizer keeps across a change of stack.
  std::span<const char> callerStack;
  void *callerFrames = nullptr, *ownFrames = nullptr;
};

} // namespace logos::cuda::emulator

#endif // LOGOS_LIB_RUNTIME_CUDA_FIBER_H
