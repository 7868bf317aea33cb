//===- Program.h - A tensix.program, assembled ----------------------------===//
//
// Each op of the dialect is one instruction, and loops are jumps. Arguments
// name registers, which start out holding the constants; a circular buffer, a
// semaphore or a tensor is its position in the program's list.
//
//===----------------------------------------------------------------------===//

#ifndef LOGOS_RUNTIME_TENSIX_PROGRAM_H
#define LOGOS_RUNTIME_TENSIX_PROGRAM_H

#include "logos/Runtime/Tensix/Arithmetic.h"
#include "logos/Runtime/Tensix/View.h"

#include <string>

namespace logos::tensix::sim {

enum class Opcode {
  // These write the register that is their first argument.
  Add, // result, x, y; and likewise up to Equal
  Mul,
  Div,
  Rem,
  Min,
  Less,
  Equal,
  CoreX, // result
  CoreY,

  JumpUnless, // condition, target

  ReserveBack, // cb, pages; and likewise up to PopFront
  PushBack,
  WaitFront,
  PopFront,

  Read,      // cb, index, tensor, page
  Write,     // cb, index, tensor, page
  Multicast, // cb, pages, width, height
  Move,      // cb, cb, spread
  ReadBarrier,
  WritesFlushed,
  WriteBarrier,
  SemaphoreSet,       // semaphore, value
  SemaphoreWait,      // semaphore, value
  SemaphoreInc,       // semaphore, x, y
  SemaphoreMulticast, // semaphore, width, height

  Startup,      // cb for SrcA, cb for SrcB, cb to pack
  UnpackFormat, // cb for SrcA, cb for SrcB
  PackFormat,   // cb
  L1Acc,        // on
  Acquire,
  Commit,
  Wait,
  Release,
  MatmulInit, // in0, in1, transpose, rows, columns, stride
  Matmul,     // the same, then in0's index, in1's index, slot
  CopyInit,   // cb
  Copy,       // cb, index, slot
  ReduceInit, // cb, scaler, pool
  Reduce,     // the same, then slot
  ReduceUninit,
  Sfpu, // function, scalar's bits, result slot, input slots
  Pack, // cb, slot
};

constexpr int kMaxArguments = 9;

struct Instruction {
  Opcode opcode = Opcode::Add;
  std::array<uint32_t, kMaxArguments> registers = {};
  /// Identifies the op that it came from, to whoever assembled it.
  const void *origin = nullptr;
};

struct Kernel {
  std::vector<Instruction> code;
  std::vector<int64_t> registers;
};

struct CircularBuffer {
  std::string name;
  Format format = Format::F32;
  int64_t pages = 1;
  /// In L1. Buffers with one address share their pages, but not their pointers.
  int64_t address = 0;
  /// Whether the unpacker writes Dst itself, bypassing Src.
  bool unpacksToDst = false;

  /// Whether a copy to Dst changes no bit.
  bool keepsBits() const { return unpacksToDst || format == Format::U16; }
};

struct Semaphore {
  std::string name;
  int64_t initial = 0;
};

struct View {
  TensorType type;
  /// The position of each piece's tensor.
  std::vector<int64_t> sources;
  ViewTable table;
};

struct Program {
  int64_t gridX = 1, gridY = 1;
  MatrixUnit unit;
  /// Dst is two sections, so that math overlaps packing, or one twice as large.
  int64_t dstSections = 2, dstTiles = 4;
  /// The inputs, and then the outputs.
  std::vector<TensorType> tensors;
  /// Their positions follow those of the tensors.
  std::vector<View> views;
  std::vector<CircularBuffer> buffers;
  std::vector<Semaphore> semaphores;
  Kernel reader, compute, writer;

  const View *findView(int64_t position) const {
    int64_t index = position - std::ssize(tensors);
    return index < 0 ? nullptr : &views[index];
  }
  const TensorType &getType(int64_t position) const {
    const View *view = findView(position);
    return view ? view->type : tensors[position];
  }
};

/// Something that went wrong at one instruction.
struct Fault {
  const void *origin = nullptr;
  std::string message;
};

} // namespace logos::tensix::sim

#endif // LOGOS_RUNTIME_TENSIX_PROGRAM_H
