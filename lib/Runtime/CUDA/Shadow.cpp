//===- Shadow.cpp - Who last touched each byte ----------------------------===//

#include "Shadow.h"

#include <cstring>

using namespace logos::cuda;
using namespace logos::cuda::emulator;

static std::string describeAccess(const Access &access, uint64_t byte,
                                  const char *space) {
  return std::string(access.writes ? "writes" : "reads") + " byte " +
         std::to_string(byte) + " of " + space + " memory, which ";
}

Complaint SharedShadow::record(const Access &access, int thread, uint64_t now,
                               uint64_t start) {
  uint64_t first = access.address - memory.address;
  for (uint64_t byte = first; byte < first + access.bytes; ++byte) {
    Cell &cell = cells[byte];
    auto race = [&](int other, const char *verb) {
      return describeAccess(access, byte, "shared") + "thread " +
             std::to_string(other) + verb + " with no barrier between: a race";
    };
    if (cell.writtenAt == now && cell.writer != thread)
      return race(cell.writer, " wrote");
    if (access.writes) {
      int other = cell.reader != thread ? cell.reader : cell.otherReader;
      if (cell.readAt == now && other != thread)
        return race(other, " read");
      cell.writtenAt = now;
      cell.writer = int16_t(thread);
      continue;
    }
    if (cell.writtenAt < start)
      return describeAccess(access, byte, "shared") + "is uninitialised";
    if (std::exchange(cell.readAt, now) != now)
      cell.reader = cell.otherReader = int16_t(thread);
    else if (cell.reader != thread)
      cell.otherReader = int16_t(thread);
  }
  return std::nullopt;
}

Allocation::Allocation(uint64_t bytes)
    : size(bytes), written(static_cast<char *>(std::calloc(bytes, 1))) {
  // As the driver aligns.
  constexpr uint64_t kAlignment = 256;
  if (written)
    data.reset(static_cast<char *>(
        std::aligned_alloc(kAlignment, (bytes / kAlignment + 1) * kAlignment)));
}

void Allocation::markWritten(Memory part, bool isWritten) {
  std::memset(&written[offsetOf(part.address)], isWritten, part.bytes);
}

uint64_t Allocation::endLaunch() {
  writers.reset();
  read.reset();
  return std::exchange(bytesRead, 0);
}

bool Allocation::isWritten(Memory part) const {
  return !std::memchr(&written[offsetOf(part.address)], 0, part.bytes);
}

Complaint Allocation::record(const Access &access, uint32_t thread) {
  uint64_t first = offsetOf(access.address);
  if (access.writes && !writers)
    writers.reset(static_cast<uint32_t *>(std::calloc(size, sizeof(thread))));
  if (!access.writes && !read)
    read.reset(static_cast<char *>(std::calloc(size, 1)));
  if (access.writes ? !writers : !read)
    return "cannot be checked: the host is out of memory";
  for (uint64_t i = 0; !access.writes && i < access.bytes; ++i)
    bytesRead += !std::exchange(read[first + i], 1);
  for (uint64_t byte = first; writers && byte < first + access.bytes; ++byte) {
    if (writers[byte] != 0 && writers[byte] != thread)
      return describeAccess(access, byte, "global") +
             "another thread wrote in this launch: a race";
    if (access.writes)
      writers[byte] = thread;
  }
  if (access.writes)
    markWritten({access.address, access.bytes});
  else if (!isWritten({access.address, access.bytes}))
    return describeAccess(access, first, "global") + "is uninitialised";
  return std::nullopt;
}
