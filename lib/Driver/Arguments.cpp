//===- Arguments.cpp - The arrays that a program is run on ----------------===//

#include "logos/Driver/Arguments.h"

#include "Limits.h"
#include "logos/Driver/Errors.h"
#include "logos/Driver/Npy.h"

using namespace llvm;
using namespace logos;

/// Tensix has no -128, and would refuse nearly every seeded argument.
static void avoidLeastInt8(Array &array) {
  const ElementType &element = array.type.element;
  if (!element.isFloat() && element.width == 8)
    std::ranges::replace(array.buffer.bytes(), 0x80, 0x81);
}

Expected<std::vector<Array>> logos::seedArguments(const Program &program,
                                                  logos::Target target,
                                                  uint64_t seed) {
  Expected<std::vector<Array>> arguments =
      makeRandomArrays(program.getSignature().arguments, seed);
  if (arguments && target == logos::Target::Tensix)
    for_each(*arguments, avoidLeastInt8);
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
