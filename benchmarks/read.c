// Reads memory as fast as one core can, the ceiling for decoding and search.

#include <stddef.h>
#include <stdint.h>

typedef uint64_t Words __attribute__((vector_size(32), aligned(8)));

/// Reads `bytes` as so many equal streams, a line of each in turn.
// NOLINTNEXTLINE(misc-use-internal-linkage): ctypes calls it.
uint64_t readStreams(const char *start, size_t bytes, size_t streams) {
  enum { kLine = 64 };
  // An odd number of lines apart, the streams use different sets of a cache.
  size_t apart = ((bytes / streams / kLine - 1) | 1) * kLine;
  Words sum = {0};
  for (size_t at = 0; at < apart; at += kLine) {
    for (size_t stream = 0; stream < streams; ++stream) {
      const Words *line = (const Words *)(start + stream * apart + at);
      sum ^= line[0] ^ line[1];
    }
  }
  return sum[0] ^ sum[1] ^ sum[2] ^ sum[3];
}
