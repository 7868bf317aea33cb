//===- Arguments.cpp - The arrays that a program is run on ----------------===//

#include "logos/Driver/Arguments.h"

#include "logos/Driver/Backend.h"
#include "logos/Driver/Limits.h"
#include "logos/Support/Errors.h"
#include "logos/Support/Npy.h"

using namespace llvm;
using namespace logos;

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
