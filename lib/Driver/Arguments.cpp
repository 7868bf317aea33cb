//===- Arguments.cpp - The arrays that a program is run on ----------------===//

#include "logos/Driver/Arguments.h"

#include "logos/Driver/Backend.h"
#include "logos/Support/Errors.h"
#include "logos/Support/Npy.h"

#include <sys/resource.h>
#include <sys/sysinfo.h>

using namespace llvm;
using namespace logos;

/// The most memory that this process could ever hold.
static uint64_t getMemoryLimit() {
  struct sysinfo machine = {};
  uint64_t bytes = UINT64_MAX;
  if (sysinfo(&machine) == 0)
    bytes = (machine.totalram + machine.totalswap) * machine.mem_unit;
  for (int resource : {RLIMIT_AS, RLIMIT_DATA})
    if (rlimit limit = {}; getrlimit(resource, &limit) == 0)
      bytes = std::min<uint64_t>(bytes, limit.rlim_cur);
  return bytes;
}

Error logos::checkMemory(const Program &program, bool withReference) {
  auto countBytes = [](ArrayRef<ArrayType> types) {
    uint64_t bytes = 0;
    for (const ArrayType &type : types)
      bytes = SaturatingAdd(bytes, type.getByteSize());
    return bytes;
  };
  uint64_t arguments = countBytes(program.getSignature().arguments);
  uint64_t results = countBytes(program.getSignature().results);
  uint64_t limit = getMemoryLimit();
  if (SaturatingAdd(arguments, results, withReference ? results : 0) < limit)
    return Error::success();
  return makeError("'{0}' needs {1} bytes for its arguments and {2} for its "
                   "results{3}, but this process can have at most {4}",
                   program.getEntry(), arguments, results,
                   withReference ? ", and as many again to check them" : "",
                   limit);
}

Expected<std::vector<Array>> logos::seedArguments(const Program &program,
                                                  logos::Target target,
                                                  uint64_t seed) {
  Expected<std::vector<Array>> arguments =
      makeRandomArrays(program.getSignature().arguments, seed);
  if (arguments)
    for (Array &argument : *arguments)
      getBackend(target).restrictSeeded(argument);
  return arguments;
}

Error logos::checkInputCount(const Program &program,
                             ArrayRef<std::string> files) {
  size_t count = program.getSignature().arguments.size();
  if (files.empty() || files.size() == count)
    return Error::success();
  return makeError(
      "'{0}' needs an --input for each of its {1} argument(s), but got {2}",
      program.getEntry(), count, files.size());
}

Expected<Program> logos::specializeToRequest(const Program &program,
                                             ArrayRef<int64_t> extents,
                                             ArrayRef<std::string> files) {
  if (extents.empty() && program.countDynamicExtents() == 0)
    return program.derive(program.clone(program.getMarkedStationary()));
  if (!extents.empty() || files.empty())
    return program.specialize(extents);
  if (Error error = checkInputCount(program, files))
    return error;
  std::vector<std::vector<int64_t>> shapes(files.size());
  SmallVector<bool> unpacked(files.size());
  for (auto [path, type, shape, isWide] :
       zip_equal(files, program.getSignature().arguments, shapes, unpacked))
    if (is_contained(type.shape, logos::ArrayType::kDynamic))
      if (Error error = readNpyShape(path, &isWide).moveInto(shape))
        return error;
  return program.specializeToArrays(shapes, unpacked);
}

Expected<std::vector<Array>> logos::loadArguments(const Program &program,
                                                  logos::Target target,
                                                  ArrayRef<std::string> files,
                                                  uint64_t seed,
                                                  raw_ostream &notes) {
  if (Error error = checkMemory(program))
    return error;
  if (files.empty())
    return seedArguments(program, target, seed);
  if (Error error = checkInputCount(program, files))
    return error;
  std::vector<Array> arguments;
  for (auto [path, type] : zip_equal(files, program.getSignature().arguments))
    if (Error error =
            readNpy(path, type, notes).moveInto(arguments.emplace_back()))
      return error;
  return arguments;
}
