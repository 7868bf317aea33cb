//===- Instructions.h - The intrinsics that the emulator knows ------------===//

#ifndef LOGOS_LIB_RUNTIME_CUDA_INSTRUCTIONS_H
#define LOGOS_LIB_RUNTIME_CUDA_INSTRUCTIONS_H

#include <array>
#include <cstdint>
#include <string_view>

namespace logos::cuda::emulator {

inline constexpr int kLanes = 32;
/// Each lane's operands, and then its results.
using WarpRegisters = std::array<uint32_t *, kLanes>;

struct Instruction {
  enum class Kind : uint8_t {
    /// These read one axis of a position or of a size.
    ThreadId,
    BlockDim,
    BlockId,
    GridDim,
    LaneId,
    Barrier,
    /// It runs once all the lanes of a warp have come to it.
    Collective,
  };

  /// What follows "llvm.nvvm.".
  std::string_view name;
  Kind kind;
  int axis = 0;
  void (*run)(const WarpRegisters &) = nullptr;
};

const Instruction &getInstruction(int32_t number);

} // namespace logos::cuda::emulator

#endif // LOGOS_LIB_RUNTIME_CUDA_INSTRUCTIONS_H
