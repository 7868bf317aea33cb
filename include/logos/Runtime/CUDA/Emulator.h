//===- Emulator.h - Runs GPU kernels on the CPU, and checks them ----------===//
//
// A kernel has been compiled for the host, as the code of one thread, and calls
// the hooks below. Each thread is a fiber. A launch fails on
//
//  - a race: two threads touch one byte, one of them writing, with no barrier
//    between them for shared memory, or in one launch for global memory;
//  - a read of a byte that nothing wrote;
//  - an access that is misaligned, or outside the kernel's buffers;
//  - a barrier or a warp's instruction that not all of its threads reach.
//
//===----------------------------------------------------------------------===//

#ifndef LOGOS_RUNTIME_CUDA_EMULATOR_H
#define LOGOS_RUNTIME_CUDA_EMULATOR_H

#include "logos/Runtime/CUDA/Device.h"

#include <map>
#include <string_view>

namespace logos::cuda::emulator {

/// The most 32-bit operands, or results, of an instruction.
inline constexpr unsigned kMaxRegisters = 10;

/// The number by which `execute` knows an NVVM intrinsic, if it does.
std::optional<int32_t> findInstruction(std::string_view intrinsic);

/// Runs an instruction. Its results replace its operands in `registers`. `site`
/// tells one call from another.
void execute(int32_t instruction, int32_t site, uint32_t *registers);
/// Precedes each load and store.
void access(uint64_t address, uint64_t bytes, int32_t alignment,
            int32_t writes);
/// Precedes each integer division.
void divide(int32_t isUndefined);

struct Code {
  using Thread = void (*)(const uint64_t *arguments);
  struct Kernel {
    Thread thread = nullptr;
    size_t arguments = 0;
  };
  std::map<std::string, Kernel> kernels;
  /// The variables in shared memory.
  std::vector<Memory> shared;
  /// Keeps them all loaded.
  std::shared_ptr<void> owner;
};

std::unique_ptr<Device> createDevice(Code code);

} // namespace logos::cuda::emulator

#endif // LOGOS_RUNTIME_CUDA_EMULATOR_H
