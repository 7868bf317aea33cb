//===- Instructions.cpp - The intrinsics that the emulator knows ----------===//
//
// The fragment layouts are those of the PTX ISA for mma.m16n8k16 and m16n8k32.
// It leaves the rounding of a float mma open. Here the products are summed in
// f64 and rounded once, which a real tensor core need not match.
//
//===----------------------------------------------------------------------===//

#include "Instructions.h"

#include "logos/Runtime/CUDA/Emulator.h"

#include <bit>
#include <cmath>

using namespace logos::cuda;
using namespace logos::cuda::emulator;

static double decodeBf16(uint32_t bits) {
  return std::bit_cast<float>(bits << 16);
}

static double decodeF16(uint32_t bits) {
  uint32_t magnitude = (bits & 0x7fff) << 13;
  // f32 reads the same fields, with a bias that is 112 greater.
  double value = (bits & 0x7c00) == 0x7c00
                     ? std::bit_cast<float>(magnitude | 0x7f800000)
                     : std::bit_cast<float>(magnitude) * 0x1p112;
  return bits & 0x8000 ? -value : value;
}

static double decodeS8(uint32_t bits) { return int8_t(bits); }
static double decodeU8(uint32_t bits) { return uint8_t(bits); }

/// D = A * B + C, from four registers of A, two of B and four of C.
template <int Bits, double (*DecodeA)(uint32_t), double (*DecodeB)(uint32_t)>
static void multiplyFragments(const WarpRegisters &warp) {
  constexpr int kPerWord = 32 / Bits, kDepth = 8 * kPerWord;
  double a[16][kDepth], b[kDepth][8];
  for (int lane = 0; lane < kLanes; ++lane) {
    int group = lane / 4, first = lane % 4 * kPerWord;
    for (int i = 0; i < kPerWord; ++i) {
      for (int r = 0; r < 4; ++r)
        a[group + r % 2 * 8][first + r / 2 * kDepth / 2 + i] =
            DecodeA(warp[lane][r] >> i * Bits);
      for (int r = 0; r < 2; ++r)
        b[first + r * kDepth / 2 + i][group] =
            DecodeB(warp[lane][4 + r] >> i * Bits);
    }
  }
  double products[16][8] = {};
  for (int row = 0; row < 16; ++row)
    for (int k = 0; k < kDepth; ++k)
      for (int column = 0; column < 8; ++column)
        products[row][column] += a[row][k] * b[k][column];
  for (int lane = 0; lane < kLanes; ++lane) {
    for (int r = 0; r < 4; ++r) {
      double sum = products[lane / 4 + r / 2 * 8][lane % 4 * 2 + r % 2];
      uint32_t c = warp[lane][6 + r];
      warp[lane][r] =
          Bits == 8
              ? c + uint32_t(int32_t(sum))
              : std::bit_cast<uint32_t>(float(sum + std::bit_cast<float>(c)));
    }
  }
}

/// The operands are a mask of lanes, the value, the distance, and the last lane
/// of a segment with its mask. The results are a value and whether it moved.
static void shuffleButterfly(const WarpRegisters &warp) {
  for (uint32_t lane = 0; lane < kLanes; ++lane) {
    uint32_t *own = warp[lane];
    uint32_t segment = own[3] >> 8 & (kLanes - 1);
    uint32_t last = (lane & segment) | (own[3] & (kLanes - 1) & ~segment);
    uint32_t other = lane ^ (own[2] & (kLanes - 1));
    own[0] = warp[other <= last ? other : lane][1];
    own[2] = other <= last;
  }
  for (uint32_t *own : warp)
    own[1] = own[2];
}

/// The same for the lane of a given number.
static void shuffleByIndex(const WarpRegisters &warp) {
  for (uint32_t lane = 0; lane < kLanes; ++lane) {
    uint32_t *own = warp[lane];
    uint32_t segment = own[3] >> 8 & (kLanes - 1);
    own[2] = lane ^ ((lane & segment) | (own[2] & (kLanes - 1) & ~segment));
  }
  shuffleButterfly(warp);
}

using Kind = Instruction::Kind;
constexpr Instruction kInstructionSet[] = {
    {"read.ptx.sreg.tid.x", Kind::ThreadId, 0},
    {"read.ptx.sreg.tid.y", Kind::ThreadId, 1},
    {"read.ptx.sreg.tid.z", Kind::ThreadId, 2},
    {"read.ptx.sreg.ntid.x", Kind::BlockDim, 0},
    {"read.ptx.sreg.ntid.y", Kind::BlockDim, 1},
    {"read.ptx.sreg.ntid.z", Kind::BlockDim, 2},
    {"read.ptx.sreg.ctaid.x", Kind::BlockId, 0},
    {"read.ptx.sreg.ctaid.y", Kind::BlockId, 1},
    {"read.ptx.sreg.ctaid.z", Kind::BlockId, 2},
    {"read.ptx.sreg.nctaid.x", Kind::GridDim, 0},
    {"read.ptx.sreg.nctaid.y", Kind::GridDim, 1},
    {"read.ptx.sreg.nctaid.z", Kind::GridDim, 2},
    {"read.ptx.sreg.laneid", Kind::LaneId},
    {"barrier.cta.sync.aligned.all", Kind::Barrier},
    {"shfl.sync.bfly.f32", Kind::Collective, 0, shuffleButterfly},
    {"shfl.sync.bfly.i32", Kind::Collective, 0, shuffleButterfly},
    {"shfl.sync.bfly.f32p", Kind::Collective, 0, shuffleButterfly},
    {"shfl.sync.bfly.i32p", Kind::Collective, 0, shuffleButterfly},
    {"shfl.sync.idx.f32", Kind::Collective, 0, shuffleByIndex},
    {"shfl.sync.idx.f32p", Kind::Collective, 0, shuffleByIndex},
    {"mma.m16n8k16.row.col.bf16", Kind::Collective, 0,
     multiplyFragments<16, decodeBf16, decodeBf16>},
    {"mma.m16n8k16.row.col.f32.f32", Kind::Collective, 0,
     multiplyFragments<16, decodeF16, decodeF16>},
    {"mma.m16n8k32.row.col.s8", Kind::Collective, 0,
     multiplyFragments<8, decodeS8, decodeS8>},
    {"mma.m16n8k32.row.col.u8", Kind::Collective, 0,
     multiplyFragments<8, decodeU8, decodeU8>},
    {"mma.m16n8k32.row.col.s8.u8", Kind::Collective, 0,
     multiplyFragments<8, decodeS8, decodeU8>},
    {"mma.m16n8k32.row.col.u8.s8", Kind::Collective, 0,
     multiplyFragments<8, decodeU8, decodeS8>},
};

const Instruction &emulator::getInstruction(int32_t number) {
  return kInstructionSet[number];
}

std::optional<int32_t> emulator::findInstruction(std::string_view intrinsic) {
  for (const Instruction &instruction : kInstructionSet)
    if (intrinsic == "llvm.nvvm." + std::string(instruction.name))
      return &instruction - kInstructionSet;
  return std::nullopt;
}
