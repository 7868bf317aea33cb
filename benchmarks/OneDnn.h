//===- OneDnn.h - The peer's matmul ---------------------------------------===//

#ifndef LOGOS_BENCHMARKS_ONEDNN_H
#define LOGOS_BENCHMARKS_ONEDNN_H

#include "logos/Driver/Array.h"

#include <functional>
#include <string>

namespace logos::bench {

/// Holds oneDNN to AVX2, and returns its version. Call it first.
std::string startOneDnn();

/// Packs `b`, and returns a function that computes `c` = `a` * `b`. The
/// operands are f32, or else bytes: those of `a` are read as unsigned, which is
/// oneDNN's fast path. `a` and `c` must outlive the function.
std::function<void()> prepareOneDnn(const Array &a, const Array &b,
                                    const Array &c);

} // namespace logos::bench

#endif // LOGOS_BENCHMARKS_ONEDNN_H
