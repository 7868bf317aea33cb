//===- Objects.h - The CPU runtime, compiled for each architecture --------===//

#ifndef LOGOS_RUNTIME_OBJECTS_H
#define LOGOS_RUNTIME_OBJECTS_H

#include <string_view>

namespace logos {

/// The bytes of the object files.
struct RuntimeObjects {
  std::string_view blocks, chips, dispatch, features, threads, weights;
};

RuntimeObjects getRuntimeObjects(bool aarch64);

} // namespace logos

#endif // LOGOS_RUNTIME_OBJECTS_H
